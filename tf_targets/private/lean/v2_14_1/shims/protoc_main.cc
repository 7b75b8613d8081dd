// protoc with the C++ generator alone: a third of the files to compile.
#include "google/protobuf/compiler/command_line_interface.h"
#include "google/protobuf/compiler/cpp/generator.h"

int main(int argc, char** argv) {
  google::protobuf::compiler::CommandLineInterface protoc;
  google::protobuf::compiler::cpp::CppGenerator generator;
  protoc.RegisterGenerator("--cpp_out", &generator, "");
  return protoc.Run(argc, argv);
}

// Uses a protobuf and an Abseil of its own, before and after it runs a model.
#include <cstdlib>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "google/protobuf/descriptor.h"
#include "google/protobuf/wrappers.pb.h"

extern "C" int run_model(int argc, char** argv);

static void UseOwnLibraries() {
  google::protobuf::StringValue sent, received;
  sent.set_value(absl::StrCat("own ", 7));
  const auto* pool = google::protobuf::DescriptorPool::generated_pool();
  if (!received.ParseFromString(sent.SerializeAsString()) ||
      received.ShortDebugString() != "value: \"own 7\"" ||
      pool->FindMessageTypeByName("tensorflow.GraphDef")) {
    std::cerr << "the program's protobuf is mixed up with TensorFlow's\n";
    std::exit(1);
  }
}

int main(int argc, char** argv) {
  UseOwnLibraries();
  const int status = run_model(argc, argv);
  UseOwnLibraries();
  return status;
}

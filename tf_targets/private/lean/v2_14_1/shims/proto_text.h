// TensorFlow's build generates text parsers for builds that have only protobuf's lite runtime.
// A lean build has the full one, which spares it the generator and its hundred compiles.
#pragma once

#include <string>

#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "tensorflow/core/framework/attr_value.pb.h"
#include "tensorflow/core/framework/tensor.pb.h"

namespace tensorflow {

inline const char* EnumName_DataType(DataType type) { return DataType_Name(type).c_str(); }

inline bool ProtoParseFromString(const std::string& text, AttrValue* value) {
  struct Silent : google::protobuf::io::ErrorCollector {
    void AddError(int, int, const std::string&) override {}
  } errors;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  return parser.ParseFromString(text, value);
}

}  // namespace tensorflow

// Loads a SavedModel once, and runs each row on a thread of its own, through TensorFlow's own
// C++ API. The model has one float input and one float output.
//
//   bundle_cc MODEL_FOLDER 0.5,-1.25,2,0.75 1,2,3,4
#include <algorithm>
#include <future>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tensorflow/cc/saved_model/loader.h"
#include "tensorflow/cc/saved_model/signature_constants.h"
#include "tensorflow/cc/saved_model/tag_constants.h"
#include "tensorflow/core/framework/tensor.h"

namespace tf = tensorflow;

template <typename Status>
void Check(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

tf::Tensor ParseRow(const std::string& row) {
  tf::Tensor tensor(tf::DT_FLOAT, {1, std::count(row.begin(), row.end(), ',') + 1});
  std::istringstream numbers(row + ",");
  for (int i = 0; i < tensor.NumElements(); ++i) {
    if (!(numbers >> tensor.flat<float>()(i)) || numbers.get() != ',') {
      throw std::runtime_error("Not a list of numbers: " + row);
    }
  }
  return tensor;
}

// Any number of threads may call this at once.
tf::Tensor Predict(const tf::SavedModelBundle* model, const tf::Tensor& x) {
  for (const auto& signature : model->meta_graph_def.signature_def()) {
    if (signature.first != tf::kDefaultServingSignatureDefKey) continue;
    const std::string& input = signature.second.inputs().begin()->second.name();
    const std::string& output = signature.second.outputs().begin()->second.name();
    std::vector<tf::Tensor> y;
    Check(model->session->Run({{input, x}}, {output}, {}, &y));
    return y[0];
  }
  throw std::runtime_error("The model has no default signature.");
}

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: bundle_cc MODEL_FOLDER ROW...");
  tf::SavedModelBundle model;
  Check(tf::LoadSavedModel({}, {}, argv[1], {tf::kSavedModelTagServe}, &model));

  std::vector<std::future<tf::Tensor>> answers;
  for (int i = 2; i < argc; ++i) {
    answers.push_back(std::async(std::launch::async, Predict, &model, ParseRow(argv[i])));
  }
  for (auto& answer : answers) {
    const tf::Tensor y = answer.get();
    for (int i = 0; i < y.NumElements(); ++i) std::cout << (i ? " " : "") << y.flat<float>()(i);
    std::cout << "\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}

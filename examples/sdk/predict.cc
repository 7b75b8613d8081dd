// Loads a SavedModel once, and runs each row on a thread of its own.
// The model has one float input and one float output.
//
//   predict_cc MODEL_FOLDER 0.5,-1.25,2,0.75 1,2,3,4
#include <future>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "tflibs/model.hpp"

tflibs::Tensor ParseRow(const std::string& row) {
  std::vector<float> values;
  std::istringstream numbers(row + ",");
  for (float value; numbers.peek() != EOF; values.push_back(value)) {
    if (!(numbers >> value) || numbers.get() != ',') {
      throw std::runtime_error("Not a list of numbers: " + row);
    }
  }
  return tflibs::Tensor({1, static_cast<int64_t>(values.size())}, values);
}

int main(int argc, char** argv) try {
  if (argc < 3) throw std::runtime_error("usage: predict_cc MODEL_FOLDER ROW...");
  const tflibs::Model model(argv[1]);
  std::vector<std::future<tflibs::Tensor>> answers;
  for (int i = 2; i < argc; ++i) {
    answers.push_back(std::async(std::launch::async, [=] { return model.Run(ParseRow(argv[i])); }));
  }
  for (auto& answer : answers) {
    const std::vector<float> y = answer.get().Values<float>();
    for (size_t i = 0; i < y.size(); ++i) std::cout << (i ? " " : "") << y[i];
    std::cout << "\n";
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}

// Builds a graph with the classes of its ops, and runs it.
#include <iostream>

#include "tensorflow/cc/client/client_session.h"
#include "tensorflow/cc/ops/standard_ops.h"

int main() {
  namespace ops = tensorflow::ops;
  tensorflow::Scope root = tensorflow::Scope::NewRootScope();
  ops::Placeholder x(root, tensorflow::DT_FLOAT);
  ops::MatMul y(root, ops::AddV2(root, x, -1.f), {{1.f, 10.f}}, ops::MatMul::TransposeB(true));
  std::vector<tensorflow::Tensor> outputs;
  TF_CHECK_OK(tensorflow::ClientSession(root).Run({{x, {{3.f, 5.f}}}}, {y}, &outputs));
  std::cout << outputs[0].flat<float>()(0) << "\n";
}

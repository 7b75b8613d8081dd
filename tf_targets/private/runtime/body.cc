#include "body.h"

#include <map>

#include "tensorflow/core/framework/graph.pb.h"

namespace tflibs {

Status Body::Load(tensorflow::OpKernelConstruction* construction, const std::string& prefix) {
  const tensorflow::NodeDef& owner = construction->def();
  tensorflow::GraphDef graph;
  if (!graph.ParseFromString(owner.attr().at(prefix + "graph").s())) {
    return tensorflow::errors::InvalidArgument("The graph of ", owner.name(), " is damaged.");
  }
  std::map<std::string, int> values;
  for (const std::string& input : owner.attr().at(prefix + "inputs").list().s())
    values[input] = value_count++;
  for (const tensorflow::NodeDef& node : graph.node()) {
    Step step{nullptr, {}, value_count};
    TF_ASSIGN_OR_RETURN(
        step.kernel, MakeKernel(construction->device(), node, construction->graph_def_version()));
    for (const std::string& input : node.input()) step.inputs.push_back(values.at(input));
    for (int i = 0; i < step.kernel->num_outputs(); ++i)
      values[absl::StrCat(node.name(), ":", i)] = value_count++;
    steps.push_back(std::move(step));
  }
  for (const std::string& output : owner.attr().at(prefix + "outputs").list().s())
    outputs.push_back(values.at(output));
  return tensorflow::OkStatus();
}

Status Body::Run(const Place& place, Values* values) const {
  Values all = std::exchange(*values, {});
  all.resize(value_count);
  std::vector<bool> kept(value_count);
  for (int output : outputs) kept[output] = true;
  TF_RETURN_IF_ERROR(RunSteps(place, steps, kept, &all));
  for (int output : outputs) values->push_back(all[output]);
  return tensorflow::OkStatus();
}

std::string CaseName(tensorflow::OpKernelContext* context, int key_count) {
  std::string name;
  for (int i = 0; i < context->num_inputs(); ++i) {
    const Tensor& tensor = context->input(i);
    for (int axis = 0; axis < tensor.dims(); ++axis)
      absl::StrAppend(&name, tensor.dim_size(axis), ",");
    absl::StrAppend(&name, ";", i + key_count < context->num_inputs() ? "" : tensor.tensor_data());
  }
  return name;
}

}  // namespace tflibs

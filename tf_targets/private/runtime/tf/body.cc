#include "body.h"

#include "tensorflow/core/common_runtime/device_mgr.h"
#include "tensorflow/core/framework/function.h"
#include "tensorflow/core/framework/graph.pb.h"

namespace tflibs::tf {
namespace {

std::string OpAndAttributes(const tensorflow::NodeDef& node) {
  std::map<std::string, std::string> attributes;
  for (const auto& [name, value] : node.attr()) {
    if (name[0] != '_') attributes[name] = value.SerializeAsString();
  }
  std::string text = node.op();
  for (const auto& [name, value] : attributes)
    absl::StrAppend(&text, " ", name, " ", value.size(), " ", value);
  return text;
}

bool ComputesIntegersOnDevice(const tensorflow::OpKernel& kernel) {
  return absl::c_all_of(kernel.input_types(), tensorflow::DataTypeIsInteger) &&
         absl::c_all_of(kernel.output_types(), tensorflow::DataTypeIsInteger) &&
         absl::c_linear_search(kernel.input_memory_types(), tensorflow::DEVICE_MEMORY);
}

}  // namespace

Status Body::Load(tensorflow::OpKernelConstruction* construction, const std::string& prefix) {
  const tensorflow::NodeDef& owner = construction->def();
  tensorflow::GraphDef graph;
  if (!graph.ParseFromString(owner.attr().at(prefix + "graph").s()))
    return tensorflow::errors::InvalidArgument("The graph of ", owner.name(), " is damaged.");
  std::map<std::string, int> values;
  int count = 0;
  for (const std::string& input : owner.attr().at(prefix + "inputs").list().s())
    values[input] = count++;
  // A loop's kernel is made without functions, and only on the CPU.
  const tensorflow::FunctionLibraryRuntime* const functions = construction->function_library();
  tensorflow::DeviceBase* const cpu =
      functions ? functions->device_mgr()->HostCPU() : construction->device();
  std::vector<Sequence::Step> steps;
  std::map<std::string, const Kernel*> likes;
  for (const tensorflow::NodeDef& node : graph.node()) {
    TF_ASSIGN_OR_RETURN(kernels.emplace_back(), Kernel::Make(construction->device(), node,
                                                             construction->graph_def_version()));
    if (Kernel& kernel = *kernels.back(); node.input_size() && kernel.type != engine::kLoopOp)
      kernel.like = likes.emplace(OpAndAttributes(node), &kernel).first->second;
    if (Kernel& kernel = *kernels.back(); kernel.like == &kernel && cpu != kernel.device &&
                                          ComputesIntegersOnDevice(*kernel.op_kernel)) {
      kernel.on_cpu = Kernel::Make(cpu, node, construction->graph_def_version()).value_or(nullptr);
    }
    has_loop |= node.op() == engine::kLoopOp;
    Sequence::Step& step = steps.emplace_back();
    step.launch = absl::bind_front(&Kernel::Run, kernels.back().get());
    for (const std::string& input : node.input()) step.inputs.push_back(values.at(input));
    for (int i = 0; i < kernels.back()->op_kernel->num_outputs(); ++i)
      step.outputs.push_back(values[absl::StrCat(node.name(), ":", i)] = count++);
  }
  engine::ValueIds outputs;
  for (const std::string& output : owner.attr().at(prefix + "outputs").list().s())
    outputs.push_back(values.at(output));
  sequence = Sequence(std::vector<DeviceTensor>(count), std::move(steps), std::move(outputs));
  return OkStatus();
}

}  // namespace tflibs::tf

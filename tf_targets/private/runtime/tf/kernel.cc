#include "kernel.h"

namespace tflibs::tf {
namespace {

tensorflow::AllocatorAttributes InMemory(bool of_host) {
  tensorflow::AllocatorAttributes attributes;
  attributes.set_on_host(of_host);
  return attributes;
}

// Types, shapes and tensors are left out, since the engine has those in its values.
std::optional<engine::SourceOp::Attribute> ToAttribute(const tensorflow::AttrValue& value) {
  switch (value.value_case()) {
    case tensorflow::AttrValue::kB: return int64_t{value.b()};
    case tensorflow::AttrValue::kI: return int64_t{value.i()};
    case tensorflow::AttrValue::kF: return value.f();
    case tensorflow::AttrValue::kS: return value.s();
    case tensorflow::AttrValue::kList:
      return engine::Integers(value.list().i().begin(), value.list().i().end());
    default: return std::nullopt;
  }
}

}  // namespace

bool TakesOnHost(const tensorflow::OpKernel& kernel, int input) {
  return kernel.input_memory_types()[input] == tensorflow::HOST_MEMORY;
}

bool GivesOnHost(const tensorflow::OpKernel& kernel, int output) {
  return kernel.output_memory_types()[output] == tensorflow::HOST_MEMORY;
}

StatusOr<std::unique_ptr<Kernel>> Kernel::Make(tensorflow::DeviceBase* device,
                                               const tensorflow::NodeDef& node, int graph_version) {
  std::shared_ptr<const tensorflow::NodeProperties> properties;
  TF_RETURN_IF_ERROR(tensorflow::NodeProperties::CreateFromNodeDef(
      node, tensorflow::OpRegistry::Global(), &properties));
  tensorflow::OpKernel* op_kernel;
  TF_RETURN_IF_ERROR(tensorflow::CreateOpKernel(
      tensorflow::DeviceType(device->attributes().device_type()), device, device->GetAllocator({}),
      nullptr, static_cast<tensorflow::Device*>(device)->resource_manager(), properties,
      graph_version, &op_kernel));
  auto kernel = std::make_unique<Kernel>();
  kernel->op_kernel.reset(op_kernel);
  kernel->device = static_cast<tensorflow::Device*>(device);
  kernel->name = node.name();
  kernel->type = node.op();
  const engine::OpInfo* const row = engine::FindOp(node.op());
  kernel->flags = row ? row->flags : engine::OpInfo::kPlain;
  // A loop's attributes hold whole graphs.
  if (node.op() == engine::kLoopOp) return kernel;
  for (const auto& [name, value] : node.attr()) {
    if (auto attribute = ToAttribute(value)) kernel->attributes[name] = std::move(*attribute);
  }
  return kernel;
}

Status Kernel::Run(const Placement& placement, DeviceTensors* tensors) const {
  absl::InlinedVector<tensorflow::TensorValue, 4> inputs;
  absl::InlinedVector<tensorflow::AllocatorAttributes, 4> input_memory, output_memory;
  for (DeviceTensor& input : *tensors) {
    if (!Has(engine::OpInfo::kReadsOnlyShapes))
      TF_RETURN_IF_ERROR(MoveTensor(placement, TakesOnHost(*op_kernel, inputs.size()), &input));
    inputs.emplace_back(&input.tensor);
    input_memory.push_back(InMemory(input.on_host));
  }
  const int output_count = op_kernel->num_outputs();
  for (int i = 0; i < output_count; ++i)
    output_memory.push_back(InMemory(GivesOnHost(*op_kernel, i)));

  tensorflow::OpKernelContext::Params params;
  params.step_id = placement.outer->step_id();
  params.device = placement.device;
  params.op_device_context = placement.device_context;
  params.resource_manager = placement.outer->resource_manager();
  params.step_container = placement.outer->step_container();
  params.cancellation_manager = placement.outer->cancellation_manager();
  params.runner = placement.outer->runner();
  params.op_kernel = op_kernel.get();
  params.inputs = inputs;
  params.input_alloc_attrs = input_memory;
  params.output_attr_array = output_memory.data();
  tensorflow::OpKernelContext context(&params, output_count);
  op_kernel->Compute(&context);
  if (!context.status().ok()) return tensorflow::AttachDef(context.status(), op_kernel->def());

  tensors->clear();
  for (int i = 0; i < output_count; ++i) {
    const std::unique_ptr<Tensor> output(context.release_output(i).tensor);
    tensors->push_back({output ? std::move(*output) : Tensor(), GivesOnHost(*op_kernel, i)});
  }
  return OkStatus();
}

}  // namespace tflibs::tf

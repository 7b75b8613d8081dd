#include "steps.h"

namespace tflibs {
namespace {

using tensorflow::AllocatorAttributes;
using tensorflow::OpKernel;
using tensorflow::OpKernelContext;

AllocatorAttributes InMemory(bool of_host) {
  AllocatorAttributes attributes;
  attributes.set_on_host(of_host);
  return attributes;
}

}  // namespace

std::vector<int64_t> IntegersOf(const Tensor& tensor) {
  const auto all = [&](const auto* data) {
    return std::vector<int64_t>(data, data + tensor.NumElements());
  };
  if (tensor.dtype() == tensorflow::DT_INT32) return all(static_cast<int32_t*>(tensor.data()));
  if (tensor.dtype() == tensorflow::DT_INT64) return all(static_cast<int64_t*>(tensor.data()));
  return {};
}

bool ReadsOnlyShapes(absl::string_view op) {
  return op == "Shape" || op == "ShapeN" || op == "Size" || op == "Rank";
}

bool TakesOnHost(const OpKernel& kernel, int input) {
  return kernel.input_memory_types()[input] == tensorflow::HOST_MEMORY;
}

bool GivesOnHost(const OpKernel& kernel, int output) {
  return kernel.output_memory_types()[output] == tensorflow::HOST_MEMORY;
}

StatusOr<std::shared_ptr<OpKernel>> MakeKernel(tensorflow::DeviceBase* device,
                                               const tensorflow::NodeDef& node, int graph_version) {
  std::shared_ptr<const tensorflow::NodeProperties> properties;
  TF_RETURN_IF_ERROR(tensorflow::NodeProperties::CreateFromNodeDef(
      node, tensorflow::OpRegistry::Global(), &properties));
  OpKernel* kernel;
  TF_RETURN_IF_ERROR(tensorflow::CreateOpKernel(
      tensorflow::DeviceType(device->attributes().device_type()), device, device->GetAllocator({}),
      nullptr, static_cast<tensorflow::Device*>(device)->resource_manager(), properties,
      graph_version, &kernel));
  return std::shared_ptr<OpKernel>(kernel);
}

Status MoveValue(const Place& place, bool to_host, Value* value) {
  const bool was_on_host = std::exchange(value->on_host, to_host);
  if (was_on_host == to_host || !place.device_context) return tensorflow::OkStatus();
  AllocatorAttributes attributes = InMemory(to_host);
  attributes.set_gpu_compatible(to_host);
  const Tensor from = value->tensor;
  Tensor* to = &value->tensor;
  TF_RETURN_IF_ERROR(place.outer->allocate_temp(from.dtype(), from.shape(), to, attributes));
  return to_host ? place.device_context->CopyDeviceTensorToCPUSync(&from, "", place.device, to)
                 : place.device_context->CopyCPUTensorToDeviceSync(&from, place.device, to);
}

Status RunSteps(const Place& place, const std::vector<Step>& steps, const std::vector<bool>& kept,
                Values* values, const std::function<void(int, const Tensor&)>& made) {
  std::vector<int> uses(values->size());
  for (const Step& step : steps) {
    for (int input : step.inputs) ++uses[input];
  }

  OpKernelContext::Params params;
  params.step_id = place.outer->step_id();
  params.device = place.device;
  params.op_device_context = place.device_context;
  params.resource_manager = place.outer->resource_manager();
  params.step_container = place.outer->step_container();
  params.cancellation_manager = place.outer->cancellation_manager();
  params.runner = place.outer->runner();
  for (const Step& step : steps) {
    OpKernel& kernel = *step.kernel;
    absl::InlinedVector<Value, 4> arguments;
    for (int input : step.inputs) {
      arguments.push_back((*values)[input]);
      // The kernel may then write its output over this input.
      if (--uses[input] == 0 && !kept[input]) (*values)[input].tensor = Tensor();
    }
    absl::InlinedVector<tensorflow::TensorValue, 4> inputs;
    absl::InlinedVector<AllocatorAttributes, 4> input_memory, output_memory;
    for (Value& argument : arguments) {
      if (!ReadsOnlyShapes(kernel.type_string())) {
        TF_RETURN_IF_ERROR(MoveValue(place, TakesOnHost(kernel, inputs.size()), &argument));
      }
      inputs.emplace_back(&argument.tensor);
      input_memory.push_back(InMemory(argument.on_host));
    }
    for (int i = 0; i < kernel.num_outputs(); ++i) {
      output_memory.push_back(InMemory(GivesOnHost(kernel, i)));
    }
    params.op_kernel = &kernel;
    params.inputs = inputs;
    params.input_alloc_attrs = input_memory;
    params.output_attr_array = output_memory.data();

    OpKernelContext context(&params, kernel.num_outputs());
    kernel.Compute(&context);
    if (!context.status().ok()) return tensorflow::AttachDef(context.status(), kernel.def());
    for (int i = 0; i < kernel.num_outputs(); ++i) {
      const std::unique_ptr<Tensor> output(context.release_output(i).tensor);
      const int id = step.first_output + i;
      if (!output) continue;
      if (made) made(id, *output);
      if (uses[id] || kept[id]) (*values)[id] = {std::move(*output), GivesOnHost(kernel, i)};
    }
  }
  return tensorflow::OkStatus();
}

}  // namespace tflibs

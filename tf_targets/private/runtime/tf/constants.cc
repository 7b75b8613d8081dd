#include "constants.h"

#include "tensorflow/core/framework/resource_mgr.h"
#include "tensorflow/core/framework/resource_var.h"

namespace tflibs::tf {
namespace {

// Such a constant is known by its elements, and is not worth keeping. Each round of a loop has
// some.
bool IsSmall(const engine::Value& value) {
  const TensorStorage& storage = TensorStorage::Of(value.constant);
  return storage.on_host == &storage.value.tensor && storage.bytes <= 64 &&
         value.type != engine::ElementType::kOpaque;
}

std::string KeyOf(const Kernel& kernel, const std::vector<engine::Value>& inputs) {
  std::string key = absl::StrCat(absl::Hex(&kernel));
  for (const engine::Value& input : inputs) {
    const Tensor tensor = ToTensor(input.constant, input).tensor;
    absl::StrAppend(&key, " [", absl::StrJoin(tensor.shape().dim_sizes(), ","), "]");
    IsSmall(input) ? absl::StrAppend(&key, "=", tensor.tensor_data())
                   : absl::StrAppend(&key, "@", absl::Hex(tensor.data()));
  }
  return key;
}

StatusOr<DeviceTensors> RunOnConstants(Placement placement, const Kernel& kernel,
                                       const std::vector<engine::Value>& inputs) {
  const Kernel* const on_cpu =
      absl::c_all_of(inputs, ParameterOf) ? kernel.like->on_cpu.get() : nullptr;
  DeviceTensors tensors;
  for (const engine::Value& input : inputs) {
    tensors.push_back(on_cpu           ? DeviceTensor{*ParameterOf(input)}
                      : input.constant ? ToTensor(input.constant, input)
                                       : DeviceTensor{BorrowTensor(input, nullptr)});
  }
  if (on_cpu) placement.device = on_cpu->device, placement.device_context = nullptr;
  TF_RETURN_IF_ERROR((on_cpu ? *on_cpu : kernel).Run(placement, &tensors));
  for (DeviceTensor& output : tensors) output.on_host |= !!on_cpu;
  return tensors;
}

StatusOr<tensorflow::core::RefCountPtr<tensorflow::Var>> LookUp(
    const Placement& placement, const tensorflow::ResourceHandle& handle) {
  tensorflow::core::RefCountPtr<tensorflow::Var> variable;
  TF_RETURN_IF_ERROR(tensorflow::LookupResource(placement.outer, handle, &variable));
  return variable;
}

bool HasChanged(const Placement& placement, const Variable& known) {
  const auto found = LookUp(placement, known.handle);
  if (!found.ok()) return true;
  tensorflow::Var& variable = **found;
  const tensorflow::tf_shared_lock reading(*variable.mu());
  const Tensor& now = *variable.tensor();
  return now.data() != known.tensor.data() || now.shape() != known.tensor.shape() ||
         variable.copy_on_read_mode != known.in_place;
}

}  // namespace

StatusOr<engine::Value> MakeConstant(const Placement& placement, DeviceTensor tensor,
                                     bool is_shared) {
  const engine::TensorInfo info = InfoOf(tensor.tensor);
  const auto storage = std::make_shared<TensorStorage>(placement, std::move(tensor));
  storage->is_shared = is_shared;
  if (IsParameter(info)) TF_RETURN_IF_ERROR(storage->KeepCopyOnHost(placement));
  return engine::Value{info, storage};
}

bool IsParameter(const engine::TensorInfo& info) {
  const bool is_index =
      info.type == engine::ElementType::kInt32 || info.type == engine::ElementType::kInt64;
  return info.type != engine::ElementType::kOpaque &&
         (!info.shape.rank() || (is_index && info.shape.elements() <= 1024));
}

const Tensor* ConstantOf(const engine::Value& value) {
  return value.constant ? TensorStorage::Of(value.constant).on_host : nullptr;
}

const Tensor* ParameterOf(const engine::Value& value) {
  return value.constant && IsParameter(value) ? ConstantOf(value) : nullptr;
}

StatusOr<Variable> SharedConstants::Read(const Placement& placement,
                                         const tensorflow::ResourceHandle& handle) {
  const std::string name = absl::StrCat(handle.container(), "/", handle.name());
  const std::lock_guard lock(mutex_);
  if (const auto known = variables_.find(name); known != variables_.end()) return known->second;
  TF_ASSIGN_OR_RETURN(const auto variable, LookUp(placement, handle));
  const tensorflow::tf_shared_lock reading(*variable->mu());
  return variables_[name] = {handle, *variable->tensor(), variable->copy_on_read_mode};
}

StatusOr<std::vector<engine::Value>> SharedConstants::Compute(
    const Placement& placement, const Kernel& kernel, const std::vector<engine::Value>& inputs) {
  const bool is_shared = absl::c_all_of(inputs, [](const engine::Value& input) {
    return input.constant && input.constant->is_shared;
  });
  const std::string key = is_shared ? KeyOf(kernel, inputs) : "";
  if (is_shared) {
    const std::lock_guard lock(mutex_);
    if (const auto known = computed_.find(key); known != computed_.end())
      return known->second.outputs;
  }

  TF_ASSIGN_OR_RETURN(DeviceTensors tensors, RunOnConstants(placement, kernel, inputs));
  std::vector<engine::Value> outputs;
  for (DeviceTensor& tensor : tensors) {
    TF_ASSIGN_OR_RETURN(outputs.emplace_back(),
                        MakeConstant(placement, std::move(tensor), is_shared));
  }
  if (!is_shared || (absl::c_all_of(inputs, IsSmall) && absl::c_all_of(outputs, IsSmall)))
    return outputs;
  // Another thread may have been quicker.
  const std::lock_guard lock(mutex_);
  return computed_.emplace(key, Computed{inputs, outputs}).first->second.outputs;
}

std::shared_ptr<const SharedConstants::Fixed> SharedConstants::fixed() {
  const std::lock_guard lock(mutex_);
  return fixed_;
}

void SharedConstants::set_fixed(Fixed values) {
  const std::lock_guard lock(mutex_);
  fixed_ = std::make_shared<const Fixed>(std::move(values));
}

bool SharedConstants::IsStale(const Placement& placement) {
  const std::lock_guard lock(mutex_);
  return absl::c_any_of(variables_,
                        [&](const auto& each) { return HasChanged(placement, each.second); });
}

}  // namespace tflibs::tf

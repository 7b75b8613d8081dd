// Kernels that run one after another, without an executor.
#ifndef TFLIBS_RUNTIME_STEPS_H_
#define TFLIBS_RUNTIME_STEPS_H_

#include <functional>
#include <memory>
#include <vector>

#include "tensorflow/core/framework/device.h"
#include "tensorflow/core/framework/node_def_util.h"
#include "tensorflow/core/framework/op_kernel.h"

namespace tflibs {

using tensorflow::Status;
using tensorflow::StatusOr;
using tensorflow::Tensor;

struct Value {
  Tensor tensor;
  bool on_host = false;
};

// Values are named by their places in a list. A step's outputs follow each other there.
using Values = std::vector<Value>;

struct Step {
  std::shared_ptr<tensorflow::OpKernel> kernel;
  std::vector<int> inputs;
  int first_output;
};

// Where steps run: as part of the op of `outer`, but maybe on a stand-in for its device.
struct Place {
  explicit Place(tensorflow::OpKernelContext* outer)
      : outer(outer),
        device(static_cast<tensorflow::Device*>(outer->device())),
        device_context(outer->op_device_context()) {}

  tensorflow::OpKernelContext* outer;
  tensorflow::Device* device;
  tensorflow::DeviceContext* device_context;
};

// An attribute that is absent is zero, or empty.
template <class T>
T AttrOf(const tensorflow::OpKernel& kernel, const char* name) {
  T value{};
  if (tensorflow::HasNodeAttr(kernel.def(), name))
    tensorflow::GetNodeAttr(kernel.def(), name, &value).IgnoreError();
  return value;
}

// Whether a region's session has the precision `fast`.
inline bool IsFast(const tensorflow::OpKernel& region) {
  return AttrOf<std::string>(region, "_precision") == "fast";
}

// The elements of a tensor of int32 or int64. Any other gives none.
std::vector<int64_t> IntegersOf(const Tensor& tensor);

// Whether an op reads only the shapes of its inputs.
bool ReadsOnlyShapes(absl::string_view op);

// Whether a kernel takes or gives that tensor in the host's memory.
bool TakesOnHost(const tensorflow::OpKernel& kernel, int input);
bool GivesOnHost(const tensorflow::OpKernel& kernel, int output);

StatusOr<std::shared_ptr<tensorflow::OpKernel>> MakeKernel(tensorflow::DeviceBase* device,
                                                           const tensorflow::NodeDef& node,
                                                           int graph_version);

// Copies a value to the other memory, unless it is there already. That waits for the device.
Status MoveValue(const Place& place, bool to_host, Value* value);

// Frees each value after its last use, unless it is `kept`. `made` sees each new value.
Status RunSteps(const Place& place, const std::vector<Step>& steps, const std::vector<bool>& kept,
                Values* values, const std::function<void(int, const Tensor&)>& made = nullptr);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_STEPS_H_

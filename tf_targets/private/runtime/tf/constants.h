// Computes the constants of a region's plans, and holds those that depend on no shape.
#ifndef TFLIBS_RUNTIME_TF_CONSTANTS_H_
#define TFLIBS_RUNTIME_TF_CONSTANTS_H_

#include <map>
#include <mutex>

#include "kernel.h"
#include "tensorflow/core/framework/resource_handle.h"

namespace tflibs::tf {

// `is_shared` says whether it depends on no shape and no input.
StatusOr<engine::Value> MakeConstant(const Placement& placement, DeviceTensor tensor,
                                     bool is_shared);

// Whether shape functions and lowerings read such a constant, as they do axes, sizes or an
// exponent.
bool IsParameter(const engine::TensorInfo& info);

// Null unless the host can read it.
const Tensor* ConstantOf(const engine::Value& value);
// The same for the constants that can decide a shape.
const Tensor* ParameterOf(const engine::Value& value);

// A variable whose value a plan takes for a constant.
struct Variable {
  tensorflow::ResourceHandle handle;
  // While this is held, an update gives the variable another buffer (for an assignment, the lean
  // source has an edit that sees to it),
  Tensor tensor = {};
  // unless it has had a sparse update. Then it may change in place, and is no constant.
  bool in_place = false;
};

// Several threads may use it at once. It is of no more use once it is stale.
class SharedConstants {
 public:
  StatusOr<Variable> Read(const Placement& placement, const tensorflow::ResourceHandle& handle);

  // The outputs of a kernel whose inputs are constant, or of which it reads only the shapes.
  StatusOr<std::vector<engine::Value>> Compute(const Placement& placement, const Kernel& kernel,
                                               const std::vector<engine::Value>& inputs);

  // For each value of the region's body, what it is in every plan, or else nothing. It is null
  // until an import has found that out.
  using Fixed = std::vector<std::optional<engine::Value>>;
  std::shared_ptr<const Fixed> fixed();
  void set_fixed(Fixed values);

  // Whether a variable has changed since it was read.
  bool IsStale(const Placement& placement);

 private:
  struct Computed {
    std::vector<engine::Value> inputs;  // While they are held, no others have their addresses.
    std::vector<engine::Value> outputs;
  };

  std::mutex mutex_;  // No kernel runs while it is held.
  std::map<std::string, Variable> variables_;
  // A weight that is computed from others thus has one address in all plans, and is packed once.
  std::map<std::string, Computed> computed_;
  std::shared_ptr<const Fixed> fixed_;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_CONSTANTS_H_

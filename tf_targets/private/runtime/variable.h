// A variable whose value a plan takes for a constant.
#ifndef TFLIBS_RUNTIME_VARIABLE_H_
#define TFLIBS_RUNTIME_VARIABLE_H_

#include "steps.h"
#include "tensorflow/core/framework/resource_mgr.h"
#include "tensorflow/core/framework/resource_var.h"

namespace tflibs {

struct Variable {
  tensorflow::ResourceHandle handle;
  // While this is held, an update gives the variable another buffer (for an assignment, the lean
  // source has an edit that sees to it),
  Tensor tensor;
  // unless it has had a sparse access. Then it may change in place, and is no constant.
  bool in_place = false;

  // Takes the variable's state, and says whether that has changed.
  StatusOr<bool> Renew(tensorflow::OpKernelContext* context) {
    tensorflow::core::RefCountPtr<tensorflow::Var> variable;
    TF_RETURN_IF_ERROR(tensorflow::LookupResource(context, handle, &variable));
    tensorflow::tf_shared_lock lock(*variable->mu());
    const Tensor& now = *variable->tensor();
    const bool sparse = variable->copy_on_read_mode.load();
    if (now.data() == tensor.data() && now.shape() == tensor.shape() && sparse == in_place)
      return false;
    tensor = now;
    in_place = sparse;
    return true;
  }
};

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_VARIABLE_H_

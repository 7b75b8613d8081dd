// TensorFlow's Einsum transposes its operands and its result by itself, each in a pass over memory.
// Taken out, most of those become the way in which a program stores its result.
#ifndef TFLIBS_RUNTIME_EINSUM_H_
#define TFLIBS_RUNTIME_EINSUM_H_

#include "primitives.h"

namespace tflibs {

struct SplitProduct {
  std::vector<Primitive> before;
  Step product;  // An Einsum that transposes nothing.
  std::vector<Primitive> after;
};

// Gives nothing for another op, or for an equation that is more than a batch of matrix products.
StatusOr<std::optional<SplitProduct>> SplitEinsum(tensorflow::DeviceBase* device, const Step& step,
                                                  Trace* trace);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_EINSUM_H_

// A While that only computes, and whose length follows from counters, becomes one op that a region
// can take. Others become TensorFlow's Switch and Merge.
#ifndef TFLIBS_RUNTIME_CPU_LOOPS_H_
#define TFLIBS_RUNTIME_CPU_LOOPS_H_

#include "../body.h"
#include "../region_ops.h"

namespace tflibs::cpu {

// It runs op by op. A plan has its rounds one after another instead.
class LoopKernel : public tensorflow::OpKernel {
 public:
  explicit LoopKernel(tensorflow::OpKernelConstruction* construction);
  void Compute(tensorflow::OpKernelContext* context) override;

  Body condition, body;
};

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_LOOPS_H_

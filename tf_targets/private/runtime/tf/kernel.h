// One of TensorFlow's kernels, run without an executor.
#ifndef TFLIBS_RUNTIME_TF_KERNEL_H_
#define TFLIBS_RUNTIME_TF_KERNEL_H_

#include "../ops/ops.h"
#include "tensors.h"

namespace tflibs::tf {

bool TakesOnHost(const tensorflow::OpKernel& kernel, int input);
bool GivesOnHost(const tensorflow::OpKernel& kernel, int output);

// What each `engine::SourceOp` is.
struct Kernel final : engine::SourceOp {
  static StatusOr<std::unique_ptr<Kernel>> Make(tensorflow::DeviceBase* device,
                                                const tensorflow::NodeDef& node, int graph_version);

  static const Kernel& Of(const engine::SourceOp* op) { return static_cast<const Kernel&>(*op); }

  bool Has(engine::OpInfo::Flag flag) const { return flags & flag; }

  // Replaces the inputs with the outputs. It may write over an input that nothing else holds.
  Status Run(const Placement& placement, DeviceTensors* tensors) const;

  std::unique_ptr<tensorflow::OpKernel> op_kernel;
  int flags;  // Those of its row in the table of ops.
  // The first of its body with the same op and attributes, such as its like in the first layer.
  const Kernel* like = this;
  // The same on the CPU, for a GPU's kernel of integers. On a shape it saves two copies, each of
  // which waits for the GPU.
  std::unique_ptr<Kernel> on_cpu;
  tensorflow::Device* device;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_KERNEL_H_

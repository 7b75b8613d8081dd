// How a GPU runs the nodes that are not calls of TensorFlow's kernels. Each has its own file.
#ifndef TFLIBS_RUNTIME_CUDA_OWN_LAUNCHES_H_
#define TFLIBS_RUNTIME_CUDA_OWN_LAUNCHES_H_

#include "launches.h"
#include "softmax_attention.h"

namespace tflibs::tf {

// As code that the driver compiles.
StatusOr<Fill> CompileFused(const engine::FusedKernel& kernel);
// With cuBLAS.
Fill CompileGemm(const engine::Gemm& gemm, engine::ElementType type);
// With CUTLASS.
Fill CompileAttention(const engine::SoftmaxAttention& attention);

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_CUDA_OWN_LAUNCHES_H_

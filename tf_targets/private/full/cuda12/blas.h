// Forced into stream_executor/cuda/cuda_blas.cc.
#include "libraries.h"
#include "third_party/gpus/cuda/include/cublas_v2.h"

// That file passes these functions to a template by name, and from cuBLAS 11 they are overloaded.
#define TFLIBS_CALLABLE(type, function)                       \
  struct type {                                               \
    template <class... Arguments>                             \
    cublasStatus_t operator()(Arguments... arguments) const { \
      return ::function(arguments...);                        \
    }                                                         \
  }

namespace tflibs {
namespace cuda {

TFLIBS_CALLABLE(GemmEx, cublasGemmEx);
TFLIBS_CALLABLE(GemmBatchedEx, cublasGemmBatchedEx);
TFLIBS_CALLABLE(GemmStridedBatchedEx, cublasGemmStridedBatchedEx);

// Unlike cuDNN, cuBLAS uses TF32 only when asked.
inline cublasStatus_t CreateBlas(cublasHandle_t* handle) {
  const cublasStatus_t status = cublasCreate(handle);
  if (status != CUBLAS_STATUS_SUCCESS || !AllowsTf32()) return status;
  return cublasSetMathMode(*handle, CUBLAS_TF32_TENSOR_OP_MATH);
}

}  // namespace cuda
}  // namespace tflibs

#undef TFLIBS_CALLABLE
#define cublasGemmEx (::tflibs::cuda::GemmEx())
#define cublasGemmBatchedEx (::tflibs::cuda::GemmBatchedEx())
#define cublasGemmStridedBatchedEx (::tflibs::cuda::GemmStridedBatchedEx())
#undef cublasCreate
#define cublasCreate ::tflibs::cuda::CreateBlas

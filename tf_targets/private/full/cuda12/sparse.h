// Forced into core/kernels/cuda_sparse.cc. CUDA 11 dropped the tridiagonal solvers that allocate
// their own buffer. That file passes them by name, so they come back as callable objects.
#include "third_party/gpus/cuda/include/cuda_runtime_api.h"
#include "third_party/gpus/cuda/include/cusparse.h"

// `gtsv2` takes the arguments of `gtsv`, and then a buffer. The stream orders its use and release.
#define TFLIBS_SOLVER(old_name, new_name)                                                 \
  constexpr struct old_name##_t {                                                         \
    template <class... Arguments>                                                         \
    cusparseStatus_t operator()(cusparseHandle_t handle, Arguments... arguments) const {  \
      size_t bytes = 0;                                                                   \
      cudaStream_t stream = nullptr;                                                      \
      cusparseStatus_t status = new_name##_bufferSizeExt(handle, arguments..., &bytes);   \
      if (status == CUSPARSE_STATUS_SUCCESS) status = cusparseGetStream(handle, &stream); \
      if (status != CUSPARSE_STATUS_SUCCESS) return status;                               \
      void* buffer = nullptr;                                                             \
      if (cudaMallocAsync(&buffer, bytes, stream) != cudaSuccess) {                       \
        cudaGetLastError(); /* Or the next kernel's launch would report it. */            \
        return CUSPARSE_STATUS_ALLOC_FAILED;                                              \
      }                                                                                   \
      status = new_name(handle, arguments..., buffer);                                    \
      cudaFreeAsync(buffer, stream);                                                      \
      return status;                                                                      \
    }                                                                                     \
  } old_name {                                                                            \
  }

#define TFLIBS_SOLVERS(prefix)                                \
  TFLIBS_SOLVER(prefix##gtsv, prefix##gtsv2);                 \
  TFLIBS_SOLVER(prefix##gtsv_nopivot, prefix##gtsv2_nopivot); \
  TFLIBS_SOLVER(prefix##gtsvStridedBatch, prefix##gtsv2StridedBatch)

TFLIBS_SOLVERS(cusparseS);
TFLIBS_SOLVERS(cusparseD);
TFLIBS_SOLVERS(cusparseC);
TFLIBS_SOLVERS(cusparseZ);

#undef TFLIBS_SOLVERS
#undef TFLIBS_SOLVER

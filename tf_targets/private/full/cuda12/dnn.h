// Forced into stream_executor/cuda/cuda_dnn.cc.
#include "dnn_precision.h"
#include "tensorflow/stream_executor/cuda/cudnn_version.h"

// cuDNN 7's choice of an algorithm, which TensorFlow asks for when it does not autotune.
#define TFLIBS_PREFERENCES(type, prefix) \
  enum type { prefix##_NO_WORKSPACE, prefix##_PREFER_FASTEST, prefix##_SPECIFY_WORKSPACE_LIMIT }
TFLIBS_PREFERENCES(cudnnConvolutionFwdPreference_t, CUDNN_CONVOLUTION_FWD);
TFLIBS_PREFERENCES(cudnnConvolutionBwdDataPreference_t, CUDNN_CONVOLUTION_BWD_DATA);
TFLIBS_PREFERENCES(cudnnConvolutionBwdFilterPreference_t, CUDNN_CONVOLUTION_BWD_FILTER);
#undef TFLIBS_PREFERENCES

namespace tflibs {
namespace cuda {

// TensorFlow aborts on these two.
template <class Algorithm>
bool IsAccepted(Algorithm) {
  return true;
}
inline bool IsAccepted(cudnnConvolutionBwdFilterAlgo_t algorithm) {
  return algorithm != CUDNN_CONVOLUTION_BWD_FILTER_ALGO_FFT_TILING &&
         algorithm != CUDNN_CONVOLUTION_BWD_FILTER_ALGO_WINOGRAD;
}

// The first algorithm of cuDNN's ranking that works and whose workspace fits.
template <class A, class B, class D, class Result>
struct BestAlgorithm {
  cudnnStatus_t operator()(cudnnHandle_t handle, A a, B b, cudnnConvolutionDescriptor_t convolution,
                           D d, int preference, size_t limit,
                           decltype(Result::algo)* algorithm) const {
    constexpr int kMaxResults = 32;
    Result results[kMaxResults];
    int count = 0;
    const cudnnStatus_t status =
        InFloat(rank)(handle, a, b, convolution, d, kMaxResults, &count, results);
    if (status != CUDNN_STATUS_SUCCESS) return status;
    if (preference == CUDNN_CONVOLUTION_FWD_NO_WORKSPACE) limit = 0;
    if (preference == CUDNN_CONVOLUTION_FWD_PREFER_FASTEST) limit = ~size_t{0};
    for (int i = 0; i < count; ++i) {
      const Result& result = results[i];
      if (result.status == CUDNN_STATUS_SUCCESS && result.memory <= limit &&
          IsAccepted(result.algo)) {
        *algorithm = result.algo;
        return CUDNN_STATUS_SUCCESS;
      }
    }
    return CUDNN_STATUS_NOT_SUPPORTED;
  }
  cudnnStatus_t (*rank)(cudnnHandle_t, A, B, cudnnConvolutionDescriptor_t, D, int, int*, Result*);
};

template <class A, class B, class D, class Result>
BestAlgorithm<A, B, D, Result> Best(cudnnStatus_t (*rank)(cudnnHandle_t, A, B,
                                                          cudnnConvolutionDescriptor_t, D, int,
                                                          int*, Result*)) {
  return {rank};
}

constexpr size_t kCudnn9 = 90000;

}  // namespace cuda
}  // namespace tflibs

#define cudnnGetConvolutionForwardAlgorithm \
  ::tflibs::cuda::Best(cudnnGetConvolutionForwardAlgorithm_v7)
#define cudnnGetConvolutionBackwardDataAlgorithm \
  ::tflibs::cuda::Best(cudnnGetConvolutionBackwardDataAlgorithm_v7)
#define cudnnGetConvolutionBackwardFilterAlgorithm \
  ::tflibs::cuda::Best(cudnnGetConvolutionBackwardFilterAlgorithm_v7)

// TensorFlow 1.15 calls this by the name that it had before cuDNN 8.
#define cudnnGetRNNDescriptor cudnnGetRNNDescriptor_v6

// TensorFlow wants equal major versions, but cuDNN 9 has all that it calls outside recurrent
// networks.
#define IsSourceCompatibleWithCudnnLibrary(source, loaded) \
  ((loaded).major_version == 9 || IsSourceCompatibleWithCudnnLibrary(source, loaded))

// Each recurrent op starts with this call, inside a macro that returns a status if it fails.
#define cudnnSetRNNDescriptor_v6(...)                                                \
  __extension__({                                                                    \
    if (cudnnGetVersion() >= ::tflibs::cuda::kCudnn9) {                              \
      return port::Status(                                                           \
          port::error::UNKNOWN,                                                      \
          "tflibs: CudnnRNN needs functions that cuDNN 9 has dropped. Fix: install " \
          "cuDNN 8.9, and add the folder of libcudnn.so.8 to LD_LIBRARY_PATH.");     \
    }                                                                                \
    cudnnSetRNNDescriptor_v6(__VA_ARGS__);                                           \
  })

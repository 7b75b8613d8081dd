// Keeps cuDNN from rounding `float` to TF32. Only a call's tensors tell `float` from `half`, which
// needs the tensor cores, so each call that takes both tensors and a math type is wrapped.
#ifndef TFLIBS_CUDA12_DNN_PRECISION_H_
#define TFLIBS_CUDA12_DNN_PRECISION_H_

#include <initializer_list>

#include "libraries.h"
#include "third_party/gpus/cudnn/cudnn.h"

namespace tflibs {
namespace cuda {

// Gives the convolution or recurrent network among a call's arguments plain `float` arithmetic, if
// the call's first tensor is `float`. The old math type comes back, since TensorFlow 1.15 checks
// it.
class ScopedFloatMath {
 public:
  template <class... Arguments>
  explicit ScopedFloatMath(Arguments... arguments) {
    (void)std::initializer_list<int>{(Note(arguments), 0)...};
    cudnnDataType_t type = CUDNN_DATA_HALF;
    int rank, sizes[CUDNN_DIM_MAX], strides[CUDNN_DIM_MAX];
    if (tensor_) cudnnGetTensorNdDescriptor(tensor_, CUDNN_DIM_MAX, &type, &rank, sizes, strides);
    if (type != CUDNN_DATA_FLOAT || AllowsTf32()) return;
    status_ = convolution_ ? cudnnGetConvolutionMathType(convolution_, &before_)
                           : cudnnGetRNNMatrixMathType(rnn_, &before_);
    if (status_ == CUDNN_STATUS_SUCCESS) status_ = Set(CUDNN_FMA_MATH);
    changed_ = status_ == CUDNN_STATUS_SUCCESS;
  }
  ScopedFloatMath(const ScopedFloatMath&) = delete;
  ~ScopedFloatMath() {
    if (changed_) Set(before_);
  }

  cudnnStatus_t status() const { return status_; }

 private:
  template <class Other>
  void Note(Other) {}
  void Note(cudnnConvolutionDescriptor_t convolution) { convolution_ = convolution; }
  void Note(cudnnRNNDescriptor_t rnn) { rnn_ = rnn; }
  void Note(cudnnTensorDescriptor_t tensor) { tensor_ = tensor_ ? tensor_ : tensor; }
  void Note(const cudnnTensorDescriptor_t* sequence) {
    if (sequence) Note(*sequence);
  }

  cudnnStatus_t Set(cudnnMathType_t math) {
    return convolution_ ? cudnnSetConvolutionMathType(convolution_, math)
                        : cudnnSetRNNMatrixMathType(rnn_, math);
  }

  cudnnConvolutionDescriptor_t convolution_ = nullptr;
  cudnnRNNDescriptor_t rnn_ = nullptr;
  cudnnTensorDescriptor_t tensor_ = nullptr;
  cudnnMathType_t before_ = CUDNN_DEFAULT_MATH;
  cudnnStatus_t status_ = CUDNN_STATUS_SUCCESS;
  bool changed_ = false;
};

// Has the function's own parameters, so arguments convert as they would in a direct call.
template <class... Parameters>
struct FloatCall {
  cudnnStatus_t operator()(Parameters... arguments) const {
    const ScopedFloatMath math(arguments...);
    return math.status() == CUDNN_STATUS_SUCCESS ? function(arguments...) : math.status();
  }
  cudnnStatus_t (*function)(Parameters...);
};

template <class... Parameters>
FloatCall<Parameters...> InFloat(cudnnStatus_t (*function)(Parameters...)) {
  return {function};
}

}  // namespace cuda
}  // namespace tflibs

// A workspace's size depends on the math type too.
// clang-format off
#define cudnnConvolutionForward ::tflibs::cuda::InFloat(cudnnConvolutionForward)
#define cudnnConvolutionBiasActivationForward ::tflibs::cuda::InFloat(cudnnConvolutionBiasActivationForward)
#define cudnnConvolutionBackwardData ::tflibs::cuda::InFloat(cudnnConvolutionBackwardData)
#define cudnnConvolutionBackwardFilter ::tflibs::cuda::InFloat(cudnnConvolutionBackwardFilter)
#define cudnnGetConvolutionForwardWorkspaceSize ::tflibs::cuda::InFloat(cudnnGetConvolutionForwardWorkspaceSize)
#define cudnnGetConvolutionBackwardDataWorkspaceSize ::tflibs::cuda::InFloat(cudnnGetConvolutionBackwardDataWorkspaceSize)
#define cudnnGetConvolutionBackwardFilterWorkspaceSize ::tflibs::cuda::InFloat(cudnnGetConvolutionBackwardFilterWorkspaceSize)
#define cudnnRNNForwardInference ::tflibs::cuda::InFloat(cudnnRNNForwardInference)
#define cudnnRNNForwardInferenceEx ::tflibs::cuda::InFloat(cudnnRNNForwardInferenceEx)
#define cudnnRNNForwardTraining ::tflibs::cuda::InFloat(cudnnRNNForwardTraining)
#define cudnnRNNForwardTrainingEx ::tflibs::cuda::InFloat(cudnnRNNForwardTrainingEx)
#define cudnnRNNBackwardData ::tflibs::cuda::InFloat(cudnnRNNBackwardData)
#define cudnnRNNBackwardDataEx ::tflibs::cuda::InFloat(cudnnRNNBackwardDataEx)
#define cudnnRNNBackwardWeights ::tflibs::cuda::InFloat(cudnnRNNBackwardWeights)
#define cudnnRNNBackwardWeightsEx ::tflibs::cuda::InFloat(cudnnRNNBackwardWeightsEx)
#define cudnnGetRNNWorkspaceSize ::tflibs::cuda::InFloat(cudnnGetRNNWorkspaceSize)
#define cudnnGetRNNTrainingReserveSize ::tflibs::cuda::InFloat(cudnnGetRNNTrainingReserveSize)
// clang-format on

#endif  // TFLIBS_CUDA12_DNN_PRECISION_H_

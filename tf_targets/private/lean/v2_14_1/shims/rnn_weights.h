// Read before cuda_dnn.cc. cuDNN 9 has dropped the functions with which that file asks where a
// recurrent network's weights lie, so these answer through those of cuDNN 8.1 and later.
#ifndef TFLIBS_RNN_WEIGHTS_H_
#define TFLIBS_RNN_WEIGHTS_H_

#include <dlfcn.h>

#include "tensorflow/tsl/platform/default/dso_loader.h"
#include "third_party/gpus/cudnn/cudnn.h"

namespace tflibs {

inline cudnnStatus_t RnnSizes(cudnnRNNDescriptor_t rnn, int* hidden, int* projected) {
  cudnnRNNAlgo_t algorithm;
  cudnnRNNMode_t cell;
  cudnnRNNBiasMode_t bias;
  cudnnDirectionMode_t direction;
  cudnnRNNInputMode_t input;
  cudnnDataType_t type;
  cudnnMathType_t math;
  cudnnDropoutDescriptor_t dropout;
  int unused;
  uint32_t flags;
  return cudnnGetRNNDescriptor_v8(rnn, &algorithm, &cell, &bias, &direction, &input, &type, &type,
                                  &math, &unused, hidden ? hidden : &unused,
                                  projected ? projected : &unused, &unused, &dropout, &flags);
}

// Gives the offset of one matrix or bias, and describes it as a filter.
inline cudnnStatus_t RnnWeights(bool bias, cudnnHandle_t handle, cudnnRNNDescriptor_t rnn,
                                int layer, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t,
                                const void*, int part, cudnnFilterDescriptor_t filter,
                                void** offset) {
  // TensorFlow's stub of the library lacks this one.
  const auto library = tsl::internal::DsoLoader::GetCudnnDsoHandle();
  const auto ask = reinterpret_cast<decltype(&cudnnGetRNNWeightParams)>(
      library.ok() ? dlsym(*library, "cudnnGetRNNWeightParams") : nullptr);
  if (!ask) return CUDNN_STATUS_NOT_INITIALIZED;

  size_t size;
  cudnnTensorDescriptor_t tensor = nullptr;
  cudnnDataType_t type;
  int rank, sizes[3], strides[3];
  cudnnStatus_t status = cudnnGetRNNWeightSpaceSize(handle, rnn, &size);
  if (!status) status = cudnnCreateTensorDescriptor(&tensor);
  if (!status && bias)
    status = ask(handle, rnn, layer, size, nullptr, part, nullptr, nullptr, tensor, offset);
  if (!status && !bias)
    status = ask(handle, rnn, layer, size, nullptr, part, tensor, offset, nullptr, nullptr);
  if (!status) status = cudnnGetTensorNdDescriptor(tensor, 3, &type, &rank, sizes, strides);
  if (!status) status = cudnnSetFilterNdDescriptor(filter, type, CUDNN_TENSOR_NCHW, 3, sizes);
  if (tensor) cudnnDestroyTensorDescriptor(tensor);
  return status;
}

}  // namespace tflibs

#define cudnnGetRNNDescriptor_v6(handle, rnn, hidden, ...) ::tflibs::RnnSizes(rnn, hidden, nullptr)
#define cudnnGetRNNProjectionLayers(handle, rnn, projected, ...) \
  ::tflibs::RnnSizes(rnn, nullptr, projected)
#define cudnnGetRNNParamsSize(handle, rnn, input, size, type) \
  cudnnGetRNNWeightSpaceSize(handle, rnn, size)
#define cudnnGetRNNLinLayerMatrixParams(...) ::tflibs::RnnWeights(false, __VA_ARGS__)
#define cudnnGetRNNLinLayerBiasParams(...) ::tflibs::RnnWeights(true, __VA_ARGS__)

#endif  // TFLIBS_RNN_WEIGHTS_H_

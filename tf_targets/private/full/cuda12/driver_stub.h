// Forced into stream_executor/cuda/cuda_stub.cc, which declares CUDA_KERNEL_NODE_PARAMS itself,
// from the name that its struct had before CUDA 12.
#include "third_party/gpus/cuda/include/cuda.h"

#define CUDA_KERNEL_NODE_PARAMS_st CUDA_KERNEL_NODE_PARAMS_v2_st

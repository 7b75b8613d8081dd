// Forced into stream_executor/cuda/cuda_driver.cc.
#include "libraries.h"
#include "third_party/gpus/cuda/include/cuda.h"

// CUDA 11 renamed this field of cudaPointerAttributes.
#define memoryType type

// A driver that is too old for the runtime would list its GPUs, and then fail every session.
#define cuInit(flags) (::tflibs::cuda::HasDriver() ? cuInit(flags) : CUDA_ERROR_NO_DEVICE)

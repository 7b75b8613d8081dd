// The kernels of ours that nvcc compiles. Their files include nothing of TensorFlow.
#ifndef TFLIBS_RUNTIME_CUDA_LAUNCH_H_
#define TFLIBS_RUNTIME_CUDA_LAUNCH_H_

#include <cuda_runtime.h>

#include <algorithm>

#include "../program.h"

namespace tflibs {

cudaError_t LaunchProgram(const Program& program, const void* const* inputs, void* output, cudaStream_t stream);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_CUDA_LAUNCH_H_

// Stands in for the header that TensorFlow's `configure` writes. The units that read
// TF_CUDA_COMPUTE_CAPABILITIES define it, so that other GPUs recompile no other host code.
#ifndef TFLIBS_CUDA_CONFIG_H_
#define TFLIBS_CUDA_CONFIG_H_

#include <string>

#define TF_CUDA_TOOLKIT_PATH "/usr/local/cuda"

// From lean/cuda/machine.cc. Each logs why it says no.
namespace tflibs {
bool HasDriver();
bool HasCodeFor(const std::string& gpu, int major, int minor);
}  // namespace tflibs

#endif  // TFLIBS_CUDA_CONFIG_H_

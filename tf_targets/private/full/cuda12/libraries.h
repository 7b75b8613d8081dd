// What the forced headers share.
#ifndef TFLIBS_CUDA12_LIBRARIES_H_
#define TFLIBS_CUDA12_LIBRARIES_H_

#include <cstdlib>
#include <cstring>

namespace tflibs {
namespace cuda {

// Whether a GPU can be used. The first call logs why not. It is defined in lazy_binding.cc.
bool HasDriver();

// CUDA 10 computed `float` in `float`. From Ampere on, NVIDIA's libraries may round it to TF32.
inline bool AllowsTf32() {
  static const char* const choice = std::getenv("TFLIBS_TF32");
  static const bool allowed = choice && std::strcmp(choice, "1") == 0;
  return allowed;
}

}  // namespace cuda
}  // namespace tflibs

#endif  // TFLIBS_CUDA12_LIBRARIES_H_

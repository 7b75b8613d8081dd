// The prelude of the files that are compiled with CUDA. Their units also define
// `tflibs::kWantedOnGpu`, since a file may have GPU kernels for more ops than the build has
// device code for.
#ifndef TFLIBS_LEAN_CUDA_PRELUDE_H_
#define TFLIBS_LEAN_CUDA_PRELUDE_H_

#include "../prelude.h"

#ifndef __CUDACC__
#include "tensorflow/core/platform/stream_executor.h"
#endif

namespace tflibs {

// A kernel for the default device serves GPUs too.
constexpr bool IsForCpu(std::string_view chain) { return chain.find("DEVICE_CPU") != chain.npos; }

}  // namespace tflibs

#undef TFLIBS_KERNEL
#define TFLIBS_KERNEL(id, builder, ...)                                                        \
  static constexpr ::tflibs::Record tflibs_kernel_##id = ::tflibs::builder.AsKernel(#builder); \
  static const bool tflibs_registered_##id = ::tflibs::RegisterKernel<                         \
      (::tflibs::IsForCpu(#builder)                                                            \
           ? ::tflibs::IsWanted(tflibs_kernel_##id, ::tflibs::kWanted)                         \
           : ::tflibs::IsWanted(tflibs_kernel_##id, ::tflibs::kWantedOnGpu)),                  \
      __VA_ARGS__>(#__VA_ARGS__, [] { return ::tensorflow::register_kernel::builder.Build(); });

#endif  // TFLIBS_LEAN_CUDA_PRELUDE_H_

// Writes a fused kernel as PTX, which the driver compiles. No library of NVIDIA's is needed for
// that.
#ifndef TFLIBS_RUNTIME_CUDA_PTX_H_
#define TFLIBS_RUNTIME_CUDA_PTX_H_

#include <string>

#include "ptx_arguments.h"

namespace tflibs::engine {

inline constexpr char kPtxEntry[] = "tflibs_fused";

// Its parameters are the `PtxArguments`, the addresses of the inputs, and that of the output.
std::string WritePtx(const PtxForm& form);

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_CUDA_PTX_H_

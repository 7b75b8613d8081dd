// Writes a program as PTX, which the driver compiles. No library of NVIDIA's is needed for that.
#ifndef TFLIBS_RUNTIME_CUDA_PTX_H_
#define TFLIBS_RUNTIME_CUDA_PTX_H_

#include <string>

#include "../program.h"

namespace tflibs {

// Its parameters are the addresses of the inputs and then of the output.
struct PtxKernel {
  static constexpr char kName[] = "tflibs_program";
  static constexpr int kAlignment = 16;  // Of those addresses.

  std::string text;
  std::uint32_t blocks, threads;
};

PtxKernel WritePtx(const Program& program);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_CUDA_PTX_H_

// The windows that keep channels apart: depthwise convolution, pooling, and the sums that finish a
// transposed convolution.
#ifndef TFLIBS_RUNTIME_CPU_CHANNELWISE_H_
#define TFLIBS_RUNTIME_CPU_CHANNELWISE_H_

#include "products.h"

namespace tflibs::cpu {

struct Depthwise {
  Window window;
  Bounds bounds;

  size_t PackedSize() const;
  void Pack(const float* filter, const Epilogue& epilogue, float* packed, Team& team) const;
  // It reads up to 16 bytes past the input.
  void Run(const float* input, const float* packed, float* output, Team& team) const;
};

enum class Pooling { kMax, kSum, kMean };

void Pool(const Window& window, Pooling pooling, const float* input, float* output, Team& team);

// Gives each pixel of the window's input the sum of the patches that have it.
void SumPatches(const Window& window, const float* patches, float* images, Team& team);

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_CHANNELWISE_H_

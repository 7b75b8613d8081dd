// Batches of matrix products, cut into pieces for XNNPACK's microkernel that fit the caches.
#ifndef TFLIBS_RUNTIME_CPU_KERNELS_GEMM_H_
#define TFLIBS_RUNTIME_CPU_KERNELS_GEMM_H_

#include "../builder.h"
#include "panels.h"

namespace tflibs::engine::cpu {

// Where one item of a batch starts in each matrix.
inline Loop OffsetsOf(const std::vector<Loop>& batch, int64_t item) {
  Loop offsets;
  for (auto loop = batch.rbegin(); loop != batch.rend(); item /= loop++->size) {
    const int64_t index = item % loop->size;
    offsets.a += index * loop->a, offsets.b += index * loop->b, offsets.c += index * loop->c;
  }
  return offsets;
}

// As `Gemm`, with what a convolution needs beyond that.
struct GemmKernel {
  Loop rows, depth, columns;
  Loop groups = {};              // Each has its own part of B, and its own channels.
  std::vector<Loop> batch = {};  // Where B is packed, these do not move in it.
  // If set, A is images, and each row is what one output pixel sees of a group's channels.
  std::optional<Window> patches = {};
  Bounds bounds = {};
  const Product* product = &BestProduct(ElementType::kFloat);

  static GemmKernel Of(const Gemm& gemm);

  size_t PackedSize() const;
  void Pack(const float* b, const Epilogue& epilogue, float* packed, ThreadPool& pool) const;
  void Run(const float* a, const float* b, bool is_packed, float* c, ThreadPool& pool) const;
};

// The narrowest that the precision allows, and that this CPU has.
const Product& ProductFor(Precision precision);

// Adds the step for a node whose inputs are A and B. Only a constant B can have an epilogue.
void EmitGemm(Builder& builder, const Node& node, GemmKernel gemm, const Epilogue* epilogue);

}  // namespace tflibs::engine::cpu

#endif  // TFLIBS_RUNTIME_CPU_KERNELS_GEMM_H_

// Batches of matrix products, cut into pieces for XNNPACK's microkernel that fit the caches.
#ifndef TFLIBS_RUNTIME_CPU_PRODUCTS_H_
#define TFLIBS_RUNTIME_CPU_PRODUCTS_H_

#include <optional>
#include <vector>

#include "routines.h"
#include "team.h"
#include "window.h"

namespace tflibs::cpu {

// What follows a layer, folded into it: for each output channel a factor and a bias, then bounds.
struct Epilogue {
  explicit Epilogue(size_t channels) : scale(channels, 1), bias(channels) {}

  std::vector<float> scale, bias;
  Bounds bounds;
};

// An axis that a product loops over, with its strides in floats.
struct Loop {
  int64_t size = 1, a = 0, b = 0, c = 0;
};

// C = A B. The depth has stride 1 in A, and the columns have it in C.
struct Product {
  Loop rows, depth, columns;
  Loop groups;              // Each has its own part of B, and its own channels.
  std::vector<Loop> batch;  // Where B is packed, these do not move in it.
  // If set, A is images, and each row is what one output pixel sees of a group's channels.
  std::optional<Window> patches;
  Bounds bounds;

  size_t PackedSize() const;
  void Pack(const float* b, const Epilogue& epilogue, float* packed, Team& team) const;
  void Run(const float* a, const float* b, bool is_packed, float* c, Team& team) const;
};

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_PRODUCTS_H_

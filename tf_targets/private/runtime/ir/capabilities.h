// What a back end can run, as the lowerings and passes need to know it.
#ifndef TFLIBS_RUNTIME_IR_CAPABILITIES_H_
#define TFLIBS_RUNTIME_IR_CAPABILITIES_H_

#include "graph.h"

namespace tflibs::engine {

struct Capabilities {
  // Whether it can run a node that a lowering or a pass made, and about as quickly as the framework
  // would.
  bool (*supports)(const Graph& graph, const Node& node);
  // Whether a fused kernel is quick with `count` rows of that length.
  bool (*suits_rows)(Size length, Size count);
  // If so, a `Gemm` has any strides, but for a stride of 1 along A's depth and C's columns.
  // Otherwise it has one batch loop over dense matrices, of which A and B may be transposed.
  bool has_strided_gemm;
  // Whether a layer with constant weights may have an `Epilogue`.
  bool has_epilogues;
  // Whether products of floats are to be in half.
  bool narrows_products = false;
  // Whether one batch of products is quicker than its items. It then runs `Concat` and `Split` of
  // one row.
  bool merges_products = false;
};

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_IR_CAPABILITIES_H_

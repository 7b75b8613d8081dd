// The passes over a graph, in the order in which compile.cc runs them. Each has its own file.
#ifndef TFLIBS_RUNTIME_PASSES_PASSES_H_
#define TFLIBS_RUNTIME_PASSES_PASSES_H_

#include <functional>

#include "../ir/capabilities.h"

namespace tflibs::engine {

// Replaces each call that it can with the engine's own operations, by its row in ops/ops.cc.
void LowerOps(Graph* graph, const Capabilities& capabilities);

// Gives the outputs of a graph that has no inputs, or none if it cannot.
using Evaluator = std::function<std::vector<Buffer>(Graph)>;

// Computes the primitives whose inputs are all constant, such as the factors of a batch norm. If
// `evaluate` fails, they stay.
void FoldConstants(Graph* graph, const Evaluator& evaluate);

// Makes the zeros around a convolution's input its own padding, which takes no pass over memory.
void FusePadding(Graph* graph);

// Moves the constant factors, biases and bounds that follow a layer into its epilogue.
void FuseEpilogues(Graph* graph, const Capabilities& capabilities);

// Has a product read or write through the transpositions beside it, such as those that split and
// join the heads of attention.
void FoldTransposes(Graph* graph, const Capabilities& capabilities);

// Gives the result of an operation on weights, or null if it cannot.
using Deriver = std::function<Buffer(Operation, const std::vector<Value>&, const TensorInfo&)>;

// Makes the products of floats ones in half, if the graph has a layer that is large enough to gain.
// The primitives around them then read and write half, so that few conversions need a kernel.
void NarrowProducts(Graph* graph, const Capabilities& capabilities, const Deriver& derive);

// Joins all primitives into fused kernels. It looks for no named pattern, so it takes a layer norm,
// a softmax or an activation however a model spells it.
void FuseElementwise(Graph* graph, const Capabilities& capabilities);

// Makes one batch of the layers that have one shape and one input, as attention's three do.
void MergeProducts(Graph* graph, const Capabilities& capabilities, const Deriver& derive);

// Joins two products with the fused kernel between them.
void FuseAttention(Graph* graph, const Capabilities& capabilities);

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_PASSES_PASSES_H_

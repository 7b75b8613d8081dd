// Seeded attention layers, spelled as Keras or as the transformers library does.
#ifndef TFLIBS_TESTS_ENGINE_ATTENTION_MODEL_H_
#define TFLIBS_TESTS_ENGINE_ATTENTION_MODEL_H_

#include "testing.h"

namespace tflibs::engine::test {

// `size` bounds the lengths. An odd seed gives the transformers library's spelling.
class AttentionModel : public Model {
 public:
  // `given` may have the batch, and the numbers of queries and of keys.
  AttentionModel(int seed, int size, Sizes given = {}) : Model(seed) {
    if (given.empty()) given = {1 + Below(2), Below(4) ? 2 + Below(size) : 1, 2 + Below(size)};
    const Size batch = given[0], queries = given[1], keys = given[2], heads = 1 + Below(3);
    const int64_t depth = 2 + Below(std::min(size, 40));
    const Shape asked{batch, queries, heads, depth}, known{batch, keys, heads, depth};
    const Shape scores{batch, heads, queries, keys};
    const ValueId q = Input(asked), k = Input(known), v = Input(known);
    if (seed % 2) {
      const ValueId weights =
          Weigh(Op("BatchMatMulV2", {SwapHeads(q), SwapHeads(k)}, scores, {{"adj_y", int64_t{1}}}));
      graph.outputs = {
          SwapHeads(Op("BatchMatMulV2", {weights, SwapHeads(v)}, {batch, heads, queries, depth}))};
    } else {
      const ValueId weights =
          Weigh(Op("Einsum", {k, q}, scores, {{"equation", "aecd,abcd->acbe"}}));
      graph.outputs = {Op("Einsum", {weights, v}, asked, {{"equation", "acbe,aecd->abcd"}})};
    }
  }

 private:
  ValueId SwapHeads(ValueId x) {
    const Shape shape = graph[x].shape;
    return Op("Transpose", {x, Ints({0, 2, 1, 3})}, {shape[0], shape[2], shape[1], shape[3]});
  }

  // The mask has any of the scores' axes.
  ValueId Weigh(ValueId scores) {
    Sizes mask = graph[scores].shape.dimensions();
    for (Size& size : mask) size = Below(2) ? size : Size(1);
    if (Below(2)) scores = Map("RealDiv", {scores, Constant({}, {3})});
    if (Below(4)) scores = Map("AddV2", {scores, Input(Shape(mask))});
    return Map("Softmax", {scores});
  }
};

}  // namespace tflibs::engine::test

#endif  // TFLIBS_TESTS_ENGINE_ATTENTION_MODEL_H_

#include "testing.h"

namespace tflibs::engine::test {

void Fold(Graph* graph) { FoldTransposes(graph, kEverything); }

// Gives the elements in another order, and in any shape of 24.
ValueId Shuffle(Model& model, ValueId x, const Shape& wanted) {
  Integers sizes{2, 2, 2, 3};
  std::vector<int32_t> order{0, 1, 2, 3};
  std::shuffle(sizes.begin(), sizes.end(), model.random);
  std::shuffle(order.begin(), order.end() - 1, model.random);
  Shape shape;
  for (int axis : order) shape.Append(sizes[axis]);
  x = model.Op("Reshape", {x, model.Ints({})}, Shape(Sizes(sizes.begin(), sizes.end())));
  x = model.Op("Transpose", {x, model.Ints(order)}, shape);
  return model.Op("Reshape", {x, model.Ints({})}, wanted);
}

TEST(HeadsAreSplitAndJoinedByTheProduct) {
  Model model;
  const auto swap = [&](ValueId x) {
    const Shape shape = model.graph[x].shape;
    return model.Op("Transpose", {x, model.Ints({0, 2, 1, 3})}, {2, shape[2], shape[1], shape[3]});
  };
  const ValueId a = swap(model.Input({2, 5, 3, 4})), b = swap(model.Input({2, 4, 3, 6}));
  model.Lowered({swap(model.Op("BatchMatMulV2", {a, b}, {2, 3, 5, 6}))});
  EXPECT_EQ(model.After(Fold), "gemm{batch 2, batch 3, rows 5, depth 4, columns 6}");
}

TEST(NoResultChanges) {
  size_t folded = 0;
  for (int seed = 0; seed < 300; ++seed) {
    Model model(seed);
    const Shape shape = seed % 2 ? Shape{6, 2, 2} : Shape{2, 4, 3};
    const Shape square{shape[0], shape[2], shape[2]};
    const ValueId a = Shuffle(model, Shuffle(model, model.Input({24}), {24}), shape);
    const ValueId b = seed % 2 ? Shuffle(model, model.Input({24}), square) : model.Input(square);
    const ValueId c = model.Op("BatchMatMulV2", {a, b}, shape);
    const ValueId y = Shuffle(model, c, {24});
    folded += model.Lowered({y, seed % 5 ? y : seed % 10 ? a : c}).nodes.size();
    model.After(Fold);
    folded -= model.graph.nodes.size();
  }
  EXPECT(folded > 300);
}

}  // namespace tflibs::engine::test

#include "random_model.h"

namespace tflibs::engine::test {

void Fuse(Graph* graph) { FuseElementwise(graph, kEverything); }

void AddLayerNorm(Model& m) {
  const auto mean = [&](ValueId x) { return m.Op("Mean", {x, m.Ints({-1})}, {3, 1}); };
  const ValueId x = m.Input({3, 8}), centred = m.Map("Sub", {x, mean(x)});
  m.Lowered({m.Map("Mul", {centred, m.Map("Rsqrt", {mean(m.Map("Square", {centred}))})})});
}

TEST(ALayerNormIsOneKernel) {
  Model model;
  AddLayerNorm(model);
  EXPECT_EQ(model.After(Fuse),
            "fused{row_sum div sub squared_difference row_sum div rsqrt mul, row 8}");
}

TEST(RowsThatDoNotSuitComeFromMemory) {
  Model model;
  AddLayerNorm(model);
  Capabilities capabilities = kEverything;
  capabilities.suits_rows = [](Size, Size) { return false; };
  EXPECT_EQ(
      model.After([&](Graph* graph) { FuseElementwise(graph, capabilities); }),
      "fused{row_sum, row 8}; fused{div}; fused{sub}; fused{squared_difference row_sum, row 8}; "
      "fused{div rsqrt}; fused{mul}");
}

TEST(WhatOthersReadIsWrittenOnce) {
  Model m;
  const ValueId shared = m.Map("Exp", {m.Input({4})}), fetched = m.Map("Abs", {shared});
  m.Lowered({fetched, m.Map("Mul", {m.Map("Cos", {shared}), m.Map("Tanh", {fetched})})});
  EXPECT_EQ(m.After(Fuse), "fused{exp}; fused{abs}; call Cos; fused{tanh mul}");
}

TEST(ATranspositionIsTheWayOfStoring) {
  Model m;
  const ValueId y =
      m.Op("Transpose", {m.Map("Exp", {m.Input({2, 3, 4})}), m.Ints({1, 0, 2})}, {3, 2, 4});
  m.Lowered({m.Map("Abs", {y})});
  EXPECT_EQ(m.After(Fuse), "fused{exp copy, transposed}; fused{abs}");
}

TEST(ReshapesAloneMoveNothing) {
  Model m;
  m.Lowered({m.Op("Squeeze", {m.Op("Reshape", {m.Input({2, 3}), m.Ints({})}, {6, 1})}, {6})});
  EXPECT_EQ(m.After(Fuse), "view");
}

TEST(ALongChainIsCutAndItsLikePartsShareAKernel) {
  Model model;
  ValueId y = model.Input({4});
  for (int i = 0; i < 2 * FusedKernel::kMaxInstructions; ++i)
    y = model.Map("Add", {y, model.Weights({4})});
  const Graph& graph = model.Lowered({y});
  model.After(Fuse);
  EXPECT_EQ(graph.nodes.size(), 2);
  EXPECT(graph.nodes[0].As<FusedKernel>() == graph.nodes[1].As<FusedKernel>());
}

TEST(NoResultChangesAndNoPrimitiveIsLeft) {
  for (int seed = 0; seed < 150; ++seed) {
    RandomModel model(seed, 4);
    model.Lowered(model.graph.outputs);
    model.After(Fuse);
    for (const Node& node : model.graph.nodes) EXPECT(!node.As<Primitive>());
  }
}

}  // namespace tflibs::engine::test

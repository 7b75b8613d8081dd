#include "testing.h"

namespace tflibs::engine::test {

constexpr Capabilities kInHalf{kEverything.supports, kEverything.suits_rows,
                               /*has_strided_gemm=*/false, /*has_epilogues=*/false,
                               /*narrows_products=*/true};

// The reference knows no types, so the weights keep their floats.
void Narrow(Graph* graph) {
  NarrowProducts(graph, kInHalf,
                 [](auto, const auto& weights, auto) { return weights[0].constant; });
  FuseElementwise(graph, kInHalf);
}

// For each node that computes, the types of its first input and of its output: f or h.
std::string Types(const Graph& graph) {
  std::string types;
  const auto letter = [&](ValueId value) { return InfoOf(graph[value].type).name[0]; };
  for (const Node& node : graph.nodes) {
    if (node.As<Gemm>()) EXPECT_EQ(letter(node.inputs[1]), letter(node.inputs[0]));
    if (node.As<View>()) EXPECT_EQ(letter(node.inputs[0]), letter(node.outputs[0]));
    if (node.As<View>()) continue;
    types += {letter(node.inputs[0]), node.As<Gemm>() ? '*' : '>', letter(node.outputs[0]), ' '};
  }
  return types;
}

ValueId Dense(Model& model, ValueId x, int64_t width) {
  const int64_t depth = model.graph[x].shape.dimensions().back();
  const ValueId flat = model.Op("Reshape", {x, model.Ints({-1, int(depth)})}, {2, depth});
  return model.Op("MatMul", {flat, model.Weights({depth, width})}, {2, width});
}

TEST(OnlyWhatIsFedAndFetchedNeedsAConversion) {
  Model model;
  const ValueId hidden = model.Map("Relu", {Dense(model, model.Input({2, 64}), 64)});
  const ValueId both = model.Map("AddV2", {Dense(model, hidden, 32), Dense(model, hidden, 32)});
  model.Lowered({both, Dense(model, hidden, 32)}, kInHalf);
  model.After(Narrow);
  EXPECT_EQ(Types(model.graph), "f>h h*h h>h h*h h*h h>f h*h h>f ");
}

TEST(ACallKeepsItsTypes) {
  Model model;
  const ValueId hidden = model.Map("Relu", {model.Input({2, 64})});
  model.Lowered({model.Map("Cos", {Dense(model, hidden, 32)}), model.Map("Cos", {hidden})},
                kInHalf);
  model.After(Narrow);
  EXPECT_EQ(Types(model.graph), "f>f f>h h*h h>f f>f f>f ");
}

TEST(AProductWithoutWeightsFollowsALargeLayerButNotASmallOne) {
  for (int64_t width : {8, 32}) {
    Model model;
    const ValueId hidden = Dense(model, model.Input({2, 64}), width);
    model.Lowered({model.Op("MatMul", {hidden, hidden}, {2, 2}, {{"transpose_b", int64_t{1}}})},
                  kInHalf);
    model.After(Narrow);
    EXPECT_EQ(Types(model.graph), width == 8 ? "f*f f*f " : "f>h h*h h*h h>f ");
  }
}

TEST(WeightsThatCannotBeConvertedStayInFloat) {
  Model model;
  model.Lowered({Dense(model, model.Input({2, 64}), 32)}, kInHalf);
  NarrowProducts(&model.graph, kInHalf, [](auto...) { return nullptr; });
  EXPECT_EQ(Types(model.graph), "f>f f*f ");
}

}  // namespace tflibs::engine::test

#include "testing.h"

namespace tflibs::engine::test {

TEST(PrintsTypesConstantsAndUnknownDimensions) {
  Model model;
  const ValueId x = model.Input({Shape::kUnknown, 3}, ElementType::kHalf);
  const ValueIds halves = model.Ops("Unpack", {x}, {{Shape::kUnknown}, {Shape::kUnknown}});
  model.graph.outputs = {model.Map("Tile", {halves[1], model.Ints({1})}), model.Weights({})};
  EXPECT_EQ(Print(model.graph),
            "%0 = input half[?,3]\n"
            "%1, %2 = call Unpack(%0) half[?], half[?]\n"
            "%3 = constant int32[1]\n"
            "%4 = call Tile(%2, %3) half[?]\n"
            "%5 = constant float[]\n"
            "return %4, %5\n");
}

TEST(AShapeKnowsItsSizeOnlyIfEachDimensionIsKnown) {
  EXPECT(!Shape({2, Shape::kUnknown}).is_known());
  EXPECT(Shape({2, 0}).is_known());
  EXPECT(Shape({2, 3, 4}).strides() == Sizes({12, 4, 1}));
  EXPECT_EQ(TensorInfo({ElementType::kBfloat16, {2, 3}}).bytes(), 12);
}

TEST(VerifyNamesEachBrokenRule) {
  Model model;
  const ValueId x = model.Input({2}), y = model.Map("Abs", {x});
  model.graph.outputs = {model.Map("Exp", {y})};
  EXPECT(!Verify(model.graph));
  const auto broken = [&](auto change) {
    Graph graph = model.graph;
    change(graph);
    return std::string(Verify(graph));
  };
  EXPECT_EQ(broken([](Graph& g) { std::swap(g.nodes[0], g.nodes[1]); }),
            "a value is read before it is written");
  EXPECT_EQ(broken([&](Graph& g) { g.nodes[1].outputs = {y}; }), "a value is written twice");
  EXPECT_EQ(broken([](Graph& g) { g.Remove({false, true}); }), "an output is never written");
  EXPECT_EQ(broken([&](Graph& g) { g.inputs = {x, x}; }),
            "an input is a constant, or is given twice");
}

TEST(UsesFindsTheOnlyReader) {
  Model model;
  const ValueId x = model.Input({2}), once = model.Map("Abs", {x}),
                twice = model.Map("Exp", {once});
  const ValueId output = model.Map("Mul", {twice, twice}), unused = model.Map("Neg", {output});
  model.graph.outputs = {output};
  const Uses uses(model.graph);
  EXPECT_EQ(uses.OnlyReader(once), 1);
  EXPECT(uses.OnlyReader(twice) < 0 && uses.OnlyReader(output) < 0);
  EXPECT(uses.IsUsed(output) && !uses.IsUsed(unused));
}

}  // namespace tflibs::engine::test

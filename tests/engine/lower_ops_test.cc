#include "testing.h"

namespace tflibs::engine::test {

constexpr Capabilities kDense{kEverything.supports, kEverything.suits_rows, false, false};

TEST(ASoftmaxBecomesPrimitives) {
  Model model;
  const Graph& graph = model.Lowered({model.Map("Softmax", {model.Input({1, 2})})});
  EXPECT_EQ(model.Nodes(), "row_max; sub; exp; row_sum; div; mul");
  ExpectClose(Interpret(graph, {{1000, 1000 + std::log(3.f)}}), {{0.25, 0.75}});
}

TEST(AnOpStaysACallIfItCannotBeLowered) {
  Model model;
  const ValueId x = model.Input({2, 3});
  const ValueIds norm = model.Ops("FusedBatchNormV3", {x, x, x, x, x}, {{2, 3}, {3}});
  model.Lowered({
      model.Map("Cos", {x}),
      model.Map("Abs", {model.Input({Shape::kUnknown, 3})}),
      model.Map("Abs", {model.Input({0, 3})}),
      model.Map("Abs", {model.Input({3}, ElementType::kInt32)}),
      model.Map("Pow", {x, model.Constant({}, {2.5})}),
      model.Op("Sum", {x, model.Ints({1, -1})}, {2}),
      model.Op("Sum", {x, model.Input({1}, ElementType::kInt32)}, {2}),
      model.Op("Slice", {x, model.Ints({1, 0}), model.Ints({2, 3})}, {2, 3}),
      model.Op("Transpose", {x, model.Ints({0, 0})}, {2, 2}),
      model.Op("Einsum", {x, x}, {2}, {{"equation", "ab,ac->a"}}),
      norm[1],
  });
  for (const Node& node : model.graph.nodes) note = node.source->type, EXPECT(node.As<Call>());
}

TEST(TheFirstRuleThatTheBackEndSupportsWins) {
  for (bool takes_primitives : {true, false}) {
    Model model;
    const ValueId mean = model.Op("Mean", {model.Input({2, 3}), model.Ints({1})}, {2});
    const size_t values = model.graph.values.size();
    Capabilities capabilities = kEverything;
    if (!takes_primitives)
      capabilities.supports = [](const Graph&, const Node& node) { return !node.As<Primitive>(); };
    const Graph& graph = model.Lowered({mean}, capabilities);
    EXPECT_EQ(model.Nodes(), takes_primitives ? "row_sum; div" : "mean_pool{length 3}");
    EXPECT_EQ(graph.values.size(), values + takes_primitives);
    ExpectClose(Interpret(graph, {{1, 2, 3, 4, 5, 9}}), {{2, 6}});
  }
}

TEST(AWholeExponentIsFoundInEachType) {
  for (auto [type, two, three, other] :
       {std::tuple(ElementType::kHalf, 0x4000, 0x4200, 0xc000),
        std::tuple(ElementType::kBfloat16, 0x4000, 0x4040, 0x4200)}) {
    Model model;
    ValueIds powers;
    for (uint16_t bits : {two, three, other})
      powers.push_back(model.Map(
          "Pow", {model.Input({4}, type), model.graph.Add({type}, BufferOf(std::vector{bits}))}));
    model.Lowered(powers);
    EXPECT_EQ(model.Nodes(), "squared_difference; squared_difference; mul; call Pow");
  }
}

TEST(AStridedSliceFollowsPython) {
  struct Case {
    const char* python;
    std::vector<int32_t> begin, end, steps;
    Model::Attributes masks;
    Numbers wanted;
  };
  const int64_t first = 1, second = 2, third = 4;
  for (const Case& each : std::vector<Case>{
           {"x[1:]", {1}, {0}, {1}, {{"end_mask", first}}, {4, 5, 6, 7, 8, 9, 10, 11}},
           {"x[-1, ::-2]",
            {-1, 0},
            {0, 0},
            {1, -2},
            {{"shrink_axis_mask", first}, {"begin_mask", second}, {"end_mask", second}},
            {11, 9}},
           {"x[..., None, 2]",
            {0, 0, 2},
            {0, 0, 3},
            {1, 1, 1},
            {{"ellipsis_mask", first}, {"new_axis_mask", second}, {"shrink_axis_mask", third}},
            {2, 6, 10}},
           {"x[99:-99:-2, -3:99:2]", {99, -3}, {-99, 99}, {-2, 2}, {}, {9, 11, 1, 3}},
           {"x[2:0:-1, 1:2:1000]", {2, 1}, {0, 2}, {-1, 1000}, {}, {9, 5}},
       }) {
    note = each.python;
    Model model;
    const ValueIds inputs{model.Input({3, 4}), model.Ints(each.begin), model.Ints(each.end),
                          model.Ints(each.steps)};
    const Graph& graph = model.Lowered(
        {model.Op("StridedSlice", inputs, {int64_t(each.wanted.size())}, each.masks)});
    ExpectClose(Interpret(graph, {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}}), {each.wanted});
  }
}

TEST(AttentionNeedsTranspositionsOnlyWhereMatricesAreDense) {
  for (const Capabilities& capabilities : {kEverything, kDense}) {
    Model model;
    const ValueIds heads{model.Input({2, 5, 3, 4}), model.Input({2, 6, 3, 4})};
    model.Lowered({model.Op("Einsum", heads, {2, 3, 6, 5}, {{"equation", "aecd,abcd->acbe"}})},
                  capabilities);
    EXPECT_EQ(model.Nodes(),
              capabilities.has_strided_gemm
                  ? "gemm{batch 2, batch 3, rows 6, depth 4, columns 5}"
                  : "transpose; transpose; gemm{batch 6, rows 6, depth 4, columns 5}");
  }
}

// Each label is in two or three of the tensors, in any order, and may have size 1.
TEST(AnyEquationGivesItsSumInBothForms) {
  int lowered[2] = {};
  for (int seed = 0; seed < 600; ++seed) {
    Model model(seed / 2);
    const bool dense = seed % 2;
    Shape all, shapes[3];
    std::string labels[3];
    for (int label = 0, count = 1 + model.Below(5); label < count; ++label) {
      all.Append(1 + model.Below(3));
      for (int i = 0, without = model.Below(4); i < 3; ++i) {
        if (i != without) labels[i] += 'a' + label;
      }
    }
    for (int i = 0; i < 3; ++i) {
      std::shuffle(labels[i].begin(), labels[i].end(), model.random);
      for (char label : labels[i]) shapes[i].Append(all[label - 'a']);
    }
    note = labels[0] + "," + labels[1] + "->" + labels[2];
    const ValueIds operands{model.Input(shapes[0]), model.Input(shapes[1])};
    const Graph& graph =
        model.Lowered({model.Op("Einsum", operands, shapes[2], {{"equation", note}})},
                      dense ? kDense : kEverything);
    if (graph.nodes[0].As<Call>()) continue;
    ++lowered[dense];
    for (const Node& node : graph.nodes) {
      const Gemm* const gemm = node.As<Gemm>();
      if (!gemm) continue;
      EXPECT(gemm->columns.c <= 1);
      EXPECT(dense ? gemm->batch.size() == 1 : gemm->depth.a <= 1);
    }

    const std::vector<Numbers> inputs = model.RandomInputs();
    Numbers wanted(shapes[2].elements());
    ForEachIndex(all, [&](const Integers& index) {
      const auto offset = [&](int i) {
        Integers own;
        for (char label : labels[i]) own.push_back(index[label - 'a']);
        return Dot(own, Plain(shapes[i].strides()));
      };
      wanted[offset(2)] += inputs[0][offset(0)] * inputs[1][offset(1)];
    });
    ExpectClose(Interpret(graph, inputs), {wanted});
  }
  EXPECT(lowered[0] > 200 && lowered[1] > 150);
}

}  // namespace tflibs::engine::test

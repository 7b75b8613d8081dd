#include "tf_targets/private/runtime/cuda/softmax_attention.h"

#include "attention_model.h"

namespace tflibs::engine::test {

constexpr Capabilities kAsAGpu{[](const Graph& graph, const Node& node) {
                                 return !node.As<Attention>() || AsSoftmaxAttention(graph, node);
                               },
                               kEverything.suits_rows, /*has_strided_gemm=*/false,
                               /*has_epilogues=*/false};

void Fuse(Graph* graph) {
  FuseElementwise(graph, kAsAGpu);
  FuseAttention(graph, kAsAGpu);
}

// What the GPU's kernel is to compute.
Numbers RunPlainly(const SoftmaxAttention& it, const std::vector<Numbers>& inputs) {
  Numbers result(it.items * it.queries * it.width);
  ForEachIndex({it.items, it.queries}, [&](const Integers& i) {
    const auto at = [&](const SoftmaxAttention::Matrices& matrices, int row, int column) {
      return matrices.OffsetOf(i[0]) + row * matrices.row + column * matrices.column;
    };
    const auto read = [&](const SoftmaxAttention::Matrices& matrices, int row, int column) {
      return inputs.at(matrices.input).at(at(matrices, row, column));
    };
    Numbers powers;
    for (int key = 0; key < it.keys; ++key) {
      float score = 0;
      for (int d = 0; d < it.depth; ++d) score += read(it.query, i[1], d) * read(it.key, key, d);
      for (const auto& step : std::vector(it.steps, it.steps + it.step_count)) {
        const float operand = step.is_number ? step.number : read(step.operand, i[1], key);
        score = formulas::Evaluate(step.opcode, score, operand);
      }
      powers.push_back(std::exp(score));
    }
    const float sum = std::accumulate(powers.begin(), powers.end(), 0.);
    ForEachIndex({it.keys, it.width}, [&](const Integers& j) {
      result.at(at(it.result, i[1], j[1])) += powers[j[0]] / sum * read(it.value, j[0], j[1]);
    });
  });
  return result;
}

TEST(EachSpellingAndEachMaskIsFoundAndItsHeadsAreJoined) {
  for (int seed = 0; seed < 120; ++seed) {
    AttentionModel model(seed, 4);
    Graph& graph = model.Lowered(model.graph.outputs, kAsAGpu);
    model.After(Fuse);
    const auto last = std::find_if(graph.nodes.rbegin(), graph.nodes.rend(),
                                   [](const Node& node) { return !node.As<View>(); });
    EXPECT(last->As<Attention>());
    graph.outputs = last->inputs;
    graph.outputs.push_back(last->outputs[0]);
    const std::vector<Numbers> values = Interpret(graph, model.RandomInputs());
    ExpectClose({RunPlainly(*AsSoftmaxAttention(graph, *last), values)}, {values.back()});
  }
}

TEST(OnlyScalesMasksAndASoftmaxAreTaken) {
  enum { kPlain, kLogSoftmax, kTanhFirst, kTanhLast, kSubtracted, kDivisors, kSquared, kDeep };
  for (int kind = kPlain; kind <= kDeep; ++kind) {
    Model model;
    const int64_t depth = kind == kDeep ? SoftmaxAttention::kMaxDepth + 1 : 3;
    ValueId x = model.Op("MatMul", {model.Input({4, depth}), model.Input({4, depth})}, {4, 4},
                         {{"transpose_b", int64_t{1}}});
    const ValueId mask = model.Weights({4, 4});
    x = model.Map("Sub", {model.Map("Mul", {mask, x}), mask});
    if (kind == kTanhFirst) x = model.Map("Tanh", {x});
    if (kind == kSubtracted) x = model.Map("Sub", {mask, x});
    if (kind == kDivisors) x = model.Map("RealDiv", {x, model.Constant({4}, {1, 2, 3, 4})});
    if (kind == kSquared) x = model.Map("Mul", {x, x});
    x = model.Map(kind == kLogSoftmax ? "LogSoftmax" : "Softmax", {x});
    if (kind == kTanhLast) x = model.Map("Tanh", {x});
    model.Lowered({model.Op("MatMul", {x, model.Input({4, 4})}, {4, 4})}, kAsAGpu);
    EXPECT_EQ(model.After(Fuse).find("attention") == 0, kind == kPlain);
  }
}

}  // namespace tflibs::engine::test

#include "attention_model.h"
#include "random_model.h"

namespace tflibs::engine::test {

constexpr Capabilities kDense{kEverything.supports, kEverything.suits_rows,
                              /*has_strided_gemm=*/false, /*has_epilogues=*/false};

void Optimise(Model& model, const Capabilities& capabilities) {
  Graph* const graph = &model.Lowered(model.graph.outputs, capabilities);
  FusePadding(graph);
  FuseEpilogues(graph, capabilities);
  FoldTransposes(graph, capabilities);
  FuseElementwise(graph, capabilities);
}

// Optimises a model for three open sizes. It gives how many of some others that serves, and expects
// for each the results of a model that was made for them.
template <class Kind>
int CountServed(int seed, const Integers& samples, const std::vector<Integers>& others) {
  const Capabilities& capabilities =
      std::is_same_v<Kind, AttentionModel> && seed % 3 ? kDense : kEverything;
  Trace trace;
  Sizes symbols;
  for (int64_t sample : samples) symbols.push_back(trace.AddSymbol(sample));
  std::optional<Kind> open;
  {
    const Trace::Scope scope(&trace);
    Optimise(open.emplace(seed, 4, symbols), capabilities);
  }
  int served = 0;
  for (const Integers& values : others) {
    Binding binding(trace);
    for (size_t i = 0; i < values.size(); ++i) EXPECT(binding.Match(symbols[i], values[i]));
    if (!binding.Holds()) continue;
    ++served;
    Kind plain(seed, 4, Sizes(values.begin(), values.end()));
    const Graph closed = Close(open->graph, binding, {});
    note = "seed " + std::to_string(seed) + "\n" + Print(open->graph) + Print(closed);
    EXPECT_EQ(Print(closed).find('~'), std::string::npos);
    const std::vector<Numbers> inputs = plain.RandomInputs();
    ExpectClose(Interpret(closed, inputs), Interpret(plain.Lowered(plain.graph.outputs), inputs));
  }
  return served;
}

TEST(ADecisionHoldsOnItsOwnSideAndAPlainIntegerForItsOwnValue) {
  Trace trace;
  const Size x = trace.AddSymbol(10), y = trace.AddSymbol(3), z = trace.AddSymbol(5);
  Size quotient;
  {
    const Trace::Scope scope(&trace);
    EXPECT(x * 2 > y + 4 && int64_t{z} == 5);
    quotient = (x * x - 1) / y;
  }
  const auto value = [&](int64_t a, int64_t b, int64_t c) {
    Binding binding(trace);
    EXPECT(binding.Match(x, a) && !binding.Match(x, a + 1) && binding.MayHold() &&
           !binding.Holds());
    return binding.Match(y, b) && binding.Match(z, c) && binding.Holds()
               ? *binding.ValueOf(quotient)
               : -1;
  };
  EXPECT_EQ(value(7, 8, 5), 6);
  EXPECT_EQ(value(6, 8, 5), -1);
  EXPECT_EQ(value(7, 8, 6), -1);
  EXPECT_EQ(value(7, 0, 5), -1);
  EXPECT_EQ(value(int64_t{1} << 40, 8, 5), -1);
}

TEST(AttentionServesOtherBatchesAndLengthsButNotThoseOfOne) {
  for (int seed = 0; seed < 30; ++seed) {
    EXPECT_EQ(CountServed<AttentionModel>(seed, {2, 5, 7}, {{3, 6, 4}, {2, 9, 9}}), 2);
    EXPECT_EQ(CountServed<AttentionModel>(seed, {2, 5, 7}, {{1, 5, 7}, {2, 1, 7}}), 0);
  }
}

TEST(RandomNetworksAreRightWhereverTheyServe) {
  int served = 0;
  for (int seed = 0; seed < 600; ++seed) {
    served += CountServed<RandomModel>(seed, {2, 3, 5},
                                       {{3, 3, 5}, {2, 4, 5}, {2, 3, 2}, {3, 2, 4}, {1, 3, 5}});
  }
  EXPECT(served > 100);
}

}  // namespace tflibs::engine::test

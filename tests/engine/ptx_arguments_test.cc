#include "tf_targets/private/runtime/cuda/ptx_arguments.h"

#include <set>

#include "testing.h"

namespace tflibs::engine::test {

// As the code of ptx.cc computes it.
uint32_t OffsetIn(const PtxArguments::Layout& layout, int rank, uint32_t index) {
  uint32_t offset = index * layout.factors[0];
  for (int axis = 1; axis < rank; ++axis) {
    const auto [factor, shift] = layout.sizes[axis - 1];
    index = (index + uint32_t(uint64_t{index} * factor >> 32)) >> shift;
    offset += index * layout.factors[axis];
  }
  return offset;
}

TEST(EachOffsetIsRightUpToTheLargestTensor) {
  std::mt19937 random;
  for (int round = 0; round < 2000; ++round) {
    FusedKernel kernel{1};
    Access& access = kernel.store;
    for (uint32_t stride = 1; access.rank < Access::kMaxAxes && kernel.elements <= INT32_MAX / 2;) {
      const uint32_t most = std::min(INT32_MAX / kernel.elements, 2u << random() % 30);
      const uint32_t size = random() % 4 ? 2 + random() % (most - 1) : most;
      const bool repeats = random() % 2;
      access.axes[access.rank++] = {size, repeats ? 0 : stride};
      stride *= repeats ? 1 : size, kernel.elements *= size;
    }
    const PtxArguments::Layout layout = PtxArguments(kernel).layouts[0];
    for (uint32_t index : {0u, uint32_t(random() % kernel.elements), kernel.elements - 1,
                           kernel.elements - access.axes[0].size}) {
      EXPECT_EQ(OffsetIn(layout, access.rank, index), OffsetOf(PatternOf(access), index));
    }
  }
}

TEST(EachElementHasAThread) {
  for (uint32_t row : {0u, 1u, 7u, 8u, 9u, 300u, 2048u, 2049u, FusedKernel::kMaxRow}) {
    const FusedKernel kernel{std::max(row, 1u) * 1001, row};
    const PtxArguments arguments(kernel);
    const uint32_t lanes = 1u << arguments.lane_bits;
    EXPECT(lanes * PtxArguments::kWidth >= row && arguments.threads() % lanes == 0);
    EXPECT(arguments.blocks() * arguments.threads() / lanes * arguments.row >= kernel.elements);
    EXPECT_EQ(arguments.threads() > PtxArguments::kMinThreads, PtxForm(kernel).has_long_rows);
  }
}

TEST(ANewLengthHasTheFormsOfTheFirst) {
  std::set<PtxForm> forms;
  for (int64_t length = 2; length < 400; length += 7) {
    Model model;
    const ValueId x = model.Input({2, 3, length, length});
    const ValueId weights =
        model.Map("Softmax", {model.Map("AddV2", {x, model.Input({2, 1, 1, length})})});
    const ValueId turned =
        model.Op("Transpose", {x, model.Ints({0, 2, 1, 3})}, {2, length, 3, length});
    Graph& graph =
        model.Lowered({weights, model.Op("Mean", {turned, model.Ints({3})}, {2, length, 3})});
    FuseElementwise(&graph, kEverything);
    for (const Node& node : graph.nodes) forms.emplace(*node.As<FusedKernel>());
    EXPECT_EQ(forms.size(), 4u);
  }
}

}  // namespace tflibs::engine::test

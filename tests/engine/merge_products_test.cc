#include "testing.h"

namespace tflibs::engine::test {

constexpr Capabilities kMerging{kEverything.supports,       kEverything.suits_rows,
                                /*has_strided_gemm=*/false, /*has_epilogues=*/false,
                                /*narrows_products=*/false, /*merges_products=*/true};

Buffer Stack(Operation, const std::vector<Value>& weights, const TensorInfo&) {
  Numbers all;
  for (const Value& each : weights) {
    const float* const first = reinterpret_cast<const float*>(each.constant->host);
    all.insert(all.end(), first, first + int64_t{each.shape.elements()});
  }
  return BufferOf(all);
}

// The batch of each product that is left.
std::string Batches(Model& model, const Deriver& derive = Stack) {
  model.Lowered(model.graph.outputs, kMerging);
  FuseElementwise(&model.graph, kMerging);
  model.After([&](Graph* graph) { MergeProducts(graph, kMerging, derive); });
  std::string batches;
  for (const Node& node : model.graph.nodes) {
    if (node.As<Gemm>()) batches += std::to_string(node.As<Gemm>()->batch[0].size.sample());
  }
  return batches;
}

void AddLayer(Model& model, ValueId x, int64_t width, bool turns = false, bool is_fed = false) {
  const ValueId flat = model.Op("Reshape", {x, model.Ints({})}, {6, 16});
  const Shape shape = turns ? Shape{width, 16} : Shape{16, width};
  const ValueId y = model.Op("MatMul", {flat, is_fed ? model.Input(shape) : model.Weights(shape)},
                             {6, width}, {{"transpose_b", int64_t{turns}}});
  model.graph.outputs.push_back(model.Map("Tanh", {y}));
}

TEST(LayersOfOneShapeOnOneInputBecomeOneProduct) {
  Model model;
  const ValueId x = model.Input({2, 3, 16}), other = model.Input({2, 3, 16});
  AddLayer(model, x, 16), AddLayer(model, x, 32), AddLayer(model, other, 16);
  AddLayer(model, x, 16), AddLayer(model, x, 16, /*turns=*/true), AddLayer(model, x, 32);
  AddLayer(model, x, 16, /*turns=*/false, /*is_fed=*/true), AddLayer(model, x, 16);
  EXPECT_EQ(Batches(model), "32111");
}

TEST(TheyStayApartIfAPartWouldNotBeAlignedOrMemoryIsLacking) {
  for (int64_t width : {15, 16}) {
    Model model;
    const ValueId x = model.Input({2, 3, 16});
    AddLayer(model, x, width), AddLayer(model, x, width);
    const Deriver fails = [](auto...) { return nullptr; };
    EXPECT_EQ(Batches(model, width == 15 ? Stack : fails), "11");
  }
}

}  // namespace tflibs::engine::test

#include <utility>

#include "passes.h"

namespace tflibs::engine {
namespace {

class ProductNarrower {
 public:
  explicit ProductNarrower(Graph* graph)
      : graph_(*graph), uses_(*graph), chosen_(graph->nodes.size()) {}

  void Run(const Deriver& derive) {
    if (!ChooseLayers(derive)) return;
    for (size_t i = 0; i < chosen_.size(); ++i) {
      const Node& node = graph_.nodes[i];
      chosen_[i] = chosen_[i] || (IsCandidate(node) && !graph_[node.inputs[1]].constant);
    }
    FindFixedTypes();
    for (size_t i = 0; i < chosen_.size(); ++i) {
      const Node& node = graph_.nodes[i];
      if (!chosen_[i]) continue;
      for (ValueId matrix : {node.inputs[0], node.inputs[1], node.outputs[0]}) Retype(matrix);
    }
    std::vector<Node> old = std::exchange(graph_.nodes, {});
    for (size_t i = 0; i < old.size(); ++i)
      chosen_[i] ? AddWithCopies(std::move(old[i])) : graph_.nodes.push_back(std::move(old[i]));
  }

 private:
  bool IsCandidate(const Node& node) const {
    const auto fits = [&](ValueId value) {
      return graph_[value].type == ElementType::kFloat &&
             graph_[value].shape.elements() <= std::numeric_limits<int32_t>::max();
    };
    return node.As<Gemm>() && !graph_[node.inputs[0]].constant && fits(node.inputs[0]) &&
           fits(node.inputs[1]) && fits(node.outputs[0]);
  }

  // Gives them their weights in half. A constant of one plan alone, such as a mask, is no weight.
  bool ChooseLayers(const Deriver& derive) {
    for (size_t i = 0; i < chosen_.size(); ++i) {
      Node& node = graph_.nodes[i];
      if (!IsCandidate(node)) continue;
      const Value weights = graph_[node.inputs[1]];
      const Gemm& gemm = *node.As<Gemm>();
      if (!weights.constant || !weights.constant->is_shared ||
          !IsWorthNarrowing(gemm.depth.size, gemm.columns.size)) {
        continue;
      }
      const TensorInfo in_half{ElementType::kHalf, weights.shape};
      if (Buffer narrowed = derive(MakeOperation(CopyOf(weights)), {weights}, in_half)) {
        node.inputs[1] = graph_.Add(in_half, std::move(narrowed));
        chosen_[i] = true;
      }
    }
    return std::count(chosen_.begin(), chosen_.end(), true);
  }

  // Only a primitive, or one of these products, takes a value in any type.
  void FindFixedTypes() {
    for (const Value& value : graph_.values) is_fixed_.push_back(value.constant != nullptr);
    const auto fix = [&](const ValueIds& values) {
      for (ValueId value : values) is_fixed_[value] = true;
    };
    fix(graph_.inputs), fix(graph_.outputs);
    for (size_t i = 0; i < chosen_.size(); ++i) {
      const Node& node = graph_.nodes[i];
      if (!chosen_[i] && !node.As<Primitive>()) fix(node.inputs), fix(node.outputs);
    }
  }

  // A copy between two types would need a kernel, so the value that it copies changes too.
  void Retype(ValueId value) {
    while (!is_fixed_[value] && graph_[value].type == ElementType::kFloat) {
      graph_.values[value].type = ElementType::kHalf;
      const Node& maker = graph_.nodes[uses_.Maker(value)];
      if (maker.As<Primitive>() && maker.As<Primitive>()->opcode == Opcode::kCopy)
        value = maker.inputs[0];
    }
  }

  void AddWithCopies(Node product) {
    const auto in_half = [&](ValueId value) {
      const bool is_half = graph_[value].type == ElementType::kHalf;
      return is_half ? value : graph_.Add({ElementType::kHalf, graph_[value].shape});
    };
    const auto copy = [&](ValueId from, ValueId to) {
      if (from == to) return;
      graph_.nodes.push_back({MakeOperation(CopyOf(graph_[from])), product.source, {from}, {to}});
    };
    for (ValueId& input : product.inputs) {
      const ValueId given = std::exchange(input, in_half(input));
      copy(given, input);
    }
    const ValueId wanted = std::exchange(product.outputs[0], in_half(product.outputs[0]));
    graph_.nodes.push_back(product);
    copy(product.outputs[0], wanted);
  }

  Graph& graph_;
  const Uses uses_;
  std::vector<bool> chosen_;    // For each node.
  std::vector<bool> is_fixed_;  // For each value, whether it must keep its type.
};

}  // namespace

void NarrowProducts(Graph* graph, const Capabilities& capabilities, const Deriver& derive) {
  if (capabilities.narrows_products) ProductNarrower(graph).Run(derive);
}

}  // namespace tflibs::engine

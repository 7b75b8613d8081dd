#include "passes.h"

namespace tflibs::engine {
namespace {

// The pattern that undoes a transposition's.
Pattern Inverse(const Pattern& pattern) {
  std::map<Size, Dimension> by_stride;
  Size stride = 1;
  for (const Dimension& axis : pattern) {
    by_stride[axis.stride] = {axis.size, stride};
    stride *= axis.size;
  }
  Pattern inverse;
  for (const auto& each : by_stride) inverse.push_back(each.second);
  return inverse;
}

class TransposeFolder {
 public:
  explicit TransposeFolder(Graph* graph)
      : graph_(*graph), uses_(*graph), folded_(graph->nodes.size()) {}

  void Run() {
    for (Node& node : graph_.nodes) {
      if (!node.As<Gemm>()) continue;
      Fold(&node, &node.inputs[0], &Loop::a);
      Fold(&node, &node.inputs[1], &Loop::b);
    }
    for (Node& node : graph_.nodes) {
      if (node.As<Gemm>()) Fold(&node, &node.outputs[0], &Loop::c);
    }
    graph_.Remove(folded_);
  }

 private:
  // Null unless the node gives just its input's elements, in this order or another.
  const Primitive* AsCopy(int index) const {
    if (index < 0 || folded_[index]) return nullptr;
    const Node& node = graph_.nodes[index];
    const Primitive* const primitive = node.As<Primitive>();
    if (!primitive || primitive->opcode != Opcode::kCopy) return nullptr;
    const Value &from = graph_[node.inputs[0]], &to = graph_[node.outputs[0]];
    return from.type == to.type && from.shape.elements() == to.shape.elements() ? primitive
                                                                                : nullptr;
  }

  // Follows the copies from one of a product's matrices, away from the product.
  void Fold(Node* node, ValueId* matrix, Size Loop::* side) {
    const bool is_result = side == &Loop::c;
    std::vector<int> copies;
    for (ValueId value = *matrix; uses_.OnlyReader(value) >= 0;) {
      const int index = is_result ? uses_.OnlyReader(value) : uses_.Maker(value);
      const Primitive* const copy = AsCopy(index);
      if (!copy) return;
      copies.push_back(index);
      value = (is_result ? graph_.nodes[index].outputs : graph_.nodes[index].inputs)[0];
      if (copy->store.empty()) continue;
      const auto gemm =
          Through(*node->As<Gemm>(), side, is_result ? copy->store : Inverse(copy->store));
      if (!gemm) return;
      node->operation = MakeOperation(*gemm);
      *matrix = value;
      for (int each : copies) folded_[each] = true;
    }
  }

  Graph& graph_;
  const Uses uses_;
  std::vector<bool> folded_;
};

}  // namespace

void FoldTransposes(Graph* graph, const Capabilities& capabilities) {
  if (capabilities.has_strided_gemm) TransposeFolder(graph).Run();
}

}  // namespace tflibs::engine

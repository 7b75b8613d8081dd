#include <cmath>
#include <set>
#include <tuple>

#include "passes.h"

namespace tflibs::engine {
namespace {

// For each channel, the other operand of a primitive that reads a layer's result. It is empty if
// that is not constant, or differs along another axis.
std::vector<float> PerChannel(const Graph& graph, const Node& node,
                              const Primitive::Operand& operand, size_t channels) {
  if (operand.input == Primitive::Operand::kNumber)
    return std::vector<float>(channels, node.As<Primitive>()->number);
  const Value& value = graph[node.inputs[operand.input]];
  if (!value.constant || !value.constant->host || value.type != ElementType::kFloat) return {};
  const float* const numbers = reinterpret_cast<const float*>(value.constant->host);
  if (value.shape.elements() == 1) return std::vector<float>(channels, *numbers);
  if (value.shape.elements() != channels || !(operand.pattern[0] == Dimension{channels, 1}))
    return {};
  return {numbers, numbers + channels};
}

// Makes the epilogue do what a node does with the layer's `result`, if it can.
bool Absorb(const Graph& graph, const Node& node, ValueId result, Epilogue* epilogue) {
  const Primitive* const primitive = node.As<Primitive>();
  if (!primitive || !primitive->store.empty() ||
      graph[node.outputs[0]].type != graph[result].type ||
      graph[node.outputs[0]].shape.elements() != graph[result].shape.elements()) {
    return false;
  }
  const Opcode opcode = primitive->opcode;
  if (opcode == Opcode::kCopy) return true;
  const bool is_first = primitive->operands[0].input == 0 && node.inputs[0] == result;
  const std::vector<float> other =
      PerChannel(graph, node, primitive->operands[is_first], epilogue->bias.size());
  // An infinite factor would make a NaN of each weight that is 0.
  const auto is_finite = [](float number) { return std::isfinite(number); };
  if (other.empty() || !std::all_of(other.begin(), other.end(), is_finite)) return false;

  Bounds& bounds = epilogue->bounds;
  const Bounds none;
  if (opcode == Opcode::kMax || opcode == Opcode::kMin || (opcode == Opcode::kClamp && is_first)) {
    if (std::count(other.begin(), other.end(), other[0]) != other.size()) return false;
    const float least = opcode == Opcode::kMax ? other[0] : opcode == Opcode::kMin ? none.min : 0;
    const float most = opcode == Opcode::kMax ? none.max : other[0];
    for (float* bound : {&bounds.min, &bounds.max})
      *bound = std::min(std::max(*bound, least), most);
    return true;
  }
  const bool is_affine =
      opcode == Opcode::kAdd || opcode == Opcode::kMul || (opcode == Opcode::kSub && is_first);
  if (!is_affine || bounds.min > none.min || bounds.max < none.max) return false;
  for (size_t c = 0; c < other.size(); ++c) {
    if (opcode == Opcode::kMul) {
      epilogue->scale[c] *= other[c];
      epilogue->bias[c] *= other[c];
    } else {
      epilogue->bias[c] += opcode == Opcode::kAdd ? other[c] : -other[c];
    }
  }
  return true;
}

class EpilogueFuser {
 public:
  explicit EpilogueFuser(Graph* graph)
      : graph_(*graph), uses_(*graph), absorbed_(graph->nodes.size()) {}

  // An epilogue is packed with the weights, so those must be constant and the same for all rows.
  void Run() {
    for (Node& node : graph_.nodes) {
      if (node.inputs.size() != 2 || !graph_[node.inputs[1]].constant) continue;
      if (const Gemm* gemm = node.As<Gemm>(); gemm && gemm->has_one_b()) {
        Extend(*gemm, gemm->columns.size, &node);
      } else if (const Convolution* convolution = node.As<Convolution>()) {
        Extend(*convolution, convolution->output_channels, &node);
      }
    }
    graph_.Remove(absorbed_);
  }

 private:
  template <class Layer>
  void Extend(Layer layer, size_t channels, Node* node) {
    const auto epilogue = std::make_shared<Epilogue>(channels);
    ValueId result = node->outputs[0];
    for (int reader; (reader = uses_.OnlyReader(result)) >= 0 &&
                     Absorb(graph_, graph_.nodes[reader], result, epilogue.get());) {
      absorbed_[reader] = true;
      result = graph_.nodes[reader].outputs[0];
    }
    if (result == node->outputs[0]) return;
    layer.epilogue = *known_.insert(epilogue).first;
    node->operation = MakeOperation(std::move(layer));
    node->outputs = {result};
  }

  struct ByContent {
    bool operator()(const std::shared_ptr<Epilogue>& a, const std::shared_ptr<Epilogue>& b) const {
      return std::tie(a->bias, a->scale, a->bounds.min, a->bounds.max) <
             std::tie(b->bias, b->scale, b->bounds.min, b->bounds.max);
    }
  };

  Graph& graph_;
  const Uses uses_;
  std::vector<bool> absorbed_;
  std::set<std::shared_ptr<Epilogue>, ByContent> known_;  // The rounds of a loop share theirs.
};

}  // namespace

void FuseEpilogues(Graph* graph, const Capabilities& capabilities) {
  if (capabilities.has_epilogues) EpilogueFuser(graph).Run();
}

}  // namespace tflibs::engine

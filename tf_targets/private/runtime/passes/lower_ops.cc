#include <utility>

#include "../ops/ops.h"
#include "passes.h"

namespace tflibs::engine {
namespace {

// A lowering needs sizes. And the framework's kernels know best what empty tensors give.
bool MayLower(const Graph& graph, const Node& call, const Uses& uses) {
  const auto is_known = [&](ValueId value) { return graph[value].shape.is_known(); };
  const auto is_known_or_unused = [&](ValueId id) { return is_known(id) || !uses.IsUsed(id); };
  return !call.inputs.empty() && std::all_of(call.inputs.begin(), call.inputs.end(), is_known) &&
         is_known(call.outputs[0]) &&
         std::all_of(call.outputs.begin(), call.outputs.end(), is_known_or_unused) &&
         graph[call.inputs[0]].shape.elements() && graph[call.outputs[0]].shape.elements();
}

// The nodes that replace a call by one rule. Without any, the graph is as it was.
std::vector<Node> TryRule(Graph* graph, const Node& call, const LoweringRule& rule,
                          const Uses& uses, const Capabilities& capabilities) {
  const ValueId first_new = graph->values.size();
  Lowering lowering(graph, call, capabilities);
  rule(lowering);
  std::vector<Node> nodes = lowering.TakeNodes();
  bool fits = !lowering.gave_up();
  if (fits && nodes.back().outputs[0] >= first_new) {
    const ValueId result = std::exchange(nodes.back().outputs[0], call.outputs[0]);
    fits = (*graph)[result].shape.elements() == (*graph)[call.outputs[0]].shape.elements();
    graph->values.resize(result);
    for (size_t i = 1; i < call.outputs.size(); ++i) fits &= !uses.IsUsed(call.outputs[i]);
  }
  for (const Node& node : nodes) fits = fits && capabilities.supports(*graph, node);
  if (fits) return nodes;
  graph->values.resize(first_new);
  return {};
}

}  // namespace

void LowerOps(Graph* graph, const Capabilities& capabilities) {
  const Uses uses(*graph);
  std::vector<Node> old = std::exchange(graph->nodes, {});
  graph->nodes.reserve(old.size());
  for (Node& node : old) {
    std::vector<Node> lowered;
    const OpInfo* const op = node.As<Call>() ? FindOp(node.source->type) : nullptr;
    if (op && MayLower(*graph, node, uses)) {
      for (size_t i = 0; i < op->lowerings.size() && lowered.empty(); ++i)
        lowered = TryRule(graph, node, op->lowerings[i], uses, capabilities);
    }
    if (lowered.empty()) graph->nodes.push_back(std::move(node));
    for (Node& each : lowered) graph->nodes.push_back(std::move(each));
  }
}

}  // namespace tflibs::engine

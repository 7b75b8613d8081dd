// The importer has folded the model's own ops already, since shapes depend on their results. Only a
// lowering's primitives are left. A copy of a weight is not folded, or each plan would hold one.
#include "passes.h"

namespace tflibs::engine {

void FoldConstants(Graph* graph, const Evaluator& evaluate) {
  Graph part;
  std::map<ValueId, ValueId> in_part;
  const auto is_known = [&](ValueId value) {
    return (*graph)[value].constant || in_part.count(value);
  };
  const auto translate = [&](ValueIds* values) {
    for (ValueId& value : *values) {
      if (!in_part.count(value))
        in_part[value] = part.Add((*graph)[value], (*graph)[value].constant);
      value = in_part[value];
    }
  };
  const auto is_foldable = [&](const Node& node) {
    return node.As<Primitive>() && std::all_of(node.inputs.begin(), node.inputs.end(), is_known) &&
           (*graph)[node.outputs[0]].bytes() <= kMaxOwnConstant;
  };
  // Only what the rest of the graph reads becomes a constant.
  ValueIds results;
  const auto need = [&](const ValueIds& values) {
    for (ValueId value : values) {
      if (!(*graph)[value].constant && in_part.count(value)) results.push_back(value);
    }
  };
  for (const Node& node : graph->nodes) {
    if (is_foldable(node)) {
      translate(&part.nodes.emplace_back(node).inputs);
      translate(&part.nodes.back().outputs);
    } else {
      need(node.inputs);
    }
  }
  need(graph->outputs);
  if (results.empty()) return;
  std::sort(results.begin(), results.end());
  results.erase(std::unique(results.begin(), results.end()), results.end());
  translate(&(part.outputs = results));

  const std::vector<Buffer> buffers = evaluate(std::move(part));
  if (buffers.empty()) return;
  graph->nodes.erase(std::remove_if(graph->nodes.begin(), graph->nodes.end(), is_foldable),
                     graph->nodes.end());
  for (size_t i = 0; i < results.size(); ++i) graph->values[results[i]].constant = buffers.at(i);
}

}  // namespace tflibs::engine

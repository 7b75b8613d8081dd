#include "graph.h"

namespace tflibs::engine {

void Graph::Remove(const std::vector<bool>& marked) {
  const auto is_marked = [&](const Node& node) { return marked[&node - nodes.data()]; };
  nodes.erase(std::remove_if(nodes.begin(), nodes.end(), is_marked), nodes.end());
}

Uses::Uses(const Graph& graph) : uses_(graph.values.size()) {
  for (size_t index = 0; index < graph.nodes.size(); ++index) {
    const Node& node = graph.nodes[index];
    for (ValueId input : node.inputs) ++uses_[input].reads, uses_[input].reader = index;
    if (!node.outputs.empty()) uses_[node.outputs[0]].maker = index;
  }
  for (ValueId output : graph.outputs) ++uses_[output].reads;
}

const char* Verify(const Graph& graph) {
  std::vector<bool> known;
  for (const Value& value : graph.values) known.push_back(value.constant != nullptr);
  const auto exists = [&](ValueId id) { return id >= 0 && id < known.size(); };
  const auto read = [&](const ValueIds& ids) {
    return std::all_of(ids.begin(), ids.end(), [&](ValueId id) { return exists(id) && known[id]; });
  };
  const auto write = [&](const ValueIds& ids) {
    for (ValueId id : ids) {
      if (!exists(id) || known[id]) return false;
      known[id] = true;
    }
    return true;
  };
  if (!write(graph.inputs)) return "an input is a constant, or is given twice";
  for (const Node& node : graph.nodes) {
    if (!node.source || node.outputs.empty()) return "a node has no source or no output";
    if (!read(node.inputs)) return "a value is read before it is written";
    if (!write(node.outputs)) return "a value is written twice";
  }
  return read(graph.outputs) ? nullptr : "an output is never written";
}

}  // namespace tflibs::engine

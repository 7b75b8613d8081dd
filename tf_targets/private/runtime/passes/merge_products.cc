#include <utility>

#include "passes.h"

namespace tflibs::engine {
namespace {

class ProductMerger {
 public:
  explicit ProductMerger(Graph* graph)
      : graph_(*graph), uses_(*graph), groups_(graph->nodes.size()) {}

  void Run(const Deriver& derive) {
    std::multimap<ValueId, int> firsts;  // Of each group, by what it reads.
    std::vector<bool> has_joined(groups_.size());
    for (size_t index = 0; index < groups_.size(); ++index) {
      const Node& node = graph_.nodes[index];
      if (!IsLayer(node)) continue;
      const ValueId input = BehindViews(node.inputs[0]);
      const auto [begin, end] = firsts.equal_range(input);
      const auto like = std::find_if(begin, end, [&](const auto& first) {
        return AreAlike(graph_.nodes[first.second], node);
      });
      groups_[(like == end ? firsts.emplace(input, index) : like)->second].push_back(index);
    }
    const std::vector<Node> old = std::exchange(graph_.nodes, {});
    for (size_t index = 0; index < old.size(); ++index) {
      if (groups_[index].size() > 1 && AddMerged(old, groups_[index], derive)) {
        for (int member : groups_[index]) has_joined[member] = true;
      }
      if (!has_joined[index]) graph_.nodes.push_back(old[index]);
    }
  }

 private:
  // Each one's part of the result must be aligned as a tensor, with any number of rows.
  bool IsLayer(const Node& node) const {
    const Gemm* const gemm = node.As<Gemm>();
    if (!gemm) return false;
    const Value& weights = graph_[node.inputs[1]];
    return weights.constant && weights.constant->is_shared && gemm->batch.at(0).size == 1 &&
           gemm->columns.size * InfoOf(weights.type).bytes % Storage::kAlignment == 0;
  }

  ValueId BehindViews(ValueId value) const {
    const int maker = uses_.Maker(value);
    return maker >= 0 && graph_.nodes[maker].As<View>() ? BehindViews(graph_.nodes[maker].inputs[0])
                                                        : value;
  }

  static bool AreAlike(const Node& x, const Node& y) {
    const auto same = [&](Loop Gemm::* which) {
      const Loop &a = x.As<Gemm>()->*which, &b = y.As<Gemm>()->*which;
      return a.size == b.size && a.a == b.a && a.b == b.b;
    };
    return same(&Gemm::columns) && same(&Gemm::depth) && same(&Gemm::rows);
  }

  bool AddMerged(const std::vector<Node>& old, const std::vector<int>& members,
                 const Deriver& derive) {
    const Node& first = old[members[0]];
    std::vector<Value> weights;
    ValueIds outputs;
    for (int member : members) {
      weights.push_back(graph_[old[member].inputs[1]]);
      outputs.push_back(old[member].outputs[0]);
    }
    const int64_t count = members.size();
    const Size each = weights[0].shape.elements(), result = graph_[outputs[0]].shape.elements();
    const TensorInfo stacked{weights[0].type, {count, each}};
    const Buffer all = derive(MakeOperation(Concat{1}), weights, stacked);
    if (!all) return false;
    Gemm gemm = *first.As<Gemm>();
    gemm.batch = {{count, /*a=*/0, /*b=*/each, /*c=*/result}};
    const ValueIds inputs{first.inputs[0], graph_.Add(stacked, all)};
    const ValueId whole = graph_.Add({stacked.type, {count, result}});
    graph_.nodes.push_back({MakeOperation(gemm), first.source, inputs, {whole}});
    graph_.nodes.push_back({MakeOperation(Split{1}), first.source, {whole}, outputs});
    return true;
  }

  Graph& graph_;
  const Uses uses_;
  std::vector<std::vector<int>> groups_;  // For each node, the group whose first it is.
};

}  // namespace

void MergeProducts(Graph* graph, const Capabilities& capabilities, const Deriver& derive) {
  if (capabilities.merges_products) ProductMerger(graph).Run(derive);
}

}  // namespace tflibs::engine

// It looks for no softmax. Any kernel over the rows of the scores will do, and so any mask.
#include "passes.h"

namespace tflibs::engine {
namespace {

// Whether the product's matrices on one side, which is A or C, lie whole behind each other, in any
// order. So the items of two such products can be matched by their offsets.
bool HasDenseItems(const Gemm& gemm, Size Loop::* side, Size row) {
  std::vector<Loop> loops = gemm.batch;
  std::sort(loops.begin(), loops.end(), [&](auto& x, auto& y) { return x.*side < y.*side; });
  loops.insert(loops.begin(), gemm.rows);
  for (const Loop& loop : loops) {
    if (loop.size > 1 && loop.*side != row) return false;
    row *= loop.size;
  }
  return true;
}

bool IsInOrder(const Gemm& gemm) {
  const auto is_outer = [](const Loop& x, const Loop& y) { return x.c > y.c; };
  return std::is_sorted(gemm.batch.begin(), gemm.batch.end(), is_outer);
}

class AttentionFuser {
 public:
  AttentionFuser(Graph* graph, const Capabilities& capabilities)
      : graph_(*graph), capabilities_(capabilities), uses_(*graph) {}

  void Run() {
    std::vector<bool> absorbed(graph_.nodes.size());
    for (Node& node : graph_.nodes) {
      if (!AsProduct(node)) continue;
      std::vector<int> parts;
      Node fused = node;
      if (!Fuse(&fused, &parts) || !capabilities_.supports(graph_, fused)) continue;
      node = std::move(fused);
      JoinHeads(&node, &parts);
      for (int part : parts) absorbed[part] = true;
    }
    graph_.Remove(absorbed);
  }

 private:
  // A product with weights is better left to pack them once.
  const Gemm* AsProduct(const Node& node) const {
    const Gemm* const gemm = node.As<Gemm>();
    return gemm && !graph_[node.inputs[1]].constant ? gemm : nullptr;
  }

  // The node that makes a value which is read just that often, past any views. It joins `parts`.
  const Node* MakerOf(ValueId value, int reads, std::vector<int>* parts) const {
    if (uses_.Maker(value) < 0 || uses_.Reads(value) != reads) return nullptr;
    const Node& node = graph_.nodes[parts->emplace_back(uses_.Maker(value))];
    return node.As<View>() ? MakerOf(node.inputs[0], 1, parts) : &node;
  }

  bool Fuse(Node* last, std::vector<int>* parts) const {
    const Gemm* const values = last->As<Gemm>();
    const Node* const middle = MakerOf(last->inputs[0], 1, parts);
    const FusedKernel* const kernel = middle ? middle->As<FusedKernel>() : nullptr;
    if (!kernel || kernel->row != values->depth.size || kernel->one_per_row ||
        !kernel->IsDirect(kernel->store) || !HasDenseItems(*values, &Loop::a, kernel->row)) {
      return false;
    }
    const size_t known = parts->size();
    for (ValueId candidate : middle->inputs) {
      Attention attention{
          {}, *values, std::get<std::shared_ptr<const FusedKernel>>(middle->operation)};
      ValueIds others;
      for (int load = 0; load < kernel->load_count; ++load) {
        const ValueId value = middle->inputs[load];
        attention.loads_scores[load] = value == candidate && kernel->IsDirect(kernel->loads[load]);
        if (!attention.loads_scores[load]) others.push_back(value);
      }
      parts->resize(known);
      const Node* const first = MakerOf(candidate, attention.loads_scores.count(), parts);
      const Gemm* const scores = first ? AsProduct(*first) : nullptr;
      if (!scores || scores->columns.size != kernel->row ||
          scores->rows.size != values->rows.size ||
          !HasDenseItems(*scores, &Loop::c, kernel->row) || !IsInOrder(*scores)) {
        continue;
      }
      attention.scores = *scores;
      others.insert(others.begin(), {first->inputs[0], first->inputs[1], last->inputs[1]});
      last->operation = MakeOperation(std::move(attention));
      last->inputs = others;
      return true;
    }
    return false;
  }

  // Takes in a transposition of the result, which a back end's plain products may not be able to.
  void JoinHeads(Node* node, std::vector<int>* parts) const {
    const int reader = uses_.OnlyReader(node->outputs[0]);
    const FusedKernel* const copy = reader < 0 ? nullptr : graph_.nodes[reader].As<FusedKernel>();
    const auto copies = [](const Instruction& each) { return each.opcode == Opcode::kCopy; };
    if (!copy || copy->loads[0].type != copy->store.type || !copy->IsDirect(copy->loads[0]) ||
        !std::all_of(copy->instructions, copy->instructions + copy->instruction_count, copies)) {
      return;
    }
    Attention attention = *node->As<Attention>();
    const auto values = Through(attention.values, &Loop::c, PatternOf(copy->store));
    if (!values) return;
    attention.values = *values;
    const Node joined{MakeOperation(std::move(attention)), node->source, node->inputs,
                      graph_.nodes[reader].outputs};
    if (!capabilities_.supports(graph_, joined)) return;
    *node = joined;
    parts->push_back(reader);
  }

  Graph& graph_;
  const Capabilities& capabilities_;
  const Uses uses_;
};

}  // namespace

void FuseAttention(Graph* graph, const Capabilities& capabilities) {
  AttentionFuser(graph, capabilities).Run();
}

}  // namespace tflibs::engine

#include "graph.h"

namespace tflibs::engine {
namespace {

// Each of these gives an operation's open sizes their values. An operation that has plain integers
// has pinned the sizes that it was made of.
class Closer {
 public:
  explicit Closer(Binding& binding) : binding_(binding) {}

  template <class... Parts>
  void Set(Parts&... parts) {
    (SetOne(parts), ...);
  }

  template <class Kind>
  Operation operator()(std::shared_ptr<const Kind> open) {
    Kind closed = *open;
    has_changed_ = false;
    Set(closed);
    return has_changed_ ? MakeOperation(std::move(closed)) : open;
  }

  // Layers that are alike still share their kernels.
  Operation operator()(std::shared_ptr<const FusedKernel> open) {
    if (!open->is_open) return open;
    const auto [known, is_new] = kernels_.try_emplace(open.get());
    if (!is_new) return known->second;
    FusedKernel closed = *open;
    closed.is_open = false;
    for (const auto& [place, size] : static_cast<const OpenKernel&>(*open).sizes)
      reinterpret_cast<std::uint32_t&>(reinterpret_cast<char*>(&closed)[place]) =
          *binding_.ValueOf(size);
    return known->second = MakeOperation(closed);
  }

 private:
  void SetOne(Size& size) {
    has_changed_ |= size.term() != 0;
    size = *binding_.ValueOf(size);
  }
  template <class Item>
  void SetOne(std::vector<Item>& items) {
    for (Item& item : items) Set(item);
  }
  void SetOne(Shape& shape) { Set(shape.dimensions()); }
  void SetOne(Loop& loop) { Set(loop.size, loop.a, loop.b, loop.c); }
  void SetOne(StridedCopy& copy) { Set(copy.shape, copy.start, copy.strides); }
  void SetOne(Concat& concat) { Set(concat.rows); }
  void SetOne(Split& split) { Set(split.rows); }
  void SetOne(Pad& pad) { Set(pad.before); }
  void SetOne(Gemm& gemm) { Set(gemm.rows, gemm.depth, gemm.columns, gemm.batch); }
  void SetOne(Reduction& reduction) { Set(reduction.outer, reduction.length, reduction.inner); }
  void SetOne(Call&) {}
  void SetOne(View&) {}
  void SetOne(Gather&) {}
  void SetOne(Convolution&) {}
  void SetOne(Col2Im&) {}
  void SetOne(Pool&) {}
  void SetOne(Primitive&) { TFLIBS_CHECK(!"FuseElementwise leaves no primitive"); }
  void SetOne(Attention&) { TFLIBS_CHECK(!"attention is fused later"); }

  Binding& binding_;
  bool has_changed_ = false;
  std::map<const FusedKernel*, Operation> kernels_;
};

}  // namespace

Graph Close(const Graph& open, Binding& binding, const std::vector<Buffer>& constants) {
  Closer closer(binding);
  Graph graph;
  graph.nodes = open.nodes, graph.outputs = open.outputs;
  // The values that the passes have dropped stay behind.
  ValueIds places(open.values.size(), -1);
  const auto take = [&](ValueIds& ids) {
    for (ValueId& id : ids) {
      if (places[id] < 0) {
        places[id] = graph.Add(open[id], open[id].constant);
        closer.Set(graph.values.back().shape);
      }
      id = places[id];
    }
  };
  take(graph.inputs = open.inputs);
  const size_t fed = graph.inputs.size() - constants.size();
  for (size_t i = 0; i < constants.size(); ++i)
    graph.values[graph.inputs[fed + i]].constant = constants[i];
  graph.inputs.resize(fed);
  for (Node& node : graph.nodes) {
    node.operation = std::visit(closer, node.operation);
    take(node.inputs), take(node.outputs);
  }
  take(graph.outputs);
  return graph;
}

}  // namespace tflibs::engine

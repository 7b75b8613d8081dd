// The rewriting of one call as the engine's own operations.
#ifndef TFLIBS_RUNTIME_OPS_LOWERING_H_
#define TFLIBS_RUNTIME_OPS_LOWERING_H_

#include <functional>
#include <optional>

#include "../ir/capabilities.h"

namespace tflibs::engine {

// The call's inputs and first output have known shapes, which the op's shape function has accepted.
// Its first input and output are not empty.
class Lowering {
 public:
  Lowering(Graph* graph, const Node& call, const Capabilities& capabilities)
      : capabilities(capabilities), graph_(*graph), call_(call) {}

  const ValueIds& inputs() const { return call_.inputs; }
  const ValueIds& outputs() const { return call_.outputs; }
  // These are copies, since a new value moves the others.
  TensorInfo InfoOf(ValueId value) const { return graph_[value]; }
  Shape InputShape(int index) const { return graph_[inputs()[index]].shape; }
  Shape OutputShape() const { return graph_[outputs()[0]].shape; }

  template <class T>
  T Attr(const char* name) const {
    return call_.source->Attr<T>(name);
  }

  // The elements of a constant input, or null if the host does not have them.
  const void* Constant(int index) const {
    const Buffer& constant = graph_[inputs()[index]].constant;
    return constant ? constant->host : nullptr;
  }

  // The same for int32 or int64. Without them, it gives up.
  Sizes ConstantSizes(int index) {
    const Value& value = graph_[inputs()[index]];
    if (value.integers) return *value.integers;
    if (!value.constant) return GiveUp(), Sizes();
    const int64_t count = value.shape.elements();
    const auto all = [&](const auto* data) { return Sizes(data, data + count); };
    if (count && !Constant(index)) return GiveUp(), Sizes();
    if (value.type == ElementType::kInt32) return all(static_cast<const int32_t*>(Constant(index)));
    if (value.type == ElementType::kInt64) return all(static_cast<const int64_t*>(Constant(index)));
    return GiveUp(), Sizes();
  }
  // For those that do not change with an input's size, such as axes.
  Integers ConstantIntegers(int index) {
    const Sizes sizes = ConstantSizes(index);
    return {sizes.begin(), sizes.end()};
  }

  // Adds a node that gives the call's outputs.
  template <class Kind>
  void Finish(Kind operation, ValueIds inputs) {
    nodes_.push_back(
        {MakeOperation(std::move(operation)), call_.source, std::move(inputs), outputs()});
  }

  // Adds a node with a new value as its output. If no node follows, that becomes the call's first.
  template <class Kind>
  ValueId Add(Kind operation, ValueIds inputs, TensorInfo output) {
    Finish(std::move(operation), std::move(inputs));
    nodes_.back().outputs = {graph_.Add(std::move(output))};
    return nodes_.back().outputs[0];
  }

  // Leaves the op to the framework's kernel, whatever is added before or after.
  void GiveUp() { gave_up_ = true; }
  bool gave_up() const { return gave_up_; }

  std::vector<Node> TakeNodes() { return std::move(nodes_); }

  const Capabilities& capabilities;

 private:
  Graph& graph_;
  const Node& call_;
  std::vector<Node> nodes_;
  bool gave_up_ = false;
};

using LoweringRule = std::function<void(Lowering&)>;

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_OPS_LOWERING_H_

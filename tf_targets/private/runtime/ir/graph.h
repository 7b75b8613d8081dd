// The engine's intermediate representation: nodes in an order in which they can run, and values
// that are each written once.
#ifndef TFLIBS_RUNTIME_IR_GRAPH_H_
#define TFLIBS_RUNTIME_IR_GRAPH_H_

#include <map>
#include <string>

#include "operations.h"

namespace tflibs::engine {

// An op of the model. The framework derives from this to keep its kernel.
struct SourceOp {
  // A bool is an integer here.
  using Attribute = std::variant<int64_t, float, std::string, Integers>;

  virtual ~SourceOp() = default;

  // An attribute that is absent is zero, or empty.
  template <class T>
  T Attr(const char* attribute) const {
    const auto found = attributes.find(attribute);
    const T* const value = found == attributes.end() ? nullptr : std::get_if<T>(&found->second);
    return value ? *value : T();
  }

  std::string name, type;
  std::map<std::string, Attribute, std::less<>> attributes;
};

// A value's place in its graph's list.
using ValueId = int;
using ValueIds = std::vector<ValueId>;

struct Value : TensorInfo {
  Buffer constant;  // Null unless it is the same in every run.
  // The elements of an input that `Close` makes a constant, if they are a few integers.
  std::shared_ptr<const Sizes> integers = {};
};

struct Node {
  // Null if the operation is of another kind.
  template <class Kind>
  const Kind* As() const {
    const auto* const found = std::get_if<std::shared_ptr<const Kind>>(&operation);
    return found ? found->get() : nullptr;
  }

  // Calls the overload for its kind of operation, so a visitor that lacks one does not compile.
  template <class Visitor>
  auto Visit(Visitor&& visitor) const {
    return std::visit([&](const auto& each) { return visitor(*each); }, operation);
  }

  Operation operation;
  const SourceOp* source;  // What it was lowered from. That outlives the graph and its plan.
  ValueIds inputs, outputs;
};

struct Graph {
  ValueId Add(TensorInfo info, Buffer constant = nullptr) {
    values.push_back({std::move(info), std::move(constant)});
    return values.size() - 1;
  }
  const Value& operator[](ValueId id) const { return values[id]; }

  // Removes the nodes whose places are marked.
  void Remove(const std::vector<bool>& marked);

  std::vector<Value> values;
  std::vector<Node> nodes;
  ValueIds inputs, outputs;
};

// Who makes and who reads each value.
class Uses {
 public:
  explicit Uses(const Graph& graph);

  // Being an output of the graph counts too.
  int Reads(ValueId value) const { return uses_[value].reads; }
  bool IsUsed(ValueId value) const { return Reads(value) > 0; }
  // The place of the node that reads a value, if it is read just once. Otherwise it is negative.
  int OnlyReader(ValueId value) const { return Reads(value) == 1 ? uses_[value].reader : -1; }
  // The place of the node whose first output it is. Otherwise it is negative.
  int Maker(ValueId value) const { return uses_[value].maker; }

 private:
  struct Use {
    int reads = 0, reader = -1, maker = -1;
  };

  std::vector<Use> uses_;
};

// Which rule of the representation a graph breaks, or null.
const char* Verify(const Graph& graph);

// A graph whose elementwise nodes are fused, for the binding's sizes. Its last inputs become those
// constants.
Graph Close(const Graph& open, Binding& binding, const std::vector<Buffer>& constants);

// A line for each input, constant and node. Values are numbered as they appear, and
// an open size has a ~.
std::string Print(const Graph& graph);

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_IR_GRAPH_H_

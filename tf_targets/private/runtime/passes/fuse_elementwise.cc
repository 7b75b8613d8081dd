// From the last node to the first, each primitive joins the group of those that read it, or starts
// a group. Only a group's last result is written to memory, so nothing is computed twice.
#include <optional>
#include <utility>

#include "passes.h"

namespace tflibs::engine {
namespace {

class ElementwiseFuser {
 public:
  ElementwiseFuser(Graph* graph, const Capabilities& capabilities)
      : graph_(*graph),
        capabilities_(capabilities),
        members_(graph->nodes.size()),
        demands_(graph->values.size()) {}

  void Run() {
    for (ValueId output : graph_.outputs) Note(output, kFromMemory);
    for (int index = graph_.nodes.size() - 1; index >= 0; --index) Assign(index);
    std::vector<bool> fused(graph_.nodes.size());
    for (size_t index = 0; index < fused.size(); ++index) {
      if (!graph_.nodes[index].As<Primitive>()) continue;
      Group& group = groups_[members_[index].group];
      group.nodes.push_back(index);
      fused[index] = group.nodes.size() < group.size;
      if (!fused[index]) graph_.nodes[index] = Fuse(std::exchange(group, {}));
    }
    graph_.Remove(fused);
  }

 private:
  struct Group {
    Size row = 0;  // The length of its rows, or 0 while they play no part.
    size_t size = 0;
    std::vector<int> nodes = {};
  };

  struct Member {
    int group = -1;
    bool per_row = false;  // Whether it has one value for each row of its group.
  };

  // How the readers of a value want it: within which group, and with one element for each row of
  // that length. The length is 0 if they take an element for each of the group's.
  struct Demand {
    int group;
    Size row;
  };
  static constexpr Demand kFromMemory{-1, 0};

  Size Count(ValueId value) const { return graph_[value].shape.elements(); }

  void Note(ValueId value, Demand demand) {
    std::optional<Demand>& all = demands_[value];
    all = !all || (all->group == demand.group && all->row == demand.row) ? demand : kFromMemory;
  }

  void Assign(int index) {
    const Node& node = graph_.nodes[index];
    const Primitive* const primitive = node.As<Primitive>();
    if (!primitive) {
      for (ValueId input : node.inputs) Note(input, kFromMemory);
      return;
    }
    const Demand demand = demands_[node.outputs[0]].value_or(kFromMemory);
    if (CanJoin(*primitive, demand)) {
      Group& group = groups_[demand.group];
      group.row = std::max(group.row, demand.row);
      ++group.size;
      members_[index] = {demand.group, demand.row != 0};
    } else {
      members_[index] = {int(groups_.size()), primitive->row != 0};
      groups_.push_back({primitive->row, 1});
    }
    for (const Primitive::Operand& operand : primitive->operands) {
      if (operand.input != Primitive::Operand::kNumber)
        Note(node.inputs[operand.input], DemandOf(node, members_[index], operand));
    }
  }

  bool CanJoin(const Primitive& primitive, Demand demand) const {
    if (demand.group == kFromMemory.group || !primitive.store.empty()) return false;
    const Group& group = groups_[demand.group];
    return group.size < FusedKernel::kMaxInstructions &&
           (!demand.row || !group.row || demand.row == group.row) &&
           (!primitive.row || primitive.row == demand.row);
  }

  Demand DemandOf(const Node& reader, Member member, const Primitive::Operand& operand) const {
    if (reader.As<Primitive>()->row) return {member.group, 0};
    const Size count = Count(reader.inputs[operand.input]);
    const Size repeats = Count(reader.outputs[0]) / count;
    if (repeats == 1) return {member.group, member.per_row ? groups_[member.group].row : Size(0)};
    const bool along_rows = operand.pattern == Simplified({{repeats, 0}, {count, 1}});
    const bool fits = along_rows && !member.per_row && repeats <= FusedKernel::kMaxRow &&
                      capabilities_.suits_rows(repeats, count);
    return fits ? Demand{member.group, repeats} : kFromMemory;
  }

  // Whether it only gives its input another shape.
  bool IsView(int index) const {
    const Node& node = graph_.nodes[index];
    const Primitive& primitive = *node.As<Primitive>();
    return primitive.opcode == Opcode::kCopy && primitive.store.empty() &&
           graph_[node.inputs[0]].type == graph_[node.outputs[0]].type;
  }

  Node Fuse(const Group& group) {
    const Node& last = graph_.nodes[group.nodes.back()];
    Node fused{MakeOperation(View()), last.source, {}, last.outputs};
    if (std::all_of(group.nodes.begin(), group.nodes.end(), [&](int i) { return IsView(i); })) {
      fused.inputs = graph_.nodes[group.nodes[0]].inputs;
      return fused;
    }
    // Its padding is zero, as its bytes are compared.
    OpenKernel kernel;
    char* const bytes = reinterpret_cast<char*>(static_cast<FusedKernel*>(&kernel));
    std::fill_n(bytes, sizeof(FusedKernel), 0);
    Assemble(group, &kernel, &fused.inputs);
    std::string key(bytes, sizeof(FusedKernel));
    for (const auto& [place, size] : kernel.sizes)
      key += std::to_string(place) + "=" + std::to_string(size.term()) + ",";
    std::shared_ptr<const FusedKernel>& known = known_[key];
    if (!known) known = std::make_shared<const OpenKernel>(std::move(kernel));
    fused.operation = known;
    return fused;
  }

  static void Set(OpenKernel* kernel, std::uint32_t& field, Size size) {
    field = size.sample();
    if (!size.term()) return;
    const FusedKernel& plain = *kernel;
    kernel->is_open = true;
    kernel->sizes.emplace_back(
        reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&plain), size);
  }

  void Assemble(const Group& group, OpenKernel* kernel, ValueIds* inputs) const {
    const Node& last = graph_.nodes[group.nodes.back()];
    kernel->one_per_row = members_[group.nodes.back()].per_row;
    const Size elements = Count(last.outputs[0]) * (kernel->one_per_row ? group.row : Size(1));
    Set(kernel, kernel->row, group.row), Set(kernel, kernel->elements, elements);
    const Pattern& store = last.As<Primitive>()->store;
    Describe(last.outputs[0], store.empty() ? Pattern{{elements, 1}} : store, kernel,
             &kernel->store);

    std::map<ValueId, std::uint8_t> makers;  // From a value to its instruction.
    for (int index : group.nodes) {
      const Node& node = graph_.nodes[index];
      const Primitive& primitive = *node.As<Primitive>();
      const auto source = [&](const Primitive::Operand& operand) -> Source {
        if (operand.input == Primitive::Operand::kNumber) return {Source::kNumber, 0};
        const ValueId value = node.inputs[operand.input];
        if (const auto maker = makers.find(value); maker != makers.end())
          return {Source::kResult, maker->second};
        Pattern pattern = operand.pattern;
        if (members_[index].per_row && !primitive.row)
          pattern.insert(pattern.begin(), {group.row, 0});
        TFLIBS_CHECK(kernel->load_count < FusedKernel::kMaxLoads);
        Describe(value, Simplified(pattern), kernel, &kernel->loads[kernel->load_count]);
        inputs->push_back(value);
        return {Source::kLoad, kernel->load_count++};
      };
      Instruction& instruction = kernel->instructions[kernel->instruction_count];
      instruction.opcode = primitive.opcode;
      instruction.a = source(primitive.operands[0]);
      instruction.b = source(primitive.operands[1]);
      instruction.number = primitive.number;
      makers[node.outputs[0]] = kernel->instruction_count++;
    }
  }

  void Describe(ValueId value, const Pattern& pattern, OpenKernel* kernel, Access* access) const {
    TFLIBS_CHECK(pattern.size() <= Access::kMaxAxes);
    access->axes[0] = {1, 0};
    for (size_t i = 0; i < pattern.size(); ++i) {
      Set(kernel, access->axes[i].size, pattern[i].size);
      Set(kernel, access->axes[i].stride, pattern[i].stride);
    }
    access->rank = std::max<int>(pattern.size(), 1);
    access->type = graph_[value].type;
  }

  Graph& graph_;
  const Capabilities& capabilities_;
  std::vector<Member> members_;                 // For each node.
  std::vector<std::optional<Demand>> demands_;  // For each value.
  std::vector<Group> groups_;
  // Layers and rounds that are alike share a kernel.
  std::map<std::string, std::shared_ptr<const FusedKernel>> known_;
};

}  // namespace

void FuseElementwise(Graph* graph, const Capabilities& capabilities) {
  ElementwiseFuser(graph, capabilities).Run();
}

}  // namespace tflibs::engine

#include "fusion.h"

#include <algorithm>
#include <deque>
#include <map>

#include "einsum.h"
#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/node_def_util.h"
#include "tensorflow/core/public/version.h"

namespace tflibs {
namespace {

// A primitive, or else a step that stays as it is.
struct Item {
  const Step* step;
  std::optional<Primitive> primitive;
  int group = -1;
  bool per_row = false;  // Whether it has one value for each row of its group.
};

// The items of one program. Only the last one's result is written to memory.
struct Group {
  std::uint32_t row;
  int size;
};

// An item's operand. One without an item is an output of the trace.
struct Use {
  const Item* item;
  const Operand* operand;
};

class Fuser {
 public:
  Fuser(const Place& place, Trace* trace, const Abilities& abilities)
      : place_(place), trace_(trace), abilities_(abilities) {}

  StatusOr<std::vector<Step>> Run() {
    TF_RETURN_IF_ERROR(LowerSteps());
    for (auto item = items_.rbegin(); item != items_.rend(); ++item) {
      if (item->primitive && !Join(&*item)) StartGroup(&*item);
    }
    std::vector<Step> steps;
    std::vector<std::vector<const Item*>> members(groups_.size());
    for (const Item& item : items_) {
      if (!item.primitive) {
        steps.push_back(*item.step);
        continue;
      }
      members[item.group].push_back(&item);
      if (members[item.group].size() == groups_[item.group].size) {
        TF_RETURN_IF_ERROR(Emit(members[item.group], &steps));
      }
    }
    return steps;
  }

 private:
  Status LowerSteps() {
    std::vector<bool> used(trace_->facts.size());
    for (int output : trace_->outputs) used[output] = true;
    for (const Step& step : trace_->steps) {
      for (int input : step.inputs) used[input] = true;
    }
    for (const Step& step : trace_->steps) {
      std::optional<SplitProduct> split;
      if (abilities_.splits_products) {
        TF_ASSIGN_OR_RETURN(split, SplitEinsum(place_.device, step, trace_));
      }
      if (split) {
        for (const Primitive& primitive : split->before) items_.push_back({&step, primitive});
        items_.push_back({&products_.emplace_back(split->product)});
        for (const Primitive& primitive : split->after) items_.push_back({&step, primitive});
        continue;
      }
      std::vector<Primitive> primitives = Lower(place_, step, used, trace_);
      if (!std::all_of(primitives.begin(), primitives.end(), abilities_.can_run))
        primitives.clear();
      if (primitives.empty()) items_.push_back({&step});
      for (const Primitive& primitive : primitives) items_.push_back({&step, primitive});
    }

    for (int output : trace_->outputs) uses_[output].push_back({});
    for (const Item& item : items_) {
      if (item.primitive) {
        for (const Operand& operand : item.primitive->operands)
          uses_[operand.value].push_back({&item, &operand});
      } else {
        for (int input : item.step->inputs) uses_[input].push_back({&item});
      }
    }
    return tensorflow::OkStatus();
  }

  std::uint32_t Count(int value) const { return trace_->facts[value].shape.num_elements(); }

  // The length of the rows that have one of the value's elements each, for that use. It is 0 if the
  // use takes an element for each of the group's, and nothing if the value must come from memory.
  std::optional<std::uint32_t> RowOf(int value, const Use& use) const {
    const Primitive& user = *use.item->primitive;
    if (user.row) return 0;
    const std::uint32_t repeats = Count(user.result) / Count(value);
    if (repeats == 1) return use.item->per_row ? groups_[use.item->group].row : 0;
    const bool along_rows = use.operand->pattern == Simplified({{repeats, 0}, {Count(value), 1}});
    if (use.item->per_row || !along_rows || repeats > Program::kLongestRow ||
        !abilities_.suits_rows(repeats, Count(value))) {
      return std::nullopt;
    }
    return repeats;
  }

  // Puts an item into the group of all that use it, if there is one and it fits there.
  bool Join(Item* item) {
    const Primitive& primitive = *item->primitive;
    const std::vector<Use>& uses = uses_[primitive.result];
    if (uses.empty() || !uses[0].operand || !primitive.store.empty()) return false;
    const Item& first = *uses[0].item;
    const std::optional<std::uint32_t> row = RowOf(primitive.result, uses[0]);
    for (const Use& use : uses) {
      if (!use.operand || use.item->group != first.group || RowOf(primitive.result, use) != row)
        return false;
    }
    Group& group = groups_[first.group];
    if (!row || (*row && group.row && *row != group.row) ||
        (primitive.row && primitive.row != *row) || group.size == Program::kMostInstructions ||
        trace_->facts[primitive.result].constant !=
            trace_->facts[first.primitive->result].constant) {
      return false;
    }
    group = {std::max(group.row, *row), group.size + 1};
    item->group = first.group;
    item->per_row = *row;
    return true;
  }

  void StartGroup(Item* item) {
    item->group = groups_.size();
    item->per_row = item->primitive->row;
    groups_.push_back({item->primitive->row, 1});
  }

  // Whether TensorFlow's kernel for it does no work, since it only gives a tensor another shape.
  bool IsAlias(const Item& item) const {
    const Primitive& primitive = *item.primitive;
    return primitive.opcode == Opcode::kCopy && primitive.store.empty() &&
           item.step->kernel->type_string() != "Einsum" &&
           trace_->facts[primitive.operands[0].value].type == trace_->facts[primitive.result].type;
  }

  Status Emit(const std::vector<const Item*>& members, std::vector<Step>* steps) {
    if (std::all_of(members.begin(), members.end(),
                    [&](const Item* item) { return IsAlias(*item); })) {
      for (const Item* item : members) steps->push_back(*item->step);
      return tensorflow::OkStatus();
    }
    const Item& last = *members.back();
    const Fact& result = trace_->facts[last.primitive->result];
    Step step{nullptr, {}, last.primitive->result};
    const Program program = Assemble(members, &step.inputs);
    tensorflow::DataTypeVector types;
    for (int input : step.inputs) types.push_back(trace_->facts[input].type);

    tensorflow::NodeDef node;
    node.set_op(kProgramOp);
    for (size_t i = 0; i < step.inputs.size(); ++i) node.add_input(absl::StrCat(i));
    tensorflow::AddNodeAttr("Tin", types, &node);
    tensorflow::AddNodeAttr("T", result.type, &node);
    tensorflow::AddNodeAttr("shape", result.shape, &node);
    tensorflow::AddNodeAttr(
        "program", absl::string_view(reinterpret_cast<const char*>(&program), sizeof program),
        &node);
    // The rounds of a loop have the same programs.
    std::shared_ptr<tensorflow::OpKernel>& kernel =
        kernels_[absl::StrCat(node.attr().at("program").s(), result.shape.DebugString())];
    if (!kernel) {
      node.set_name(last.step->kernel->name());
      TF_ASSIGN_OR_RETURN(kernel, MakeKernel(place_.device, node, TF_GRAPH_DEF_VERSION));
    }
    step.kernel = kernel;
    steps->push_back(std::move(step));
    return tensorflow::OkStatus();
  }

  Program Assemble(const std::vector<const Item*>& members, std::vector<int>* inputs) const {
    const Item& last = *members.back();
    Program program{};
    program.row = groups_[last.group].row;
    program.one_per_row = last.per_row;
    program.elements = Count(last.primitive->result) * (last.per_row ? program.row : 1);
    const Pattern& store = last.primitive->store;
    program.store =
        AccessOf(last.primitive->result, store.empty() ? Pattern{{program.elements, 1}} : store);

    std::map<int, std::uint8_t> makers;  // From a value to its instruction.
    for (const Item* item : members) {
      const Primitive& primitive = *item->primitive;
      const auto source = [&](const Operand& operand) -> Source {
        if (operand.value == Operand::kNumber) return {Source::kNumber};
        const auto maker = makers.find(operand.value);
        if (maker == makers.end()) {
          Pattern pattern = operand.pattern;
          if (item->per_row && !primitive.row) pattern.insert(pattern.begin(), {program.row, 0});
          program.loads[program.load_count] = AccessOf(operand.value, Simplified(pattern));
          inputs->push_back(operand.value);
          return {Source::kLoad, program.load_count++};
        }
        return {Source::kResult, maker->second};
      };
      const Source a = source(primitive.operands[0]), b = source(primitive.operands[1]);
      makers[primitive.result] = program.instruction_count;
      program.instructions[program.instruction_count++] = {primitive.opcode, a, b,
                                                           primitive.number};
    }
    return program;
  }

  Access AccessOf(int value, const Pattern& pattern) const {
    Access access{{{1, 0}},
                  static_cast<std::uint8_t>(std::max<int>(pattern.size(), 1)),
                  *ElementOf(trace_->facts[value].type)};
    std::copy(pattern.begin(), pattern.end(), access.axes);
    return access;
  }

  const Place& place_;
  Trace* trace_;
  const Abilities& abilities_;
  std::deque<Step> products_;
  std::vector<Item> items_;
  std::vector<Group> groups_;
  std::map<int, std::vector<Use>> uses_;
  std::map<std::string, std::shared_ptr<tensorflow::OpKernel>> kernels_;
};

}  // namespace

Status Fuse(const Place& place, Trace* trace, const Abilities& abilities) {
  TF_ASSIGN_OR_RETURN(trace->steps, Fuser(place, trace, abilities).Run());
  const std::vector<bool> all(trace->values.size(), true);
  return RunSteps(place, trace->TakeConstantSteps(), all, &trace->values);
}

REGISTER_OP(kProgramOp)
    .Input("inputs: Tin")
    .Output("output: T")
    .Attr("Tin: list(type)")
    .Attr("T: type")
    .Attr("shape: shape")
    .Attr("program: string")
    .SetShapeFn(tensorflow::shape_inference::UnknownShape);

}  // namespace tflibs

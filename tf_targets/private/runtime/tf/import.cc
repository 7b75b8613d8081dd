// It follows the ops with TensorFlow's shape functions. What follows from constants, variables and
// shapes is computed on the way, since later shapes depend on it. Loops are unrolled.
//
// What depends on no shape is taken from the first import. An op like an earlier one, on inputs
// like its inputs, gets that one's result, so a model's further layers add no questions.
#include "import.h"

#include "absl/container/flat_hash_map.h"
#include "loops.h"

namespace tflibs::tf {
namespace {

using engine::ElementType;
using engine::OpInfo;
using engine::Shape;
using engine::TensorInfo;
using tensorflow::errors::Unimplemented;

// Of all the rounds of a region's loops together.
constexpr int kMaxUnrolledOps = 100000;

// A value as the importer sees it. It joins the graph only once a node reads it, so that the
// counters and lists of a loop's rounds are soon freed.
struct Traced;
using Ref = std::shared_ptr<Traced>;
using Refs = std::vector<Ref>;

// A list exists only here, as its items. One that nothing has set is null.
struct TracedList {
  Refs items;
  Ref element_shape;
  tensorflow::DataType type;
  // A loop writes each version once. So a write takes the items of a list that a write made, which
  // nothing can read after that.
  bool written = false, taken = false;
};

struct Traced : OpenValue {
  std::optional<engine::ValueId> id = {};
  std::unique_ptr<TracedList> list = {};
};

Ref Trace(OpenValue value) { return std::make_shared<Traced>(Traced{std::move(value)}); }
Ref Trace(engine::Value value) { return Trace(OpenValue{std::move(value)}); }

Refs TraceList(TracedList list) {
  const Ref traced = Trace(OpenValue());
  traced->list = std::make_unique<TracedList>(std::move(list));
  return {traced};
}

// A constant scalar below `end`.
std::optional<int64_t> IndexOf(const Ref& value, int64_t end) {
  const engine::Integers index = IntegersOf(*value);
  if (index.empty() || value->shape.rank() || index[0] < 0 || index[0] >= end) return std::nullopt;
  return index[0];
}

// Whether an item has a shape that a list's `element_shape` allows. -1 stands for any.
bool FitsList(const Ref& item, const Ref& element_shape) {
  if (!item || item->list || !element_shape->constant) return false;
  const engine::Integers sizes = IntegersOf(*element_shape);
  if (element_shape->shape.rank() != 1) return sizes == engine::Integers{-1};
  return absl::c_equal(sizes, item->shape.dimensions(),
                       [](int64_t wanted, int64_t size) { return wanted == -1 || wanted == size; });
}

// All that decides the shapes of a kernel's outputs, and with parameters alone their values too.
std::string CallKey(const Kernel& kernel, const Refs& inputs) {
  std::string key;
  const auto append = [&](const auto* data, size_t count) {
    key.append(reinterpret_cast<const char*>(data), count * sizeof *data);
  };
  append(&kernel.like, 1);
  for (const Ref& input : inputs) {
    const Tensor* const parameter = input->open_constant < 0 ? ParameterOf(*input) : nullptr;
    const char kind[] = {char(input->shape.rank()), !!parameter, !!input->constant,
                         input->constant && input->constant->is_shared};
    append(kind, sizeof kind);
    append(&input->open_constant, 1);
    for (engine::Size size : input->shape.dimensions()) {
      const int64_t both[] = {size.sample(), size.term()};
      append(both, 2);
    }
    if (parameter) append(parameter->tensor_data().data(), parameter->TotalBytes());
  }
  return key;
}

// Whether a plan would hold a large constant for its shapes alone, such as a mask.
bool IsTooLargeToKeep(const Placement& placement, const engine::Value& value, const Refs& inputs) {
  const TensorStorage& storage = TensorStorage::Of(value.constant);
  const auto holds = [&](const Ref& input) {
    return input->constant &&
           TensorStorage::Of(input->constant).value.tensor.SharesBufferWith(storage.value.tensor);
  };
  // A GPU's plan has no kernels that work on the host.
  const bool could_be_computed = !placement.device_context || !storage.value.on_host;
  return could_be_computed && !storage.is_shared && absl::c_none_of(inputs, holds) &&
         value.shape.elements() * engine::InfoOf(value.type).bytes > engine::kMaxOwnConstant;
}

class Importer {
 public:
  Importer(const Placement& placement, const engine::Capabilities& capabilities,
           SharedConstants* constants, OpenGraph* result)
      : placement_(placement),
        capabilities_(capabilities),
        constants_(*constants),
        asker_(&result->asked, placement, constants),
        graph_(result->graph),
        open_constants_(result->open_constants) {}

  Status Run(const Body& body, const Values& varying, const Values& earlier, const Values& others) {
    Refs inputs;
    for (const OpenValue& value : asker_.Start(varying, earlier)) {
      inputs.push_back(Trace(value));
      if (!value.constant) graph_.inputs.push_back(IdOf(inputs.back()));
    }
    for (const engine::Value& value : others) inputs.push_back(Trace(value));
    const int count = inputs.size();
    const auto fixed = constants_.fixed();
    TF_ASSIGN_OR_RETURN(const Refs outputs, Follow(body, &inputs, fixed.get()));
    if (!fixed) constants_.set_fixed(FindFixed(body, inputs, varying.size(), count));
    for (const Ref& output : outputs) {
      if (output->type == ElementType::kOpaque)
        return Unimplemented("an output is no tensor of numbers");
      graph_.outputs.push_back(IdOf(output));
    }
    return OkStatus();
  }

 private:
  // The passes take an open constant for an input.
  engine::ValueId IdOf(const Ref& value) {
    if (value->id) return *value->id;
    value->id = graph_.Add(*value, value->open_constant < 0 ? value->constant : nullptr);
    if (value->open_constant >= 0) {
      graph_.values.back().integers = value->integers;
      graph_.inputs.push_back(*value->id);
      open_constants_.push_back(value->open_constant);
    }
    return *value->id;
  }

  StatusOr<OpenValues> Ask(const Kernel& kernel, bool computes, const Refs& inputs) {
    Question question{&kernel, computes};
    for (const Ref& input : inputs) question.inputs.push_back(*input);
    return asker_.Ask(std::move(question));
  }

  template <class Kind>
  Refs AddNode(Kind operation, const Kernel& kernel, const Refs& inputs,
               const std::vector<TensorInfo>& infos) {
    engine::Node node{engine::MakeOperation(operation), &kernel};
    for (const Ref& input : inputs) node.inputs.push_back(IdOf(input));
    Refs outputs;
    for (const TensorInfo& info : infos)
      node.outputs.push_back(IdOf(outputs.emplace_back(Trace(engine::Value{info}))));
    graph_.nodes.push_back(std::move(node));
    return outputs;
  }

  // `all` has the body's inputs, and gets its other values. Those that are `fixed` need no step.
  StatusOr<Refs> Follow(const Body& body, Refs* all,
                        const SharedConstants::Fixed* fixed = nullptr) {
    Refs& values = *all;
    values.resize(body.sequence.value_count());
    const auto pick = [&](const engine::ValueIds& ids) -> StatusOr<Refs> {
      Refs picked;
      picked.reserve(ids.size());
      for (int id : ids) {
        if (!values[id]) values[id] = Trace(*fixed->at(id));
        if (!values[id]->shape.is_known())
          return Unimplemented("the shape of ", unknown_sources_.at(*values[id]->id),
                               " depends on data");
        picked.push_back(values[id]);
      }
      return picked;
    };
    for (size_t i = 0; i < body.kernels.size(); ++i) {
      const Sequence::Step& step = body.sequence.steps()[i];
      if (fixed && !step.outputs.empty() && fixed->at(step.outputs[0])) continue;
      TF_ASSIGN_OR_RETURN(const Refs inputs, pick(step.inputs));
      TF_ASSIGN_OR_RETURN(const Refs outputs, Visit(*body.kernels[i], inputs));
      for (size_t output = 0; output < outputs.size(); ++output)
        values[step.outputs[output]] = outputs[output];
    }
    return pick(body.sequence.outputs());
  }

  // The constants that follow from other such constants alone. Of the inputs, those from `first` to
  // `end` are such.
  static SharedConstants::Fixed FindFixed(const Body& body, const Refs& values, int first,
                                          int end) {
    SharedConstants::Fixed fixed(values.size());
    for (int input = first; input < end; ++input) fixed[input] = *values[input];
    for (const Sequence::Step& step : body.sequence.steps()) {
      if (absl::c_all_of(step.inputs, [&](int id) { return fixed[id].has_value(); }) &&
          absl::c_all_of(step.outputs, [&](int id) { return !!values[id]->constant; })) {
        for (int id : step.outputs) fixed[id] = *values[id];
      }
    }
    return fixed;
  }

  StatusOr<Refs> Visit(const Kernel& kernel, const Refs& inputs) {
    if (kernel.Has(OpInfo::kForwards)) return inputs;
    if (kernel.type == engine::kLoopOp)
      return Unroll(static_cast<LoopKernel&>(*kernel.op_kernel), inputs);
    if (kernel.Has(OpInfo::kReadsVariable)) return ReadVariable(kernel, inputs);
    if (kernel.Has(OpInfo::kUsesList)) return UseList(kernel, inputs);
    if (absl::c_any_of(inputs, [](const Ref& input) { return input->list != nullptr; }))
      return Unimplemented(kernel.type, " of a list");
    const bool is_constant =
        absl::c_all_of(inputs, [](const Ref& each) { return !!each->constant; });
    return is_constant || kernel.Has(OpInfo::kReadsOnlyShapes) ? Compute(kernel, inputs)
                                                               : AddCall(kernel, inputs);
  }

  StatusOr<Refs> Compute(const Kernel& kernel, const Refs& inputs) {
    const auto is_in_key = [](const Ref& each) {
      return each->open_constant >= 0 || ParameterOf(*each);
    };
    const bool has_key = kernel.Has(OpInfo::kReadsOnlyShapes) || absl::c_all_of(inputs, is_in_key);
    const std::string key = has_key ? CallKey(kernel, inputs) : "";
    if (const auto known = computed_.find(key); known != computed_.end()) return known->second;
    TF_ASSIGN_OR_RETURN(OpenValues values, Ask(kernel, /*computes=*/true, inputs));
    const auto is_large = [&](const auto& each) {
      return IsTooLargeToKeep(placement_, each, inputs);
    };
    if (absl::c_any_of(values, is_large))
      return AddNode(engine::Call(), kernel, inputs, {values.begin(), values.end()});
    Refs outputs;
    for (OpenValue& value : values) outputs.push_back(Trace(std::move(value)));
    if (has_key) computed_[key] = outputs;
    return outputs;
  }

  StatusOr<Refs> AddCall(const Kernel& kernel, const Refs& inputs) {
    std::string key = CallKey(kernel, inputs);
    if (const auto known = inferred_.find(key); known != inferred_.end())
      return AddNode(engine::Call(), kernel, inputs, known->second);
    TF_ASSIGN_OR_RETURN(const OpenValues values, Ask(kernel, /*computes=*/false, inputs));
    std::vector<TensorInfo> infos(values.begin(), values.end());
    const Refs outputs = AddNode(engine::Call(), kernel, inputs, infos);
    const size_t unknown = unknown_sources_.size();
    for (const Ref& output : outputs) {
      if (!output->shape.is_known()) unknown_sources_[*output->id] = kernel.name;
    }
    if (unknown == unknown_sources_.size()) inferred_.emplace(std::move(key), std::move(infos));
    return outputs;
  }

  // For a ReadVariableOp, or a ResourceGather.
  StatusOr<Refs> ReadVariable(const Kernel& kernel, const Refs& inputs) {
    const Tensor* const handle = ConstantOf(*inputs[0]);
    if (!handle) return Unimplemented("a variable's handle is fed");
    TF_ASSIGN_OR_RETURN(
        const Variable variable,
        constants_.Read(placement_, handle->scalar<tensorflow::ResourceHandle>()()));
    const TensorInfo whole = InfoOf(variable.tensor);
    if (variable.tensor.dtype() != kernel.op_kernel->output_type(0) ||
        whole.type == ElementType::kOpaque)
      return Unimplemented("a type is wrong");
    Ref constant;
    if (!variable.in_place) {
      TF_ASSIGN_OR_RETURN(const engine::Value value,
                          MakeConstant(placement_, {variable.tensor}, /*is_shared=*/true));
      constant = Trace(value);
    }
    if (inputs.size() == 1)
      return constant ? Refs{constant} : AddNode(engine::Call(), kernel, inputs, {whole});

    const int64_t batch = kernel.Attr<int64_t>("batch_dims");
    if (batch < 0 || batch >= whole.shape.rank()) return Unimplemented("a rank is wrong");
    TensorInfo rows{whole.type, inputs[1]->shape};
    for (int axis = batch + 1; axis < whole.shape.rank(); ++axis)
      rows.shape.Append(whole.shape[axis]);
    TF_RETURN_IF_ERROR(CheckSize(rows.shape));
    if (constant && !batch && rows.shape.elements() && whole.shape.elements()) {
      const Refs outputs = AddNode(engine::Gather(), kernel, {constant, inputs[1]}, {rows});
      if (capabilities_.supports(graph_, graph_.nodes.back())) return outputs;
      graph_.nodes.pop_back();
    }
    return AddNode(engine::Call(), kernel, inputs, {rows});
  }

  StatusOr<Refs> Unroll(const LoopKernel& loop, Refs values) {
    while (true) {
      Refs copy = values;
      TF_ASSIGN_OR_RETURN(const Refs more, Follow(loop.condition, &copy));
      const Tensor* const condition = ConstantOf(*more[0]);
      if (!condition || condition->dims()) return Unimplemented("a loop's length depends on data");
      if (!condition->scalar<bool>()()) return values;
      unrolled_ += loop.body.kernels.size() + 1;
      if (unrolled_ > kMaxUnrolledOps) return Unimplemented("a loop is too long");
      TF_ASSIGN_OR_RETURN(values, Follow(loop.body, &values));
    }
  }

  StatusOr<Refs> UseList(const Kernel& kernel, const Refs& inputs) {
    tensorflow::DataType type;
    TF_RETURN_IF_ERROR(GetNodeAttr(kernel.op_kernel->def(), "element_dtype", &type));
    TracedList* const list = inputs[0]->list.get();
    Refs outputs;
    if (kernel.type == "TensorListReserve") {
      if (const auto count = IndexOf(inputs[1], kMaxUnrolledOps))
        outputs = TraceList({Refs(*count), inputs[0], type});
    } else if (kernel.type == "TensorListFromTensor") {
      outputs = Unstack(kernel, inputs[0], inputs[1], type);
    } else if (list && list->type == type && !list->taken) {
      const std::optional<int64_t> index = IndexOf(inputs[1], list->items.size());
      if (kernel.type == "TensorListStack") {
        outputs = Stack(kernel, list->items, inputs[1]);
      } else if (kernel.type == "TensorListGetItem") {
        if (index && list->items[*index]) outputs = {list->items[*index]};
      } else if (index && FitsList(inputs[2], list->element_shape)) {
        list->taken = list->written;
        Refs items = list->written ? std::move(list->items) : Refs(list->items);
        items[*index] = inputs[2];
        outputs = TraceList({std::move(items), list->element_shape, type, /*written=*/true});
      }
    }
    if (outputs.empty()) return Unimplemented("the list of ", kernel.name, " is not known");
    return outputs;
  }

  // Only the CPU has loops, and so lists. It has a kernel for the nodes that these two add. They
  // give nothing for an empty tensor.

  Refs Unstack(const Kernel& kernel, const Ref& whole, const Ref& element_shape,
               tensorflow::DataType type) {
    const engine::Sizes& sizes = whole->shape.dimensions();
    if (sizes.empty() || !whole->shape.elements() || sizes[0] >= kMaxUnrolledOps ||
        whole->type == ElementType::kOpaque) {
      return {};
    }
    const TensorInfo item{whole->type, Shape(engine::Sizes(sizes.begin() + 1, sizes.end()))};
    const Refs items =
        AddNode(engine::Split{1}, kernel, {whole}, std::vector(size_t(sizes[0]), item));
    return FitsList(items[0], element_shape) ? TraceList({items, element_shape, type}) : Refs();
  }

  Refs Stack(const Kernel& kernel, const Refs& items, const Ref& element_shape) {
    const int64_t count = kernel.Attr<int64_t>("num_elements");
    const auto is_alike = [&](const Ref& item) {
      return FitsList(item, element_shape) && item->shape == items[0]->shape &&
             item->shape.elements() && item->type != ElementType::kOpaque;
    };
    if (items.empty() || (count != -1 && count != items.size()) || !absl::c_all_of(items, is_alike))
      return {};
    TensorInfo stacked{items[0]->type, {int64_t(items.size())}};
    for (int64_t size : items[0]->shape.dimensions()) stacked.shape.Append(size);
    return CheckSize(stacked.shape).ok() ? AddNode(engine::Concat{1}, kernel, items, {stacked})
                                         : Refs();
  }

  const Placement& placement_;
  const engine::Capabilities& capabilities_;
  SharedConstants& constants_;
  Asker asker_;
  engine::Graph& graph_;
  std::vector<int>& open_constants_;
  std::map<engine::ValueId, absl::string_view> unknown_sources_;  // Who made each unknown shape.
  // Each by its `CallKey`.
  absl::flat_hash_map<std::string, Refs> computed_;
  absl::flat_hash_map<std::string, std::vector<TensorInfo>> inferred_;
  int unrolled_ = 0;
};

}  // namespace

Status Import(const Placement& placement, const Body& body, const Values& inputs,
              const Values& earlier, const Values& fixed, const engine::Capabilities& capabilities,
              SharedConstants* constants, OpenGraph* result) {
  return Importer(placement, capabilities, constants, result).Run(body, inputs, earlier, fixed);
}

}  // namespace tflibs::tf

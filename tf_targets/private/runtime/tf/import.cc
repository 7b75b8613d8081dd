// It follows the ops with TensorFlow's shape functions. What follows from constants, variables and
// shapes is computed on the way, since later shapes depend on it. Loops are unrolled.
//
// Each new shape of an input pays for an import. So what depends on no shape is taken from the
// first, and an op like an earlier one, on inputs like its inputs, gets that one's result.
#include "import.h"

#include "absl/container/flat_hash_map.h"
#include "loops.h"
#include "tensorflow/core/framework/shape_inference.h"
#include "tensorflow/core/framework/tensor_util.h"
#include "tensorflow/core/public/version.h"

namespace tflibs::tf {
namespace {

using engine::ElementType;
using engine::OpInfo;
using engine::Shape;
using engine::TensorInfo;
using tensorflow::errors::Unimplemented;

// Of all the rounds of a region's loops together.
constexpr int kMaxUnrolledOps = 100000;
constexpr int64_t kMaxElements = int64_t{1} << 40;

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

struct Traced : engine::Value {
  std::optional<engine::ValueId> id = {};
  std::unique_ptr<TracedList> list = {};
};

Ref Trace(engine::Value value) { return std::make_shared<Traced>(Traced{std::move(value)}); }

Refs TraceList(TracedList list) {
  const Ref traced = Trace({});
  traced->list = std::make_unique<TracedList>(std::move(list));
  return {traced};
}

// Null unless the host can read it.
const Tensor* ConstantOf(const Ref& value) {
  return value->constant ? TensorStorage::Of(value->constant).on_host : nullptr;
}

// The elements of a constant of int32 or int64. Anything else gives none.
engine::Integers IntegersOf(const Ref& value) {
  const Tensor* const tensor = ConstantOf(value);
  const auto all = [&](auto* data) { return engine::Integers(data, data + tensor->NumElements()); };
  if (tensor && value->type == ElementType::kInt32)
    return all(static_cast<int32_t*>(tensor->data()));
  if (tensor && value->type == ElementType::kInt64)
    return all(static_cast<int64_t*>(tensor->data()));
  return {};
}

// A constant scalar below `end`.
std::optional<int64_t> IndexOf(const Ref& value, int64_t end) {
  const engine::Integers index = IntegersOf(value);
  if (index.empty() || value->shape.rank() || index[0] < 0 || index[0] >= end) return std::nullopt;
  return index[0];
}

// Whether an item has a shape that a list's `element_shape` allows. -1 stands for any.
bool FitsList(const Ref& item, const Ref& element_shape) {
  if (!item || item->list || !element_shape->constant) return false;
  const engine::Integers sizes = IntegersOf(element_shape);
  if (element_shape->shape.rank() != 1) return sizes == engine::Integers{-1};
  return absl::c_equal(sizes, item->shape.dimensions(),
                       [](int64_t wanted, int64_t size) { return wanted == -1 || wanted == size; });
}

// Only these can decide a shape.
const Tensor* ParameterOf(const Ref& value) {
  return IsParameter(*value) ? ConstantOf(value) : nullptr;
}

// All that decides the shapes of a kernel's outputs, and with parameters alone their values too.
std::string CallKey(const Kernel& kernel, const Refs& inputs) {
  std::string key;
  const auto append = [&](const auto* data, size_t count) {
    key.append(reinterpret_cast<const char*>(data), count * sizeof *data);
  };
  append(&kernel.like, 1);
  for (const Ref& input : inputs) {
    const Tensor* const parameter = ParameterOf(input);
    const char kind[] = {char(input->shape.rank()), !!parameter, !!input->constant,
                         input->constant && input->constant->is_shared};
    append(kind, sizeof kind);
    append(input->shape.dimensions().data(), input->shape.rank());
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
  return could_be_computed && !storage.is_shared && storage.bytes > engine::kMaxOwnConstant &&
         absl::c_none_of(inputs, holds);
}

class Importer {
 public:
  Importer(const Placement& placement, const engine::Capabilities& capabilities,
           SharedConstants* constants)
      : placement_(placement), capabilities_(capabilities), constants_(*constants) {}

  StatusOr<engine::Graph> Run(const Body& body, const DeviceTensors& tensors, InputKinds kinds) {
    Refs inputs;
    for (const auto& [tensor, on_host] : tensors) {
      engine::Value value{InfoOf(tensor)};
      if (value.type == ElementType::kOpaque)
        return Unimplemented("an input is no tensor of numbers");
      if (inputs.size() >= kinds.first_constant) {
        TF_ASSIGN_OR_RETURN(value, MakeConstant(placement_, {tensor, on_host}, /*is_shared=*/true));
      } else if (inputs.size() >= kinds.first_key) {
        // The caller may fill a fed tensor again.
        const DeviceTensor own{tensorflow::tensor::DeepCopy(tensor), on_host};
        TF_ASSIGN_OR_RETURN(value, MakeConstant(placement_, own, /*is_shared=*/false));
      }
      inputs.push_back(Trace(value));
      if (!value.constant) graph_.inputs.push_back(IdOf(inputs.back()));
    }
    const auto fixed = constants_.fixed();
    TF_ASSIGN_OR_RETURN(const Refs outputs, Follow(body, &inputs, fixed.get()));
    if (!fixed) constants_.set_fixed(FindFixed(body, inputs, kinds.first_constant, tensors.size()));
    for (const Ref& output : outputs) {
      if (output->type == ElementType::kOpaque)
        return Unimplemented("an output is no tensor of numbers");
      graph_.outputs.push_back(IdOf(output));
    }
    return std::move(graph_);
  }

 private:
  engine::ValueId IdOf(const Ref& value) {
    if (!value->id) value->id = graph_.Add(*value, value->constant);
    return *value->id;
  }

  template <class Kind>
  Refs AddNode(Kind operation, const Kernel& kernel, const Refs& inputs,
               const std::vector<TensorInfo>& infos) {
    engine::Node node{engine::MakeOperation(operation), &kernel};
    for (const Ref& input : inputs) node.inputs.push_back(IdOf(input));
    Refs outputs;
    for (const TensorInfo& info : infos)
      node.outputs.push_back(IdOf(outputs.emplace_back(Trace({info}))));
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
        if (!values[id]->shape.is_fixed())
          return Unimplemented("the shape of ", open_sources_.at(*values[id]->id),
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
    const bool has_key =
        kernel.Has(OpInfo::kReadsOnlyShapes) || absl::c_all_of(inputs, ParameterOf);
    const std::string key = has_key ? CallKey(kernel, inputs) : "";
    if (const auto known = computed_.find(key); known != computed_.end()) return known->second;
    std::vector<engine::Value> values;
    for (const Ref& input : inputs) values.push_back(*input);
    TF_ASSIGN_OR_RETURN(values, constants_.Compute(placement_, kernel, values));
    const auto is_large = [&](const auto& each) { return IsTooLargeToKeep(placement_, each, inputs); };
    if (absl::c_any_of(values, is_large))
      return AddNode(engine::Call(), kernel, inputs, {values.begin(), values.end()});
    Refs outputs;
    for (engine::Value& value : values) outputs.push_back(Trace(std::move(value)));
    if (has_key) computed_[key] = outputs;
    return outputs;
  }

  StatusOr<Refs> AddCall(const Kernel& kernel, const Refs& inputs) {
    std::string key = CallKey(kernel, inputs);
    if (const auto known = inferred_.find(key); known != inferred_.end())
      return AddNode(engine::Call(), kernel, inputs, known->second);
    TF_ASSIGN_OR_RETURN(std::vector<TensorInfo> infos, InferShapes(kernel, inputs));
    const Refs outputs = AddNode(engine::Call(), kernel, inputs, infos);
    const size_t open = open_sources_.size();
    for (const Ref& output : outputs) {
      if (!output->shape.is_fixed()) open_sources_[*output->id] = kernel.name;
    }
    if (open == open_sources_.size()) inferred_.emplace(std::move(key), std::move(infos));
    return outputs;
  }

  StatusOr<std::vector<TensorInfo>> InferShapes(const Kernel& kernel, const Refs& inputs) {
    const tensorflow::OpRegistrationData* op;
    TF_RETURN_IF_ERROR(tensorflow::OpRegistry::Global()->LookUp(kernel.type, &op));
    std::vector<tensorflow::PartialTensorShape> shapes;
    std::vector<const Tensor*> tensors;
    for (const Ref& input : inputs) {
      shapes.push_back(ToTensorShape(input->shape));
      tensors.push_back(ParameterOf(input));
    }
    tensorflow::shape_inference::InferenceContext context(
        TF_GRAPH_DEF_VERSION, kernel.op_kernel->def(), op->op_def, shapes, tensors, {}, {});
    TF_RETURN_IF_ERROR(context.construction_status());
    TF_RETURN_IF_ERROR(context.Run(op->shape_inference_fn));

    std::vector<TensorInfo> infos;
    for (int i = 0; i < context.num_outputs(); ++i) {
      TensorInfo& info =
          infos.emplace_back(TensorInfo{ToElementType(kernel.op_kernel->output_type(i))});
      if (info.type == ElementType::kOpaque)
        return Unimplemented("the engine lacks a type of ", kernel.type);
      const tensorflow::shape_inference::ShapeHandle shape = context.output(i);
      // What has no known rank counts as flat. Nothing reads it.
      if (!context.RankKnown(shape)) info.shape.Append(Shape::Open(symbols_++));
      for (int axis = 0; axis < context.Rank(shape); ++axis) {
        const int64_t size = context.Value(context.Dim(shape, axis));
        info.shape.Append(size < 0 ? Shape::Open(symbols_++) : size);
      }
      TF_RETURN_IF_ERROR(CheckSize(info.shape));
    }
    return infos;
  }

  // No later product of its sizes then overflows, nor is its rank beyond TensorFlow's.
  static Status CheckSize(const Shape& shape) {
    double elements = 1;
    for (int64_t size : shape.dimensions()) elements *= std::max<int64_t>(size, 1);
    const bool fits =
        elements <= kMaxElements && shape.rank() < tensorflow::TensorShape::MaxDimensions();
    return fits ? OkStatus() : Unimplemented("a tensor is too large");
  }

  // For a ReadVariableOp, or a ResourceGather.
  StatusOr<Refs> ReadVariable(const Kernel& kernel, const Refs& inputs) {
    const Tensor* const handle = ConstantOf(inputs[0]);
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
      const Tensor* const condition = ConstantOf(more[0]);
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
    const engine::Integers& sizes = whole->shape.dimensions();
    if (sizes.empty() || !whole->shape.elements() || sizes[0] >= kMaxUnrolledOps ||
        whole->type == ElementType::kOpaque) {
      return {};
    }
    const TensorInfo item{whole->type, Shape(engine::Integers(sizes.begin() + 1, sizes.end()))};
    const Refs items = AddNode(engine::Split{1}, kernel, {whole}, std::vector(sizes[0], item));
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
  engine::Graph graph_;
  std::map<engine::ValueId, absl::string_view> open_sources_;  // Who made each open shape.
  // Each by its `CallKey`.
  absl::flat_hash_map<std::string, Refs> computed_;
  absl::flat_hash_map<std::string, std::vector<TensorInfo>> inferred_;
  int symbols_ = 0, unrolled_ = 0;
};

}  // namespace

StatusOr<engine::Graph> Import(const RegionContext& context, const Body& body, InputKinds kinds,
                               const engine::Capabilities& capabilities,
                               SharedConstants* constants) {
  return Importer(context.placement, capabilities, constants).Run(body, context.inputs, kinds);
}

}  // namespace tflibs::tf

#include "tracer.h"

#include <numeric>

#include "loops.h"
#include "schedule.h"
#include "tensorflow/core/framework/shape_inference.h"
#include "tensorflow/core/framework/tensor_util.h"
#include "tensorflow/core/public/version.h"

namespace tflibs::cpu {
namespace {

using tensorflow::TensorShape;
using tensorflow::errors::Unimplemented;
using Ids = std::vector<int>;

// Of all the rounds of a region's loops together.
constexpr int kMostUnrolled = 100000;
// The value of an output whose shape is unknown, or of a list's item that nothing has set.
constexpr int kUnknown = -1;

class Tracer {
 public:
  Tracer(const Place& place, Constants* constants) : place_(place), constants_(*constants) {}

  StatusOr<Trace> Run(const Body& body, int key_count) {
    Ids inputs;
    for (int i = 0, count = place_.outer->num_inputs(); i < count; ++i) {
      const Tensor& input = place_.outer->input(i);
      inputs.push_back(i < count - key_count
                           ? Add({input.dtype(), input.shape()})
                           : AddConstant(tensorflow::tensor::DeepCopy(input), false));
    }
    TF_ASSIGN_OR_RETURN(trace_.outputs, Follow(body, inputs));
    const auto is_plain = [&](int value) {
      return tensorflow::DataTypeCanUseMemcpy(Of(value).type);
    };
    if (!absl::c_all_of(inputs, is_plain) || !absl::c_all_of(trace_.outputs, is_plain))
      return Unimplemented("a list crosses its border");
    return std::move(trace_);
  }

 private:
  struct List {
    Ids items;
    int element_shape;
    tensorflow::DataType type;
    // A loop writes each version once. So a write takes the items of a list that a write made,
    // which nothing can read after that.
    bool written = false, taken = false;
  };

  const Fact& Of(int value) const { return trace_.facts[value]; }
  const Tensor& TensorOf(int value) const { return trace_.values[value].tensor; }

  int Add(Fact fact, Tensor tensor = {}, bool fixed = false) {
    fixed_.push_back(fixed);
    return trace_.Add(std::move(fact), {std::move(tensor)});
  }
  int AddConstant(const Tensor& tensor, bool fixed) {
    return Add({tensor.dtype(), tensor.shape(), true}, tensor, fixed);
  }
  int AddList(List list) {
    const int value = Add({tensorflow::DT_VARIANT});
    lists_[value] = std::move(list);
    return value;
  }
  Ids AddStep(const Step& step, Ids inputs, const Fact& output, int count = 1) {
    trace_.steps.push_back({step.kernel, std::move(inputs), int(trace_.facts.size())});
    Ids outputs;
    while (outputs.size() < count) outputs.push_back(Add(output));
    return outputs;
  }

  StatusOr<Ids> Follow(const Body& body, Ids values) {
    values.resize(body.value_count);
    const auto pick = [&](const Ids& some) -> StatusOr<Ids> {
      Ids picked;
      for (int each : some) picked.push_back(values[each]);
      if (absl::c_linear_search(picked, kUnknown)) return Unimplemented("a shape depends on data");
      return picked;
    };
    for (const Step& step : body.steps) {
      TF_ASSIGN_OR_RETURN(const Ids inputs, pick(step.inputs));
      TF_ASSIGN_OR_RETURN(const Ids outputs, Visit(step, inputs));
      absl::c_copy(outputs, values.begin() + step.first_output);
    }
    return pick(body.outputs);
  }

  StatusOr<Ids> Visit(const Step& step, const Ids& inputs) {
    const std::string& op = step.kernel->type_string();
    if (op == "Identity" || op == "IdentityN" || op == "StopGradient") return inputs;
    if (op == kLoopOp) return Unroll(static_cast<const LoopKernel&>(*step.kernel), inputs);
    if (op == "ReadVariableOp" || op == "ResourceGather") return Read(step, inputs);
    if (absl::StartsWith(op, "TensorList")) return UseList(step, inputs);
    if (absl::c_any_of(inputs, [&](int input) { return lists_.count(input); }))
      return Unimplemented(op, " of a list");
    const bool constant = absl::c_all_of(inputs, [&](int input) { return Of(input).constant; });
    return constant || ReadsOnlyShapes(op) ? Compute(step, inputs) : Infer(step, inputs);
  }

  StatusOr<Ids> Compute(const Step& step, const Ids& inputs) {
    const bool fixed = absl::c_all_of(inputs, [&](int input) { return fixed_[input]; });
    Values local;
    std::string name = absl::StrCat(absl::Hex(step.kernel.get()));
    for (int input : inputs) {
      local.push_back({Of(input).constant ? TensorOf(input) : View(Of(input), nullptr)});
      if (fixed)
        absl::StrAppend(&name, " ", absl::Hex(TensorOf(input).data()),
                        Of(input).shape.DebugString());
    }
    if (const auto known = constants_.computed.find(name);
        fixed && known != constants_.computed.end()) {
      local = known->second;
    } else {
      Step alone{step.kernel, Ids(inputs.size()), int(inputs.size())};
      absl::c_iota(alone.inputs, 0);
      local.resize(inputs.size() + step.kernel->num_outputs());
      TF_RETURN_IF_ERROR(RunSteps(place_, {alone}, std::vector<bool>(local.size(), true), &local));
      if (fixed) constants_.computed[name] = local;
    }
    Ids outputs;
    for (size_t i = inputs.size(); i < local.size(); ++i)
      outputs.push_back(AddConstant(local[i].tensor, fixed));
    return outputs;
  }

  StatusOr<Ids> Infer(const Step& step, const Ids& inputs) {
    const tensorflow::OpKernel& kernel = *step.kernel;
    const tensorflow::OpRegistrationData* op;
    TF_RETURN_IF_ERROR(tensorflow::OpRegistry::Global()->LookUp(kernel.type_string(), &op));
    std::vector<tensorflow::PartialTensorShape> shapes;
    std::vector<const Tensor*> tensors;
    for (int input : inputs) {
      shapes.push_back(Of(input).shape);
      tensors.push_back(Of(input).constant ? &TensorOf(input) : nullptr);
    }
    tensorflow::shape_inference::InferenceContext context(TF_GRAPH_DEF_VERSION, kernel.def(),
                                                          op->op_def, shapes, tensors, {}, {});
    TF_RETURN_IF_ERROR(context.construction_status());
    TF_RETURN_IF_ERROR(context.Run(op->shape_inference_fn));
    Ids outputs = AddStep(step, inputs, {}, kernel.num_outputs());
    for (int i = 0; i < kernel.num_outputs(); ++i) {
      const tensorflow::shape_inference::ShapeHandle shape = context.output(i);
      if (!context.FullyDefined(shape)) {
        if (i == 0 || !absl::StartsWith(kernel.type_string(), "FusedBatchNorm"))
          return Unimplemented("the shape of ", kernel.name(), " depends on data");
        outputs[i] = kUnknown;
        continue;
      }
      Fact& fact = trace_.facts[outputs[i]];
      fact.type = kernel.output_type(i);
      for (int axis = 0; axis < context.Rank(shape); ++axis)
        TF_RETURN_IF_ERROR(fact.shape.AddDimWithStatus(context.Value(context.Dim(shape, axis))));
      if (fact.shape.num_elements() > int64_t{1} << 40)
        return Unimplemented("a tensor is too large");
    }
    return outputs;
  }

  StatusOr<Ids> Read(const Step& step, Ids inputs) {
    if (!Of(inputs[0]).constant) return Unimplemented("a variable's handle is fed");
    const auto& handle = TensorOf(inputs[0]).scalar<tensorflow::ResourceHandle>()();
    const std::string name = absl::StrCat(handle.container(), "/", handle.name());
    if (!constants_.variables.count(name)) {
      Variable variable{handle};
      TF_RETURN_IF_ERROR(variable.Renew(place_.outer).status());
      constants_.variables[name] = variable;
    }
    const Variable& variable = constants_.variables[name];
    const Tensor& tensor = variable.tensor;
    if (tensor.dtype() != step.kernel->output_type(0)) return Unimplemented("a type is wrong");
    if (inputs.size() == 1) {
      if (variable.in_place) return AddStep(step, inputs, {tensor.dtype(), tensor.shape()});
      return Ids{AddConstant(tensor, true)};
    }
    const int batch = AttrOf<int>(*step.kernel, "batch_dims");
    if (batch < 0 || batch >= tensor.dims()) return Unimplemented("a rank is wrong");
    Fact output{tensor.dtype(), Of(inputs[1]).shape};
    for (int axis = batch + 1; axis < tensor.dims(); ++axis)
      TF_RETURN_IF_ERROR(output.shape.AddDimWithStatus(tensor.dim_size(axis)));
    const bool has_elements = output.shape.num_elements() && tensor.NumElements();
    if (!variable.in_place && !batch && has_elements) inputs[0] = AddConstant(tensor, true);
    return AddStep(step, inputs, output);
  }

  StatusOr<Ids> Unroll(const LoopKernel& loop, Ids values) {
    while (true) {
      TF_ASSIGN_OR_RETURN(const Ids more, Follow(loop.condition, values));
      if (!Of(more[0]).constant || Of(more[0]).shape.dims())
        return Unimplemented("a loop's length depends on data");
      if (!TensorOf(more[0]).scalar<bool>()()) return values;
      unrolled_ += loop.body.steps.size() + 1;
      if (unrolled_ > kMostUnrolled) return Unimplemented("a loop is too long");
      TF_ASSIGN_OR_RETURN(values, Follow(loop.body, values));
    }
  }

  // A constant scalar below `end`, or else kUnknown.
  int64_t Index(int value, int64_t end) const {
    if (!Of(value).constant || Of(value).shape.dims()) return kUnknown;
    const int64_t index = IntegersOf(TensorOf(value))[0];
    return index >= 0 && index < end ? index : kUnknown;
  }

  // Whether an item has a shape that the value `element_shape` allows. -1 stands for any.
  bool Fits(int item, int element_shape) const {
    if (item == kUnknown || !Of(element_shape).constant) return false;
    const std::vector<int64_t> sizes = IntegersOf(TensorOf(element_shape));
    if (Of(element_shape).shape.dims() != 1) return sizes == std::vector<int64_t>{-1};
    return absl::c_equal(sizes, Of(item).shape.dim_sizes(), [](int64_t wanted, int64_t size) {
      return wanted == -1 || wanted == size;
    });
  }

  // A list exists only here, as the values of its items.
  StatusOr<Ids> UseList(const Step& step, const Ids& inputs) {
    const std::string& op = step.kernel->type_string();
    const auto type = AttrOf<tensorflow::DataType>(*step.kernel, "element_dtype");
    const auto list = lists_.find(inputs[0]);
    if (op == "TensorListReserve") {
      const int64_t count = Index(inputs[1], kMostUnrolled);
      if (count != kUnknown) return Ids{AddList({Ids(count, kUnknown), inputs[0], type})};
    } else if (op == "TensorListFromTensor") {
      Fact item{type, Of(inputs[0]).shape};
      const int64_t count = item.shape.dims() ? item.shape.dim_size(0) : 0;
      if (count > 0 && count < kMostUnrolled) {
        item.shape.RemoveDim(0);
        const Ids items = AddStep(step, {inputs[0]}, item, count);
        if (Fits(items[0], inputs[1])) return Ids{AddList({items, inputs[1], type})};
      }
    } else if (list != lists_.end() && list->second.type == type && !list->second.taken) {
      const Ids& items = list->second.items;
      if (op == "TensorListStack") {
        const int count = AttrOf<int>(*step.kernel, "num_elements");
        const auto alike = [&](int item) {
          return Fits(item, inputs[1]) && Of(item).shape == Of(items[0]).shape;
        };
        if (!items.empty() && (count == -1 || count == items.size()) &&
            absl::c_all_of(items, alike)) {
          Fact stacked{type, Of(items[0]).shape};
          TF_RETURN_IF_ERROR(stacked.shape.InsertDimWithStatus(0, items.size()));
          return AddStep(step, items, stacked);
        }
      } else if (const int64_t index = Index(inputs[1], items.size()); index != kUnknown) {
        if (op == "TensorListGetItem") return Ids{items[index]};
        List& old = list->second;
        List changed{old.written ? std::move(old.items) : Ids(old.items), old.element_shape, type,
                     true};
        old.taken = old.written;
        changed.items[index] = inputs[2];
        if (Fits(inputs[2], changed.element_shape)) return Ids{AddList(std::move(changed))};
      }
    }
    return Unimplemented("the list of ", step.kernel->name(), " is not known");
  }

  const Place& place_;
  Constants& constants_;
  Trace trace_;
  std::vector<bool> fixed_;  // Whether a value is a constant that depends on no shape.
  std::map<int, List> lists_;
  int unrolled_ = 0;
};

}  // namespace

StatusOr<Trace> MakeTrace(const Place& place, const Body& body, int key_count,
                          Constants* constants) {
  return Tracer(place, constants).Run(body, key_count);
}

}  // namespace tflibs::cpu

#include "questions.h"

#include "tensorflow/core/framework/shape_inference.h"
#include "tensorflow/core/public/version.h"

namespace tflibs::tf {
namespace {

constexpr int64_t kMaxElements = int64_t{1} << 40;
// A lowering reads a few integers for each axis. More are data, such as positions.
constexpr size_t kMaxOpenIntegers = 16;

StatusOr<Values> InferShapes(const Kernel& kernel, const Values& inputs) {
  const tensorflow::OpRegistrationData* op;
  TF_RETURN_IF_ERROR(tensorflow::OpRegistry::Global()->LookUp(kernel.type, &op));
  std::vector<tensorflow::PartialTensorShape> shapes;
  std::vector<const Tensor*> tensors;
  for (const engine::Value& input : inputs) {
    shapes.push_back(ToTensorShape(input.shape));
    tensors.push_back(ParameterOf(input));
  }
  tensorflow::shape_inference::InferenceContext context(
      TF_GRAPH_DEF_VERSION, kernel.op_kernel->def(), op->op_def, shapes, tensors, {}, {});
  TF_RETURN_IF_ERROR(context.construction_status());
  TF_RETURN_IF_ERROR(context.Run(op->shape_inference_fn));

  Values outputs(context.num_outputs());
  for (int i = 0; i < context.num_outputs(); ++i) {
    engine::Value& output = outputs[i];
    output.type = ToElementType(kernel.op_kernel->output_type(i));
    if (output.type == engine::ElementType::kOpaque)
      return tensorflow::errors::Unimplemented("the engine lacks a type of ", kernel.type);
    const tensorflow::shape_inference::ShapeHandle shape = context.output(i);
    // What has no known rank counts as flat. Nothing reads it.
    if (!context.RankKnown(shape)) output.shape.Append(engine::Shape::kUnknown);
    for (int axis = 0; axis < context.Rank(shape); ++axis)
      output.shape.Append(
          std::max(context.Value(context.Dim(shape, axis)), engine::Shape::kUnknown));
    TF_RETURN_IF_ERROR(CheckSize(output.shape));
  }
  return outputs;
}

// For values of one shape.
bool HaveSameBytes(const engine::Value& a, const engine::Value& b) {
  const Tensor *first = ConstantOf(a), *second = ConstantOf(b);
  return a.constant == b.constant || (first && second && a.type != engine::ElementType::kOpaque &&
                                      first->tensor_data() == second->tensor_data());
}

bool IsOpen(const OpenValue& value) {
  return value.open_constant >= 0 ||
         absl::c_any_of(value.shape.dimensions(), [](engine::Size size) { return size.term(); });
}

}  // namespace

engine::Integers IntegersOf(const engine::Value& value) {
  const Tensor* const tensor = ConstantOf(value);
  const auto all = [&](auto* data) { return engine::Integers(data, data + tensor->NumElements()); };
  if (tensor && value.type == engine::ElementType::kInt32)
    return all(static_cast<int32_t*>(tensor->data()));
  if (tensor && value.type == engine::ElementType::kInt64)
    return all(static_cast<int64_t*>(tensor->data()));
  return {};
}

Status CheckSize(const engine::Shape& shape) {
  engine::Size room = kMaxElements;
  for (engine::Size size : shape.dimensions()) room /= std::max<engine::Size>(size, 1);
  const bool fits = room > 0 && shape.rank() < tensorflow::TensorShape::MaxDimensions();
  return fits ? OkStatus() : tensorflow::errors::Unimplemented("a tensor is too large");
}

bool Answers::Match(const OpenValues& expected, const Values& actual) {
  const auto match_size = [&](engine::Size size, int64_t value) {
    return sizes.Match(size, value);
  };
  const auto match = [&](const OpenValue& open, const engine::Value& value) {
    if (open.type != value.type || !open.constant != !value.constant ||
        open.shape.is_known() != value.shape.is_known() ||
        !absl::c_equal(open.shape.dimensions(), value.shape.dimensions(), match_size)) {
      return false;
    }
    if (open.open_constant < 0) return HaveSameBytes(open, value);
    open_constants[open.open_constant] = value.constant;
    return !open.integers || absl::c_equal(*open.integers, IntegersOf(value), match_size);
  };
  return absl::c_equal(expected, actual, match);
}

StatusOr<Values> Answers::Ask(const Question& question) {
  Values inputs;
  for (const OpenValue& open : question.inputs) {
    engine::Value& input = inputs.emplace_back(open);
    bool is_known = open.open_constant < 0 || (input.constant = open_constants[open.open_constant]);
    for (engine::Size& size : input.shape.dimensions()) {
      size = sizes.ValueOf(size).value_or(engine::Shape::kUnknown);
      is_known &= size >= 0;
    }
    if (!is_known) return tensorflow::errors::Unimplemented("an earlier answer does not fit");
  }
  return question.computes ? constants_.Compute(placement_, *question.kernel, inputs)
                           : InferShapes(*question.kernel, inputs);
}

const OpenValues& Asker::Start(const Values& inputs, const Values& earlier) {
  return asked_.inputs = Open(inputs, earlier);
}

StatusOr<OpenValues> Asker::Ask(Question question) {
  TF_ASSIGN_OR_RETURN(const Values now, now_.Ask(question));
  if (absl::c_none_of(question.inputs, IsOpen)) return Open(now, now);
  const StatusOr<Values> earlier = earlier_.Ask(question);
  question.outputs = Open(now, earlier.ok() ? *earlier : now);
  return asked_.questions.emplace_back(std::move(question)).outputs;
}

OpenValues Asker::Open(const Values& now, const Values& earlier) {
  OpenValues values;
  for (size_t i = 0; i < now.size(); ++i) values.push_back({now[i]});
  if (&now == &earlier) return values;
  for (size_t i = 0; i < now.size(); ++i) {
    const engine::Value &value = now[i], &other = earlier[i];
    OpenValue& open = values[i];
    const bool is_alike = value.shape.rank() == other.shape.rank() && value.shape.is_known() &&
                          other.shape.is_known();
    for (int axis = 0; is_alike && axis < value.shape.rank(); ++axis)
      open.shape.dimensions()[axis] = Open(value.shape[axis], other.shape[axis]);
    if (!value.constant || (value.shape == other.shape && HaveSameBytes(value, other))) continue;
    open.open_constant = asked_.open_constants++;
    if (value.shape != other.shape || value.shape.elements() > kMaxOpenIntegers) continue;
    const engine::Integers integers = IntegersOf(value), others = IntegersOf(other);
    engine::Sizes sizes;
    for (size_t j = 0; j < integers.size(); ++j) sizes.push_back(Open(integers[j], others.at(j)));
    if (!sizes.empty()) open.integers = std::make_shared<const engine::Sizes>(std::move(sizes));
  }
  now_.Match(values, now), earlier_.Match(values, earlier);
  return values;
}

engine::Size Asker::Open(int64_t now, int64_t earlier) {
  if (now == earlier) return now;
  const auto [known, is_new] = symbols_.try_emplace({now, earlier});
  return is_new ? known->second = asked_.trace.AddSymbol(now) : known->second;
}

}  // namespace tflibs::tf

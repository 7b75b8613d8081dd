#include "primitives.h"

#include <limits>
#include <map>
#include <set>
#include <string>

namespace tflibs {
namespace {

using tensorflow::TensorShape;

// A value, and the shape in which it is broadcast. Without a value, it is a number.
struct Term {
  Term(float number) : number(number) {}
  Term(int value, TensorShape shape) : value(value), shape(std::move(shape)) {}

  int value = Operand::kNumber;
  TensorShape shape;
  float number = 0;
};

// The size of an axis, counted from the last. Those that a shape lacks have size 1.
int64_t FromEnd(const TensorShape& shape, int axis) {
  return axis < shape.dims() ? shape.dim_size(shape.dims() - 1 - axis) : 1;
}

Pattern Broadcast(const TensorShape& from, const TensorShape& to) {
  Pattern pattern;
  std::uint32_t stride = 1;
  for (int axis = 0; axis < to.dims(); ++axis) {
    const std::uint32_t size = FromEnd(to, axis);
    pattern.push_back({size, FromEnd(from, axis) == 1 ? 0 : stride});
    stride *= FromEnd(from, axis);
  }
  return Simplified(pattern);
}

// Collects the primitives of one step. The last gives the step's first output.
class Lowering {
 public:
  Lowering(const Place& place, const Step& step, Trace* trace)
      : place_(place), step_(step), trace_(trace) {}

  Term Input(int index) const {
    return {step_.inputs[index], trace_->facts[step_.inputs[index]].shape};
  }
  std::vector<int> Integers(int index) {
    const std::vector<int64_t> numbers = IntegersOf(trace_->values[step_.inputs[index]].tensor);
    if (!trace_->facts[step_.inputs[index]].constant) GiveUp();
    return {numbers.begin(), numbers.end()};
  }
  // The one element of a constant input.
  std::optional<float> Scalar(int index) const {
    const Fact& fact = trace_->facts[step_.inputs[index]];
    Value value = trace_->values[step_.inputs[index]];
    if (!fact.constant || fact.shape.dims() || !MoveValue(place_, true, &value).ok()) return {};
    if (fact.type == tensorflow::DT_HALF) return float(value.tensor.scalar<Eigen::half>()());
    if (fact.type == tensorflow::DT_FLOAT) return value.tensor.scalar<float>()();
    return float(value.tensor.scalar<tensorflow::bfloat16>()());
  }
  tensorflow::DataType InputType() const { return trace_->facts[step_.inputs[0]].type; }
  tensorflow::DataType OutputType() const { return trace_->facts[step_.first_output].type; }

  template <class T>
  T Attr(const char* name) const {
    return AttrOf<T>(*step_.kernel, name);
  }

  // An input with one element for each channel of the first.
  Term PerChannel(int index) const {
    Term term = Input(index);
    const bool channels_first = absl::StartsWith(Attr<std::string>("data_format"), "NC");
    for (int axis = 2; channels_first && axis < Input(0).shape.dims(); ++axis) term.shape.AddDim(1);
    return term;
  }

  Term Apply(Opcode opcode, const Term& a, const Term& b = 0.f) {
    TensorShape shape;
    for (int axis = std::max(a.shape.dims(), b.shape.dims()) - 1; axis >= 0; --axis) {
      shape.AddDim(std::max(FromEnd(a.shape, axis), FromEnd(b.shape, axis)));
    }
    const Operand first{a.value, Broadcast(a.shape, shape)},
        second{b.value, Broadcast(b.shape, shape)};
    return Add({opcode, {first, second}, a.value == Operand::kNumber ? a.number : b.number}, shape);
  }

  // Reduces the axes from `first` on, which stay with size 1.
  Term Reduce(Opcode opcode, const Term& a, int first) {
    TensorShape shape = a.shape;
    for (int axis = first; axis < shape.dims(); ++axis) shape.set_dim(axis, 1);
    const std::uint32_t row = a.shape.num_elements() / shape.num_elements();
    if (row > Program::kLongestRow) GiveUp();
    return Add({opcode, {{a.value, Broadcast(a.shape, a.shape)}, {}}, 0, row}, shape);
  }

  Term Mean(const Term& a, int first) {
    const Term sum = Reduce(Opcode::kRowSum, a, first);
    return Apply(Opcode::kDiv, sum, float(primitives_.back().row));
  }

  void Transpose(std::vector<int> order) {
    for (int& axis : order) axis = (axis + order.size()) % order.size();
    if (std::set<int>(order.begin(), order.end()).size() != Input(0).shape.dims()) return GiveUp();
    const std::optional<Primitive> copy =
        Transposition(*trace_, step_.inputs[0], order, step_.first_output);
    copy ? primitives_.push_back(*copy) : GiveUp();
  }

  void GiveUp() { possible_ = false; }

  std::vector<Primitive> Finish() {
    if (!possible_) return {};
    primitives_.back().result = step_.first_output;
    return std::move(primitives_);
  }

 private:
  Term Add(Primitive primitive, const TensorShape& shape) {
    bool constant = true;
    for (const Operand& operand : primitive.operands) {
      if (operand.value == Operand::kNumber) continue;
      const Fact& fact = trace_->facts[operand.value];
      constant &= fact.constant;
      // A row's axis may join the pattern.
      if (!ElementOf(fact.type) || operand.pattern.size() >= Access::kMostAxes) GiveUp();
    }
    primitive.result = trace_->Add({tensorflow::DT_FLOAT, shape, constant});
    primitives_.push_back(std::move(primitive));
    return {primitives_.back().result, shape};
  }

  const Place& place_;
  const Step& step_;
  Trace* trace_;
  std::vector<Primitive> primitives_;
  bool possible_ = true;
};

template <Opcode opcode>
void Unary(Lowering& op) {
  op.Apply(opcode, op.Input(0));
}

template <Opcode opcode>
void Binary(Lowering& op) {
  op.Apply(opcode, op.Input(0), op.Input(1));
}

// A cast to float rounds too, since a fused input has more digits than its type.
void Cast(Lowering& op) {
  const std::optional<Element> narrow =
      ElementOf(op.OutputType() == tensorflow::DT_FLOAT ? op.InputType() : op.OutputType());
  if (!narrow || op.Attr<bool>("Truncate")) return op.GiveUp();
  constexpr Opcode kByElement[] = {Opcode::kCopy, Opcode::kToHalf, Opcode::kToBfloat16};
  op.Apply(kByElement[static_cast<int>(*narrow)], op.Input(0));
}

// Products are exact where a whole power is. Any other exponent is left to TensorFlow's kernel.
void Pow(Lowering& op) {
  const std::optional<float> exponent = op.Scalar(1);
  if (exponent != 2.f && exponent != 3.f) return op.GiveUp();
  const Term square = op.Apply(Opcode::kSquaredDifference, op.Input(0), 0.f);
  if (exponent == 3.f) op.Apply(Opcode::kMul, square, op.Input(0));
}

// The first axis of a reduction over the last axes. For any other, it gives up.
int FirstReduced(Lowering& op) {
  const TensorShape shape = op.Input(0).shape;
  std::vector<bool> reduced(shape.dims());
  for (int axis : op.Integers(1)) {
    // A scalar has no axis, and TensorFlow refuses one that is named twice.
    if (!shape.dims() || reduced[(axis + shape.dims()) % shape.dims()]) return op.GiveUp(), 0;
    reduced[(axis + shape.dims()) % shape.dims()] = true;
  }
  int first = shape.dims();
  while (first > 0 && (reduced[first - 1] || shape.dim_size(first - 1) == 1)) --first;
  if (std::count(reduced.begin(), reduced.begin() + first, true)) op.GiveUp();
  return first;
}

template <Opcode opcode>
void Reduction(Lowering& op) {
  op.Reduce(opcode, op.Input(0), FirstReduced(op));
}

template <bool logarithm>
void Softmax(Lowering& op) {
  const int last = op.Input(0).shape.dims() - 1;
  const Term shifted =
      op.Apply(Opcode::kSub, op.Input(0), op.Reduce(Opcode::kRowMax, op.Input(0), last));
  const Term powers = op.Apply(Opcode::kExp, shifted);
  const Term sum = op.Reduce(Opcode::kRowSum, powers, last);
  if (logarithm) {
    op.Apply(Opcode::kSub, shifted, op.Apply(Opcode::kLog, sum));
  } else {
    op.Apply(Opcode::kMul, powers, op.Apply(Opcode::kDiv, 1.f, sum));
  }
}

void BatchNorm(Lowering& op) {
  const auto factor = [&op](const Term& variance) {
    const Term widened = op.Apply(Opcode::kAdd, variance, op.Attr<float>("epsilon"));
    return op.Apply(Opcode::kMul, op.Apply(Opcode::kRsqrt, widened), op.PerChannel(1));
  };
  const Term x = op.Input(0);
  if (!op.Attr<bool>("is_training")) {
    const Term scale = factor(op.PerChannel(4));
    // With the mean in the offset, a large one would cost the result its digits.
    const Term centred = op.Apply(Opcode::kSub, x, op.PerChannel(3));
    op.Apply(Opcode::kAdd, op.Apply(Opcode::kMul, centred, scale), op.PerChannel(2));
    return;
  }
  // Keras writes a layer norm as one image, with a channel for each row.
  if (x.shape.dim_size(0) != 1 || op.Attr<std::string>("data_format") != "NCHW") return op.GiveUp();
  const Term centred = op.Apply(Opcode::kSub, x, op.Mean(x, 2));
  const Term scale = factor(op.Mean(op.Apply(Opcode::kMul, centred, centred), 2));
  op.Apply(Opcode::kAdd, op.Apply(Opcode::kMul, centred, scale), op.PerChannel(2));
}

const std::map<absl::string_view, void (*)(Lowering&)>& Lowerings() {
  using O = Opcode;
  static const auto* const table = new std::map<absl::string_view, void (*)(Lowering&)>{
      {"Abs", Unary<O::kAbs>},
      {"Add", Binary<O::kAdd>},
      {"AddV2", Binary<O::kAdd>},
      {"BiasAdd", [](Lowering& op) { op.Apply(O::kAdd, op.Input(0), op.PerChannel(1)); }},
      {"Cast", Cast},
      {"Elu", Unary<O::kElu>},
      {"Erf", Unary<O::kErf>},
      {"Erfc", Unary<O::kErfc>},
      {"Exp", Unary<O::kExp>},
      {"ExpandDims", Unary<O::kCopy>},
      {"FusedBatchNorm", BatchNorm},
      {"FusedBatchNormV2", BatchNorm},
      {"FusedBatchNormV3", BatchNorm},
      {"Identity", Unary<O::kCopy>},
      {"LeakyRelu",
       [](Lowering& op) { op.Apply(O::kLeakyRelu, op.Input(0), op.Attr<float>("alpha")); }},
      {"Log", Unary<O::kLog>},
      {"LogSoftmax", Softmax<true>},
      {"Max", Reduction<O::kRowMax>},
      {"Maximum", Binary<O::kMax>},
      {"Mean", [](Lowering& op) { op.Mean(op.Input(0), FirstReduced(op)); }},
      {"Minimum", Binary<O::kMin>},
      {"Mul", Binary<O::kMul>},
      {"Neg", [](Lowering& op) { op.Apply(O::kMul, op.Input(0), -1.f); }},
      {"Pow", Pow},
      {"RealDiv", Binary<O::kDiv>},
      {"Reciprocal", [](Lowering& op) { op.Apply(O::kDiv, 1.f, op.Input(0)); }},
      {"Relu", [](Lowering& op) { op.Apply(O::kMax, op.Input(0), 0.f); }},
      {"Relu6", [](Lowering& op) { op.Apply(O::kClamp, op.Input(0), 6.f); }},
      {"Reshape", Unary<O::kCopy>},
      {"Rsqrt", Unary<O::kRsqrt>},
      {"Sigmoid", Unary<O::kSigmoid>},
      {"Softmax", Softmax<false>},
      {"Sqrt", Unary<O::kSqrt>},
      {"Square", [](Lowering& op) { op.Apply(O::kSquaredDifference, op.Input(0), 0.f); }},
      {"SquaredDifference", Binary<O::kSquaredDifference>},
      {"Squeeze", Unary<O::kCopy>},
      {"StopGradient", Unary<O::kCopy>},
      {"Sub", Binary<O::kSub>},
      {"Sum", Reduction<O::kRowSum>},
      {"Tanh", Unary<O::kTanh>},
      {"Transpose", [](Lowering& op) { op.Transpose(op.Integers(1)); }},
  };
  return *table;
}

bool Fits(const Fact& fact) {
  return fact.shape.num_elements() > 0 &&
         fact.shape.num_elements() <= std::numeric_limits<int32_t>::max();
}

}  // namespace

Pattern Simplified(const Pattern& pattern) {
  Pattern result;
  for (const Axis& axis : pattern) {
    if (axis.size == 1) continue;
    if (!result.empty() && axis.stride == result.back().stride * result.back().size) {
      result.back().size *= axis.size;
    } else {
      result.push_back(axis);
    }
  }
  return result;
}

std::optional<Element> ElementOf(tensorflow::DataType type) {
  if (type == tensorflow::DT_FLOAT) return Element::kFloat;
  if (type == tensorflow::DT_HALF) return Element::kHalf;
  if (type == tensorflow::DT_BFLOAT16) return Element::kBfloat16;
  return std::nullopt;
}

std::optional<Primitive> Transposition(const Trace& trace, int operand,
                                       const std::vector<int>& order, int result) {
  const Fact& fact = trace.facts[operand];
  if (!ElementOf(fact.type) || !Fits(fact)) return std::nullopt;
  Pattern store(order.size());
  std::uint32_t stride = 1;
  for (int axis = order.size() - 1; axis >= 0; --axis) {
    const std::uint32_t size = fact.shape.dim_size(order[axis]);
    store[order.size() - 1 - order[axis]] = {size, stride};
    stride *= size;
  }
  store = Simplified(store);
  if (store.size() <= 1) store.clear();
  if (store.size() > Access::kMostAxes || (!store.empty() && store[0].stride != 1))
    return std::nullopt;
  return Primitive{Opcode::kCopy, {{operand, Broadcast(fact.shape, fact.shape)}, {}}, 0, 0, result,
                   store};
}

std::vector<Primitive> Lower(const Place& place, const Step& step, const std::vector<bool>& used,
                             Trace* trace) {
  const auto found = Lowerings().find(step.kernel->type_string());
  if (found == Lowerings().end()) return {};
  const Fact& output = trace->facts[step.first_output];
  if (!ElementOf(output.type) || !Fits(output) || !Fits(trace->facts[step.inputs[0]])) return {};
  for (int i = 1; i < step.kernel->num_outputs(); ++i) {
    if (used[step.first_output + i]) return {};
  }
  Lowering lowering(place, step, trace);
  found->second(lowering);
  return lowering.Finish();
}

}  // namespace tflibs

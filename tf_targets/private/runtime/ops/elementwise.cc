// Lowers element-wise ops, and reductions over the last axes, to primitives.
#include <cmath>

#include "rules.h"

namespace tflibs::engine::lower {
namespace {

// A value, and the shape in which it is broadcast. Without a value, it is a number.
struct Term {
  Term(float number) : number(number) {}
  Term(ValueId value, Shape shape) : value(value), shape(std::move(shape)) {}

  std::optional<ValueId> value;
  Shape shape;
  float number = 0;
};

Term Input(const Lowering& op, int index) { return {op.inputs()[index], op.InputShape(index)}; }

// An input with one element for each channel of the first.
Term PerChannel(const Lowering& op, int index) {
  Term term = Input(op, index);
  const bool channels_first = op.Attr<std::string>("data_format").substr(0, 2) == "NC";
  for (int axis = 2; channels_first && axis < op.InputShape(0).rank(); ++axis) term.shape.Append(1);
  return term;
}

// The size of an axis, counted from the last. Those that a shape lacks have size 1.
Size FromEnd(const Shape& shape, int axis) {
  return axis < shape.rank() ? shape[shape.rank() - 1 - axis] : Size(1);
}

Pattern Broadcast(const Shape& from, const Shape& to) {
  Pattern pattern;
  Size stride = 1;
  for (int axis = 0; axis < to.rank(); ++axis) {
    pattern.push_back({FromEnd(to, axis), FromEnd(from, axis) == 1 ? Size(0) : stride});
    stride *= FromEnd(from, axis);
  }
  return Simplified(pattern);
}

// Its operands are `a` and `b`, each broadcast to `indices`.
Term AddPrimitive(Lowering& op, Primitive primitive, const Term& a, const Term& b,
                  const Shape& indices, TensorInfo result) {
  if (indices.elements() > std::numeric_limits<int32_t>::max() ||
      !InfoOf(op.InfoOf(op.outputs()[0]).type).is_fusable) {
    op.GiveUp();
  }
  primitive.number = a.value ? b.number : a.number;
  ValueIds inputs;
  for (int side : {0, 1}) {
    const Term& term = side ? b : a;
    if (!term.value) continue;
    primitive.operands[side] = {int(inputs.size()), Broadcast(term.shape, indices)};
    inputs.push_back(*term.value);
    // Fusion may add the axis of a row to the pattern.
    if (!InfoOf(op.InfoOf(*term.value).type).is_fusable ||
        primitive.operands[side].pattern.size() >= Access::kMaxAxes) {
      op.GiveUp();
    }
  }
  return {op.Add(std::move(primitive), std::move(inputs), result), result.shape};
}

Term Apply(Lowering& op, Opcode opcode, const Term& a, const Term& b = 0.f) {
  Shape shape;
  for (int axis = std::max(a.shape.rank(), b.shape.rank()) - 1; axis >= 0; --axis)
    shape.Append(std::max(FromEnd(a.shape, axis), FromEnd(b.shape, axis)));
  return AddPrimitive(op, {opcode}, a, b, shape, {ElementType::kFloat, shape});
}

// Reduces the axes from `first` on, which stay with size 1.
Term Reduce(Lowering& op, Opcode opcode, const Term& a, int first) {
  Shape shape;
  for (int axis = 0; axis < a.shape.rank(); ++axis)
    shape.Append(axis < first ? a.shape[axis] : Size(1));
  const Size row = a.shape.elements() / shape.elements();
  if (row > FusedKernel::kMaxRow) op.GiveUp();
  Primitive primitive{opcode};
  primitive.row = row;
  return AddPrimitive(op, primitive, a, 0.f, a.shape, {ElementType::kFloat, shape});
}

// It divides, since a product with the reciprocal would not be exact for a constant row.
Term Mean(Lowering& op, const Term& a, int first) {
  const Term sum = Reduce(op, Opcode::kRowSum, a, first);
  return Apply(op, Opcode::kDiv, sum, float(a.shape.elements() / sum.shape.elements()));
}

// The first axis of a reduction over the last axes. For any other, it gives up.
int FirstReduced(Lowering& op) {
  const Shape shape = op.InputShape(0);
  const std::vector<bool> reduced = ReducedAxes(op);
  int first = shape.rank();
  while (first > 0 && (reduced[first - 1] || shape[first - 1] == 1)) --first;
  if (std::count(reduced.begin(), reduced.begin() + first, true)) op.GiveUp();
  return first;
}

// A constant scalar input, as far as it is a normal number of a fusable type.
std::optional<float> Scalar(const Lowering& op, int index) {
  const TensorInfo info = op.InfoOf(op.inputs()[index]);
  const void* const data = op.Constant(index);
  if (!data || info.shape.rank() || !InfoOf(info.type).is_fusable) return std::nullopt;
  if (info.type == ElementType::kFloat) return *static_cast<const float*>(data);
  const int bits = *static_cast<const std::uint16_t*>(data);
  const int digits = info.type == ElementType::kHalf ? 10 : 7, one = 1 << digits;
  const int exponent = ((bits & 0x7fff) >> digits) - ((1 << (14 - digits)) - 1);
  return std::ldexp(float(one + bits % one), exponent - digits) * (bits >> 15 ? -1 : 1);
}

// The input less each row's maximum, the powers of that, and their sums.
struct SoftmaxTerms {
  explicit SoftmaxTerms(Lowering& op)
      : last(op.InputShape(0).rank() - 1),
        shifted(
            Apply(op, Opcode::kSub, Input(op, 0), Reduce(op, Opcode::kRowMax, Input(op, 0), last))),
        powers(Apply(op, Opcode::kExp, shifted)),
        sums(Reduce(op, Opcode::kRowSum, powers, last)) {}

  const int last;
  const Term shifted, powers, sums;
};

}  // namespace

std::vector<bool> ReducedAxes(Lowering& op) {
  const int rank = op.InputShape(0).rank();
  std::vector<bool> reduced(rank);
  for (int64_t axis : op.ConstantIntegers(1)) {
    if (axis < -rank || axis >= rank || reduced[(axis + rank) % rank]) return op.GiveUp(), reduced;
    reduced[(axis + rank) % rank] = true;
  }
  return reduced;
}

LoweringRule Unary(Opcode opcode) { return WithNumber(opcode, 0); }

LoweringRule Binary(Opcode opcode) {
  return [=](Lowering& op) { Apply(op, opcode, Input(op, 0), Input(op, 1)); };
}

LoweringRule WithNumber(Opcode opcode, float number) {
  return [=](Lowering& op) { Apply(op, opcode, Input(op, 0), number); };
}

LoweringRule ReduceRows(Opcode opcode) {
  return [=](Lowering& op) { Reduce(op, opcode, Input(op, 0), FirstReduced(op)); };
}

void MeanOfRows(Lowering& op) { Mean(op, Input(op, 0), FirstReduced(op)); }

void BiasAdd(Lowering& op) { Apply(op, Opcode::kAdd, Input(op, 0), PerChannel(op, 1)); }

void LeakyRelu(Lowering& op) {
  Apply(op, Opcode::kLeakyRelu, Input(op, 0), op.Attr<float>("alpha"));
}

void Reciprocal(Lowering& op) { Apply(op, Opcode::kDiv, 1.f, Input(op, 0)); }

// A cast to float rounds too, since a fused input has more digits than its type.
void Cast(Lowering& op) {
  ElementType narrow = op.InfoOf(op.outputs()[0]).type;
  if (narrow == ElementType::kFloat) narrow = op.InfoOf(op.inputs()[0]).type;
  if (op.Attr<int64_t>("Truncate")) return op.GiveUp();
  const Opcode opcode = narrow == ElementType::kHalf       ? Opcode::kToHalf
                        : narrow == ElementType::kBfloat16 ? Opcode::kToBfloat16
                                                           : Opcode::kCopy;
  Apply(op, opcode, Input(op, 0));
}

// Products are exact where a whole power is. Any other exponent is left to TensorFlow's kernel.
void Pow(Lowering& op) {
  const std::optional<float> exponent = Scalar(op, 1);
  if (exponent != 2.f && exponent != 3.f) return op.GiveUp();
  const Term square = Apply(op, Opcode::kSquaredDifference, Input(op, 0), 0.f);
  if (exponent == 3.f) Apply(op, Opcode::kMul, square, Input(op, 0));
}

void Softmax(Lowering& op) {
  const SoftmaxTerms terms(op);
  Apply(op, Opcode::kMul, terms.powers, Apply(op, Opcode::kDiv, 1.f, terms.sums));
}

void LogSoftmax(Lowering& op) {
  const SoftmaxTerms terms(op);
  Apply(op, Opcode::kSub, terms.shifted, Apply(op, Opcode::kLog, terms.sums));
}

void BatchNorm(Lowering& op) {
  const Term x = Input(op, 0);
  const bool is_training = op.Attr<int64_t>("is_training");
  // Keras writes a layer norm as the training of one image, with a channel for each row.
  if (is_training && (x.shape[0] != 1 || op.Attr<std::string>("data_format") != "NCHW"))
    return op.GiveUp();
  // With the mean folded into the offset, a large one would cost the result its digits.
  const Term centred = Apply(op, Opcode::kSub, x, is_training ? Mean(op, x, 2) : PerChannel(op, 3));
  const Term variance =
      is_training ? Mean(op, Apply(op, Opcode::kMul, centred, centred), 2) : PerChannel(op, 4);
  const Term widened = Apply(op, Opcode::kAdd, variance, op.Attr<float>("epsilon"));
  const Term scale = Apply(op, Opcode::kMul, Apply(op, Opcode::kRsqrt, widened), PerChannel(op, 1));
  Apply(op, Opcode::kAdd, Apply(op, Opcode::kMul, centred, scale), PerChannel(op, 2));
}

ValueId AddFusedTranspose(Lowering& op, ValueId value, const Shape& shape, const Integers& order) {
  TensorInfo result{op.InfoOf(value).type};
  for (int64_t axis : order) result.shape.Append(shape[axis]);
  const Sizes strides = result.shape.strides();
  Pattern store(order.size());
  for (size_t axis = 0; axis < order.size(); ++axis)
    store[order.size() - 1 - order[axis]] = {result.shape[axis], strides[axis]};
  Primitive copy{Opcode::kCopy};
  if (store = Simplified(store); store.size() > 1) {
    // Neighbours would not be written together.
    if (store.size() > Access::kMaxAxes || store[0].stride != 1) op.GiveUp();
    copy.store = store;
  }
  return *AddPrimitive(op, copy, {value, shape}, 0.f, shape, result).value;
}

void FusedTranspose(Lowering& op) {
  const Integers order = op.ConstantIntegers(1);
  if (!IsPermutation(order, op.InputShape(0).rank())) return op.GiveUp();
  AddFusedTranspose(op, op.inputs()[0], op.InputShape(0), order);
}

}  // namespace tflibs::engine::lower

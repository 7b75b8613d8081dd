// Lowers the ops that only move elements. A shape function checks less than its kernel, so each of
// these gives up where the kernel would fail, and leaves the error to it.
#include <numeric>

#include "rules.h"

namespace tflibs::engine::lower {
namespace {

// The rows of `Concat` or `Split`, for pieces that follow each other along one axis of `whole`.
Size RowsBefore(Lowering& op, const Shape& whole, const Integers& axis, const ValueIds& pieces) {
  Size total = 0;
  for (ValueId piece : pieces) total += op.InfoOf(piece).shape.elements();
  const int rank = whole.rank();
  if (axis.size() != 1 || axis[0] < -rank || axis[0] >= rank || total != whole.elements())
    return op.GiveUp(), 1;
  const auto first = whole.dimensions().begin();
  return Shape(Sizes(first, first + (axis[0] + rank) % rank)).elements();
}

void AddConcat(Lowering& op, const Integers& axis, const ValueIds& pieces) {
  op.Finish(Concat{RowsBefore(op, op.OutputShape(), axis, pieces)}, pieces);
}

void AddSplit(Lowering& op, int input, const Integers& axis) {
  if (!op.InputShape(input).elements()) return op.GiveUp();
  op.Finish(Split{RowsBefore(op, op.InputShape(input), axis, op.outputs())}, {op.inputs()[input]});
}

}  // namespace

bool IsPermutation(const Integers& order, int rank) {
  Integers axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  return std::is_permutation(order.begin(), order.end(), axes.begin(), axes.end());
}

ValueId AddTranspose(Lowering& op, ValueId value, const Shape& shape, const Integers& order) {
  StridedCopy copy{};
  for (int64_t axis : order) {
    copy.shape.Append(shape[axis]);
    copy.strides.push_back(shape.strides()[axis]);
  }
  return op.Add(copy, {value}, {op.InfoOf(value).type, copy.shape});
}

void Transpose(Lowering& op) {
  const Integers order = op.ConstantIntegers(1);
  if (!IsPermutation(order, op.InputShape(0).rank())) return op.GiveUp();
  AddTranspose(op, op.inputs()[0], op.InputShape(0), order);
}

void Reshape(Lowering& op) {
  if (op.InputShape(0).elements() != op.OutputShape().elements()) return op.GiveUp();
  op.Finish(View(), {op.inputs()[0]});
}

void Slice(Lowering& op) {
  const Shape input = op.InputShape(0);
  const Sizes begin = op.ConstantSizes(1);
  StridedCopy copy{op.OutputShape(), 0, input.strides()};
  if (begin.size() != input.rank() || copy.shape.rank() != input.rank()) return op.GiveUp();
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (begin[axis] < 0 || begin[axis] > input[axis] - copy.shape[axis]) return op.GiveUp();
    copy.start += begin[axis] * copy.strides[axis];
  }
  op.Finish(copy, {op.inputs()[0]});
}

// Its inputs and masks spell the items of a subscript in Python, such as [1:, ..., None, ::-2, 0].
void StridedSlice(Lowering& op) {
  const Shape input = op.InputShape(0);
  const Sizes begins = op.ConstantSizes(1), ends = op.ConstantSizes(2), strides = input.strides();
  const Integers steps = op.ConstantIntegers(3);
  const int count = begins.size();
  if (op.gave_up() || ends.size() != count || steps.size() != count || count > 31)
    return op.GiveUp();
  const auto has = [&](const char* mask, int item) { return op.Attr<int64_t>(mask) >> item & 1; };
  int unnamed = input.rank();
  for (int item = 0; item < count; ++item)
    unnamed -= !has("ellipsis_mask", item) && !has("new_axis_mask", item);
  if (unnamed < 0) return op.GiveUp();

  StridedCopy copy{};
  const auto next_length = [&] { return input[copy.shape.rank()]; };
  const auto take = [&](Size first, Size size, int64_t step) {
    if (first < 0 || first >= next_length() || size < 1) op.GiveUp(), first = 0, size = 1;
    const Size stride = strides[copy.shape.rank()];
    copy.start += first * stride;
    copy.strides.push_back(size > 1 ? step * stride : Size(0));
    copy.shape.Append(size);
  };
  const auto take_unnamed = [&] {
    for (; unnamed > 0; --unnamed) take(0, next_length(), 1);
  };
  for (int item = 0; item < count; ++item) {
    if (has("ellipsis_mask", item)) take_unnamed();
    if (has("ellipsis_mask", item) || has("new_axis_mask", item)) continue;
    const Size length = next_length();
    const int64_t step = steps[item];
    const auto from_start = [&](Size index) { return index < 0 ? index + length : index; };
    if (!step) return op.GiveUp();
    if (has("shrink_axis_mask", item)) {
      take(from_start(begins[item]), 1, 1);
      continue;
    }
    // Backwards, the bounds are one lower.
    const Size sign = step > 0 ? 1 : -1, low = step > 0 ? 0 : -1, high = low + length;
    const Size first = has("begin_mask", item) ? (step > 0 ? low : high)
                                               : std::clamp(from_start(begins[item]), low, high);
    const Size end = has("end_mask", item) ? (step > 0 ? high : low)
                                           : std::clamp(from_start(ends[item]), low, high);
    take(first, (end - first) * sign > 0 ? (end - first - sign) / step + 1 : Size(0), step);
  }
  take_unnamed();
  if (copy.shape.elements() != op.OutputShape().elements()) return op.GiveUp();
  op.Finish(copy, {op.inputs()[0]});
}

void Concatenate(Lowering& op) {
  const ValueIds pieces(op.inputs().begin(), op.inputs().end() - 1);
  AddConcat(op, op.ConstantIntegers(pieces.size()), pieces);
}

void Stack(Lowering& op) { AddConcat(op, {op.Attr<int64_t>("axis")}, op.inputs()); }

LoweringRule SplitAlong(int input, int axis_input) {
  return [=](Lowering& op) { AddSplit(op, input, op.ConstantIntegers(axis_input)); };
}

void Unstack(Lowering& op) { AddSplit(op, 0, {op.Attr<int64_t>("axis")}); }

void PadWithZeros(Lowering& op) {
  const Sizes sides = op.ConstantSizes(1);
  if (sides.empty() || std::any_of(sides.begin(), sides.end(), [](Size side) { return side < 0; }))
    return op.GiveUp();
  if (op.InputShape(0) == op.OutputShape()) return Reshape(op);
  Pad pad;
  for (size_t i = 0; i < sides.size(); i += 2) pad.before.push_back(sides[i]);
  op.Finish(pad, {op.inputs()[0]});
}

}  // namespace tflibs::engine::lower

// The ops that only move elements, of any type. Where they can, they move none.
#include <cstring>
#include <numeric>

#include "scheduler.h"
#include "tensorflow/core/util/strided_slice_op.h"

namespace tflibs::cpu {
namespace {

using tensorflow::TensorShape;
using Numbers = std::vector<int64_t>;

// Part of a value: where it starts, and a stride for each axis of the copy. All are in elements.
struct Part {
  int value;
  int64_t start;
  Numbers strides;
};

struct Span {
  int64_t size, from, to;
};

// In strips, whose lines stay in the cache while a transposition reads across them.
template <class Bytes>
void CopyPlane(const char* from, char* to, Span rows, Span columns, Bytes bytes) {
  for (int64_t first = 0; first < columns.size; first += 16) {
    const int64_t last = std::min(first + 16, columns.size);
    for (int64_t row = 0; row < rows.size; ++row) {
      for (int64_t column = first; column < last; ++column) {
        std::memcpy(to + row * rows.to + column * columns.to,
                    from + row * rows.from + column * columns.from, bytes);
      }
    }
  }
}

void AddCopy(Scheduler& step, const TensorShape& shape, const Part& from, const Part& to) {
  if (!shape.num_elements()) return;
  const int64_t element = tensorflow::DataTypeSize(step.Of(to.value).type);
  std::vector<Span> spans{{1, element, element}};  // The innermost first, in bytes.
  for (int axis = shape.dims() - 1; axis >= 0; --axis) {
    const Span span{shape.dim_size(axis), from.strides[axis] * element, to.strides[axis] * element};
    Span& inner = spans.back();
    if (span.from == inner.size * inner.from && span.to == inner.size * inner.to) {
      inner.size *= span.size;
    } else if (span.size > 1) {
      spans.push_back(span);
    }
  }
  const size_t bytes = spans[0].size * element;
  spans.erase(spans.begin());
  Schedule& schedule = step.schedule();
  if (bytes == BytesOf(step.Of(to.value)) &&
      schedule.Alias(to.value, from.value, from.start * element))
    return;

  while (spans.size() < 2) spans.insert(spans.begin(), {1, 0, 0});
  std::iter_swap(spans.begin() + 1,
                 std::min_element(spans.begin() + 1, spans.end(), [](Span a, Span b) {
                   return std::abs(a.from) < std::abs(b.from);
                 }));
  Address source = schedule.Read(from.value), target = schedule.Write(to.value);
  source.offset += from.start * element;
  target.offset += to.start * element;
  const int64_t lines = shape.num_elements() * element / bytes / spans[0].size;
  schedule.Add([=](const Frame& frame) {
    frame.team.Ranges(lines, spans[0].size * (2 + bytes / 8), [&](int64_t line, int64_t end) {
      for (Span rows = spans[1]; line < end; line += rows.size) {
        rows.size = std::min(end - line, spans[1].size - line % spans[1].size);
        const char* a = frame.At<char>(source);
        char* b = frame.At<char>(target);
        for (int64_t axis = 1, rest = line; axis < spans.size(); rest /= spans[axis++].size) {
          a += rest % spans[axis].size * spans[axis].from;
          b += rest % spans[axis].size * spans[axis].to;
        }
        bytes == 4 ? CopyPlane(a, b, rows, spans[0], std::integral_constant<size_t, 4>())
                   : CopyPlane(a, b, rows, spans[0], bytes);
      }
    });
    return true;
  });
}

// Fills all of `value`, which has the elements of `shape`.
bool Take(Scheduler& step, const TensorShape& shape, const Part& from, int value) {
  AddCopy(step, shape, from, {value, 0, StridesOf(shape)});
  return true;
}

bool Permute(Scheduler& step, int value, const TensorShape& shape, const Numbers& order, int to) {
  Numbers axes(shape.dims());
  std::iota(axes.begin(), axes.end(), 0);
  if (!absl::c_is_permutation(order, axes)) return false;
  TensorShape permuted;
  Part from{value, 0};
  for (int64_t axis : order) {
    permuted.AddDim(shape.dim_size(axis));
    from.strides.push_back(StridesOf(shape)[axis]);
  }
  return Take(step, permuted, from, to);
}

bool Reshape(Scheduler& step) {
  return step.InputShape(0).num_elements() == step.OutputShape().num_elements() &&
         step.schedule().Alias(step.output(), step.inputs()[0]);
}

bool Transpose(Scheduler& step) {
  const Numbers order = step.Integers(1);
  // Beyond the caches, TensorFlow's blocks are quicker at moving the innermost axis.
  if (!order.empty() && order.back() + 1 != order.size() &&
      BytesOf(step.Of(step.output())) > 2 << 20)
    return false;
  return Permute(step, step.inputs()[0], step.InputShape(0), order, step.output());
}

bool Slice(Scheduler& step) {
  const Numbers begin = step.Integers(1), strides = StridesOf(step.InputShape(0));
  if (!step.Constant(1) || begin.size() != strides.size()) return false;
  for (size_t axis = 0; axis < begin.size(); ++axis) {
    const int64_t room = step.InputShape(0).dim_size(axis) - step.OutputShape().dim_size(axis);
    if (begin[axis] < 0 || begin[axis] > room) return false;
  }
  const Part from{step.inputs()[0], absl::c_inner_product(begin, strides, int64_t{0}), strides};
  return Take(step, step.OutputShape(), from, step.output());
}

bool StridedSlice(Scheduler& step) {
  if (!step.Constant(1) || !step.Constant(2) || !step.Constant(3)) return false;
  TensorShape shape, final_shape;
  bool unused;
  absl::InlinedVector<int64_t, 4> begin, end, steps;
  const Status valid = tensorflow::ValidateStridedSliceOp(
      step.Constant(1), step.Constant(2), *step.Constant(3), step.InputShape(0),
      step.Attr<int>("begin_mask"), step.Attr<int>("end_mask"), step.Attr<int>("ellipsis_mask"),
      step.Attr<int>("new_axis_mask"), step.Attr<int>("shrink_axis_mask"), &shape, &final_shape,
      &unused, &unused, &unused, &begin, &end, &steps);
  if (!valid.ok() || final_shape != step.OutputShape()) return false;
  Part from{step.inputs()[0], 0, StridesOf(step.InputShape(0))};
  for (int axis = 0; axis < shape.dims(); ++axis) {
    from.start += begin[axis] * from.strides[axis];
    from.strides[axis] *= shape.dim_size(axis) > 1 ? steps[axis] : 0;
  }
  return Take(step, shape, from, step.output());
}

// Copies between `whole` and pieces that follow each other along one of its axes.
bool CopyPieces(Scheduler& step, int whole, const Numbers& axis, const std::vector<int>& pieces) {
  const TensorShape shape = step.Of(whole).shape;
  if (axis.size() != 1 || axis[0] < -shape.dims() || axis[0] >= shape.dims()) return false;
  const int along = (axis[0] + shape.dims()) % shape.dims();
  const int64_t inner = StridesOf(shape)[along], length = inner * shape.dim_size(along);
  const int64_t outer = shape.num_elements() / length;
  int64_t total = 0;
  for (int piece : pieces) total += step.Of(piece).shape.num_elements();
  if (total != shape.num_elements()) return false;
  Part part{whole, 0, {length, 1}};
  for (int piece : pieces) {
    const int64_t width = step.Of(piece).shape.num_elements() / outer;
    const Part own{piece, 0, {width, 1}};
    whole == step.output() ? AddCopy(step, {outer, width}, own, part)
                           : AddCopy(step, {outer, width}, part, own);
    part.start += width;
  }
  return true;
}

bool Divide(Scheduler& step, int input, const Numbers& axis, int count) {
  std::vector<int> pieces(count);
  std::iota(pieces.begin(), pieces.end(), step.output());
  return CopyPieces(step, step.inputs()[input], axis, pieces);
}

bool Concat(Scheduler& step) {
  const std::vector<int> pieces(step.inputs().begin(), step.inputs().end() - 1);
  return CopyPieces(step, step.output(), step.Integers(pieces.size()), pieces);
}

// A list's `axis` is 0, as is that of any attribute that is absent.
bool Stack(Scheduler& step) {
  return CopyPieces(step, step.output(), {step.Attr<int>("axis")}, step.inputs());
}

bool Unstack(Scheduler& step) {
  const int count = step.InputShape(0).num_elements() / step.OutputShape().num_elements();
  return Divide(step, 0, {step.Attr<int>("axis")}, count);
}

bool Pad(Scheduler& step) {
  const Numbers sides = step.Integers(1), strides = StridesOf(step.OutputShape());
  if (sides.empty() || *absl::c_min_element(sides) < 0) return false;
  const Step* const user = step.OnlyUser();
  if (user && user->inputs[0] == step.output() && sides.size() == 8 &&
      sides[0] + sides[1] + sides[6] + sides[7] == 0 && TakesPadding(step, *user)) {
    step.paddings[step.output()] = {step.inputs()[0], sides[2], sides[4]};
    return true;
  }
  const size_t bytes = BytesOf(step.Of(step.output()));
  if (bytes == BytesOf(step.Of(step.inputs()[0]))) return Reshape(step);
  const Address output = step.schedule().Write(step.output());
  step.schedule().Add(
      [=](const Frame& frame) { return std::memset(frame.At(output), 0, bytes) != nullptr; });
  Part to{step.output(), 0, strides};
  for (size_t axis = 0; axis < strides.size(); ++axis) to.start += sides[2 * axis] * strides[axis];
  AddCopy(step, step.InputShape(0), {step.inputs()[0], 0, StridesOf(step.InputShape(0))}, to);
  return true;
}

// TensorFlow's kernel would mark the variable as one that may change in place.
bool GatherFromVariable(Scheduler& step) {
  if (step.Of(step.inputs()[0]).type == tensorflow::DT_RESOURCE) return false;
  const int64_t rows = step.InputShape(0).dim_size(0), count = step.InputShape(1).num_elements();
  const size_t bytes = BytesOf(step.Of(step.output())) / count;
  const bool narrow = step.Of(step.inputs()[1]).type == tensorflow::DT_INT32;
  Schedule& schedule = step.schedule();
  const Address table = schedule.Read(step.inputs()[0]), indices = schedule.Read(step.inputs()[1]);
  const Address output = schedule.Write(step.output());
  schedule.Add([=](const Frame& frame) {
    for (int64_t i = 0; i < count; ++i) {
      const int64_t row = narrow ? frame.At<int32_t>(indices)[i] : frame.At<int64_t>(indices)[i];
      if (row < 0 || row >= rows) return false;
      std::memcpy(frame.At<char>(output) + i * bytes, frame.At<char>(table) + row * bytes, bytes);
    }
    return true;
  });
  return true;
}

}  // namespace

int AddTransposed(Scheduler& step, int value, const TensorShape& shape, const Numbers& order) {
  const int result = step.AddValue({step.Of(value).type, shape});
  Permute(step, value, shape, order, result);
  return result;
}

Scheduler::Functions Copies() {
  return {
      {"ConcatV2", Concat},
      {"ExpandDims", Reshape},
      {"Pack", Stack},
      {"Pad", Pad},
      {"Reshape", Reshape},
      {"ResourceGather", GatherFromVariable},
      {"Slice", Slice},
      {"Split",
       [](Scheduler& step) { return Divide(step, 1, step.Integers(0), step.output_count()); }},
      {"SplitV",
       [](Scheduler& step) { return Divide(step, 0, step.Integers(2), step.output_count()); }},
      {"Squeeze", Reshape},
      {"StridedSlice", StridedSlice},
      {"TensorListFromTensor", Unstack},
      {"TensorListStack", Stack},
      {"Transpose", Transpose},
      {"Unpack", Unstack},
  };
}

}  // namespace tflibs::cpu

// The operations that only move elements, of any type. Where they can, they move none.
#include <cstring>

#include "kernels.h"

namespace tflibs::engine::cpu {
namespace {

// Part of a value: where it starts, and a stride for each axis of the copy. All are in elements.
struct Part {
  ValueId value;
  int64_t start;
  Sizes strides;
};

// An axis of a copy, with its strides in bytes.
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

// Copies runs of `bytes`. A line is all of the first span, and the others number the lines.
void CopyLines(const std::vector<Span>& spans, size_t bytes, const char* from, char* to,
               int64_t line, int64_t end) {
  for (Span rows = spans[1]; line < end; line += rows.size) {
    rows.size = std::min(end - line, spans[1].size - line % spans[1].size);
    const char* a = from;
    char* b = to;
    for (int64_t axis = 1, rest = line; axis < spans.size(); rest /= spans[axis++].size) {
      a += rest % spans[axis].size * spans[axis].from;
      b += rest % spans[axis].size * spans[axis].to;
    }
    bytes == 4 ? CopyPlane(a, b, rows, spans[0], std::integral_constant<size_t, 4>())
               : CopyPlane(a, b, rows, spans[0], bytes);
  }
}

void EmitCopy(Builder& builder, const Shape& shape, const Part& from, const Part& to) {
  if (!shape.elements()) return;
  const int64_t element = InfoOf(builder[to.value].type).bytes;
  std::vector<Span> spans{{1, element, element}};  // The innermost first.
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    const Span span{shape[axis], from.strides[axis] * element, to.strides[axis] * element};
    Span& inner = spans.back();
    if (span.from == inner.size * inner.from && span.to == inner.size * inner.to) {
      inner.size *= span.size;
    } else if (span.size > 1) {
      spans.push_back(span);
    }
  }
  const size_t bytes = spans[0].size * element;
  spans.erase(spans.begin());
  if (bytes == builder[to.value].bytes() &&
      builder.Alias(to.value, from.value, from.start * element))
    return;

  // A plane has the axis that is written most closely, and the one that is read so.
  while (spans.size() < 2) spans.insert(spans.begin(), {1, 0, 0});
  std::iter_swap(spans.begin() + 1,
                 std::min_element(spans.begin() + 1, spans.end(), [](Span a, Span b) {
                   return std::abs(a.from) < std::abs(b.from);
                 }));
  Address source = builder.Read(from.value), target = builder.Write(to.value);
  source.offset += from.start * element;
  target.offset += to.start * element;
  const int64_t lines = shape.elements() * element / bytes / spans[0].size;
  builder.Add([=](const Frame& frame) {
    frame.pool.ParallelForRanges(
        lines, spans[0].size * (2 + bytes / 8), [&](int64_t line, int64_t end) {
          CopyLines(spans, bytes, frame.At<char>(source), frame.At<char>(target), line, end);
        });
    return true;
  });
}

// Calls `copy(shape, own, part)` for each piece, with where it is in itself and in the whole.
template <class Copy>
void ForEachPiece(Builder& builder, ValueId whole, int64_t rows, const ValueIds& pieces,
                  Copy copy) {
  Part part{whole, 0, {builder[whole].shape.elements() / rows, 1}};
  for (ValueId piece : pieces) {
    const int64_t width = builder[piece].shape.elements() / rows;
    if (builder.IsUsed(piece)) copy(Shape{rows, width}, Part{piece, 0, {width, 1}}, part);
    part.start += width;
  }
}

}  // namespace

void Emit(Builder& builder, const Node& node, const View&) {
  builder.Alias(node.outputs[0], node.inputs[0]);
}

void Emit(Builder& builder, const Node& node, const StridedCopy& copy) {
  EmitCopy(builder, copy.shape, {node.inputs[0], copy.start, copy.strides},
           {node.outputs[0], 0, copy.shape.strides()});
}

void Emit(Builder& builder, const Node& node, const Concat& concat) {
  ForEachPiece(builder, node.outputs[0], concat.rows, node.inputs,
               [&](auto shape, auto own, auto part) { EmitCopy(builder, shape, own, part); });
}

void Emit(Builder& builder, const Node& node, const Split& split) {
  ForEachPiece(builder, node.inputs[0], split.rows, node.outputs,
               [&](auto shape, auto own, auto part) { EmitCopy(builder, shape, part, own); });
}

void Emit(Builder& builder, const Node& node, const Pad& pad) {
  const Value &input = builder[node.inputs[0]], &output = builder[node.outputs[0]];
  const Address all = builder.Write(node.outputs[0]);
  builder.Add([all, bytes = output.bytes()](const Frame& frame) {
    return std::memset(frame.At(all), 0, bytes), true;
  });
  Part to{node.outputs[0], 0, output.shape.strides()};
  for (size_t axis = 0; axis < pad.before.size(); ++axis)
    to.start += pad.before[axis] * to.strides[axis];
  EmitCopy(builder, input.shape, {node.inputs[0], 0, input.shape.strides()}, to);
}

void Emit(Builder& builder, const Node& node, const Gather&) {
  const int64_t rows = builder[node.inputs[0]].shape[0];
  const int64_t count = builder[node.inputs[1]].shape.elements();
  const size_t bytes = builder[node.outputs[0]].bytes() / count;
  const bool narrow = builder[node.inputs[1]].type == ElementType::kInt32;
  const Address table = builder.Read(node.inputs[0]), indices = builder.Read(node.inputs[1]);
  const Address output = builder.Write(node.outputs[0]);
  builder.Add([=](const Frame& frame) {
    for (int64_t i = 0; i < count; ++i) {
      const int64_t row = narrow ? frame.At<int32_t>(indices)[i] : frame.At<int64_t>(indices)[i];
      if (row < 0 || row >= rows) return false;
      std::memcpy(frame.At<char>(output) + i * bytes, frame.At<char>(table) + row * bytes, bytes);
    }
    return true;
  });
}

}  // namespace tflibs::engine::cpu

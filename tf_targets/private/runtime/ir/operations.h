// What a node can do. Except in a call, a tensor is just its elements in order, and the operation
// has all the sizes. Sizes, strides and offsets count elements.
#ifndef TFLIBS_RUNTIME_IR_OPERATIONS_H_
#define TFLIBS_RUNTIME_IR_OPERATIONS_H_

#include <bitset>
#include <limits>
#include <optional>
#include <variant>

#include "fused_kernel.h"
#include "tensor.h"
#include "window.h"

namespace tflibs::engine {

// Runs the framework's own kernel for the node's source. A graph starts with calls, and keeps those
// that its back end cannot replace.
struct Call {};

struct Dimension {
  Size size, stride;

  bool operator==(const Dimension& other) const {
    return size == other.size && stride == other.stride;
  }
};

// From an index of the result to one of an operand, as in `Access`.
using Pattern = std::vector<Dimension>;

Pattern PatternOf(const Access& access);

// Drops the axes of size 1, and joins those that follow each other in memory.
Pattern Simplified(const Pattern& pattern);

// One instruction of a fused kernel, before fusion.
struct Primitive {
  struct Operand {
    static constexpr int kNumber = -1;

    int input = kNumber;  // Its place among the node's inputs.
    Pattern pattern;
  };

  Opcode opcode;
  Operand operands[2];
  float number = 0;
  Size row = 0;   // For a reduction, whose pattern is over its operand's own indices.
  Pattern store;  // For a transposition: from an index of the operand to one of the result.
};

// Gives a tensor's elements the type of the node's output.
inline Primitive CopyOf(const TensorInfo& tensor) {
  return {Opcode::kCopy, {{0, Simplified({{tensor.shape.elements(), 1}})}}};
}

// Its fields have the samples of its sizes.
struct OpenKernel : FusedKernel {
  std::vector<std::pair<size_t, Size>>
      sizes;  // Each open one, with the byte where its field starts.
};

// The input's elements in another shape. It moves none.
struct View {};

// Reads the elements of `shape` with these strides, as a slice or a transposition does.
struct StridedCopy {
  Shape shape;
  Size start;
  Sizes strides;
};

// Each tensor is a matrix of `rows` rows. The inputs stand side by side in the output.
struct Concat {
  Size rows;
};

// The reverse of `Concat`.
struct Split {
  Size rows;
};

// Surrounds the input with zeros, up to the output's shape.
struct Pad {
  Sizes before;  // For each axis.
};

// The rows of the first input that the second names. It fails if one is out of range.
struct Gather {};

struct Bounds {
  float min = -std::numeric_limits<float>::infinity();
  float max = std::numeric_limits<float>::infinity();
};

// What follows a layer, folded into it: for each output channel a factor and a bias, then bounds.
struct Epilogue {
  explicit Epilogue(size_t channels) : scale(channels, 1), bias(channels) {}

  std::vector<float> scale, bias;
  Bounds bounds;
};

// An axis that a matrix product loops over, with its stride in each matrix.
template <class Number>
struct LoopOf {
  Number size = 1, a = 0, b = 0, c = 0;
};

using Loop = LoopOf<Size>;

template <class Number>
Number ItemsOf(const std::vector<LoopOf<Number>>& batch) {
  Number items = 1;
  for (const auto& loop : batch) items *= loop.size;
  return items;
}

// Whether a layer gains more in a narrower type than converting its input costs.
inline bool IsWorthNarrowing(Size depth, Size columns) { return depth >= 64 && columns >= 32; }

// A loop as it runs once one of its matrices is found through a pattern: a loop for each axis that
// it crosses, the outermost first. There is none if it is out of step with the axes.
std::vector<Loop> Through(Loop loop, Size Loop::* side, const Pattern& pattern);

// A batch of matrix products C = A B. The columns are the channels.
struct Gemm {
  Loop rows, depth, columns;
  std::vector<Loop> batch;  // The outermost first.
  std::shared_ptr<const Epilogue> epilogue;

  bool has_one_b() const {
    return std::none_of(batch.begin(), batch.end(), [](const Loop& loop) { return bool(loop.b); });
  }
};

// The same for each loop of a product. It fails unless the rows, the depth and the columns stay one
// loop each, and A's depth and C's columns keep their strides.
std::optional<Gemm> Through(const Gemm& gemm, Size Loop::* side, const Pattern& pattern);

// Two products with a kernel between them, whose rows are those of the first's C and of the
// second's A. Those two are never whole in memory. The inputs are the first's A and B, the second's
// B, and then the kernel's other loads.
struct Attention {
  static constexpr int kFirstLoad = 3;

  Gemm scores, values;
  std::shared_ptr<const FusedKernel> weights;
  std::bitset<FusedKernel::kMaxLoads> loads_scores = {};
};

// The filter's axes are the height, the width, one group's input channels, and the output channels.
struct Convolution {
  Window window;
  int64_t groups, output_channels;
  std::shared_ptr<const Epilogue> epilogue;
};

// The input has a patch for each output pixel of the window. Each of the window's input pixels gets
// the sum of the patches that have it. After a `Gemm`, that makes a transposed convolution.
struct Col2Im {
  Window window;
};

struct Pool {
  // TensorFlow's MaxPool starts from the lowest finite number, and its Max from minus infinity.
  enum Kind { kSum, kMean, kMax, kMaxFromLowest };

  Window window;
  Kind kind;
};

// Over the middle one of three axes.
struct Reduction {
  Size outer, length, inner;
  Pool::Kind kind;

  // That axis is then the width of an image, and the last its channels.
  Pool AsPool() const {
    Window window{outer, inner};
    window.x.input = window.x.kernel_size = length;
    return {window, kind};
  }
};

// Each is behind a pointer, since the rounds of an unrolled loop make many nodes and share some.
template <class... Kinds>
using OneOf = std::variant<std::shared_ptr<const Kinds>...>;
using Operation = OneOf<Call, Primitive, FusedKernel, View, StridedCopy, Concat, Split, Pad, Gather,
                        Gemm, Attention, Convolution, Col2Im, Pool, Reduction>;

template <class Kind>
Operation MakeOperation(Kind operation) {
  if constexpr (std::is_empty_v<Kind>) {
    static const auto* const only = new Operation(std::make_shared<const Kind>());
    return *only;
  } else {
    return std::make_shared<const Kind>(std::move(operation));
  }
}

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_IR_OPERATIONS_H_

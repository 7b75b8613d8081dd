// Lowers convolutions and pooling, and the reductions that are a pooling.
#include "rules.h"

namespace tflibs::engine::lower {
namespace {

// From the op's attributes, for an input and an output of those shapes. Gives nothing if the window
// moves along the batch or the channels, or if the shapes do not fit each other.
std::optional<Window> WindowOf(const Lowering& op, const Shape& input, const Shape& output,
                               int64_t height, int64_t width) {
  const auto list = [&](const char* name, size_t size, int64_t absent) {
    const Integers numbers = op.Attr<Integers>(name);
    return numbers.size() == size ? numbers : Integers(size, absent);
  };
  const Integers strides = list("strides", 4, 1), dilations = list("dilations", 4, 1);
  const Integers sides = list("explicit_paddings", 8, 0);
  if (op.Attr<std::string>("data_format") != "NHWC" || input.rank() != 4 || output.rank() != 4 ||
      input[0] != output[0] || !height || !width ||
      strides[0] * strides[3] * dilations[0] * dilations[3] != 1) {
    return std::nullopt;
  }
  Window window{input[0], input[3]};
  for (int axis : {1, 2}) {
    Extent& extent = axis == 1 ? window.y : window.x;
    extent.input = input[axis];
    extent.output = output[axis];
    extent.kernel_size = axis == 1 ? height : width;
    extent.stride = strides[axis];
    extent.dilation = dilations[axis];
    extent.padding = sides[2 * axis];
    const int64_t reach = (extent.kernel_size - 1) * extent.dilation + 1;
    int64_t padded = extent.input + sides[2 * axis] + sides[2 * axis + 1];
    if (op.Attr<std::string>("padding") == "SAME") {
      padded = std::max(padded, (extent.input - 1) / extent.stride * extent.stride + reach);
      extent.padding = (padded - extent.input) / 2;
    }
    if (padded < reach || extent.output != (padded - reach) / extent.stride + 1)
      return std::nullopt;
  }
  return window;
}

bool IsDilated(const Window& window) { return window.y.dilation * window.x.dilation != 1; }

void AddConvolution(Lowering& op, bool is_depthwise) {
  const Shape filter = op.InputShape(1), output = op.OutputShape();
  if (filter.rank() != 4 || !filter.elements()) return op.GiveUp();
  const auto window = WindowOf(op, op.InputShape(0), output, filter[0], filter[1]);
  // TensorFlow's depthwise kernel ignores its dilations.
  if (!window || (is_depthwise && IsDilated(*window))) return op.GiveUp();
  const int64_t group_channels = is_depthwise ? Size(1) : filter[2];
  const int64_t groups = window->channels / group_channels;
  if (window->channels % group_channels || output[3] % groups) return op.GiveUp();
  op.Finish(Convolution{*window, groups, output[3]}, op.inputs());
}

}  // namespace

void Conv2D(Lowering& op) { AddConvolution(op, false); }

void DepthwiseConv2D(Lowering& op) { AddConvolution(op, true); }

// One product gives each input pixel's patch of the output.
void TransposedConv2D(Lowering& op) {
  const Shape filter = op.InputShape(1), input = op.InputShape(2);
  if (!input.elements() || filter.rank() != 4) return op.GiveUp();
  const auto window = WindowOf(op, op.OutputShape(), input, filter[0], filter[1]);
  if (!window || filter[2] != window->channels || filter[3] != input[3] || IsDilated(*window))
    return op.GiveUp();
  const int64_t depth = input[3], patch = window->kernel_size() * window->channels;
  Gemm gemm;
  gemm.rows = {window->output_pixels(), /*a=*/depth, /*b=*/0, /*c=*/patch};
  gemm.depth = {depth, /*a=*/1, /*b=*/1, /*c=*/0};
  gemm.columns = {patch, /*a=*/0, /*b=*/depth, /*c=*/1};
  const TensorInfo patches{op.InfoOf(op.outputs()[0]).type, {window->output_pixels(), patch}};
  op.Finish(Col2Im{*window}, {op.Add(gemm, {op.inputs()[2], op.inputs()[1]}, patches)});
}

LoweringRule PoolWindows(Pool::Kind kind) {
  return [=](Lowering& op) {
    const Integers size = op.Attr<Integers>("ksize");
    if (size.size() != 4 || size[0] * size[3] != 1 || op.Attr<std::string>("padding") == "EXPLICIT")
      return op.GiveUp();
    const auto window = WindowOf(op, op.InputShape(0), op.OutputShape(), size[1], size[2]);
    window ? op.Finish(Pool{*window, kind}, op.inputs()) : op.GiveUp();
  };
}

// For axes that follow each other.
LoweringRule PoolAxes(Pool::Kind kind) {
  return [=](Lowering& op) {
    const Shape shape = op.InputShape(0);
    const std::vector<bool> reduced = ReducedAxes(op);
    const auto first = std::find(reduced.begin(), reduced.end(), true);
    const auto end = std::find(first, reduced.end(), false);
    if (first == end || std::count(end, reduced.end(), true)) return op.GiveUp();
    const Size inner = shape.strides()[end - reduced.begin() - 1],
               kept = op.OutputShape().elements();
    op.Finish(Reduction{kept / inner, shape.elements() / kept, inner, kind}, {op.inputs()[0]});
  };
}

}  // namespace tflibs::engine::lower

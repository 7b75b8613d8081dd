// Convolutions and pooling, and the reductions that are a pooling.
#include <cmath>

#include "channelwise.h"
#include "scheduler.h"
#include "winograd.h"

namespace tflibs::cpu {
namespace {

using tensorflow::TensorShape;

constexpr int64_t kMostPatchFloats = 8 << 20;

// From an op's attributes, for an input and an output of those shapes. Gives nothing if the window
// moves along the batch or the channels, or if the shapes do not fit each other.
std::optional<Window> WindowOf(const tensorflow::OpKernel& kernel, const TensorShape& input,
                               const TensorShape& output, int64_t height, int64_t width) {
  const auto list = [&](const char* name, size_t size, int64_t absent) {
    std::vector<int64_t> numbers = AttrOf<std::vector<int64_t>>(kernel, name);
    return numbers.empty() ? std::vector<int64_t>(size, absent) : numbers;
  };
  const auto strides = list("strides", 4, 1), dilations = list("dilations", 4, 1);
  const auto sides = list("explicit_paddings", 8, 0);
  if (AttrOf<std::string>(kernel, "data_format") != "NHWC" || input.dims() != 4 ||
      output.dims() != 4 || input.dim_size(0) != output.dim_size(0) || !height || !width ||
      strides[0] * strides[3] * dilations[0] * dilations[3] != 1) {
    return std::nullopt;
  }
  Window window{input.dim_size(0), input.dim_size(3)};
  for (int axis : {1, 2}) {
    Extent& extent = axis == 1 ? window.y : window.x;
    extent = {input.dim_size(axis), output.dim_size(axis), axis == 1 ? height : width,
              strides[axis],        dilations[axis],       sides[2 * axis]};
    const int64_t reach = (extent.taps - 1) * extent.dilation + 1;
    int64_t padded = extent.input + sides[2 * axis] + sides[2 * axis + 1];
    if (AttrOf<std::string>(kernel, "padding") == "SAME") {
      padded = std::max(padded, (extent.input - 1) / extent.stride * extent.stride + reach);
      extent.padding = (padded - extent.input) / 2;
    }
    if (padded < reach || extent.output != (padded - reach) / extent.stride + 1)
      return std::nullopt;
  }
  return window;
}

std::optional<Window> ConvolutionWindow(const Scheduler& scheduler, const Step& step) {
  const std::string& op = step.kernel->type_string();
  if (op != "Conv2D" && op != "DepthwiseConv2dNative") return std::nullopt;
  const Fact &input = scheduler.Of(step.inputs[0]), &filter = scheduler.Of(step.inputs[1]);
  const TensorShape& output = scheduler.Of(step.first_output).shape;
  if (input.type != tensorflow::DT_FLOAT || !filter.shape.num_elements() || !output.num_elements())
    return std::nullopt;
  // As a product, each channel would be a group with too few columns.
  if (op != "Conv2D" && input.shape.dims() == 4 && input.shape.dim_size(3) > 1 &&
      (!filter.constant || output.dim_size(3) != input.shape.dim_size(3))) {
    return std::nullopt;
  }
  // This is a matrix times a vector, for which TensorFlow has a loop of its own.
  if (filter.shape.dims() == 4 && filter.shape.num_elements() == filter.shape.dim_size(2) &&
      input.shape.num_elements() > 4096) {
    return std::nullopt;
  }
  // TensorFlow's depthwise kernel ignores its dilations.
  const std::optional<Window> window = WindowOf(*step.kernel, input.shape, output,
                                                filter.shape.dim_size(0), filter.shape.dim_size(1));
  if (window && op != "Conv2D" && window->y.dilation * window->x.dilation != 1) return std::nullopt;
  return window;
}

bool Convolution(Scheduler& step) {
  std::optional<Window> window = ConvolutionWindow(step, step.step());
  if (!window) return false;
  int input = step.inputs()[0];
  if (const auto padding = step.paddings.find(input); padding != step.paddings.end()) {
    input = padding->second.input;
    window->y.input = step.Of(input).shape.dim_size(1);
    window->x.input = step.Of(input).shape.dim_size(2);
    window->y.padding += padding->second.top;
    window->x.padding += padding->second.left;
  }
  const int filter = step.inputs()[1];
  const int64_t channels = window->channels, outputs = step.OutputShape().dim_size(3);
  const int64_t each = step.op() == "Conv2D" ? step.InputShape(1).dim_size(2) : 1;
  const int64_t groups = channels / each;
  Schedule& schedule = step.schedule();

  // A long filter over one channel has its taps in one run, which a product copies at once.
  if (step.Constant(1) && each == 1 && outputs == channels &&
      (channels > 1 || window->x.taps <= 25)) {
    const Epilogue epilogue = step.TakeEpilogue(outputs);
    const Depthwise layer{*window, epilogue.bounds};
    const auto packed = step.Pack(layer, filter, epilogue, {window->taps()});
    const Address from = schedule.ReadWithMargin(input), to = schedule.Write(step.output());
    schedule.Add([=](const Frame& frame) {
      layer.Run(frame.At(from), packed->buffer.data(), frame.At(to), frame.team);
      return true;
    });
  } else if (Winograd layer{*window, outputs};
             step.is_fast() && step.Constant(1) && groups == 1 && layer.Pays()) {
    const Epilogue epilogue = step.TakeEpilogue(outputs);
    layer.bounds = epilogue.bounds;
    const auto packed = step.Pack(layer, filter, epilogue, {channels, outputs});
    const Address from = schedule.Read(input), to = schedule.Write(step.output());
    const Address workspace = schedule.Workspace(layer.WorkspaceSize() * sizeof(float));
    schedule.Add([=](const Frame& frame) {
      return layer.Run(frame.At(from), packed->buffer.data(), frame.At(workspace), frame.At(to),
                       frame.team);
    });
  } else {
    Product product{{window->output_pixels(), channels, 0, outputs},
                    {window->taps() * each, 1, outputs},
                    {outputs / groups, 0, 1, 1},
                    {groups, each, outputs / groups, outputs / groups}};
    if (!window->y.IsPointwise() || !window->x.IsPointwise()) product.patches = window;
    AddProduct(step, product, input, filter, step.output());
  }
  return true;
}

// One product gives each input pixel's patch of the output.
bool TransposedConvolution(Scheduler& step) {
  const TensorShape filter = step.InputShape(1), input = step.InputShape(2);
  if (!step.IsFloat() || !input.num_elements() || filter.dims() != 4) return false;
  const std::optional<Window> window = WindowOf(*step.step().kernel, step.OutputShape(), input,
                                                filter.dim_size(0), filter.dim_size(1));
  if (!window || filter.dim_size(2) != window->channels ||
      filter.dim_size(3) != input.dim_size(3) || window->y.dilation * window->x.dilation != 1) {
    return false;
  }
  const int64_t depth = input.dim_size(3), patch = window->taps() * window->channels;
  // TensorFlow's kernel holds only a few images' patches at once.
  if (window->images > 1 && window->output_pixels() * patch > kMostPatchFloats) return false;
  const int patches = step.AddValue({tensorflow::DT_FLOAT, {window->output_pixels(), patch}});
  const Product product{
      {window->output_pixels(), depth, 0, patch}, {depth, 1, 1}, {patch, 0, depth, 1}};
  AddProduct(step, product, step.inputs()[2], step.inputs()[1], patches, false);
  const Address from = step.schedule().Read(patches), to = step.schedule().Write(step.output());
  step.schedule().Add([=](const Frame& frame) {
    SumPatches(*window, frame.At(from), frame.At(to), frame.team);
    return true;
  });
  return true;
}

bool AddPool(Scheduler& step, const std::optional<Window>& window, Pooling pooling) {
  // With fewer channels, no vector is filled.
  if (!window || !step.IsFloat() ||
      (window->channels < 16 && step.InputShape(0).num_elements() > 1024))
    return false;
  const Address from = step.schedule().Read(step.inputs()[0]);
  const Address to = step.schedule().Write(step.output());
  const int64_t maxima = step.op() == "MaxPool" ? step.OutputShape().num_elements() : 0;
  step.schedule().Add([=](const Frame& frame) {
    float* const output = frame.At(to);
    Pool(*window, pooling, frame.At(from), output, frame.team);
    if (!maxima) return true;
    // TensorFlow's MaxPool starts from the lowest finite number. Whether a NaN wins there depends
    // on its place, so that is left to it.
    constexpr float kLowest = std::numeric_limits<float>::lowest();
    BestRoutines().apply(Opcode::kMax, {output}, {&kLowest, true}, output, maxima);
    return !std::isnan(BestRoutines().reduce(Opcode::kRowMax, output, maxima));
  });
  return true;
}

template <Pooling pooling>
bool PoolWindows(Scheduler& step) {
  const auto size = step.Attr<std::vector<int64_t>>("ksize");
  if (size[0] * size[3] != 1 || step.Attr<std::string>("padding") == "EXPLICIT") return false;
  return AddPool(
      step, WindowOf(*step.step().kernel, step.InputShape(0), step.OutputShape(), size[1], size[2]),
      pooling);
}

// Over axes that follow each other. Those over the last are mostly part of a program.
template <Pooling pooling>
bool PoolAxes(Scheduler& step) {
  const TensorShape shape = step.InputShape(0);
  std::vector<int64_t> axes = step.Integers(1);
  if (axes.empty() || !shape.dims()) return false;
  for (int64_t& axis : axes) axis = (axis + shape.dims()) % shape.dims();
  absl::c_sort(axes);
  if (absl::c_adjacent_find(axes, [](int64_t a, int64_t b) { return b != a + 1; }) != axes.end())
    return false;
  const int64_t channels = StridesOf(shape)[axes.back()],
                results = step.OutputShape().num_elements();
  const int64_t count = shape.num_elements() / results;
  // Each row costs a call.
  if (channels < 64 && shape.num_elements() > 8192) return false;
  return AddPool(step, Window{results / channels, channels, {}, {count, 1, count}}, pooling);
}

}  // namespace

bool TakesPadding(const Scheduler& scheduler, const Step& step) {
  return ConvolutionWindow(scheduler, step).has_value();
}

Scheduler::Functions Windows() {
  return {
      {"AvgPool", PoolWindows<Pooling::kMean>},
      {"Conv2D", Convolution},
      {"Conv2DBackpropInput", TransposedConvolution},
      {"DepthwiseConv2dNative", Convolution},
      {"Max", PoolAxes<Pooling::kMax>},
      {"MaxPool", PoolWindows<Pooling::kMax>},
      {"Mean", PoolAxes<Pooling::kMean>},
      {"Sum", PoolAxes<Pooling::kSum>},
  };
}

}  // namespace tflibs::cpu

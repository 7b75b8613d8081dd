// A seeded random network over images, of the ops that the CPU's engine takes and a few others.
// Its feeds are `x` and `ids`, whose batch may change.
#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "tensorflow/core/framework/function.h"
#include "tensorflow/core/framework/graph.pb.h"
#include "tensorflow/core/framework/node_def_util.h"
#include "tensorflow/core/framework/tensor.h"

using namespace tensorflow;

class RandomNetwork {
 public:
  using Ints = std::vector<int>;
  using Attrs = std::vector<std::pair<std::string, FunctionDefHelper::AttrValueWrapper>>;
  static constexpr int kTableRows = 7;

  // The axes after the batch.
  struct Image {
    std::string name;
    int h, w, c;
  };
  struct Weights {
    std::string handle;
    TensorShape shape;
    float range;
  };

  explicit RandomNetwork(int seed) : random_(seed) {
    // One in eight is large enough for threads, blocks and Winograd's tiles.
    large_ = seed % 8 == 7;
    const int least = large_ ? 12 : 1;
    x = {"x", least + Below(9), least + Below(9), Channels()};
    for (const auto& [name, type] :
         {std::pair{"x", DT_FLOAT}, {"new", DT_FLOAT}, {"ids", DT_INT32}})
      Node(name, "Placeholder", {}, {{"dtype", type}});
    images_.push_back(x);
    for (int count = 4 + Below(large_ ? 8 : 24); count > 0; --count) {
      const Image image = Grow(Pick());
      if (image.h * image.w * image.c <= 40000) images_.push_back(image);
    }
    middle = Pick().name;
    for (const std::string& name : {images_.back().name, middle, Pick().name})
      fetches.push_back(Op("Identity", {name}));
  }

  int Below(int end) { return random_() % end; }

  Tensor Values(const TensorShape& shape, float range = 1) {
    Tensor tensor(DT_FLOAT, shape);
    float* const values = tensor.flat<float>().data();
    for (int i = 0, count = tensor.NumElements(); i < count; ++i)
      values[i] = (Below(2001) / 1000.f - 1) * range;
    return tensor;
  }

  GraphDef graph;
  Image x;
  std::string middle;
  std::vector<Weights> variables;  // HANDLE/assign and HANDLE/add take the feed `new`.
  std::vector<std::string> scatters, fetches;

 private:
  template <class T>
  T OneOf(std::initializer_list<T> some) {
    return some.begin()[Below(some.size())];
  }
  int Channels() { return large_ ? OneOf({32, 48, 64, 50}) : OneOf({1, 2, 3, 8, 16, 17, 35}); }
  Image Pick() { return images_[images_.size() - 1 - Below(Below(4) ? 1 : images_.size())]; }

  std::string Node(const std::string& name, const std::string& op,
                   const std::vector<std::string>& inputs, const Attrs& attrs) {
    NodeDef* node = graph.add_node();
    node->set_name(name);
    node->set_op(op);
    for (const std::string& input : inputs) node->add_input(input);
    for (const auto& [key, value] : attrs) (*node->mutable_attr())[key] = value.proto;
    return name;
  }
  std::string Untyped(const std::string& op, const std::vector<std::string>& inputs,
                      const Attrs& attrs) {
    return Node(absl::StrCat("n", graph.node_size(), "_", op), op, inputs, attrs);
  }
  std::string Op(const std::string& op, const std::vector<std::string>& inputs, Attrs attrs = {}) {
    attrs.insert(attrs.begin(), {"T", DT_FLOAT});
    return Untyped(op, inputs, attrs);
  }
  template <class T>
  std::string Constant(const T& value) {
    const Tensor tensor(value);
    return Untyped("Const", {}, {{"dtype", tensor.dtype()}, {"value", tensor}});
  }
  std::string List(const Ints& numbers, int columns = 0) {
    const int count = numbers.size();
    Tensor tensor(DT_INT32, columns ? TensorShape{count / columns, columns} : TensorShape{count});
    std::copy(numbers.begin(), numbers.end(), tensor.flat<int32>().data());
    return Constant(tensor);
  }
  std::string Reshape(const std::string& name, const Ints& shape) {
    return Op("Reshape", {name, List(shape)});
  }
  Image Reshape(const std::string& name, int h, int w, int c) {
    return {Reshape(name, {-1, h, w, c}), h, w, c};
  }

  std::string Handle(const TensorShape& shape, float range) {
    const std::string name = absl::StrCat("v", variables.size());
    Node(name, "VarHandleOp", {}, {{"dtype", DT_FLOAT}, {"shape", shape}, {"shared_name", name}});
    Node(name + "/assign", "AssignVariableOp", {name, "new"}, {{"dtype", DT_FLOAT}});
    Node(name + "/add", "AssignAddVariableOp", {name, "new"}, {{"dtype", DT_FLOAT}});
    variables.push_back({name, shape, range});
    return name;
  }
  // A constant or a variable, for sums of `terms` products.
  std::string Weight(const TensorShape& shape, int terms = 1) {
    const float range = 1.5f / std::sqrt(terms);
    if (Below(2)) return Constant(Values(shape, range));
    return Untyped("ReadVariableOp", {Handle(shape, range)}, {{"dtype", DT_FLOAT}});
  }
  std::string Positive(const std::string& name) {
    return Op("AddV2", {Op("Abs", {name}), Constant(0.5f)});
  }

  // Draws a window, and gives the image the size of its output.
  Attrs Window(Image* image, Ints* taps, bool convolution, bool depthwise = false) {
    const std::string padding =
        convolution ? OneOf({"SAME", "VALID", "EXPLICIT"}) : OneOf({"SAME", "VALID"});
    const bool usual = large_ && Below(3);
    const int common = usual ? 1 : 1 + Below(2), most = depthwise ? 7 : 4;
    Ints strides{1}, dilations{1}, sides{0, 0};
    for (int* size : {&image->h, &image->w}) {
      const int stride = usual || depthwise ? common : 1 + Below(3);
      const int before = padding == "EXPLICIT" ? Below(3) : 0,
                after = padding == "EXPLICIT" ? Below(3) : 0;
      int dilation = convolution && !depthwise && !usual ? 1 + Below(2) : 1,
          count = usual ? 3 : 1 + Below(most);
      if (padding != "SAME" && (count - 1) * dilation >= *size) count = 1;
      *size = padding == "SAME"
                  ? (*size - 1) / stride + 1
                  : (*size + before + after - (count - 1) * dilation - 1) / stride + 1;
      taps->push_back(count);
      strides.push_back(stride);
      dilations.push_back(dilation);
      sides.insert(sides.end(), {before, after});
    }
    strides.push_back(1);
    dilations.push_back(1);
    sides.insert(sides.end(), {0, 0});
    Attrs attrs{{"strides", strides}, {"padding", padding}};
    if (padding == "EXPLICIT") attrs.push_back({"explicit_paddings", sides});
    attrs.push_back({convolution ? "dilations" : "ksize",
                     convolution ? dilations : Ints{1, (*taps)[0], (*taps)[1], 1}});
    return attrs;
  }

  // What networks put after a layer, in any order.
  Image Finish(Image a) {
    for (int count = Below(4); count > 0; --count) {
      switch (Below(5)) {
        case 0: a.name = Op("BiasAdd", {a.name, Weight({a.c})}); break;
        case 1: a.name = Op(OneOf({"Relu", "Relu6"}), {a.name}); break;
        case 2:
          a.name =
              Op("FusedBatchNormV3",
                 {a.name, Weight({a.c}), Weight({a.c}), Weight({a.c}), Positive(Weight({a.c}))},
                 {{"U", DT_FLOAT}, {"is_training", false}});
          break;
        default: {
          std::vector<std::string> both{
              a.name, Weight(OneOf<TensorShape>({{}, {a.c}, {a.w, 1}, {a.h, 1, a.c}}))};
          std::shuffle(both.begin(), both.end(), random_);
          a.name = Op(OneOf({"AddV2", "Sub", "Mul", "Maximum", "Minimum"}), both);
        }
      }
    }
    return a;
  }

  Image Convolve(Image a) {
    const int inputs = a.c, kind = Below(5);
    const std::string input = a.name;
    Ints taps;
    if (kind == 0) {
      const Attrs attrs = Window(&a, &taps, true, true);
      const int times = Below(4) ? 1 : 2;
      a.c *= times;
      a.name = Op("DepthwiseConv2dNative",
                  {input, Weight({taps[0], taps[1], inputs, times}, taps[0] * taps[1])}, attrs);
      return Finish(a);
    }
    const int groups = kind == 1 && inputs % 2 == 0 ? OneOf({2, inputs}) : 1,
              each = inputs / groups;
    const Attrs attrs = Window(&a, &taps, true);
    a.c = groups == 1 ? Channels() : groups * (1 + Below(3));
    a.name = Op("Conv2D", {input, Weight({taps[0], taps[1], each, a.c}, taps[0] * taps[1] * each)},
                attrs);
    return Finish(a);
  }

  Image Upsample(const Image& a) {
    const int stride = 1 + Below(2), taps = 1 + Below(3), c = Channels();
    const bool same = Below(2);
    const int more = same ? 0 : taps - 1, less = Below(stride);
    const Image result{"", a.h * stride + more - less, a.w * stride + more, c};
    const std::string batch =
        Op("StridedSlice", {Op("Shape", {a.name}), List({0}), List({1}), List({1})},
           {{"T", DT_INT32}, {"Index", DT_INT32}});
    const std::string sizes = Op("ConcatV2", {batch, List({result.h, result.w, c}), Constant(0)},
                                 {{"T", DT_INT32}, {"N", 2}});
    const std::string name =
        Op("Conv2DBackpropInput", {sizes, Weight({taps, taps, c, a.c}, taps * a.c), a.name},
           {{"strides", Ints{1, stride, stride, 1}}, {"padding", same ? "SAME" : "VALID"}});
    return Finish({name, result.h, result.w, c});
  }

  Image Multiply(Image a) {
    const int c = Channels();
    const bool flip = Below(2);
    const std::string weights = Weight(flip ? TensorShape{c, a.c} : TensorShape{a.c, c}, a.c);
    switch (Below(4)) {
      case 0: {
        const bool other = Below(2);
        const std::string rows = Reshape(a.name, {-1, a.c});
        const std::string left = other ? Op("Transpose", {rows, List({1, 0})}) : rows;
        return Finish(
            Reshape(Op("MatMul", {left, weights}, {{"transpose_a", other}, {"transpose_b", flip}}),
                    a.h, a.w, c));
      }
      case 1:
        return Finish({Op("BatchMatMulV2", {a.name, weights}, {{"adj_y", flip}}), a.h, a.w, c});
      case 2: {
        const std::string bounded = Op("Tanh", {a.name});
        const std::string name =
            Op("BatchMatMulV2", {bounded, bounded}, {{flip ? "adj_x" : "adj_y", true}});
        return {Op("Mul", {name, Constant(0.1f)}), a.h, flip ? a.c : a.w, flip ? a.c : a.w};
      }
      default: {  // Attention along one axis, with the scores' axes in any order.
        const std::string other = OneOf({"nxwc", "nhxc"}), bounded = Op("Tanh", {a.name});
        std::string scores = "nhwx";
        std::shuffle(scores.begin(), scores.end(), random_);
        const auto einsum = [&](const std::string& equation, const std::string& first) {
          return Op("Mul", {Op("Einsum", {first, bounded}, {{"N", 2}, {"equation", equation}}),
                            Constant(0.2f)});
        };
        a.name = einsum(scores + "," + other + "->nhwc",
                        einsum("nhwc," + other + "->" + scores, a.name));
        return Finish({Op("Einsum", {a.name, weights},
                          {{"N", 2}, {"equation", flip ? "...c,dc->...d" : "nhwc,cd->nhwd"}}),
                       a.h, a.w, c});
      }
    }
  }

  Image Move(Image a) {
    const int axis = Below(3);
    int* const sizes[] = {&a.h, &a.w, &a.c};
    int& size = *sizes[axis];
    const std::string along = Constant(Below(2) ? axis + 1 : axis - 3);
    switch (Below(7)) {
      case 0: {
        Ints order{0, 1, 2, 3};
        std::shuffle(order.begin() + 1, order.end(), random_);
        return {Op("Transpose", {a.name, List(order)}), *sizes[order[1] - 1], *sizes[order[2] - 1],
                *sizes[order[3] - 1]};
      }
      case 1: {
        const Ints sides{0, 0, Below(3), Below(3), Below(3), Below(2), 0, Below(4) ? 0 : 1};
        a = {Op("Pad", {a.name, List(sides, 2)}), a.h + sides[2] + sides[3],
             a.w + sides[4] + sides[5], a.c + sides[7]};
        return Below(2) ? Convolve(a) : a;
      }
      case 2:
        a.name = Op("ConcatV2", {a.name, Op("Sigmoid", {a.name}), along}, {{"N", 2}});
        size *= 2;
        return a;
      case 3: {
        const int first = Below(size), step = OneOf({1, 2, -1, -2});
        Ints begin(4), steps(4, 1);
        begin[axis + 1] = first;
        steps[axis + 1] = step;
        a.name = Op("StridedSlice", {a.name, List(begin), List(Ints(4)), List(steps)},
                    {{"Index", DT_INT32}, {"end_mask", 15}});
        size = (step > 0 ? size - 1 - first : first) / std::abs(step) + 1;
        return a;
      }
      case 4: {
        Ints begin(4), length(4, -1);
        begin[axis + 1] = Below(size);
        size = length[axis + 1] = 1 + Below(size - begin[axis + 1]);
        a.name = Op("Slice", {a.name, List(begin), List(length)}, {{"Index", DT_INT32}});
        return a;
      }
      case 5: {
        const int first = size % 2 ? Below(size) : size / 2;
        const Attrs attrs{{"num_split", 2}, {"Tlen", DT_INT32}};
        a.name = (size % 2 ? Op("SplitV", {a.name, List({first, -1}), along}, attrs)
                           : Op("Split", {along, a.name}, {attrs[0]})) +
                 ":1";
        size -= first;
        return a;
      }
      default: {
        const std::string parts = Op("Unpack", {a.name}, {{"num", size}, {"axis", axis + 1}});
        a.name = Op("Pack", {absl::StrCat(parts, ":", Below(size)), parts},
                    {{"N", 2}, {"axis", axis + 1}});
        size = 2;
        return a;
      }
    }
  }

  // A recurrent layer along the height, as Keras writes it.
  Image Recur(const Image& a) {
    using Helper = FunctionDefHelper;
    const std::string name = absl::StrCat("loop", graph.node_size());
    const std::vector<std::string> arguments{"i: int32",    "end: int32",  "state: float",
                                             "xs: variant", "ys: variant", "w: resource"};
    const Attrs floats{{"T", DT_FLOAT}}, items{{"element_dtype", DT_FLOAT}};
    *graph.mutable_library()->add_function() = Helper::Create(
        name + "_more", arguments, {"more: bool"}, {},
        {{{"less"}, "Less", {"i", "end"}, {{"T", DT_INT32}}}}, {{"more", "less:z:0"}});
    *graph.mutable_library()->add_function() = Helper::Create(
        name, arguments,
        {"a: int32", "b: int32", "c: float", "d: variant", "e: variant", "f: resource"}, {},
        {Helper::Const("one", 1),
         Helper::Const("any", -1),
         {{"next"}, "AddV2", {"i", "one:output:0"}, {{"T", DT_INT32}}},
         {{"item"}, "TensorListGetItem", {"xs", "i", "any:output:0"}, items},
         {{"read"}, "ReadVariableOp", {"w"}, {{"dtype", DT_FLOAT}}},
         {{"product"}, "MatMul", {"state", "read:value:0"}, floats},
         {{"sum"}, "AddV2", {"product:product:0", "item:item:0"}, floats},
         {{"y"}, "Tanh", {"sum:z:0"}, floats},
         {{"set"}, "TensorListSetItem", {"ys", "i", "y:y:0"}, items}},
        {{"a", "next:z:0"},
         {"b", "end"},
         {"c", "y:y:0"},
         {"d", "xs"},
         {"e", "set:output_handle:0"},
         {"f", "w"}});

    const Attrs lists{items[0], {"shape_type", DT_INT32}};
    const std::string steps =
        Reshape(Op("Transpose", {a.name, List({1, 0, 2, 3})}), {a.h, -1, a.c});
    const std::string loop = Untyped(
        "StatelessWhile",
        {Constant(0), Constant(a.h), Op("Mean", {steps, Constant(0)}),
         Untyped("TensorListFromTensor", {steps, List({-1, a.c})}, lists),
         Untyped("TensorListReserve", {Constant(-1), Constant(a.h)}, lists),
         Handle({a.c, a.c}, 1 / std::sqrt(a.c))},
        {{"T", DataTypeSlice{DT_INT32, DT_INT32, DT_FLOAT, DT_VARIANT, DT_VARIANT, DT_RESOURCE}},
         {"cond", Helper::FunctionRef(name + "_more")},
         {"body", Helper::FunctionRef(name)}});
    if (Below(2)) return Reshape(loop + ":2", 1, a.w, a.c);
    const std::string stacked = Reshape(
        Untyped("TensorListStack", {loop + ":4", Constant(-1)}, items), {a.h, -1, a.w, a.c});
    return {Op("Transpose", {stacked, List({1, 0, 2, 3})}), a.h, a.w, a.c};
  }

  Image Grow(Image a) {
    switch (Below(16)) {
      case 0:
      case 1:
      case 2:
      case 3: return Convolve(a);
      case 4:
      case 5: return Multiply(a);
      case 6:
      case 7:
      case 8: return Move(a);
      case 9: return Below(2) ? Upsample(a) : Recur(a);
      case 10: {
        const bool largest = Below(2);
        const std::string input = a.name;
        Ints taps;
        const Attrs attrs = Window(&a, &taps, false);
        a.name = Op(largest ? "MaxPool" : "AvgPool", {input}, attrs);
        return a;
      }
      case 11: {
        const std::string op = OneOf({"Mean", "Mean", "Sum", "Max"});
        const Ints axes = OneOf<Ints>({{1, 2}, {-1}, {2}, {1, 3}, {3, 2}});
        const std::string reduced =
            Op("Tanh", {Op(op, {a.name, List(axes)}, {{"keep_dims", true}})});
        a.name = Op(OneOf({"Mul", "Sub", "SquaredDifference"}), {a.name, reduced});
        return a;
      }
      case 12: {
        const std::string table = Handle({kTableRows, 1, 1, a.c}, 1);
        const Attrs attrs{{"dtype", DT_FLOAT}, {"Tindices", DT_INT32}};
        scatters.push_back(Untyped("ResourceScatterAdd", {table, "ids", Constant(0.25f)}, attrs));
        a.name = Op("AddV2", {a.name, Untyped("ResourceGather", {table, "ids"}, attrs)});
        return a;
      }
      case 13: {
        const std::string base = Positive(a.name);
        const std::string op = OneOf({"Log", "Sqrt", "Rsqrt", "Pow", "RealDiv"});
        a.name = op == "Pow"       ? Op(op, {base, Op("Tanh", {a.name})})
                 : op == "RealDiv" ? Op(op, {a.name, base})
                                   : Op(op, {base});
        return a;
      }
      case 14: {  // An earlier image of this shape, as in a residual block. No region takes the
                  // first op.
        const auto same = std::find_if(images_.begin(), images_.end(), [&](const Image& b) {
          return std::tie(a.h, a.w, a.c) == std::tie(b.h, b.w, b.c);
        });
        if (!Below(4))
          a.name = Op("_ListToArray", {a.name}, {{"Tin", DataTypeSlice{DT_FLOAT}}, {"N", 1}});
        a.name = Op("AddV2", {a.name, same->name});
        return a;
      }
      default: {
        const std::string op = OneOf(
            {"Elu", "Erf", "Erfc", "Exp", "LeakyRelu", "LogSoftmax", "Sigmoid", "Softmax", "Tanh"});
        a.name = Op(op, {op == "Exp" ? Op("Relu6", {a.name}) : a.name});
        return a;
      }
    }
  }

  std::mt19937 random_;
  bool large_;
  std::vector<Image> images_;
};

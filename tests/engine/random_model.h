// Seeded networks of the ops that have a lowering. Each value has four axes, with the channels
// last.
#ifndef TFLIBS_TESTS_ENGINE_RANDOM_MODEL_H_
#define TFLIBS_TESTS_ENGINE_RANDOM_MODEL_H_

#include "testing.h"

namespace tflibs::engine::test {

// `size` bounds the height, the width and the channels.
class RandomModel : public Model {
 public:
  // `given` may have the batch, the height and the width.
  RandomModel(int seed, int size, Sizes given = {}) : Model(seed), size_(size) {
    if (given.empty()) given = {1 + Below(2), Length(), Length()};
    values_.push_back(Input({given[0], given[1], given[2], Length()}));
    for (int i = 2 + Below(20); i > 0; --i) {
      const ValueId next = Grow(Pick());
      if (graph[next].shape.elements() <= 8 * size * size * size) values_.push_back(next);
    }
    graph.outputs = {values_.back(), Pick()};
  }

 private:
  int64_t Length() { return Below(4) ? 1 + Below(size_) : size_; }

  // Mostly the last, so that the graph is deep.
  ValueId Pick() { return values_[values_.size() - 1 - (Below(4) ? 0 : Below(values_.size()))]; }

  // Numbers so stay near 1, and errors small.
  ValueId Bound(ValueId x) { return Map(Below(2) ? "Tanh" : "Sigmoid", {x}); }

  ValueId Layer(ValueId x) {
    const int64_t channels = graph[x].shape[3];
    if (Below(2)) x = Map("Mul", {x, Weights({channels})});
    if (Below(2)) x = Map("BiasAdd", {x, Weights({channels})});
    if (Below(2)) x = Map(Below(2) ? "Relu" : "Relu6", {x});
    return Bound(x);
  }

  ValueId Transpose(ValueId x) {
    std::vector<int32_t> order{0, 1, 2, 3};
    std::shuffle(order.begin(), order.end() - Below(2), random);
    Shape shape;
    for (int axis : order) shape.Append(graph[x].shape[axis]);
    return Op("Transpose", {x, Ints(order)}, shape);
  }

  ValueId Grow(ValueId x) {
    const Shape shape = graph[x].shape;
    const Size n = shape[0], h = shape[1], w = shape[2], c = shape[3];
    const int axis = Below(4);
    Sizes sizes = shape.dimensions();
    switch (Below(16)) {
      case 0: return Map(Below(2) ? "Softmax" : "Cos", {x});
      case 1: return Transpose(x);
      case 2: return Op("Reshape", {x, Ints({})}, {n, w, h, c});
      case 3: {
        sizes[Below(2) ? 3 : axis] = 1;
        std::vector<int32_t> axes;
        for (int i = 0; i < 4; ++i) {
          if (sizes[i] != shape[i]) axes.push_back(i);
        }
        return Map("Sub", {x, Op(Below(2) ? "Mean" : "Max", {x, Ints(axes)}, Shape(sizes))});
      }
      case 4: return Bound(Map("AddV2", {x, Map("Square", {Map("Neg", {x})})}));
      case 5: return sizes[axis] = 1, Map("Mul", {x, Map("Erf", {Input(Shape(sizes))})});
      case 6: {
        const int64_t columns = Length();
        const ValueId weights = Below(4) ? Weights({c, columns}) : Input({c, columns});
        return Layer(Op("BatchMatMulV2", {x, weights}, {n, h, w, columns}));
      }
      case 7:
        if (h == 1) return x;
        return Bound(
            Op("Einsum", {x, Map("Relu", {x})}, {n, w, h, h}, {{"equation", "aecd,abcd->acbe"}}));
      case 8: {
        const int64_t size = 1 + 2 * Below(2);
        return Layer(Convolve(x, Weights({size, size, c, Length()}), "Conv2D", 1 + Below(4) / 3));
      }
      case 9:
        return Layer(Convolve(x, Weights({1 + Below(6), 1 + Below(6), c, 1}),
                              "DepthwiseConv2dNative", 1 + Below(2)));
      case 10: {
        const ValueId padded = Op("Pad", {x, Ints({0, 0, 1, 2, 2, 0, 0, 0})}, {n, h + 3, w + 2, c});
        return Below(2) ? padded : Layer(Convolve(padded, Weights({2, 2, c, Length()})));
      }
      case 11:
        return Op(Below(2) ? "MaxPool" : "AvgPool", {x}, {n, CeilDiv(h, 2), CeilDiv(w, 2), c},
                  {{"data_format", "NHWC"},
                   {"padding", "SAME"},
                   {"ksize", Integers{1, 3, 3, 1}},
                   {"strides", Integers{1, 2, 2, 1}}});
      case 12: {
        sizes[axis] *= 2;
        const ValueId both = Op("ConcatV2", {x, Map("Abs", {x}), Ints({axis})}, Shape(sizes));
        return Below(2) ? both
                        : Ops("SplitV", {both, Ints({}), Ints({axis})}, {shape, shape})[Below(2)];
      }
      case 13: {
        std::vector<int32_t> begin(4);
        sizes[axis] -= begin[axis] = Below(sizes[axis]);
        return Op("Slice", {x, Ints(begin), Ints({})}, Shape(sizes));
      }
      case 14: {
        const int64_t channels = Length();
        const ValueId y =
            Op("Conv2DBackpropInput", {Ints({0}), Weights({3, 3, channels, c}), x},
               {n, 2 * h, w, channels},
               {{"data_format", "NHWC"}, {"padding", "SAME"}, {"strides", Integers{1, 2, 1, 1}}});
        graph.values[y].type = ElementType::kFloat;
        return Bound(y);
      }
      default:
        return Op("FusedBatchNormV3",
                  {x, Weights({c}), Weights({c}), Weights({c}), Constant({c}, Numbers(c, 2))},
                  shape, {{"epsilon", 1e-3f}, {"data_format", "NHWC"}});
    }
  }

  const int size_;
  ValueIds values_;
};

}  // namespace tflibs::engine::test

#endif  // TFLIBS_TESTS_ENGINE_RANDOM_MODEL_H_

// What each operation means, written as plainly as possible and for float alone. Each access is
// checked, so a wrong stride fails the test.
#ifndef TFLIBS_TESTS_ENGINE_REFERENCE_H_
#define TFLIBS_TESTS_ENGINE_REFERENCE_H_

#include <numeric>
#include <optional>

#include "float_formulas.h"
#include "tf_targets/private/runtime/ir/graph.h"

namespace tflibs::engine::test {

using Numbers = std::vector<float>;

inline size_t OffsetOf(const Pattern& pattern, size_t index) {
  size_t offset = 0;
  for (const Dimension& axis : pattern) {
    const size_t size = axis.size, stride = axis.stride;
    offset += index % size * stride;
    index /= size;
  }
  return offset;
}

inline Numbers Load(const Numbers& tensor, const Pattern& pattern, size_t count) {
  Numbers numbers;
  for (size_t i = 0; i < count; ++i) numbers.push_back(tensor.at(OffsetOf(pattern, i)));
  return numbers;
}

// Of each `step` numbers it takes the first.
inline Numbers Store(const Numbers& numbers, const Pattern& pattern, size_t step) {
  Numbers tensor(numbers.size() / step, NAN);
  for (size_t i = 0; i < tensor.size(); ++i)
    tensor.at(pattern.empty() ? i : OffsetOf(pattern, i)) = numbers[i * step];
  return tensor;
}

inline Numbers Apply(Opcode opcode, const Numbers& a, const Numbers& b, size_t row) {
  Numbers result;
  for (size_t i = 0; i < a.size(); ++i) {
    if (opcode != Opcode::kRowSum && opcode != Opcode::kRowMax) {
      result.push_back(formulas::Evaluate(opcode, a[i], b[i]));
    } else if (i % row) {
      result.push_back(result.back());
    } else {
      const float *first = &a[i], *end = &a.at(i + row - 1) + 1;
      result.push_back(opcode == Opcode::kRowSum ? std::accumulate(first, end, 0.)
                                                 : *std::max_element(first, end));
    }
  }
  return result;
}

inline Numbers RunFused(const FusedKernel& kernel, const std::vector<Numbers>& inputs) {
  std::vector<Numbers> results;
  for (int i = 0; i < kernel.instruction_count; ++i) {
    const Instruction& instruction = kernel.instructions[i];
    const auto fetch = [&](Source source) {
      if (source.kind == Source::kResult) return results.at(source.index);
      if (source.kind == Source::kNumber) return Numbers(kernel.elements, instruction.number);
      return Load(inputs.at(source.index), PatternOf(kernel.loads[source.index]), kernel.elements);
    };
    results.push_back(
        Apply(instruction.opcode, fetch(instruction.a), fetch(instruction.b), kernel.row));
  }
  return Store(results.back(), PatternOf(kernel.store), kernel.one_per_row ? kernel.row : 1);
}

inline Integers Plain(const Sizes& sizes) { return {sizes.begin(), sizes.end()}; }

// Calls `visit` with each index of a shape, in order.
template <class Visit>
void ForEachIndex(const Shape& shape, Visit visit) {
  const Integers sizes = Plain(shape.dimensions()), strides = Plain(shape.strides());
  Integers index(shape.rank());
  for (int64_t flat = 0, count = shape.elements(); flat < count; ++flat) {
    for (int axis = 0; axis < shape.rank(); ++axis)
      index[axis] = flat / strides[axis] % sizes[axis];
    visit(index);
  }
}

inline int64_t Dot(const Integers& a, const Integers& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), int64_t{0});
}

inline Numbers Multiply(const Gemm& gemm, const Numbers& left, const Numbers& right) {
  std::vector<Loop> loops = gemm.batch;
  loops.insert(loops.end(), {gemm.rows, gemm.columns, gemm.depth});
  Integers sizes, a, b, c;
  for (const Loop& loop : loops)
    sizes.push_back(loop.size), a.push_back(loop.a), b.push_back(loop.b), c.push_back(loop.c);
  const Shape all(Sizes(sizes.begin(), sizes.end()));
  Numbers result(all.elements() / gemm.depth.size);
  ForEachIndex(all, [&](const Integers& i) {
    result.at(Dot(i, c)) += left.at(Dot(i, a)) * right.at(Dot(i, b));
  });
  return result;
}

// Calls `visit(output pixel, place in the kernel, offset of the input pixel)` within the input.
template <class Visit>
void ForEachInWindow(const Window& window, Visit visit) {
  const Extent &y = window.y, &x = window.x;
  ForEachIndex({window.images, y.output, x.output, y.kernel_size, x.kernel_size},
               [&](const Integers& i) {
                 const int64_t row = y.At(i[1], i[3]), column = x.At(i[2], i[4]);
                 if (y.Has(row) && x.Has(column))
                   visit((i[0] * y.output + i[1]) * x.output + i[2], i[3] * x.kernel_size + i[4],
                         window.Offset(i[0], row, column));
               });
}

// Runs one node. The only call that it knows is that of "Cos".
class Reference {
 public:
  Reference(const Graph& graph, const Node& node, std::vector<Numbers>* values)
      : graph_(graph), node_(node), values_(*values), out_(values_[node.outputs[0]]) {
    for (ValueId input : node.inputs) in_.push_back(values_[input]);
    out_.assign(graph[node.outputs[0]].shape.elements(), 0);
  }

  void operator()(const Call&) {
    TFLIBS_CHECK(node_.source->type == "Cos");
    for (size_t i = 0; i < out_.size(); ++i) out_[i] = std::cos(in_[0].at(i));
  }

  void operator()(const Primitive& primitive) {
    const size_t row = std::max<size_t>(primitive.row, 1), count = out_.size() * row;
    const auto fetch = [&](const Primitive::Operand& operand) {
      return operand.input == operand.kNumber ? Numbers(count, primitive.number)
                                              : Load(in_.at(operand.input), operand.pattern, count);
    };
    out_ = Store(
        Apply(primitive.opcode, fetch(primitive.operands[0]), fetch(primitive.operands[1]), row),
        primitive.store, row);
  }

  void operator()(const FusedKernel& kernel) { out_ = RunFused(kernel, in_); }
  void operator()(const View&) { out_ = in_[0]; }

  void operator()(const StridedCopy& copy) {
    out_.clear();
    ForEachIndex(copy.shape, [&](const Integers& i) {
      out_.push_back(in_[0].at(copy.start + Dot(i, Plain(copy.strides))));
    });
  }

  void operator()(const Concat& concat) {
    out_.clear();
    for (int64_t row = 0; row < concat.rows; ++row) {
      for (const Numbers& piece : in_) {
        const size_t width = piece.size() / concat.rows;
        out_.insert(out_.end(), piece.begin() + row * width, piece.begin() + (row + 1) * width);
      }
    }
  }

  void operator()(const Split& split) {
    for (ValueId piece : node_.outputs) values_[piece].clear();
    for (size_t next = 0; next < in_[0].size();) {
      for (ValueId piece : node_.outputs) {
        for (int64_t i = graph_[piece].shape.elements() / split.rows; i > 0; --i)
          values_[piece].push_back(in_[0].at(next++));
      }
    }
  }

  void operator()(const Pad& pad) {
    const Integers strides = Plain(graph_[node_.outputs[0]].shape.strides());
    size_t next = 0;
    ForEachIndex(graph_[node_.inputs[0]].shape, [&](const Integers& i) {
      out_.at(Dot(i, strides) + Dot(Plain(pad.before), strides)) = in_[0].at(next++);
    });
  }

  void operator()(const Gather&) {
    const size_t width = out_.size() / in_[1].size();
    for (size_t i = 0; i < out_.size(); ++i)
      out_[i] = in_[0].at(in_[1][i / width] * width + i % width);
  }

  void operator()(const Gemm& gemm) {
    out_ = Multiply(gemm, in_[0], in_[1]);
    Finish(gemm.epilogue.get());
  }

  void operator()(const Attention& attention) {
    const Numbers scores = Multiply(attention.scores, in_[0], in_[1]);
    std::vector<Numbers> loads;
    for (int i = 0, next = Attention::kFirstLoad; i < attention.weights->load_count; ++i)
      loads.push_back(attention.loads_scores[i] ? scores : in_.at(next++));
    out_ = Multiply(attention.values, RunFused(*attention.weights, loads), in_[2]);
  }

  void operator()(const Convolution& convolution) {
    const int64_t outputs = convolution.output_channels, groups = convolution.groups;
    const int64_t each = convolution.window.channels / groups;
    ForEachInWindow(convolution.window, [&](int64_t pixel, int64_t place, int64_t offset) {
      for (int64_t o = 0; o < outputs; ++o) {
        for (int64_t c = 0; c < each; ++c) {
          out_.at(pixel * outputs + o) += in_[0].at(offset + o / (outputs / groups) * each + c) *
                                          in_[1].at((place * each + c) * outputs + o);
        }
      }
    });
    Finish(convolution.epilogue.get());
  }

  void operator()(const Col2Im& col2im) {
    const Window& window = col2im.window;
    ForEachInWindow(window, [&](int64_t pixel, int64_t place, int64_t offset) {
      for (int64_t c = 0; c < window.channels; ++c)
        out_.at(offset + c) +=
            in_[0].at((pixel * window.kernel_size() + place) * window.channels + c);
    });
  }

  void operator()(const Pool& pool) {
    const int64_t channels = pool.window.channels;
    std::vector<Numbers> seen(out_.size());
    ForEachInWindow(pool.window, [&](int64_t pixel, int64_t, int64_t offset) {
      for (int64_t c = 0; c < channels; ++c)
        seen.at(pixel * channels + c).push_back(in_[0].at(offset + c));
    });
    for (size_t i = 0; i < out_.size(); ++i) {
      const double sum = std::accumulate(seen[i].begin(), seen[i].end(), 0.);
      out_[i] = pool.kind == Pool::kSum    ? sum
                : pool.kind == Pool::kMean ? sum / seen[i].size()
                                           : *std::max_element(seen[i].begin(), seen[i].end());
    }
  }

  void operator()(const Reduction& reduction) { (*this)(reduction.AsPool()); }

 private:
  void Finish(const Epilogue* epilogue) {
    for (size_t i = 0; epilogue && i < out_.size(); ++i) {
      const size_t c = i % epilogue->bias.size();
      out_[i] = std::clamp(out_[i] * epilogue->scale[c] + epilogue->bias[c], epilogue->bounds.min,
                           epilogue->bounds.max);
    }
  }

  const Graph& graph_;
  const Node& node_;
  std::vector<Numbers>& values_;
  Numbers& out_;
  std::vector<Numbers> in_;
};

// Gives a graph's outputs.
inline std::vector<Numbers> Interpret(const Graph& graph, const std::vector<Numbers>& inputs) {
  TFLIBS_CHECK(!Verify(graph));
  std::vector<Numbers> values(graph.values.size()), outputs;
  for (size_t id = 0; id < values.size(); ++id) {
    const Value& value = graph[id];
    if (!value.constant) continue;
    const auto all = [&](auto* first) { return Numbers(first, first + value.shape.elements()); };
    values[id] = value.type == ElementType::kInt32
                     ? all(reinterpret_cast<int32_t*>(value.constant->host))
                     : all(reinterpret_cast<float*>(value.constant->host));
  }
  for (size_t i = 0; i < inputs.size(); ++i) values[graph.inputs.at(i)] = inputs[i];
  for (const Node& node : graph.nodes) node.Visit(Reference(graph, node, &values));
  for (ValueId output : graph.outputs) outputs.push_back(values[output]);
  return outputs;
}

}  // namespace tflibs::engine::test

#endif  // TFLIBS_TESTS_ENGINE_REFERENCE_H_

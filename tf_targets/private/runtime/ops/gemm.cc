// Lowers MatMul, its batched forms and Einsum, all as equations, to one canonical product and the
// transpositions that the back end needs around it.
#include <array>
#include <set>

#include "rules.h"

namespace tflibs::engine::lower {
namespace {

// One letter for each axis of a tensor.
using Labels = std::string;
// Of the two operands, and of the result.
using Equation = std::array<Labels, 3>;

bool Has(const Labels& labels, char label) { return labels.find(label) != labels.npos; }

// Those of `labels` that are in `other`, or that are not.
Labels Filter(const Labels& labels, const Labels& other, bool inside) {
  Labels kept;
  for (char label : labels) {
    if (Has(other, label) == inside) kept += label;
  }
  return kept;
}

class Contraction {
 public:
  explicit Contraction(Lowering& op)
      : op_(op), a_{op.inputs()[0]}, b_{op.inputs()[1]}, c_{op.outputs()[0]} {}

  void Lower(const Equation& equation) {
    if (!Read(equation[0], &a_) || !Read(equation[1], &b_) || !Read(equation[2], &c_))
      return op_.GiveUp();
    // A label of one tensor alone stands for a sum or a broadcast beside the product.
    for (const auto& [label, size] : sizes_) {
      if (Has(a_.labels, label) + Has(b_.labels, label) + Has(c_.labels, label) < 2)
        return op_.GiveUp();
    }
    if (!c_.labels.empty() && Has(a_.labels, c_.labels.back())) {
      if (Has(b_.labels, c_.labels.back())) return op_.GiveUp();
      // The result's innermost axis is to be the columns. But weights that give one column stay on
      // the right, where they can be packed.
      const bool is_fed = !op_.Constant(1);
      if (is_fed || !Filter(b_.labels, a_.labels, false).empty()) std::swap(a_, b_);
    }
    op_.capabilities.has_strided_gemm ? AddStrided() : AddDense();
  }

 private:
  struct Matrix {
    ValueId value;
    Labels labels = {};  // Without the axes of size 1, so that a broadcast is a missing label.
  };

  // Gives each axis that "..." stands for a label of its own, counted from the last.
  bool Read(Labels labels, Matrix* matrix) {
    const Shape shape = op_.InfoOf(matrix->value).shape;
    if (const size_t at = labels.find("..."); at != labels.npos) {
      const int count = shape.rank() + 3 - labels.size();
      if (count < 0 || count > 10) return false;
      labels.replace(at, 3, Labels("0123456789").substr(10 - count));
    }
    if (labels.size() != shape.rank()) return false;
    // A label that repeats stands for a diagonal.
    if (std::set<char>(labels.begin(), labels.end()).size() != labels.size()) return false;
    for (int axis = 0; axis < shape.rank(); ++axis) {
      const Size size = shape[axis];
      if (size == 1) continue;
      if (!size || sizes_.emplace(labels[axis], size).first->second != size) return false;
      matrix->labels += labels[axis];
    }
    return true;
  }

  // Most equations need no transposition here, since each further axis can be a loop of its own.
  void AddStrided() {
    const Labels depth = Filter(b_.labels, c_.labels, false);
    const size_t outer = c_.labels.find_last_of(a_.labels) + 1;
    const Labels columns = c_.labels.substr(outer);
    const auto move_to_end = [&](Matrix* matrix, const Labels& last) {
      Arrange(matrix, Filter(matrix->labels, last, false) + last, AddTranspose);
    };
    move_to_end(&a_, depth);
    if (b_.labels.find(depth) == Labels::npos || b_.labels.find(columns) == Labels::npos)
      move_to_end(&b_, depth + columns);

    Gemm gemm{{}, LoopOver(depth), LoopOver(columns)};
    for (char label : c_.labels.substr(0, outer)) {
      const Loop inner = LoopOver({label});
      Loop* const last = gemm.batch.empty() ? nullptr : &gemm.batch.back();
      if (last && last->a == inner.a * inner.size && last->b == inner.b * inner.size) {
        *last = {last->size * inner.size, inner.a, inner.b, inner.c};
      } else {
        gemm.batch.push_back(inner);
      }
    }
    // The rows are the longest loop that does not move in B.
    const auto rows =
        std::max_element(gemm.batch.begin(), gemm.batch.end(), [](const Loop& x, const Loop& y) {
          return (x.b ? Size(0) : x.size) < (y.b ? Size(0) : y.size);
        });
    if (rows != gemm.batch.end() && !rows->b) {
      gemm.rows = *rows;
      gemm.batch.erase(rows);
    }
    op_.Finish(std::move(gemm), {a_.value, b_.value});
  }

  // TensorFlow's Einsum would make these transpositions too, each in a pass over memory. As
  // primitives, most become the way in which a fused kernel stores its result.
  void AddDense() {
    const Labels result = c_.labels;
    const Labels batch = Filter(Filter(result, a_.labels, true), b_.labels, true);
    const Labels depth = Filter(a_.labels, result, false);
    const Labels rows = Filter(result, b_.labels, false),
                 columns = Filter(result, a_.labels, false);
    // Each keeps its innermost axis, since the product can transpose a whole matrix.
    const auto arrange = [&](Matrix* matrix, const Labels& free) {
      const bool ends_free = !free.empty() && Has(free, matrix->labels.back());
      Arrange(matrix, batch + (ends_free ? depth + free : free + depth), AddFusedTranspose);
    };
    arrange(&a_, rows);
    arrange(&b_, columns);
    c_.labels = batch + rows + columns;
    const Gemm gemm{LoopOver(rows), LoopOver(depth), LoopOver(columns), {LoopOver(batch)}};
    c_.value = op_.Add(gemm, {a_.value, b_.value}, {op_.InfoOf(c_.value).type, ShapeOf(c_.labels)});
    Arrange(&c_, result, AddFusedTranspose);
  }

  void Arrange(Matrix* matrix, const Labels& labels, decltype(AddTranspose) transpose) {
    if (labels == matrix->labels) return;
    Integers order;
    for (char label : labels) order.push_back(matrix->labels.find(label));
    *matrix = {transpose(op_, matrix->value, ShapeOf(matrix->labels), order), labels};
  }

  Shape ShapeOf(const Labels& labels) const {
    Shape shape;
    for (char label : labels) shape.Append(sizes_.at(label));
    return shape;
  }

  // For axes that follow each other in each matrix that has them.
  Loop LoopOver(const Labels& labels) const {
    const auto stride = [&](const Matrix& matrix) -> Size {
      const size_t axis = labels.empty() ? Labels::npos : matrix.labels.find(labels.back());
      return axis == Labels::npos ? Size(0) : ShapeOf(matrix.labels).strides()[axis];
    };
    return {ShapeOf(labels).elements(), stride(a_), stride(b_), stride(c_)};
  }

  Lowering& op_;
  Matrix a_, b_, c_;
  std::map<char, Size> sizes_;
};

}  // namespace

void Einsum(Lowering& op) {
  const std::string text = op.Attr<std::string>("equation");
  const size_t comma = text.find(','), arrow = text.find("->");
  if (op.inputs().size() != 2 || arrow == text.npos || comma > arrow) return op.GiveUp();
  Contraction(op).Lower(
      {text.substr(0, comma), text.substr(comma + 1, arrow - comma - 1), text.substr(arrow + 2)});
}

LoweringRule MatMul(const char* transpose_a, const char* transpose_b) {
  return [=](Lowering& op) {
    // An adjoint of complex numbers is more than a transposition.
    const ElementType type = op.InfoOf(op.inputs()[0]).type;
    if (type == ElementType::kComplex64 || type == ElementType::kComplex128) return op.GiveUp();
    Contraction(op).Lower({op.Attr<int64_t>(transpose_a) ? "...km" : "...mk",
                           op.Attr<int64_t>(transpose_b) ? "...nk" : "...kn", "...mn"});
  };
}

}  // namespace tflibs::engine::lower

// MatMul, its batched forms and Einsum, all as equations. Most need no transposition, since a
// product follows strides.
#include <set>

#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "scheduler.h"

namespace tflibs::cpu {
namespace {

using tensorflow::TensorShape;

struct Term {
  int value;
  std::string labels;  // Without the axes of size 1, so that a broadcast is a missing label.
};

class Contraction {
 public:
  explicit Contraction(Scheduler& step) : step_(step) {}

  bool Add(const std::vector<std::string>& labels) {
    if (!step_.IsFloat()) return false;
    Term terms[] = {{step_.inputs()[0]}, {step_.inputs()[1]}, {step_.output()}};
    for (int i = 0; i < 3; ++i) {
      const Fact& fact = step_.Of(terms[i].value);
      if (fact.type != tensorflow::DT_FLOAT || fact.shape.dims() != labels[i].size()) return false;
      for (int axis = 0; axis < fact.shape.dims(); ++axis) {
        const int64_t size = fact.shape.dim_size(axis);
        if (size == 1) continue;
        if (!size || sizes_.emplace(labels[i][axis], size).first->second != size) return false;
        terms[i].labels += labels[i][axis];
      }
    }
    auto& [a, b, c] = terms;
    for (const auto& [label, size] : sizes_) {
      if (Has(a, label) + Has(b, label) + Has(c, label) < 2) return false;
    }
    if (!c.labels.empty()) {
      const char last = c.labels.back();
      if (Has(a, last) && Has(b, last)) return false;
      // Constant weights stay on the right even if they give one column.
      const bool has_columns =
          absl::c_any_of(b.labels, [&](char each) { return !Has(terms[0], each); });
      if (Has(a, last) && has_columns) std::swap(a, b);
    }

    if (!Suits(a, b, c)) return false;

    std::string depth, columns;
    for (char label : b.labels) depth += Has(c, label) ? "" : std::string(1, label);
    for (size_t i = c.labels.size(); i > 0 && !Has(a, c.labels[i - 1]); --i)
      columns.insert(0, 1, c.labels[i - 1]);
    if (!absl::EndsWith(a.labels, depth)) MoveToEnd(&a, depth);
    if (!absl::StrContains(b.labels, depth) || !absl::StrContains(b.labels, columns))
      MoveToEnd(&b, depth + columns);

    const auto loop = [&](const std::string& some) {
      if (some.empty()) return Loop();
      return Loop{ShapeOf(some).num_elements(), StrideOf(a, some.back()), StrideOf(b, some.back()),
                  StrideOf(c, some.back())};
    };
    Product product{{}, loop(depth), loop(columns)};
    for (char label : c.labels.substr(0, c.labels.size() - columns.size())) {
      const Loop inner = loop({label});
      Loop* const outer = product.batch.empty() ? nullptr : &product.batch.back();
      if (outer && outer->a == inner.a * inner.size && outer->b == inner.b * inner.size) {
        *outer = {outer->size * inner.size, inner.a, inner.b, inner.c};
      } else {
        product.batch.push_back(inner);
      }
    }
    // The rows are the longest loop that does not move in B.
    const auto rows = absl::c_max_element(product.batch, [](const Loop& x, const Loop& y) {
      return (x.b ? 0 : x.size) < (y.b ? 0 : y.size);
    });
    if (rows != product.batch.end() && !rows->b) {
      product.rows = *rows;
      product.batch.erase(rows);
    }
    AddProduct(step_, product, a.value, b.value, c.value);
    return true;
  }

 private:
  static bool Has(const Term& term, char label) { return absl::StrContains(term.labels, label); }

  // Whether a product beats TensorFlow's kernel, which has loops of its own for vectors.
  bool Suits(const Term& a, const Term& b, const Term& c) const {
    int64_t rows = 1, columns = 1, depth = 1, work = 1;
    for (const auto& [label, size] : sizes_) {
      work *= size;
      if (!Has(c, label)) depth *= size;
      if (!Has(b, label)) rows *= size;
      if (!Has(a, label)) columns *= size;
    }
    // Calling that kernel takes as long as this much work.
    if (work <= 4096) return true;
    const bool packs_for_one_row = rows == 1 && !step_.Of(b.value).constant;
    const bool mostly_padding = columns == 1 || (columns < 16 && depth > 16384);
    return !packs_for_one_row && !mostly_padding;
  }

  TensorShape ShapeOf(const std::string& labels) const {
    TensorShape shape;
    for (char label : labels) shape.AddDim(sizes_.at(label));
    return shape;
  }

  int64_t StrideOf(const Term& term, char label) const {
    return Has(term, label) ? StridesOf(ShapeOf(term.labels))[term.labels.find(label)] : 0;
  }

  void MoveToEnd(Term* term, const std::string& last) {
    std::string labels;
    for (char label : term->labels)
      labels += absl::StrContains(last, label) ? "" : std::string(1, label);
    labels += last;
    std::vector<int64_t> order;
    for (char label : labels) order.push_back(term->labels.find(label));
    *term = {AddTransposed(step_, term->value, ShapeOf(term->labels), order), labels};
  }

  Scheduler& step_;
  std::map<char, int64_t> sizes_;
};

// Gives each axis that "..." stands for a label of its own, counted from the last.
bool AddEquation(Scheduler& step, std::string equation) {
  std::vector<std::string> labels =
      absl::StrSplit(absl::StrReplaceAll(equation, {{"->", ","}}), ',');
  if (labels.size() != 3 || step.inputs().size() != 2) return false;
  for (int i = 0; i < 3; ++i) {
    const int rank = (i < 2 ? step.InputShape(i) : step.OutputShape()).dims();
    const int count = rank + 3 - labels[i].size();
    if (const size_t at = labels[i].find("..."); at != labels[i].npos) {
      if (count < 0 || count > 10) return false;
      labels[i].replace(at, 3, std::string("0123456789").substr(10 - count));
    }
    if (std::set<char>(labels[i].begin(), labels[i].end()).size() != labels[i].size()) return false;
  }
  return Contraction(step).Add(labels);
}

bool MatMul(Scheduler& step) {
  const bool batched = step.op() != "MatMul";
  const bool left = step.Attr<bool>(batched ? "adj_x" : "transpose_a");
  const bool right = step.Attr<bool>(batched ? "adj_y" : "transpose_b");
  return AddEquation(
      step, absl::StrCat(left ? "...km," : "...mk,", right ? "...nk" : "...kn", "->...mn"));
}

}  // namespace

void AddProduct(Scheduler& step, Product product, int a, int b, int c, bool last) {
  std::shared_ptr<const Packed> packed;
  if (step.Of(b).constant && absl::c_none_of(product.batch, [](Loop loop) { return loop.b; })) {
    const int64_t channels = product.groups.size * product.columns.size;
    const Epilogue epilogue = last ? step.TakeEpilogue(channels) : Epilogue(channels);
    product.bounds = epilogue.bounds;
    packed = step.Pack(product, b, epilogue,
                       {product.depth.size, product.depth.b, product.columns.size,
                        product.columns.b, product.groups.size});
  }
  Schedule& schedule = step.schedule();
  const Address left = schedule.Read(a), right = schedule.Read(b), result = schedule.Write(c);
  schedule.Add([=](const Frame& frame) {
    product.Run(frame.At(left), packed ? packed->buffer.data() : frame.At(right), packed != nullptr,
                frame.At(result), frame.team);
    return true;
  });
}

Scheduler::Functions Contractions() {
  return {
      {"BatchMatMul", MatMul},
      {"BatchMatMulV2", MatMul},
      {"Einsum",
       [](Scheduler& step) { return AddEquation(step, step.Attr<std::string>("equation")); }},
      {"MatMul", MatMul},
  };
}

}  // namespace tflibs::cpu

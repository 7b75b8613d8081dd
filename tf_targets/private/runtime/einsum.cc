#include "einsum.h"

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "tensorflow/core/public/version.h"

namespace tflibs {
namespace {

// One letter for each axis of a tensor.
using Labels = std::string;

bool Has(const Labels& labels, char label) { return labels.find(label) != labels.npos; }

// Those of `labels` that are in `other`, or that are not.
Labels Filter(const Labels& labels, const Labels& other, bool inside) {
  Labels kept;
  std::copy_if(labels.begin(), labels.end(), std::back_inserter(kept),
               [&](char label) { return Has(other, label) == inside; });
  return kept;
}

bool IsPlain(const Labels& labels) {
  return !labels.empty() && std::all_of(labels.begin(), labels.end(), absl::ascii_isalpha) &&
         std::set<char>(labels.begin(), labels.end()).size() == labels.size();
}

// For each axis of `to`, its place in `from`.
std::vector<int> OrderOf(const Labels& from, const Labels& to) {
  std::vector<int> order;
  for (char label : to) order.push_back(from.find(label));
  return order;
}

int AddTransposed(Trace* trace, int value, const std::vector<int>& order) {
  Fact fact = trace->facts[value];
  for (size_t axis = 0; axis < order.size(); ++axis)
    fact.shape.set_dim(axis, trace->facts[value].shape.dim_size(order[axis]));
  return trace->Add(fact);
}

}  // namespace

StatusOr<std::optional<SplitProduct>> SplitEinsum(tensorflow::DeviceBase* device, const Step& step,
                                                  Trace* trace) {
  const std::optional<SplitProduct> none;
  if (step.kernel->type_string() != "Einsum" || step.inputs.size() != 2) return none;
  tensorflow::NodeDef node = step.kernel->def();
  std::string& equation = *(*node.mutable_attr())["equation"].mutable_s();
  std::vector<Labels> labels = absl::StrSplit(equation, absl::ByAnyChar(",->"), absl::SkipEmpty());
  if (labels.size() != 3 || !std::all_of(labels.begin(), labels.end(), IsPlain)) return none;
  const Labels output = labels[2];

  // The result's last axis should be the second operand's, so that it stays the innermost.
  SplitProduct split{{}, step, {}};
  if (!Has(labels[1], output.back())) {
    std::swap(labels[0], labels[1]);
    std::swap(split.product.inputs[0], split.product.inputs[1]);
  }
  const Labels batch = Filter(Filter(output, labels[0], true), labels[1], true);
  const Labels contracted = Filter(labels[0], output, false);
  Labels arranged[2], result = batch;
  for (int side : {0, 1}) {
    const Labels free = Filter(Filter(output, labels[side], true), batch, false);
    arranged[side] =
        Has(free, labels[side].back()) ? batch + contracted + free : batch + free + contracted;
    if (!std::is_permutation(arranged[side].begin(), arranged[side].end(), labels[side].begin(),
                             labels[side].end()))
      return none;
    result += free;
    if (arranged[side] == labels[side]) continue;
    int& input = split.product.inputs[side];
    const std::vector<int> order = OrderOf(labels[side], arranged[side]);
    const int transposed = AddTransposed(trace, input, order);
    const std::optional<Primitive> copy = Transposition(*trace, input, order, transposed);
    if (!copy) return none;
    split.before.push_back(*copy);
    input = transposed;
  }
  if (result != output) {
    split.product.first_output = AddTransposed(trace, step.first_output, OrderOf(output, result));
    const std::optional<Primitive> copy = Transposition(*trace, split.product.first_output,
                                                        OrderOf(result, output), step.first_output);
    if (!copy) return none;
    split.after.push_back(*copy);
  }
  equation = absl::StrCat(arranged[0], ",", arranged[1], "->", result);
  TF_ASSIGN_OR_RETURN(split.product.kernel, MakeKernel(device, node, TF_GRAPH_DEF_VERSION));
  return std::optional(std::move(split));
}

}  // namespace tflibs

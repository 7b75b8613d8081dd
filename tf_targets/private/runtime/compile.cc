#include "compile.h"

#include <set>

#include "passes/passes.h"

namespace tflibs::engine {
namespace {

std::vector<Buffer> EvaluateConstants(Graph graph, Backend& backend, ExecutionContext& context) {
  FuseElementwise(&graph, backend.capabilities);
  std::string failure;
  const std::unique_ptr<Executable> executable = backend.Compile(graph, context, &failure);
  std::vector<Output> outputs(graph.outputs.size());
  if (!executable || executable->Run(context, outputs.data())) return {};
  std::vector<Buffer> buffers;
  for (const Output& output : outputs) {
    TFLIBS_CHECK(!output.offset);  // Only a slice has one.
    buffers.push_back(output.buffer);
  }
  return buffers;
}

Buffer EvaluateOne(Operation operation, const std::vector<Value>& inputs, const TensorInfo& output,
                   Backend& backend, ExecutionContext& context) {
  const SourceOp source;
  Graph graph;
  Node node{std::move(operation), &source};
  for (const Value& input : inputs) node.inputs.push_back(graph.Add(input, input.constant));
  graph.outputs = node.outputs = {graph.Add(output)};
  graph.nodes = {node};
  const std::vector<Buffer> outputs = EvaluateConstants(std::move(graph), backend, context);
  return outputs.empty() ? nullptr : outputs[0];
}

using Pass = std::pair<const char*, std::function<void()>>;

// A fault of a pass costs speed, and no result.
std::string RunPasses(std::initializer_list<Pass> passes, const Graph& graph,
                      const PassObserver& observe) {
  for (const auto& [name, run] : passes) {
    run();
    if (const char* broken = Verify(graph))
      return std::string("a fault in ") + name + ": " + broken;
    if (observe) observe(name, graph);
  }
  return "";
}

// The values that a run reads: the inputs of the nodes, and the outputs of the graph.
ValueIds ValuesRead(const Graph& graph) {
  const Uses uses(graph);
  ValueIds read;
  for (size_t value = 0; value < graph.values.size(); ++value) {
    if (uses.IsUsed(value)) read.push_back(value);
  }
  return read;
}

}  // namespace

std::string Optimise(Graph* graph, Backend& backend, ExecutionContext& context,
                     const PassObserver& observe) {
  const Capabilities& capabilities = backend.capabilities;
  const auto evaluate = [&](Graph part) {
    return EvaluateConstants(std::move(part), backend, context);
  };
  const Deriver derive = [&](Operation operation, const auto& weights, const TensorInfo& form) {
    return backend.derived_weights.Find(weights, form, backend.budget.get(), [&] {
      return EvaluateOne(operation, weights, form, backend, context);
    });
  };
  return RunPasses({{"import", [] {}},
                    {"lower_ops", [&] { LowerOps(graph, capabilities); }},
                    {"fold_constants", [&] { FoldConstants(graph, evaluate); }},
                    {"fuse_padding", [&] { FusePadding(graph); }},
                    {"fuse_epilogues", [&] { FuseEpilogues(graph, capabilities); }},
                    {"fold_transposes", [&] { FoldTransposes(graph, capabilities); }},
                    {"narrow_products", [&] { NarrowProducts(graph, capabilities, derive); }},
                    {"fuse_elementwise", [&] { FuseElementwise(graph, capabilities); }},
                    {"merge_products", [&] { MergeProducts(graph, capabilities, derive); }}},
                   *graph, observe);
}

Compiled MakePlan(Graph graph, Backend& backend, ExecutionContext& context,
                  const PassObserver& observe) {
  std::string failure = RunPasses(
      {{"fuse_attention", [&] { FuseAttention(&graph, backend.capabilities); }}}, graph, observe);
  if (!failure.empty()) return {nullptr, failure};

  const auto plan = std::make_shared<Plan>(backend.budget.get());
  std::set<const Storage*> counted;
  for (ValueId id : ValuesRead(graph)) {
    const Value& value = graph[id];
    if (!value.shape.is_known()) return {nullptr, "a shape is known only at run time"};
    const Storage* const constant = value.constant.get();
    if (constant && !constant->is_shared && counted.insert(constant).second &&
        !plan->constants.Grow(constant->bytes)) {
      return {nullptr, "no memory for its constants"};
    }
  }
  for (ValueId output : graph.outputs) plan->outputs.push_back(graph[output]);
  plan->executable = backend.Compile(graph, context, &failure);
  return plan->executable ? Compiled{plan} : Compiled{nullptr, failure};
}

}  // namespace tflibs::engine

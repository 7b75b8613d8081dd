#include "effects.h"

#include "../ops/ops.h"
#include "ref_variables.h"
#include "tensorflow/core/framework/graph.pb.h"

namespace tflibs::tf {
namespace {

using tensorflow::Edge;
using tensorflow::Graph;
using tensorflow::Node;

// TensorFlow calls these stateful, though they only read or check.
constexpr absl::string_view kOpsWithoutEffect[] = {"_Arg",
                                                   "_Retval",
                                                   "Assert",
                                                   "CheckNumerics",
                                                   "HashTableV2",
                                                   "LookupTableFindV2",
                                                   "LookupTableSizeV2",
                                                   "MutableHashTableV2",
                                                   "RandomStandardNormal",
                                                   "RandomUniform"};

// Parts of the names of the ops that may wait.
constexpr absl::string_view kWaiting[] = {"Accumulator", "Barrier", "Collective", "Iterator",
                                          "Mutex",       "Peek",    "Queue",      "ReaderRead",
                                          "Stage",       "Unstage"};

// Whether anything is done to the variables of a node's outputs but to read them, or to pass them
// on.
bool MayWrite(const Node* source, std::set<const Node*>* seen) {
  for (const Edge* edge : source->out_edges()) {
    if (edge->IsControlEdge()) continue;
    const tensorflow::DataType type = source->output_type(edge->src_output());
    const Node* user = edge->dst();
    if ((type != tensorflow::DT_RESOURCE && type != tensorflow::DT_VARIANT) ||
        !seen->insert(user).second) {
      continue;
    }
    // A loop of ours lets no handle out.
    if (user->type_string() == engine::kLoopOp) continue;
    if (!(user->IsIdentity() || user->IsControlFlow() || IsRegionOp(user)) || MayWrite(user, seen))
      return true;
  }
  return false;
}

// Whether a function that it calls finds a variable by name, and so needs no handle from here.
bool CallsWithVariables(const Node* node, const tensorflow::FunctionLibraryDefinition& library) {
  const auto has_attr = [](const auto& attr) {
    return attr.second.has_func() || attr.second.list().func_size();
  };
  if (absl::c_none_of(node->def().attr(), has_attr) && !library.Contains(node->type_string()))
    return false;
  tensorflow::GraphDef alone;
  *alone.add_node() = node->def();
  const tensorflow::FunctionLibraryDefinition called = library.ReachableDefinitions(alone);
  return absl::c_any_of(called.ListFunctionNames(), [&](const std::string& name) {
    return absl::c_any_of(called.Find(name)->node_def(),
                          [](const auto& each) { return each.op() == "VarHandleOp"; });
  });
}

}  // namespace

bool IsRegionOp(const Node* node) {
  const engine::OpInfo* const op = engine::FindOp(node->type_string());
  return op && !(op->flags & engine::OpInfo::kOnlyInLoops);
}

bool HasEffect(const Node* node) {
  return node->op_def().is_stateful() && !IsRegionOp(node) &&
         !absl::c_linear_search(kOpsWithoutEffect, node->type_string()) &&
         !absl::StartsWith(node->type_string(), "TensorArray");
}

bool MayWaitForOthers(const Node* node) {
  return absl::c_any_of(kWaiting, [&](absl::string_view part) {
    return absl::StrContains(node->type_string(), part);
  });
}

std::string DeviceTypeOf(const Node* node) {
  tensorflow::DeviceNameUtils::ParsedName device;
  tensorflow::DeviceNameUtils::ParseFullName(node->assigned_device_name(), &device);
  return device.type;
}

bool IsAllOnCpu(const Graph& graph) {
  return absl::c_all_of(graph.op_nodes(), [](const Node* node) {
    return DeviceTypeOf(node) == tensorflow::DEVICE_CPU;
  });
}

std::set<const Node*> SteadyRefVariables(const Graph& graph) {
  std::set<const Node*> variables;
  for (const Node* node : graph.op_nodes()) {
    if (absl::c_any_of(node->input_types(), IsRefToNumbers)) return {};
    const auto is_op = [](const Node* each) { return each->IsOp(); };
    if (node->IsVariable() && IsRefToNumbers(node->output_type(0)) &&
        absl::c_none_of(node->in_nodes(), is_op))
      variables.insert(node);
  }
  return variables;
}

const char* WhyNoRegions(const Graph& graph, const tensorflow::FunctionLibraryDefinition& library) {
  // A GPU's ops share one thread, and in another order one that waits may keep it for ever.
  if (!IsAllOnCpu(graph) && absl::c_any_of(graph.op_nodes(), MayWaitForOthers))
    return "an op may wait for another";
  std::set<const Node*> seen;
  for (const Node* node : graph.op_nodes()) {
    // It gets its feeds one by one, and a region would wait for them all.
    if (node->IsRecv()) return "the run is a partial one";
    if (CallsWithVariables(node, library) ||
        ((node->IsArg() || node->type_string() == "VarHandleOp") && MayWrite(node, &seen))) {
      return "the run may write a variable";
    }
  }
  return nullptr;
}

}  // namespace tflibs::tf

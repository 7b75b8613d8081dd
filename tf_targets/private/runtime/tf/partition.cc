// Replaces the parts of a run's graph that only compute, on one device, with one op each. That op
// sees the real shapes and the variables' values, which no pass over the graph can.
//
// It does nothing for a device without a kernel for that op, or in a run that writes a variable.
#include <atomic>
#include <map>
#include <set>

#include "control_flow.h"
#include "effects.h"
#include "inline_calls.h"
#include "region_op.h"
#include "tensorflow/core/framework/graph.pb.h"
#include "tensorflow/core/framework/memory_types.h"
#include "tensorflow/core/graph/algorithm.h"
#include "tensorflow/core/graph/node_builder.h"
#include "tensorflow/core/protobuf/rewriter_config.pb.h"
#include "tensorflow/core/public/session_options.h"

namespace tflibs::tf {
namespace {

using engine::kLoopOp;
using engine::OpInfo;
using tensorflow::Edge;
using tensorflow::Graph;
using tensorflow::Node;

// With fewer ops at work, copying the inputs and outputs costs as much as a plan saves.
constexpr int kMinOps = 2;
// A loop's rounds often only count and index, which TensorFlow's executor does more quickly.
constexpr int kMinOpsInLoop = 8;
// A region's body holds a copy of each smaller constant. A larger one stays outside and is an
// input, so that it is never copied, and that all regions share it.
constexpr size_t kMaxCopiedBytes = 16 << 10;

bool Is(const Node* node, OpInfo::Flag flag) { return engine::OpHas(node->type_string(), flag); }

// Whether an input decides the shapes of the outputs, though the kernel takes it on its device.
bool IsShaping(const Node* node, int input) {
  std::vector<int> counters;
  if (node->type_string() == kLoopOp && TryGetNodeAttr(node->attrs(), "counters", &counters))
    return absl::c_linear_search(counters, input);
  return absl::c_linear_search(engine::FindOp(node->type_string())->shaping_inputs, input);
}

// For a fixed node. A GPU keeps its int32 on the host, where a region takes no constant.
bool StaysOutside(const Node* node) {
  return node->IsVariable() ||
         (node->IsConstant() && node->output_type(0) != tensorflow::DT_INT32 &&
          node->def().ByteSizeLong() > kMaxCopiedBytes);
}

// Whether the counts have it. The others only pass tensors on, or describe them.
bool Works(const Node* node) {
  return !node->IsArg() && !node->IsRetval() && !node->IsControlFlow() &&
         !Is(node, OpInfo::kCannotFail) && node->type_string() != "ReadVariableOp" &&
         !node->IsLoopCond() && !node->IsVariable();
}

struct Traits {
  tensorflow::MemoryTypeVector input_memory, output_memory;
  bool on_cpu = false;
  bool target = false;   // It must run though nothing reads it: the caller asks, or it may fail.
  bool ordered = false;  // It has an effect, or comes before one.
  bool steers = false;   // It is control flow, or only passes on what comes from that.
  bool in_loop = false;
  bool able = false;   // Its op and device allow it into a region.
  bool pure = false;   // Neither it nor anything before it has an effect.
  bool fixed = false;  // It follows from constants and variables. Each region has a copy.
  bool known = false;  // It follows from those and from shapes.
  bool member = false;
  const Node* origin = nullptr;  // The constant, variable or handle that it is, or passes on.
  // Members with the same gates and level form a region. A path that leaves a region leads to a
  // higher level, or to gates from which none leads back.
  std::set<std::string> gates;  // As in `ControlContext`.
  int level = 0;
};

class Partitioner {
 public:
  Partitioner(Graph* graph, const tensorflow::ConfigProto& config, Counts* counts)
      : graph_(graph),
        config_(config),
        counts_(*counts),
        only_cpu_(IsAllOnCpu(*graph)),
        order_(OrderOfOneRound(*graph)),
        traits_(graph->num_node_ids()) {}

  Status Run() {
    if (only_cpu_) ref_variables_ = SteadyRefVariables(*graph_);
    const std::vector<ControlContext> contexts = FindControlContexts(*graph_, order_);
    for (Node* node : order_) Describe(node, contexts[node->id()]);
    if (device_.empty()) return CountLeft();
    for (auto each = order_.rbegin(); each != order_.rend(); ++each) {
      const bool ordered =
          HasEffect(*each) ||
          absl::c_any_of((*each)->out_nodes(), [&](Node* user) { return Of(user).ordered; });
      Of(*each).ordered = ordered;
    }
    for (Node* node : order_) SimplifyEdges(node);
    RemoveUnused(/*may_fail=*/false);
    for (Node* node : order_) Of(node).target |= IsUnused(node);
    std::map<std::pair<int, std::set<std::string>>, std::vector<Node*>> regions;
    for (Node* node : order_) Of(node).steers ? ClassifySteering(node) : Classify(node);
    for (Node* node : order_) {
      if (Of(node).member) regions[{Of(node).level, Of(node).gates}].push_back(node);
    }
    for (const auto& [key, members] : regions) TF_RETURN_IF_ERROR(Replace(members));
    // The regions have their own copies.
    RemoveUnused(/*may_fail=*/true);
    if (only_cpu_) KeepInCaller();
    for (Node* node : order_) MoveToRegion(node);
    tensorflow::FixupSourceAndSinkEdges(graph_);
    return CountLeft();
  }

 private:
  Status CountLeft() {
    for (const Node* node : order_) {
      if (!Works(node)) continue;
      const Traits& traits = Of(node);
      const std::string& op = node->type_string();
      ++counts_.Of(kOpsLeft, !IsRegionOp(node) ? "the engine lacks " + op
                             : !traits.able    ? "the engine lacks the type or the device of " + op
                             : traits.member || traits.fixed ? "too few are together"
                                                             : "a shape depends on data at " + op);
    }
    return OkStatus();
  }

  Traits& Of(const Node* node) {
    if (node->id() >= traits_.size()) traits_.resize(node->id() + 1);
    return traits_[node->id()];
  }

  static std::vector<const Edge*> EdgesInto(const Node* node) {
    std::vector<const Edge*> edges;
    for (const Edge* edge : node->in_edges()) {
      if (edge->src()->IsOp()) edges.push_back(edge);
    }
    std::sort(edges.begin(), edges.end(),
              [](const Edge* a, const Edge* b) { return a->dst_input() < b->dst_input(); });
    return edges;
  }

  void Describe(const Node* node, const ControlContext& context) {
    const std::string device = DeviceTypeOf(node);
    Traits& traits = Of(node);
    traits.on_cpu = device == tensorflow::DEVICE_CPU;
    const bool described =
        tensorflow::MemoryTypesForNode(graph_->op_registry(), tensorflow::DeviceType(device),
                                       node->def(), &traits.input_memory, &traits.output_memory)
            .ok();
    traits.output_memory.resize(node->num_outputs());
    traits.target = IsUnused(node);
    const std::vector<const Edge*> edges = EdgesInto(node);
    traits.steers =
        node->IsControlFlow() ||
        ((node->IsIdentity() || node->type_string() == "NoOp") && !edges.empty() &&
         absl::c_all_of(edges, [&](const Edge* edge) { return Of(edge->src()).steers; }));
    traits.in_loop = !context.frames.empty();
    traits.gates = context.gates;
    if (!described || traits.steers || !IsRegionOp(node) || !HasPlainTypes(node)) return;
    if (device_.empty() && traits.on_cpu == only_cpu_ && HasRegions(device))
      device_ = node->assigned_device_name();
    traits.able = node->assigned_device_name() == device_;
  }

  static bool HasRegions(const std::string& device_type) {
    const tensorflow::KernelList kernels = tensorflow::GetRegisteredKernelsForOp(kRegionOp);
    return std::any_of(kernels.kernel().begin(), kernels.kernel().end(),
                       [&](const auto& kernel) { return kernel.device_type() == device_type; });
  }

  // Numbers, the handle of a variable that has a name, or a list that only a loop of ours uses.
  bool HasPlainTypes(const Node* node) const {
    if (node->type_string() == "VarHandleOp") {
      return tensorflow::GetNodeAttrString(node->attrs(), "shared_name") !=
             tensorflow::ResourceHandle::ANONYMOUS_NAME;
    }
    const auto is_loop = [](const Node* each) { return each->type_string() == kLoopOp; };
    const bool with_lists =
        is_loop(node) ||
        (node->type_string() == "TensorListStack" && absl::c_any_of(node->in_nodes(), is_loop)) ||
        (Is(node, OpInfo::kUsesList) && absl::c_any_of(node->out_nodes(), is_loop));
    const auto plain = [&](tensorflow::DataType type) {
      return type == tensorflow::DT_RESOURCE || (type == tensorflow::DT_VARIANT && with_lists) ||
             (!tensorflow::IsRefType(type) && tensorflow::DataTypeCanUseMemcpy(type));
    };
    const std::vector<const Edge*> edges = EdgesInto(node);
    return std::all_of(node->output_types().begin(), node->output_types().end(), plain) &&
           std::all_of(edges.begin(), edges.end(), [&](const Edge* edge) {
             return edge->IsControlEdge() || ref_variables_.count(edge->src()) ||
                    plain(edge->src()->output_type(edge->src_output()));
           });
  }

  // Only an effect need wait for a pure node. Nor need a variable's handle pass through an
  // Identity, or anything through the IdentityN that a custom gradient leaves, as in Keras's swish.
  void SimplifyEdges(Node* node) {
    Traits& traits = Of(node);
    traits.pure = node->IsArg() || IsRegionOp(node);
    for (const Edge* edge : EdgesInto(node)) {
      Node* source = edge->src();
      traits.pure &= Of(source).pure;
      if (edge->IsControlEdge()) {
        if (Of(source).pure && !traits.ordered) graph_->RemoveControlEdge(edge);
      } else if (Of(source).pure && !traits.ordered &&
                 (source->type_string() == "IdentityN" ||
                  (source->IsIdentity() && source->output_type(0) == tensorflow::DT_RESOURCE))) {
        const Edge* before = EdgesInto(source)[edge->src_output()];
        graph_->UpdateEdge(before->src(), before->src_output(), node, edge->dst_input())
            .IgnoreError();
      }
    }
  }

  static bool IsUnused(const Node* node) {
    return std::all_of(node->out_nodes().begin(), node->out_nodes().end(),
                       [](Node* user) { return user->IsSink(); });
  }

  static bool HasOneUser(const Node* node) { return node->out_edges().size() == 1; }

  void RemoveUnused(bool may_fail) {
    for (auto each = order_.rbegin(); each != order_.rend(); ++each) {
      Node* node = *each;
      if ((Of(node).pure || (Of(node).fixed && !Of(node).steers)) && !Of(node).target &&
          !node->IsArg() && IsUnused(node) && (may_fail || Is(node, OpInfo::kCannotFail))) {
        graph_->RemoveNode(std::exchange(*each, nullptr));
      }
    }
    order_.erase(std::remove(order_.begin(), order_.end(), nullptr), order_.end());
  }

  bool ComesFromHost(const Edge* edge) {
    const Traits& source = Of(edge->src());
    return source.on_cpu || source.output_memory[edge->src_output()] == tensorflow::HOST_MEMORY;
  }

  bool CanBeKey(const Edge* edge) {
    const tensorflow::DataType type = edge->src()->output_type(edge->src_output());
    return ComesFromHost(edge) && (type == tensorflow::DT_INT32 || type == tensorflow::DT_INT64);
  }

  // It stays outside, but a region sees through it to constants, variables and shapes.
  void ClassifySteering(const Node* node) {
    Traits& traits = Of(node);
    if (const Edge* edge = InputPassedOn(node)) {
      traits.origin = Of(edge->src()).origin;
      traits.fixed = traits.origin;
      traits.known = Of(edge->src()).known;
    }
    // These have gates of their own.
    if (node->IsEnter() || node->IsMerge() || node->IsExit()) return;
    for (const Node* source : node->in_nodes())
      traits.level = std::max(traits.level, Of(source).level + Of(source).member);
  }

  // A GPU's kernels reshape int32 on the host. A plan needs no kernel for that, so token numbers or
  // a mask can be uploaded first.
  bool PassesToDevice(const Edge* edge) {
    const auto ends_there = [&](const Edge* next) {
      const Traits& user = Of(next->dst());
      return next->IsControlEdge() || PassesToDevice(next) ||
             (user.able && user.input_memory[next->dst_input()] == tensorflow::DEVICE_MEMORY);
    };
    const Node* const node = edge->dst();
    return !edge->dst_input() && Of(node).able && Is(node, OpInfo::kReshapes) &&
           absl::c_all_of(node->out_edges(), ends_there);
  }

  void Classify(const Node* node) {
    Traits& traits = Of(node);
    const std::vector<const Edge*> edges = EdgesInto(node);
    const bool only_shapes = Is(node, OpInfo::kReadsOnlyShapes);
    for (const Edge* edge : edges) traits.level = std::max(traits.level, Of(edge->src()).level);
    traits.fixed = traits.member = traits.able || ref_variables_.count(node);
    traits.known = IsRegionOp(node);
    for (const Edge* edge : edges) {
      const Traits& source = Of(edge->src());
      traits.fixed &= edge->IsControlEdge() ? source.steers : source.fixed;
      if (edge->IsControlEdge()) continue;
      const bool at_hand = source.fixed || (source.member && source.level == traits.level &&
                                            source.gates == traits.gates);
      const bool known = source.known && (at_hand || CanBeKey(edge));
      traits.known &= known || only_shapes;
      if (node->input_type(edge->dst_input()) == tensorflow::DT_RESOURCE) {
        traits.member &= source.fixed;
      } else if (traits.able && !only_shapes && !PassesToDevice(edge) &&
                 node->input_type(edge->dst_input()) != tensorflow::DT_VARIANT &&
                 (traits.input_memory[edge->dst_input()] == tensorflow::HOST_MEMORY ||
                  (traits.on_cpu && IsShaping(node, edge->dst_input())))) {
        traits.member &= known;
      }
    }
    const bool gives_handle =
        node->num_outputs() && node->output_type(0) == tensorflow::DT_RESOURCE;
    traits.member &= !traits.fixed && !gives_handle;
    if (traits.fixed &&
        (node->IsConstant() || node->IsVariable() || node->type_string() == "VarHandleOp"))
      traits.origin = node;
    if (traits.fixed && node->IsIdentity()) traits.origin = Of(InputPassedOn(node)->src()).origin;
    // The lists of a loop are made in its region.
    for (const Edge* edge : edges) {
      if (traits.member && Of(edge->src()).member && !edge->IsControlEdge() &&
          node->input_type(edge->dst_input()) == tensorflow::DT_VARIANT &&
          HasOneUser(edge->src())) {
        Of(edge->src()).level = traits.level;
        Of(edge->src()).gates = traits.gates;
      }
    }
    if (traits.member || traits.fixed) return;
    for (const Edge* edge : edges) {
      if (Of(edge->src()).member) traits.level = std::max(traits.level, Of(edge->src()).level + 1);
    }
  }

  static std::string NameOf(const Node* node, int output) {
    return absl::StrCat(node->name(), ":", output);
  }

  bool GoesToHost(const Node* node, int output, const std::set<const Node*>& region) {
    return Of(node).output_memory[output] == tensorflow::HOST_MEMORY ||
           std::all_of(node->out_edges().begin(), node->out_edges().end(), [&](const Edge* edge) {
             return edge->src_output() != output || region.count(edge->dst()) ||
                    Of(edge->dst()).on_cpu;
           });
  }

  Status Replace(const std::vector<Node*>& members) {
    const auto works = [&](const Node* node) { return !Of(node).known && !node->IsIdentity(); };
    const auto is_heavy = [&](const Node* node) { return only_cpu_ && Is(node, OpInfo::kHeavy); };
    const int fewest = Of(members[0]).in_loop ? kMinOpsInLoop : kMinOps;
    if (absl::c_count_if(members, works) < fewest && absl::c_none_of(members, is_heavy))
      return OkStatus();
    std::set<const Node*> inside(members.begin(), members.end());
    for (auto each = order_.rbegin(); each != order_.rend(); ++each) {
      if (!inside.count(*each)) continue;
      for (const Edge* edge : EdgesInto(*each)) {
        const Node* source = edge->src();
        if (Of(source).fixed && !Of(source).steers && !StaysOutside(source)) inside.insert(source);
      }
    }

    counts_.Of(kOpsTaken) += absl::c_count_if(inside, Works);

    return AddRegion(members, inside);
  }

  // A node that is dead just if the edge is. A Switch itself runs for both of its sides.
  StatusOr<Node*> PivotOf(const Edge* edge) {
    Node* source = edge->src();
    if (!source->IsSwitch()) return source;
    return tensorflow::NodeBuilder(graph_->NewName(source->name()), "Identity")
        .Input(source, edge->src_output())
        .AssignedDevice(source->assigned_device_name())
        .Finalize(graph_);
  }

  // Replaces the members with one op. `inside` has them, and the constants of which it gets copies.
  Status AddRegion(const std::vector<Node*>& members, const std::set<const Node*>& inside) {
    const std::set<const Node*> own(members.begin(), members.end());
    enum { kUploads, kTensors, kKeys, kConstants, kInputKinds };
    std::map<std::string, tensorflow::NodeBuilder::NodeOut> inputs[kInputKinds];
    std::vector<Node*> before;
    tensorflow::GraphDef body;
    for (const Node* node : order_) {
      if (!inside.count(node)) continue;
      tensorflow::NodeDef def = node->def();
      def.clear_input();
      for (const Edge* edge : EdgesInto(node)) {
        Node* source = edge->src();
        const Node* origin = Of(source).steers ? Of(source).origin : nullptr;
        if (origin && !edge->IsControlEdge() && !StaysOutside(origin)) {
          // The copy takes the place of what comes through control flow.
          tensorflow::NodeDef& copy = *body.add_node() = origin->def();
          copy.clear_input();
          def.add_input(NameOf(origin, 0));
          TF_ASSIGN_OR_RETURN(before.emplace_back(), PivotOf(edge));
          continue;
        }
        if (!edge->IsControlEdge()) def.add_input(NameOf(source, edge->src_output()));
        if (inside.count(source)) continue;
        if (edge->IsControlEdge()) {
          before.push_back(source);
          continue;
        }
        const int kind = Of(source).fixed                  ? kConstants
                         : !ComesFromHost(edge)            ? kTensors
                         : IsKnown(edge) && CanBeKey(edge) ? kKeys
                                                           : kUploads;
        inputs[kind][NameOf(source, edge->src_output())] = {source, edge->src_output()};
      }
      if (node->num_outputs()) *body.add_node() = std::move(def);
    }

    // By whether they are on the host, and by name.
    std::map<std::string, std::vector<const Edge*>> outputs[2];
    std::set<Node*> after;
    for (const Node* node : members) {
      for (const Edge* edge : node->out_edges()) {
        if (own.count(edge->dst())) continue;
        if (edge->IsControlEdge()) {
          after.insert(edge->dst());
        } else {
          outputs[GoesToHost(node, edge->src_output(), own)][NameOf(node, edge->src_output())]
              .push_back(edge);
        }
      }
    }

    // A session keeps one kernel for each name of a stateful op, across all its runs.
    static std::atomic<int> regions;
    tensorflow::NodeBuilder builder(absl::StrCat("tflibs/region_", regions++), kRegionOp);
    std::vector<std::string> input_names, output_names;
    for (const auto& kind : inputs) {
      std::vector<tensorflow::NodeBuilder::NodeOut> list;
      for (const auto& [name, source] : kind) {
        input_names.push_back(name);
        list.push_back(source);
      }
      builder.Input(list);
    }
    for (bool on_host : {false, true}) {
      tensorflow::DataTypeVector types;
      for (const auto& [name, edges] : outputs[on_host]) {
        output_names.push_back(name);
        types.push_back(edges[0]->src()->output_type(edges[0]->src_output()));
      }
      builder.Attr(on_host ? "Thost_results" : "Tresults", types);
    }
    builder.Attr("graph", body.SerializeAsString())
        .Attr("inputs", input_names)
        .Attr("outputs", output_names)
        .Attr(kHasRefVariables, !ref_variables_.empty())
        .Attr("_threads", config_.intra_op_parallelism_threads());
    // What tflibs/options.h sets for the engine.
    for (const auto& part : config_.graph_options().rewrite_options().custom_optimizers()) {
      if (part.name() != "tflibs") continue;
      for (const auto& [name, value] : part.parameter_map()) builder.Attr("_" + name, value);
    }
    TF_ASSIGN_OR_RETURN(Node * region, builder.AssignedDevice(device_).Finalize(graph_));

    for (Node* source : before) graph_->AddControlEdge(source, region);
    for (Node* user : after) graph_->AddControlEdge(region, user);
    int index = 0;
    for (bool on_host : {false, true}) {
      for (const auto& [name, edges] : outputs[on_host]) {
        Of(region).output_memory.push_back(on_host ? tensorflow::HOST_MEMORY
                                                   : tensorflow::DEVICE_MEMORY);
        if (Of(edges[0]->src()).known) known_outputs_.insert({region, index});
        for (const Edge* edge : edges)
          TF_RETURN_IF_ERROR(graph_->UpdateEdge(region, index, edge->dst(), edge->dst_input()));
        ++index;
      }
    }
    order_.erase(
        std::remove_if(order_.begin(), order_.end(), [&](Node* node) { return own.count(node); }),
        order_.end());
    for (Node* node : members) graph_->RemoveNode(node);
    return OkStatus();
  }

  // A feed or a fetch that only regions touch joins their device, and stays in the host's memory.
  // The run then has one executor, and no thread waits to be woken by another.
  void MoveToRegion(Node* node) {
    if (!(node->IsArg() || node->IsRetval()) || !Of(node).on_cpu || only_cpu_) return;
    for (const Node* neighbour : node->IsArg() ? node->out_nodes() : node->in_nodes()) {
      if (neighbour->IsOp() && neighbour->type_string() != kRegionOp) return;
    }
    if (node->IsRetval() && !ComesFromHost(EdgesInto(node).back())) return;
    tensorflow::DeviceNameUtils::ParsedName device;
    tensorflow::DeviceNameUtils::ParseFullName(device_, &device);
    if (!tensorflow::KernelDefAvailable(tensorflow::DeviceType(device.type), node->def())) return;
    node->set_assigned_device_name(device_);
    node->AddAttr(node->IsArg() ? "_output_hostmem" : "_input_hostmem", std::vector<int>{0});
  }

  // A run that only regions work in runs on the caller's thread, which saves waking another.
  void KeepInCaller() {
    for (const Node* node : graph_->op_nodes()) {
      if (!node->IsArg() && !node->IsRetval() && !node->IsConstant() && !node->IsIdentity() &&
          node->type_string() != "NoOp" && node->type_string() != kRegionOp)
        return;
    }
    for (Node* node : graph_->op_nodes()) {
      if (node->type_string() == kRegionOp) node->AddAttr("_tflibs_in_caller", true);
    }
  }

  bool IsKnown(const Edge* edge) {
    return Of(edge->src()).known || known_outputs_.count({edge->src(), edge->src_output()});
  }

  Graph* graph_;
  const tensorflow::ConfigProto& config_;
  Counts& counts_;
  const bool only_cpu_;                  // Otherwise the regions are on the other device.
  std::set<const Node*> ref_variables_;  // Those that count as constants.
  std::vector<Node*> order_;
  std::vector<Traits> traits_;
  std::set<std::pair<const Node*, int>> known_outputs_;
  std::string device_;
};

class PartitionPass : public tensorflow::GraphOptimizationPass {
 public:
  Status Run(const tensorflow::GraphOptimizationPassOptions& options) override {
    Graph* graph = options.graph->get();
    if (!MayFormRegions(options)) return OkStatus();
    const auto counts = Counts::In(options.device_set->devices()[0]->resource_manager());
    if (const char* reason = WhyNoRegions(*graph, *options.flib_def)) {
      counts->Of(kOpsLeft, reason) += absl::c_count_if(graph->op_nodes(), Works);
      return OkStatus();
    }
    return Partitioner(graph, options.session_options->config, counts.get()).Run();
  }
};

using tensorflow::OptimizationPassRegistry;
REGISTER_OPTIMIZATION(OptimizationPassRegistry::POST_REWRITE_FOR_EXEC, 10, PartitionPass);

}  // namespace
}  // namespace tflibs::tf

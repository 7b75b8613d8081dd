// Inlines the function calls of a graph that a session is about to run, as Grappler would. A
// SavedModel's signature is one such call, which otherwise costs more than a small model's ops.
//
// TensorFlow's own option for this inlines before the graph is pruned. It would reach the
// functions that save and train, whose ops a lean build lacks.
#include <algorithm>

#include "tensorflow/core/common_runtime/function_utils.h"
#include "tensorflow/core/common_runtime/lower_functional_ops.h"
#include "tensorflow/core/common_runtime/optimization_registry.h"
#include "tensorflow/core/common_runtime/placer.h"
#include "tensorflow/core/graph/algorithm.h"
#include "tensorflow/core/protobuf/rewriter_config.pb.h"
#include "tensorflow/core/public/session_options.h"

namespace tensorflow {
namespace {

bool IsSwitchedOff(const ConfigProto& config) {
  const RewriterConfig& rewriting = config.graph_options().rewrite_options();
  return rewriting.disable_meta_optimizer() ||
         rewriting.function_optimization() == RewriterConfig::OFF;
}

class InlineCallsPass : public GraphOptimizationPass {
 public:
  Status Run(const GraphOptimizationPassOptions& options) override {
    if (options.is_function_graph || !options.session_options || !options.device_set ||
        IsSwitchedOff(options.session_options->config)) {
      return OkStatus();
    }
    Graph* graph = options.graph->get();
    const auto is_call = [](const Node* node) { return node->IsPartitionedCall(); };
    if (std::none_of(graph->nodes().begin(), graph->nodes().end(), is_call)) return OkStatus();

    SessionOptions session = *options.session_options;
    ConfigProto& config = session.config;
    config.mutable_graph_options()->mutable_optimizer_options()->set_do_function_inlining(true);
    GraphOptimizationPassOptions lowering = options;
    lowering.session_options = &session;
    TF_RETURN_IF_ERROR(LowerFunctionalOpsPass().Run(lowering));

    // Only the new nodes lack a device.
    TF_RETURN_IF_ERROR(Placer(graph, "", options.flib_def, options.device_set, nullptr,
                              config.allow_soft_placement(), config.log_device_placement())
                           .Run());
    RemoveDeadNodes(graph);
    RemoveIdentityNodes(graph);
    FixupSourceAndSinkEdges(graph);
    return OkStatus();
  }
};

REGISTER_OPTIMIZATION(OptimizationPassRegistry::POST_REWRITE_FOR_EXEC, 0, InlineCallsPass);

}  // namespace
}  // namespace tensorflow

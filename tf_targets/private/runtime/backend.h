// What the CPU's and the GPU's back ends have in common, and what they need from the framework.
#ifndef TFLIBS_RUNTIME_BACKEND_H_
#define TFLIBS_RUNTIME_BACKEND_H_

#include <functional>
#include <optional>

#include "derived_weights.h"
#include "ir/capabilities.h"

namespace tflibs::engine {

// A call that stays in a plan.
struct CallSite {
  const SourceOp* op;
  std::vector<Value> inputs;
  std::vector<std::optional<TensorInfo>> outputs;  // Without those that nothing reads.
};

// What a profile calls a step: by the op that it comes from, which for a fused kernel is the last.
struct StepName {
  const SourceOp* source;
  bool is_fused;
};

// The framework's side of one run.
class ExecutionContext {
 public:
  // The elements of one of the graph's inputs.
  virtual const void* Input(int index) const = 0;
  // In the host's memory. It gives null if that is lacking.
  virtual Buffer Allocate(const TensorInfo& info) = 0;
  // Runs the framework's kernel. `inputs` has the elements of each that is not constant. It fails
  // if the kernel does, or gives another shape. An output may share the memory of an input.
  virtual bool RunCall(const CallSite& call, void* const* inputs, Buffer* outputs) = 0;
  virtual bool IsCancelled() const = 0;
  // Runs a step, and gives its time to the run's profile. Only for a run that `is_profiled`.
  virtual bool Time(const StepName&, const std::function<bool()>& step) { return step(); }

  bool is_profiled = false;
  // Weights that have changed in place keep their address, but not this.
  int64_t weights_version = 0;

 protected:
  ~ExecutionContext() = default;
};

// Where a run left one of the graph's outputs.
struct Output {
  Buffer buffer;
  size_t offset = 0;  // In bytes.
};

// A graph as a device runs it. Several threads may run one at the same time.
class Executable {
 public:
  virtual ~Executable() = default;

  // Sets each of `outputs` and gives null, or else gives the reason why it could not. It has
  // changed nothing then, so the ops can run one by one, for TensorFlow's own result or error.
  virtual const char* Run(ExecutionContext& context, Output* outputs) const = 0;

  // For the log, such as "12 steps with avx2".
  virtual std::string Summary() const = 0;
};

// When a plan is worth its making, which takes milliseconds on one device and seconds on another.
struct CachePolicy {
  size_t max_plans;
  int runs_before_plan;            // Shapes run op by op this often before they get a plan.
  int runs_before_eviction;        // New shapes take a plan's place if they run this often while it
                                   // idles.
  int runs_to_repay;               // A plan that a variable's change ends any sooner was a loss.
  int runs_before_first_plan = 0;  // With any shapes.
};

// It outlives its executables.
class Backend {
 public:
  Backend(Capabilities capabilities, CachePolicy policy, std::shared_ptr<Budget> budget)
      : capabilities(capabilities), policy(policy), budget(std::move(budget)) {}
  virtual ~Backend() = default;

  // For a graph that has been through the passes. If it gives null, `failure` says why.
  virtual std::unique_ptr<Executable> Compile(const Graph& graph, ExecutionContext& context,
                                              std::string* failure) = 0;

  const Capabilities capabilities;
  const CachePolicy policy;
  const std::shared_ptr<Budget> budget;
  DerivedWeights derived_weights;
};

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_BACKEND_H_

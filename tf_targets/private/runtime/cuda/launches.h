// A graph as the kernels that a GPU launches: ours for fused kernels, products and attention, and
// TensorFlow's for the rest. Nothing here needs CUDA, so a test can run it on the CPU.
#ifndef TFLIBS_RUNTIME_CUDA_LAUNCHES_H_
#define TFLIBS_RUNTIME_CUDA_LAUNCHES_H_

#include "../backend.h"
#include "../precision.h"
#include "../tf/sequence.h"

namespace tflibs::tf {

engine::Capabilities GpuCapabilities(engine::Precision precision);

// The first plan takes up to seconds, mostly in the driver's compiler. Later ones use its code.
inline constexpr engine::CachePolicy kGpuPolicy{/*max_plans=*/512, /*runs_before_plan=*/0,
                                                /*runs_before_eviction=*/16,
                                                /*runs_to_repay=*/1024,
                                                /*runs_before_first_plan=*/1};

// Has the device write a node's one output. It gets the addresses of the inputs and then of that,
// which are all aligned for a vector.
using Fill = std::function<Status(const Placement&, absl::Span<void*> tensors)>;
// For a node that is no call, and that moves elements.
using NodeCompiler = StatusOr<Fill> (*)(const engine::Graph&, const engine::Node&);

// It fails if the host would have to wait for the device in the middle.
StatusOr<Sequence> ToLaunches(const engine::Graph& graph, const Placement& placement,
                              NodeCompiler compile);

// Runs the launches one by one.
class LaunchExecutable : public engine::Executable {
 public:
  LaunchExecutable(Sequence launches, const engine::Graph& graph);

  const char* Run(engine::ExecutionContext& context, engine::Output* outputs) const final;
  std::string Summary() const final;

 protected:
  // As a `Launch`.
  virtual Status LaunchAll(const Placement& placement, DeviceTensors* tensors) const {
    return launches_.Run(placement, tensors);
  }

  const Sequence launches_;

 private:
  const size_t input_count_;
  int attentions_ = 0, products_in_half_ = 0;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_CUDA_LAUNCHES_H_

// The op that stands for a region, on any device: see partition.cc.
#ifndef TFLIBS_RUNTIME_TF_REGION_OP_H_
#define TFLIBS_RUNTIME_TF_REGION_OP_H_

#include "../plan_cache.h"
#include "../precision.h"
#include "open_graphs.h"
#include "ref_variables.h"

namespace tflibs::tf {

// Its inputs are `uploads` from the host, `tensors` on the device, `keys`, which are values on the
// host on which a plan depends, such as shapes, and large `constants`. Its outputs are `results`
// and `host_results`.
inline constexpr char kRegionOp[] = "_TflibsRegion";

// A session's options, which each of its regions has in its attributes.
struct EngineOptions {
  explicit EngineOptions(const tensorflow::NodeDef& region);

  int64_t threads, memory;  // Without a limit, each is the largest number.
  engine::Precision precision;
};

// Runs the region by a plan where it has one, and else op by op. Several threads may run it at
// once. A device derives from it to give its back end.
class RegionOp : public tensorflow::OpKernel {
 public:
  RegionOp(tensorflow::OpKernelConstruction* construction,
           std::shared_ptr<engine::Backend> backend);
  void Compute(tensorflow::OpKernelContext* outer) override;

 protected:
  engine::Backend& backend() { return *backend_; }

  // Brings an input to the device.
  virtual Status Upload(const Placement& placement, DeviceTensor* input) {
    return MoveTensor(placement, false, input);
  }

  // Brings an output to the host, and waits for it.
  virtual Status Download(const Placement& placement, DeviceTensor* output) {
    return MoveTensor(placement, true, output);
  }

 private:
  // Counts its outcome, and says whether it has the outputs.
  bool RunByPlan(RegionContext& context, DeviceTensors* outputs);
  // Whether one has changed since the last call. It needs the mutex.
  bool NoteRefVariables(RegionContext& context);
  engine::Compiled FindPlan(RegionContext& context);
  engine::Compiled MakePlan(RegionContext& context, OpenGraphs& graphs);
  std::shared_ptr<OpenGraphs> NewGraphs();

  // These outlive the plans.
  const std::shared_ptr<engine::Backend> backend_;
  Body body_;

  const std::shared_ptr<Counts> counts_;
  Counts::Count& runs_by_plan_;
  const int upload_count_;
  const InputKinds kinds_;
  std::shared_ptr<RefWrites> ref_writes_;  // Null without such variables.

  // It keeps those below in step: each plan in the cache was made of these graphs.
  std::mutex mutex_;
  std::shared_ptr<OpenGraphs> graphs_ = NewGraphs();
  DeviceTensors last_constants_;
  int64_t last_ref_writes_ = 0;
  std::optional<engine::PlanCache> cache_;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_REGION_OP_H_

// A region for a device whose kernels TensorFlow has, such as a GPU: see form_regions.cc.
//
// The first run with inputs of some shapes goes op by op. If those shapes come again and no
// variable has changed, the region makes a plan for them, which serves from then on.
#ifndef TFLIBS_RUNTIME_REGION_H_
#define TFLIBS_RUNTIME_REGION_H_

#include <map>
#include <string>

#include "body.h"
#include "counts.h"
#include "plan.h"
#include "region_ops.h"
#include "tensorflow/core/platform/mutex.h"
#include "variable.h"

namespace tflibs {

// Runs one plan, again and again.
class Replay {
 public:
  virtual ~Replay() = default;

  // The inputs are the region's uploads and tensors. The outputs are the caller's to keep.
  virtual Status Run(const Place& place, const Values& inputs, Values* outputs) = 0;
};

// Launches each step of the plan each time.
std::unique_ptr<Replay> ReplayBySteps(Plan plan, std::vector<int> outputs);

class RegionKernel : public tensorflow::OpKernel {
 public:
  explicit RegionKernel(tensorflow::OpKernelConstruction* construction);
  void Compute(tensorflow::OpKernelContext* context) override;

 protected:
  // Brings an input to the device.
  virtual Status Upload(const Place& place, Value* input) { return MoveValue(place, false, input); }

  // Brings an output to the host, and waits for it.
  virtual Status Download(const Place& place, Value* output) {
    return MoveValue(place, true, output);
  }

  // The inputs, which are on the device, are the plan's first values.
  virtual StatusOr<std::unique_ptr<Replay>> Prepare(const Place& place, Plan plan,
                                                    const Values& inputs,
                                                    const std::vector<int>& outputs) {
    return ReplayBySteps(std::move(plan), outputs);
  }

 private:
  struct Case {
    int runs = 0;
    std::unique_ptr<Replay> replay;
    std::string reason = kNewShapes;  // Why it has none.
  };

  Status Run(const Place& place, Values* outputs);
  Status RunByOps(const Place& place, Values inputs, Values* outputs, Trace* trace);
  Status MakeReplay(const Place& place, const Values& inputs, Trace trace, Case* shapes);
  Status NoticeChanges(tensorflow::OpKernelContext* context);
  std::vector<bool> Constants(bool with_shapes) const;

  const tensorflow::core::RefCountPtr<Counts> counts_;
  Counts::Count& by_plan_ = counts_->Of(kRunsByPlan);
  Body body_;
  int upload_count_, key_count_;

  tensorflow::mutex mutex_;
  std::map<int, Variable> variables_;  // By the values of their handles.
  bool has_handles_ = false;
  std::map<std::string, Case> cases_;  // By the inputs' shapes and the keys' values.
  int plan_count_ = 0;
  int patience_ = 1;  // The runs that a case needs before it gets a plan.
  Values shared_;     // The constants that are the same in all plans.
};

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_REGION_H_

// A region on the CPU. It makes a plan for each shape of its inputs, and several threads may run
// one at the same time.
#include "../counts.h"
#include "../fusion.h"
#include "../region_ops.h"
#include "programs.h"
#include "scheduler.h"
#include "tensorflow/core/platform/denormal.h"
#include "tracer.h"

namespace tflibs::cpu {
namespace {

using tensorflow::OpKernelContext;

constexpr size_t kMostCases = 64;
// The runs that repay the packing of the weights.
constexpr int64_t kWorthwhileRuns = 4;
constexpr int64_t kLongestPause = 1024;

class CpuRegion : public tensorflow::OpKernel {
 public:
  explicit CpuRegion(tensorflow::OpKernelConstruction* construction)
      : OpKernel(construction),
        session_(SessionState::Of(*this, construction)),
        counts_(Counts::In(construction->resource_manager())),
        key_count_(def().attr().at("Tkeys").list().type_size()) {
    OP_REQUIRES_OK(construction, body_.Load(construction));
    has_loop_ = absl::c_any_of(
        body_.steps, [](const Step& step) { return step.kernel->type_string() == kLoopOp; });
  }

  void Compute(OpKernelContext* context) override {
    // As on the threads of TensorFlow's pools.
    const tensorflow::port::ScopedFlushDenormal flush;
    const Place place(context);
    Counts::Count* const outcome = RunByPlan(place);
    ++*outcome;
    if (outcome == &by_plan_) return;
    Values values;
    for (int i = 0; i < num_inputs(); ++i) values.push_back({context->input(i)});
    OP_REQUIRES_OK(context, body_.Run(place, &values));
    for (int i = 0; i < num_outputs(); ++i) context->set_output(i, values[i].tensor);
  }

 private:
  // A plan, or else the count of the reason why there is none.
  struct Choice {
    std::shared_ptr<const Schedule> plan;
    Counts::Count* reason;
  };
  struct Case {
    int64_t runs = 0, last_run = 0;
    bool tried = false;
    Choice choice;
  };

  // Gives the count of its outcome.
  Counts::Count* RunByPlan(const Place& place) {
    std::unique_ptr<Worker> worker = session_->TakeWorker();
    auto [plan, outcome] = Choose(place, worker->team);
    if (plan) {
      const char* const failure = plan->Run(place, worker->team, &worker->arena);
      outcome = failure ? &counts_->Of(kRunsOpByOp, failure) : &by_plan_;
    }
    session_->ReturnWorker(std::move(worker));
    return outcome;
  }

  Choice Choose(const Place& place, Team& team) {
    tensorflow::mutex_lock lock(mutex_);
    NoticeChanges(place.outer);
    if (++runs_ <= 0) return {nullptr, &counts_->Of(kRunsOpByOp, kChangingVariables)};
    const std::string name = CaseName(place.outer, key_count_);
    if (cases_.size() == kMostCases && !cases_.count(name)) {
      cases_.erase(absl::c_min_element(cases_, [](const auto& a, const auto& b) {
        return a.second.last_run < b.second.last_run;
      }));
    }
    Case& shapes = cases_[name];
    shapes.last_run = runs_;
    // Unrolling takes as long as several runs, so it waits until the shapes come again.
    if (++shapes.runs <= has_loop_) return {nullptr, &counts_->Of(kRunsOpByOp, kNewShapes)};
    if (shapes.tried) return shapes.choice;

    const auto plan = MakeSchedule(place, team);
    if (plan.ok()) ++counts_->Of(kPlans);
    // The portable runtime compiles VLOG away.
    if (tsl::internal::LogMessage::VmoduleActivated(__FILE__, 1)) {
      LOG(INFO) << this->name()
                << (plan.ok() ? absl::StrCat(" has a plan of ", (*plan)->action_count(),
                                             " actions with ", BestRoutines().name)
                              : " runs op by op: " + plan.status().ToString());
    }
    // A variable that is missing may yet be made.
    shapes.tried = !tensorflow::errors::IsNotFound(plan.status());
    return shapes.choice =
               plan.ok() ? Choice{*plan}
                         : Choice{nullptr, &counts_->Of(kRunsOpByOp, plan.status().message())};
  }

  StatusOr<std::shared_ptr<const Schedule>> MakeSchedule(const Place& place, Team& team) {
    TF_ASSIGN_OR_RETURN(Trace trace, MakeTrace(place, body_, key_count_, &constants_));
    const auto can_run = [&](const Primitive& primitive) { return CanRun(trace, primitive); };
    TF_RETURN_IF_ERROR(Fuse(place, &trace, {/*splits_products=*/false, can_run, SuitsRows}));
    const auto schedule = std::make_shared<Schedule>(trace, num_inputs() - key_count_);
    TF_RETURN_IF_ERROR(Scheduler(&trace, schedule.get(), session_.get(), &team).Run());
    return {schedule};
  }

  void NoticeChanges(OpKernelContext* context) {
    bool changed = false;
    for (auto& [name, variable] : constants_.variables)
      changed |= variable.Renew(context).value_or(true);
    if (!changed) return;
    // While variables change after every few runs, it goes op by op for longer and longer.
    pause_ = runs_ < kWorthwhileRuns ? std::min(2 * pause_ + 1, kLongestPause) : 0;
    runs_ = -pause_;
    cases_.clear();
    constants_ = {};
  }

  const tensorflow::core::RefCountPtr<SessionState> session_;  // It outlives the plans below.
  const tensorflow::core::RefCountPtr<Counts> counts_;
  Counts::Count& by_plan_ = counts_->Of(kRunsByPlan);
  Body body_;
  const int key_count_;
  bool has_loop_;

  tensorflow::mutex mutex_;
  Constants constants_;
  std::map<std::string, Case> cases_;
  int64_t runs_ = 0;  // Since the last change and the pause after it.
  int64_t pause_ = 0;
};

REGISTER_KERNEL_BUILDER(Name(kRegionOp).Device(tensorflow::DEVICE_CPU), CpuRegion);

}  // namespace
}  // namespace tflibs::cpu

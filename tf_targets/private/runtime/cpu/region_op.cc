// A region on the CPU. It makes a plan for each shape of its inputs, and several threads may run
// one at the same time.
#include "../fusion.h"
#include "../region_ops.h"
#include "programs.h"
#include "scheduler.h"
#include "tensorflow/core/platform/cpu_info.h"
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
      : OpKernel(construction), key_count_(def().attr().at("Tkeys").list().type_size()) {
    OP_REQUIRES_OK(construction, body_.Load(construction));
    has_loop_ = absl::c_any_of(
        body_.steps, [](const Step& step) { return step.kernel->type_string() == kLoopOp; });
    // A process has one pool, whose size its first session chose.
    const int asked = AttrOf<int>(*this, "_threads");
    threads_ = std::min({construction->device()->tensorflow_cpu_worker_threads()->num_threads,
                         tensorflow::port::MaxParallelism(), asked > 0 ? asked : INT_MAX});
  }

  void Compute(OpKernelContext* context) override {
    // As on the threads of TensorFlow's pools.
    const tensorflow::port::ScopedFlushDenormal flush;
    const Place place(context);
    if (RunByPlan(place)) return;
    Values values;
    for (int i = 0; i < num_inputs(); ++i) values.push_back({context->input(i)});
    OP_REQUIRES_OK(context, body_.Run(place, &values));
    for (int i = 0; i < num_outputs(); ++i) context->set_output(i, values[i].tensor);
  }

 private:
  struct Case {
    int64_t runs = 0, last_run = 0;
    bool tried = false;
    std::shared_ptr<const Schedule> plan;
  };

  bool RunByPlan(const Place& place) {
    Team team(place.device->tensorflow_cpu_worker_threads()->workers, threads_);
    std::shared_ptr<const Schedule> plan;
    Buffer arena;
    {
      tensorflow::mutex_lock lock(mutex_);
      if (!(plan = PlanFor(place, team))) return false;
      if (!arenas_.empty()) {
        arena = std::move(arenas_.back());
        arenas_.pop_back();
      }
    }
    const bool done = plan->Run(place, team, &arena);
    tensorflow::mutex_lock lock(mutex_);
    arenas_.push_back(std::move(arena));
    return done;
  }

  std::shared_ptr<const Schedule> PlanFor(const Place& place, Team& team) {
    NoticeChanges(place.outer);
    if (++runs_ <= 0) return nullptr;
    const std::string name = CaseName(place.outer, key_count_);
    if (cases_.size() == kMostCases && !cases_.count(name)) {
      cases_.erase(absl::c_min_element(cases_, [](const auto& a, const auto& b) {
        return a.second.last_run < b.second.last_run;
      }));
    }
    Case& shapes = cases_[name];
    shapes.last_run = runs_;
    // Unrolling takes as long as several runs, so it waits until the shapes come again.
    if (++shapes.runs > has_loop_ && !shapes.tried) {
      const auto plan = MakeSchedule(place, team);
      if (plan.ok()) shapes.plan = *plan;
      // The portable runtime compiles VLOG away.
      if (tsl::internal::LogMessage::VmoduleActivated(__FILE__, 1)) {
        LOG(INFO) << this->name()
                  << (plan.ok() ? absl::StrCat(" has a plan of ", shapes.plan->action_count(),
                                               " actions with ", BestRoutines().name)
                                : " runs op by op: " + plan.status().ToString());
      }
      // A variable that is missing may yet be made.
      shapes.tried = !tensorflow::errors::IsNotFound(plan.status());
    }
    return shapes.plan;
  }

  StatusOr<std::shared_ptr<const Schedule>> MakeSchedule(const Place& place, Team& team) {
    TF_ASSIGN_OR_RETURN(Trace trace, MakeTrace(place, body_, key_count_, &constants_));
    const auto can_run = [&](const Primitive& primitive) { return CanRun(trace, primitive); };
    TF_RETURN_IF_ERROR(Fuse(place, &trace, {/*splits_products=*/false, can_run}));
    for (auto each = weights_.begin(); each != weights_.end();)
      each = each->second.expired() ? weights_.erase(each) : std::next(each);
    const auto schedule = std::make_shared<Schedule>(trace, num_inputs() - key_count_);
    TF_RETURN_IF_ERROR(Scheduler(&trace, schedule.get(), &weights_, &team).Run());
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

  Body body_;
  const int key_count_;
  int threads_;
  bool has_loop_;

  tensorflow::mutex mutex_;
  Constants constants_;
  PackedWeights weights_;
  std::map<std::string, Case> cases_;
  std::vector<Buffer> arenas_;  // Those that no run is using.
  int64_t runs_ = 0;            // Since the last change and the pause after it.
  int64_t pause_ = 0;
};

REGISTER_KERNEL_BUILDER(Name(kRegionOp).Device(tensorflow::DEVICE_CPU), CpuRegion);

}  // namespace
}  // namespace tflibs::cpu

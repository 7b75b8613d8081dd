#include "session_state.h"

#include "tensorflow/core/platform/cpu_info.h"

namespace tflibs::cpu {
namespace {

// An option that is 0 sets no limit.
int64_t LimitOf(const tensorflow::OpKernel& region, const char* option) {
  const int64_t limit = AttrOf<int64_t>(region, option);
  return limit > 0 ? limit : INT64_MAX;
}

}  // namespace

SessionState::SessionState(const tensorflow::OpKernel& region, const tensorflow::DeviceBase& device)
    : is_fast(IsFast(region)), budget_(LimitOf(region, "_engine_memory")) {
  // A process has one pool, whose size its first session chose.
  const auto& threads = *device.tensorflow_cpu_worker_threads();
  pool_ = threads.workers;
  threads_ = std::min<int64_t>(
      {threads.num_threads, tensorflow::port::MaxParallelism(), LimitOf(region, "_threads")});
}

tensorflow::core::RefCountPtr<SessionState> SessionState::Of(
    const tensorflow::OpKernel& region, tensorflow::OpKernelConstruction* construction) {
  return SessionResource<SessionState>(construction->resource_manager(), [&] {
    return new SessionState(region, *construction->device());
  });
}

std::shared_ptr<const Packed> SessionState::PackOnce(const std::string& name, const Tensor& source,
                                                     size_t size,
                                                     absl::FunctionRef<bool(float*)> pack) {
  tensorflow::mutex_lock lock(weights_mutex_);
  if (weights_.size() >= sweep_at_) {
    for (auto each = weights_.begin(); each != weights_.end();)
      each = each->second.expired() ? weights_.erase(each) : std::next(each);
    sweep_at_ = 2 * weights_.size();
  }
  std::weak_ptr<const Packed>& known = weights_[name];
  if (auto found = known.lock()) return found;
  const auto packed = std::make_shared<Packed>(source, &budget_);
  if (!packed->buffer.Reserve(size) || !pack(packed->buffer.data())) return nullptr;
  known = packed;
  return packed;
}

std::unique_ptr<Worker> SessionState::TakeWorker() {
  tensorflow::mutex_lock lock(workers_mutex_);
  if (idle_.empty())
    return std::unique_ptr<Worker>(new Worker{Team(&budget_, pool_, threads_), Buffer(&budget_)});
  std::unique_ptr<Worker> worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

void SessionState::ReturnWorker(std::unique_ptr<Worker> worker) {
  worker->team.Dismiss();
  tensorflow::mutex_lock lock(workers_mutex_);
  idle_.push_back(std::move(worker));
}

}  // namespace tflibs::cpu

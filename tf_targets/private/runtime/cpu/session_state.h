// What the regions of one session share. It is freed with the session.
#ifndef TFLIBS_RUNTIME_CPU_SESSION_STATE_H_
#define TFLIBS_RUNTIME_CPU_SESSION_STATE_H_

#include <map>

#include "../session_resource.h"
#include "../steps.h"
#include "team.h"

namespace tflibs::cpu {

struct Packed {
  Packed(Tensor source, Budget* budget) : source(std::move(source)), buffer(budget) {}

  Tensor source;  // While it is held, no other has its address.
  Buffer buffer;
};

// What one run of a plan needs for itself.
struct Worker {
  Team team;
  Buffer arena;
};

class SessionState : public tensorflow::ResourceBase {
 public:
  // Each region of a session has the same options in its attributes.
  static tensorflow::core::RefCountPtr<SessionState> Of(
      const tensorflow::OpKernel& region, tensorflow::OpKernelConstruction* construction);

  std::string DebugString() const override { return "the engine's memory"; }

  // Gives null if the memory is lacking, or if `pack` fails. `name` tells all forms of all weights
  // apart.
  std::shared_ptr<const Packed> PackOnce(const std::string& name, const Tensor& source, size_t size,
                                         absl::FunctionRef<bool(float*)> pack);

  std::unique_ptr<Worker> TakeWorker();
  void ReturnWorker(std::unique_ptr<Worker> worker);

  const bool is_fast;

 private:
  SessionState(const tensorflow::OpKernel& region, const tensorflow::DeviceBase& device);

  Budget budget_;
  tensorflow::thread::ThreadPool* pool_;
  int threads_;

  tensorflow::mutex weights_mutex_, workers_mutex_;
  std::map<std::string, std::weak_ptr<const Packed>> weights_;  // The plans own them.
  size_t sweep_at_ = 0;
  std::vector<std::unique_ptr<Worker>> idle_;
};

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_SESSION_STATE_H_

// The threads that share the loops of one run: the caller, and helpers from TensorFlow's pool.
//
// A helper stays awake between loops, since waking it takes longer than many a layer. Nothing waits
// for one that has not come, so a busy pool only costs speed.
#ifndef TFLIBS_RUNTIME_CPU_TEAM_H_
#define TFLIBS_RUNTIME_CPU_TEAM_H_

#include <cstdint>
#include <deque>
#include <memory>

#include "absl/functional/function_ref.h"
#include "memory.h"
#include "tensorflow/core/platform/threadpool.h"

namespace tflibs::cpu {

constexpr int64_t Parts(int64_t count, int64_t each) { return (count + each - 1) / each; }
constexpr int64_t RoundUp(int64_t count, int64_t each) { return Parts(count, each) * each; }

class Team {
 public:
  explicit Team(Budget* budget, tensorflow::thread::ThreadPool* pool = nullptr, int size = 1)
      : pool_(pool), size_(size) {
    for (int seat = 0; seat < size; ++seat) scratch_.emplace_back(budget);
  }
  ~Team() { Dismiss(); }

  // How many threads are worth it for work that takes about that many cycles.
  int ThreadsFor(int64_t cycles) const;

  // Runs tasks 0 to count - 1, each once.
  void Each(int64_t count, int threads, absl::FunctionRef<void(int64_t)> task);

  // Shares out the range from 0 to `count`, of which each item takes about `cycles`.
  void Ranges(int64_t count, int64_t cycles, absl::FunctionRef<void(int64_t, int64_t)> task);

  // The calling thread's own, for the length of one task. If it is null, the task must return.
  float* Scratch(size_t count);
  // Whether that has happened since the last call, so that a result is incomplete.
  bool RanOutOfMemory() { return out_of_memory_ && out_of_memory_.exchange(false); }

  // Gives the helpers back to the pool, for a kernel of TensorFlow's.
  void Dismiss();

 private:
  struct Shared;

  tensorflow::thread::ThreadPool* const pool_;
  const int size_;
  std::deque<Buffer> scratch_;  // For each seat.
  std::atomic<bool> out_of_memory_{false};
  std::shared_ptr<Shared> shared_;
};

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_TEAM_H_

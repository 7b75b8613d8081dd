// The threads that share the loops of one run: the caller, and helpers from TensorFlow's pool.
//
// A helper stays awake between loops, since waking it takes longer than many a layer. Nothing waits
// for one that has not come, so a busy pool only costs speed.
#ifndef TFLIBS_RUNTIME_CPU_TEAM_H_
#define TFLIBS_RUNTIME_CPU_TEAM_H_

#include <cstdint>
#include <memory>

#include "absl/functional/function_ref.h"
#include "tensorflow/core/platform/threadpool.h"

namespace tflibs::cpu {

constexpr int64_t Parts(int64_t count, int64_t each) { return (count + each - 1) / each; }
constexpr int64_t RoundUp(int64_t count, int64_t each) { return Parts(count, each) * each; }

class Team {
 public:
  Team() = default;
  Team(tensorflow::thread::ThreadPool* pool, int size) : pool_(pool), size_(size) {}
  ~Team() { Dismiss(); }

  // How many threads are worth it for work that takes about that many cycles.
  int ThreadsFor(int64_t cycles) const;

  // Runs tasks 0 to count - 1, each once.
  void Each(int64_t count, int threads, absl::FunctionRef<void(int64_t)> task);

  // Shares out the range from 0 to `count`, of which each item takes about `cycles`.
  void Ranges(int64_t count, int64_t cycles, absl::FunctionRef<void(int64_t, int64_t)> task);

  // Gives the helpers back to the pool, for a kernel of TensorFlow's.
  void Dismiss();

 private:
  struct Shared;

  tensorflow::thread::ThreadPool* pool_ = nullptr;
  int size_ = 1;
  std::shared_ptr<Shared> shared_;
};

// Memory that is aligned for any vector.
class Buffer {
 public:
  // Has room for `count` floats, and a vector more. What it held is lost if it has to grow.
  float* Reserve(size_t count);
  float* data() const { return data_.get(); }

 private:
  struct Free {
    void operator()(float* data) const;
  };
  std::unique_ptr<float, Free> data_;
  size_t count_ = 0;
};

// The calling thread's own, for the length of one task.
float* TaskScratch(size_t count);

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_TEAM_H_

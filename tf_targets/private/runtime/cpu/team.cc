#include "team.h"

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

namespace tflibs::cpu {
namespace {

// Less work than this is not worth a thread's attention.
constexpr int64_t kCyclesPerThread = 10000;
constexpr int kTasksPerThread = 8;
constexpr std::chrono::microseconds kLongestSpin(300);

thread_local int own_seat = 0;

void Pause() {
#if __x86_64__
  __builtin_ia32_pause();
#elif __aarch64__
  asm volatile("yield");
#endif
}

}  // namespace

// Why no task outlives `Each`, whose stack holds it: a helper raises `working` and only then reads
// `open`, while the caller clears `open` and only then reads `working`. These four are sequentially
// consistent, so either the helper sees no loop, or the caller waits for it. The fields that are
// not atomic change only while `open` is 0 and nobody works, and the store to `open` publishes
// them.
struct Team::Shared {
  // Each thread starts on its own share, whose data it may have from the last loop.
  struct alignas(64) Seat {
    std::atomic<int64_t> next{0};
    int64_t end = 0;
    std::atomic<bool> taken{false};
  };

  explicit Shared(int size) : seats(size) {}

  void Work(int seat) {
    for (int turn = 0; seat < threads && turn < threads; ++turn) {
      Seat& share = seats[(seat + turn) % threads];
      for (int64_t index; (index = share.next++) < share.end;) (*task)(index);
    }
  }

  void Help(int seat) {
    own_seat = seat;
    auto since = std::chrono::steady_clock::now();
    for (int64_t seen = 0; !over && std::chrono::steady_clock::now() - since < kLongestSpin;) {
      Pause();
      if (const int64_t loop = open; !loop || loop == seen) continue;
      ++working;
      if (const int64_t loop = open) {
        seen = loop;
        Work(seat);
      }
      --working;
      since = std::chrono::steady_clock::now();
    }
    own_seat = 0;
    seats[seat].taken = false;
  }

  std::vector<Seat> seats;
  const absl::FunctionRef<void(int64_t)>* task = nullptr;
  int threads = 0;
  int64_t loops = 0;
  std::atomic<int64_t> open{0};  // The number of the loop that helpers may join, or 0.
  std::atomic<int> working{0};
  std::atomic<bool> over{false};
};

int Team::ThreadsFor(int64_t cycles) const {
  return std::clamp<int64_t>(cycles / kCyclesPerThread, 1, size_);
}

void Team::Each(int64_t count, int threads, absl::FunctionRef<void(int64_t)> task) {
  threads = std::min<int64_t>(threads, count);
  if (threads <= 1) {
    for (int64_t index = 0; index < count; ++index) task(index);
    return;
  }
  if (!shared_) shared_ = std::make_shared<Shared>(size_);
  Shared& shared = *shared_;
  for (int seat = 0; seat < threads; ++seat) {
    shared.seats[seat].next = count * seat / threads;
    shared.seats[seat].end = count * (seat + 1) / threads;
  }
  shared.task = &task;
  shared.threads = threads;
  shared.open = ++shared.loops;
  for (int seat = 1; seat < threads; ++seat) {
    if (!shared.seats[seat].taken.exchange(true))
      pool_->Schedule([kept = shared_, seat] { kept->Help(seat); });
  }
  shared.Work(0);
  shared.open = 0;
  for (int spins = 0; shared.working; ++spins) spins < 2000 ? Pause() : std::this_thread::yield();
}

void Team::Ranges(int64_t count, int64_t cycles, absl::FunctionRef<void(int64_t, int64_t)> task) {
  const int threads = ThreadsFor(count * cycles);
  if (threads == 1) return task(0, count);
  const int64_t tasks = std::min<int64_t>(count, threads * kTasksPerThread);
  Each(tasks, threads, [&](int64_t i) { task(count * i / tasks, count * (i + 1) / tasks); });
}

void Team::Dismiss() {
  if (shared_) std::exchange(shared_, nullptr)->over = true;
}

float* Team::Scratch(size_t count) {
  float* const data = scratch_[size_ > 1 ? own_seat : 0].Reserve(count);
  if (!data) out_of_memory_ = true;
  return data;
}

}  // namespace tflibs::cpu

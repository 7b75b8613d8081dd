// The GPU's back end. Each region has its own, whose CUDA graphs share their memory.
#ifndef TFLIBS_RUNTIME_CUDA_BACKEND_H_
#define TFLIBS_RUNTIME_CUDA_BACKEND_H_

#include <array>

#include "../backend.h"
#include "../precision.h"
#include "capture.h"

namespace tflibs::tf {

class GpuBackend : public engine::Backend {
 public:
  // The first lane is on TensorFlow's stream, for a run that is alone. One graph seldom fills a
  // GPU, so runs that meet take the others, and overlap.
  static constexpr int kLanes = 5;

  // What one CUDA graph at a time runs on.
  struct Lane {
    std::mutex mutex;
    std::weak_ptr<GraphMemory> memory;  // The graphs own it, so it is freed with the last.
    std::unique_ptr<SideStream> stream;
  };

  GpuBackend(engine::Precision precision, std::shared_ptr<engine::Budget> budget);

  std::unique_ptr<engine::Executable> Compile(const engine::Graph& graph,
                                              engine::ExecutionContext& context,
                                              std::string* failure) override;

  std::array<Lane, kLanes> lanes;
  std::atomic<int> runs{0};  // Those that are in the region now.
  std::atomic<int> plans{0}, recorded_plans{0};
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_CUDA_BACKEND_H_

#include "backend.h"

#include "../tf/context.h"
#include "own_launches.h"

namespace tflibs::tf {
namespace {

// Recording takes as long as several runs, and a graph holds up to megabytes of the host's memory.
constexpr int kMaxRunsBeforeGraph = 64, kMaxRecordedPlans = 64;
// A region that needs more memory keeps a GPU busy by itself, and each lane would need it again.
constexpr size_t kMaxBytesOfLane = 128 << 20;

Fill CompileStack(size_t bytes_of_each) {
  return [=](const Placement& placement, absl::Span<void*> tensors) {
    for (size_t i = 0; i + 1 < tensors.size(); ++i) {
      TF_RETURN_IF_ERROR(Checked(cudaMemcpyAsync(
          static_cast<char*>(tensors.back()) + i * bytes_of_each, tensors[i], bytes_of_each,
          cudaMemcpyDeviceToDevice, StreamOf(placement.device_context))));
    }
    return OkStatus();
  };
}

StatusOr<Fill> CompileNode(const engine::Graph& graph, const engine::Node& node) {
  if (const auto* kernel = node.As<engine::FusedKernel>()) return CompileFused(*kernel);
  if (const auto* gemm = node.As<engine::Gemm>())
    return CompileGemm(*gemm, graph[node.outputs[0]].type);
  if (node.As<engine::Concat>()) return CompileStack(graph[node.inputs[0]].bytes());
  return CompileAttention(*engine::AsSoftmaxAttention(graph, node));
}

// One of its runs is a rehearsal, after which it records a CUDA graph for all later ones. The more
// shapes a region has, the longer each waits for that.
class GraphExecutable : public LaunchExecutable {
 public:
  GraphExecutable(Sequence launches, const engine::Graph& graph, GpuBackend* backend)
      : LaunchExecutable(std::move(launches), graph), backend_(*backend) {
    ++backend_.plans;
  }
  ~GraphExecutable() override {
    --backend_.plans;
    backend_.recorded_plans -= is_recorded_;
  }

 private:
  Status LaunchAll(const Placement& placement, DeviceTensors* tensors) const override {
    if (is_recorded_) return Replay(placement, tensors);
    const bool is_due = ++runs_ >= std::min<int>(backend_.plans, kMaxRunsBeforeGraph) &&
                        backend_.recorded_plans < kMaxRecordedPlans &&
                        !is_rehearsed_.exchange(true);
    return is_due ? Rehearse(placement, tensors) : launches_.Run(placement, tensors);
  }

  Status Rehearse(const Placement& placement, DeviceTensors* tensors) const {
    const DeviceTensors inputs = *tensors;
    Recorder recorder(placement.device, placement.device->GetAllocator({}));
    Placement rehearsal = placement;
    rehearsal.device = &recorder;
    if (const Status status = launches_.Run(rehearsal, tensors); !status.ok())
      return is_rehearsed_ = false, status;
    const std::lock_guard lock(backend_.lanes[0].mutex);
    const Status recorded =
        recorder.saw_host_data()
            ? tensorflow::errors::Unimplemented("a kernel prepares data on the host")
            : Record(0, placement, inputs);
    if (!recorded.ok()) {
      is_rehearsed_ = !tensorflow::errors::IsCancelled(recorded);
      LOG(INFO) << "A plan has no CUDA graph: " << recorded.message();
      return OkStatus();
    }
    may_overlap_ = backend_.lanes[0].memory.lock()->bytes() <= kMaxBytesOfLane;
    ++backend_.recorded_plans;
    is_recorded_ = true;
    return OkStatus();
  }

  // It needs the lane's mutex.
  Status Record(int index, const Placement& placement, const DeviceTensors& inputs) const {
    GpuBackend::Lane& lane = backend_.lanes[index];
    if (index && !lane.stream) {
      TF_ASSIGN_OR_RETURN(lane.stream, SideStream::Make());
    }
    std::shared_ptr<GraphMemory> memory = lane.memory.lock();
    if (!memory) {
      lane.memory = memory =
          std::make_shared<GraphMemory>(placement.device->GetAllocator({}), backend_.budget.get());
    }
    TF_ASSIGN_OR_RETURN(graphs_[index],
                        CudaGraph::Record(placement, launches_, inputs, std::move(memory)));
    return OkStatus();
  }

  Status Replay(const Placement& placement, DeviceTensors* tensors) const {
    if (backend_.runs > 1 && may_overlap_) {
      const auto [index, lock] = TakeSideLane();
      if (graphs_[index] || Record(index, placement, *tensors).ok())
        return graphs_[index]->Run(placement, backend_.lanes[index].stream.get(), tensors);
      may_overlap_ = false;
    }
    const std::lock_guard lock(backend_.lanes[0].mutex);
    return graphs_[0]->Run(placement, nullptr, tensors);
  }

  // The first that is free, or else each in turn.
  std::pair<int, std::unique_lock<std::mutex>> TakeSideLane() const {
    for (int index = 1; index < GpuBackend::kLanes; ++index) {
      if (std::unique_lock lock(backend_.lanes[index].mutex, std::try_to_lock); lock)
        return {index, std::move(lock)};
    }
    const int index = 1 + ++runs_ % (GpuBackend::kLanes - 1);
    return {index, std::unique_lock(backend_.lanes[index].mutex)};
  }

  GpuBackend& backend_;
  mutable std::atomic<int64_t> runs_{0};
  mutable std::atomic<bool> is_rehearsed_{false}, is_recorded_{false}, may_overlap_{false};
  mutable std::array<std::unique_ptr<CudaGraph>, GpuBackend::kLanes> graphs_;
};

}  // namespace

GpuBackend::GpuBackend(engine::Precision precision, std::shared_ptr<engine::Budget> budget)
    : Backend(GpuCapabilities(precision), kGpuPolicy, std::move(budget)) {}

std::unique_ptr<engine::Executable> GpuBackend::Compile(const engine::Graph& graph,
                                                        engine::ExecutionContext& context,
                                                        std::string* failure) {
  StatusOr<Sequence> launches =
      ToLaunches(graph, RegionContext::Of(context).placement, CompileNode);
  if (!launches.ok()) return *failure = std::string(launches.status().message()), nullptr;
  // Without inputs it computes constants, and runs once.
  if (graph.inputs.empty()) return std::make_unique<LaunchExecutable>(std::move(*launches), graph);
  return std::make_unique<GraphExecutable>(std::move(*launches), graph, this);
}

}  // namespace tflibs::tf

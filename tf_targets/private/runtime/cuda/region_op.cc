// A region on a GPU. Its inputs and outputs go through page-locked memory, and each plan is a CUDA
// graph.
#include <cstring>

#include "../region.h"
#include "recorder.h"
#include "streams.h"
#include "tensorflow/core/common_runtime/gpu_device_context.h"

namespace tsl {
// An edit of the lean source adds it.
extern thread_local bool tflibs_thread_allows_tf32;
}  // namespace tsl

namespace tflibs {
namespace {

using tensorflow::OkStatus;

// Threads copy pieces of this size, and the GPU takes each while they copy the next.
constexpr int64_t kPieceBytes = 1 << 20;

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

tensorflow::AllocatorAttributes PageLocked() {
  tensorflow::AllocatorAttributes attributes;
  attributes.set_on_host(true);
  attributes.set_gpu_compatible(true);
  return attributes;
}

Status CopyOnDevice(const Place& place, const Tensor& from, void* to) {
  return Checked(cudaMemcpyAsync(to, from.data(), from.TotalBytes(), cudaMemcpyDeviceToDevice,
                                 StreamOf(place.device_context)));
}

// A graph keeps only the address of what a kernel copied from the host, such as the pointers of a
// batched product. That memory is gone by the next run.
Status CheckNeedsNoHost(cudaGraph_t graph) {
  size_t count = 0;
  TF_RETURN_IF_ERROR(Checked(cudaGraphGetNodes(graph, nullptr, &count)));
  std::vector<cudaGraphNode_t> nodes(count);
  if (count) TF_RETURN_IF_ERROR(Checked(cudaGraphGetNodes(graph, nodes.data(), &count)));
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type;
    TF_RETURN_IF_ERROR(Checked(cudaGraphNodeGetType(node, &type)));
    bool on_device = type != cudaGraphNodeTypeHost;
    if (type == cudaGraphNodeTypeMemcpy) {
      cudaMemcpy3DParms copy;
      TF_RETURN_IF_ERROR(Checked(cudaGraphMemcpyNodeGetParams(node, &copy)));
      for (void* end : {copy.srcPtr.ptr, copy.dstPtr.ptr}) {
        cudaPointerAttributes memory;
        TF_RETURN_IF_ERROR(Checked(cudaPointerGetAttributes(&memory, end)));
        on_device &= memory.type == cudaMemoryTypeDevice;
      }
    }
    if (!on_device) return tensorflow::errors::Unimplemented("a kernel uses the host's memory");
  }
  return OkStatus();
}

class GraphReplay : public Replay {
 public:
  GraphReplay(Plan plan, std::shared_ptr<GraphMemory> memory)
      : memory_(std::move(memory)), plan_(std::move(plan)) {}

  // Other threads use the device's stream, so the steps are recorded on one of their own.
  Status Record(const Place& place, const Values& inputs, const std::vector<int>& outputs) {
    stream_executor::Stream stream(place.device_context->stream()->parent());
    if (!stream.Init().ok()) return tensorflow::errors::Internal("CUDA gives no further stream");
    const tensorflow::core::RefCountPtr<tensorflow::DeviceContext> context(
        new tensorflow::GPUDeviceContext(0, &stream, &stream, &stream, {&stream},
                                         place.device_context->host_memory_allocator()));
    Recorder recorder(place.device, memory_.get());
    Place recording = place;
    recording.device = &recorder;
    recording.device_context = context.get();

    Values values = plan_.constants;
    for (size_t i = 0; i < inputs.size(); ++i) {
      values[i].tensor = Tensor(memory_.get(), inputs[i].tensor.dtype(), inputs[i].tensor.shape());
      if (!values[i].tensor.IsInitialized())
        return tensorflow::errors::ResourceExhausted("no memory for a graph");
      inputs_.push_back(values[i].tensor.data());
    }
    TF_RETURN_IF_ERROR(
        Checked(cudaStreamBeginCapture(StreamOf(context.get()), cudaStreamCaptureModeRelaxed)));
    Status status = RunSteps(recording, plan_.steps, plan_.kept, &values);
    cudaGraph_t graph = nullptr;
    status.Update(Checked(cudaStreamEndCapture(StreamOf(context.get()), &graph)));
    const Owned<cudaGraph_t> recorded(graph, cudaGraphDestroy);
    TF_RETURN_IF_ERROR(status);
    TF_RETURN_IF_ERROR(CheckNeedsNoHost(graph));
    cudaGraphExec_t executable;
    TF_RETURN_IF_ERROR(Checked(cudaGraphInstantiateWithFlags(&executable, graph, 0)));
    graph_.reset(executable);
    for (int id : outputs) {
      const Tensor& tensor = values[id].tensor;
      outputs_.push_back({id, tensor.dtype(), tensor.shape(), tensor.data()});
    }
    return OkStatus();
  }

  Status Run(const Place& place, const Values& inputs, Values* outputs) override {
    for (size_t i = 0; i < inputs.size(); ++i)
      TF_RETURN_IF_ERROR(CopyOnDevice(place, inputs[i].tensor, inputs_[i]));
    const cudaStream_t stream = StreamOf(place.device_context);
    TF_RETURN_IF_ERROR(Checked(cudaGraphLaunch(graph_.get(), stream)));
    for (const Output& output : outputs_) {
      Tensor& tensor = outputs->emplace_back(plan_.constants[output.id]).tensor;
      if (tensor.NumElements()) continue;
      TF_RETURN_IF_ERROR(place.outer->allocate_temp(output.type, output.shape, &tensor));
      TF_RETURN_IF_ERROR(Checked(cudaMemcpyAsync(tensor.data(), output.data, tensor.TotalBytes(),
                                                 cudaMemcpyDeviceToDevice, stream)));
    }
    return OkStatus();
  }

 private:
  // The memory goes back to the region's graphs, so only its address is kept.
  struct Output {
    int id;
    tensorflow::DataType type;
    tensorflow::TensorShape shape;
    const void* data;
  };

  const std::shared_ptr<GraphMemory> memory_;
  const Plan plan_;
  std::vector<void*> inputs_;
  std::vector<Output> outputs_;
  Owned<cudaGraphExec_t> graph_{nullptr, cudaGraphExecDestroy};
};

class GpuRegion : public RegionKernel {
 public:
  using RegionKernel::RegionKernel;

  void Compute(tensorflow::OpKernelContext* context) override {
    tsl::tflibs_thread_allows_tf32 = is_fast_;
    RegionKernel::Compute(context);
    tsl::tflibs_thread_allows_tf32 = false;
  }

 protected:
  Status Upload(const Place& place, Value* input) override {
    const Tensor from = input->tensor;
    Tensor staged;
    TF_RETURN_IF_ERROR(
        place.outer->allocate_temp(from.dtype(), from.shape(), &staged, PageLocked()));
    TF_RETURN_IF_ERROR(place.outer->allocate_temp(from.dtype(), from.shape(), &input->tensor));
    input->on_host = false;

    const int64_t size = from.TotalBytes();
    stream_executor::Stream* stream = place.device_context->stream();
    const auto copy = [&](int64_t start, int64_t end) {
      char* through = static_cast<char*>(staged.data()) + start;
      std::memcpy(through, from.tensor_data().data() + start, end - start);
      stream_executor::DeviceMemoryBase to(static_cast<char*>(input->tensor.data()) + start,
                                           end - start);
      stream->ThenMemcpy(&to, through, end - start);
    };
    if (size > kPieceBytes) {
      place.device->tensorflow_cpu_worker_threads()->workers->TransformRangeConcurrently(
          kPieceBytes, size, copy);
    } else if (size) {
      copy(0, size);
    }
    if (!stream->ok())
      return tensorflow::errors::Internal("CUDA could not copy an input to the GPU");
    // The memory is in use until the stream has come this far.
    return place.device_context->ThenExecute(place.device, stream, [staged] {});
  }

  // TensorFlow's own copy would be noticed only by a thread that polls, between sleeps.
  Status Download(const Place& place, Value* output) override {
    const Tensor from = output->tensor;
    TF_RETURN_IF_ERROR(
        place.outer->allocate_temp(from.dtype(), from.shape(), &output->tensor, PageLocked()));
    const cudaStream_t stream = StreamOf(place.device_context);
    TF_RETURN_IF_ERROR(Checked(cudaMemcpyAsync(output->tensor.data(), from.data(),
                                               from.TotalBytes(), cudaMemcpyDeviceToHost, stream)));
    return Checked(cudaStreamSynchronize(stream));
  }

  StatusOr<std::unique_ptr<Replay>> Prepare(const Place& place, Plan plan, const Values& inputs,
                                            const std::vector<int>& outputs) override {
    // A rehearsal also loads and tunes the kernels, which cannot happen while they are recorded.
    std::unique_ptr<Replay> by_steps = ReplayBySteps(plan, outputs);
    Recorder recorder(place.device, place.device->GetAllocator({}));
    Place rehearsal = place;
    rehearsal.device = &recorder;
    Values unused;
    TF_RETURN_IF_ERROR(by_steps->Run(rehearsal, inputs, &unused));
    unused.clear();

    std::shared_ptr<GraphMemory> memory = memory_.lock();
    if (!memory) memory_ = memory = std::make_shared<GraphMemory>(place.device->GetAllocator({}));
    auto by_graph = std::make_unique<GraphReplay>(std::move(plan), std::move(memory));
    const Status recorded =
        recorder.saw_host_data()
            ? tensorflow::errors::Unimplemented("a kernel prepares data on the host")
            : by_graph->Record(place, inputs, outputs);
    if (!recorded.ok()) LOG(INFO) << name() << " has no CUDA graph: " << recorded.message();
    return recorded.ok() ? std::move(by_graph) : std::move(by_steps);
  }

 private:
  const bool is_fast_ = IsFast(*this);
  std::weak_ptr<GraphMemory> memory_;
};

REGISTER_KERNEL_BUILDER(Name(kRegionOp)
                            .Device(tensorflow::DEVICE_GPU)
                            .HostMemory("uploads")
                            .HostMemory("keys")
                            .HostMemory("host_results"),
                        GpuRegion);

}  // namespace
}  // namespace tflibs

#include "capture.h"

#include "absl/cleanup/cleanup.h"
#include "capture_stream.h"
#include "tensorflow/core/common_runtime/gpu_device_context.h"

namespace tflibs::tf {
namespace {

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

}  // namespace

StatusOr<std::unique_ptr<SideStream>> SideStream::Make() {
  auto side = std::make_unique<SideStream>();
  TF_RETURN_IF_ERROR(Checked(cudaStreamCreateWithFlags(&side->handle, cudaStreamNonBlocking)));
  TF_RETURN_IF_ERROR(Checked(cudaEventCreateWithFlags(&side->event, cudaEventDisableTiming)));
  return side;
}

SideStream::~SideStream() {
  if (event) cudaEventDestroy(event);
  if (handle) cudaStreamDestroy(handle);
}

StatusOr<std::unique_ptr<CudaGraph>> CudaGraph::Record(const Placement& placement,
                                                       const Sequence& launches,
                                                       const DeviceTensors& inputs,
                                                       std::shared_ptr<GraphMemory> memory) {
  TF_ASSIGN_OR_RETURN(const auto capture,
                      CaptureStream::Make(placement.device_context->stream()->parent()));
  stream_executor::Stream& stream = capture->stream;
  const tensorflow::core::RefCountPtr<tensorflow::DeviceContext> context(
      new tensorflow::GPUDeviceContext(0, &stream, &stream, &stream, {&stream},
                                       placement.device_context->host_memory_allocator()));
  Recorder recorder(placement.device, memory.get());
  Placement recording = placement;
  recording.device = &recorder;
  recording.device_context = context.get();

  auto result = std::make_unique<CudaGraph>();
  result->memory_ = memory;
  DeviceTensors tensors;
  for (const DeviceTensor& input : inputs) {
    tensors.push_back({Tensor(memory.get(), input.tensor.dtype(), input.tensor.shape())});
    if (!tensors.back().tensor.IsInitialized())
      return tensorflow::errors::ResourceExhausted("no memory for a graph");
    result->inputs_.push_back(tensors.back().tensor.data());
  }
  TF_RETURN_IF_ERROR(
      Checked(cudaStreamBeginCapture(StreamOf(context.get()), cudaStreamCaptureModeRelaxed)));
  Status status = launches.Run(recording, &tensors);
  cudaGraph_t graph = nullptr;
  status.Update(Checked(cudaStreamEndCapture(StreamOf(context.get()), &graph)));
  const absl::Cleanup destroy = [graph] {
    if (graph) cudaGraphDestroy(graph);
  };
  TF_RETURN_IF_ERROR(status);
  TF_RETURN_IF_ERROR(CheckNeedsNoHost(graph));
  TF_RETURN_IF_ERROR(Checked(cudaGraphInstantiateWithFlags(&result->executable_, graph, 0)));
  for (const DeviceTensor& output : tensors) {
    const Tensor& tensor = output.tensor;
    result->outputs_.push_back({std::nullopt, tensor.dtype(), tensor.shape(), tensor.data()});
    if (output.on_host) result->outputs_.back().constant = output;
  }
  return result;
}

CudaGraph::~CudaGraph() {
  if (executable_) cudaGraphExecDestroy(executable_);
}

Status CudaGraph::Run(const Placement& placement, const SideStream* side,
                      DeviceTensors* tensors) const {
  // Their memory may be in use until TensorFlow's stream has come this far.
  DeviceTensors outputs;
  for (const Output& output : outputs_) {
    Tensor& tensor = outputs.emplace_back(output.constant.value_or(DeviceTensor())).tensor;
    if (!output.constant)
      TF_RETURN_IF_ERROR(placement.outer->allocate_temp(output.type, output.shape, &tensor));
  }
  const cudaStream_t usual = StreamOf(placement.device_context);
  if (side) {
    TF_RETURN_IF_ERROR(Checked(cudaEventRecord(side->event, usual)));
    TF_RETURN_IF_ERROR(Checked(cudaStreamWaitEvent(side->handle, side->event)));
  }
  Status status = Enqueue(side ? side->handle : usual, *tensors, outputs);
  if (side) status.Update(Checked(cudaStreamSynchronize(side->handle)));
  *tensors = std::move(outputs);
  return status;
}

Status CudaGraph::Enqueue(cudaStream_t stream, const DeviceTensors& inputs,
                          const DeviceTensors& outputs) const {
  const auto copy = [&](const void* from, void* to, const Tensor& like) {
    return Checked(cudaMemcpyAsync(to, from, like.TotalBytes(), cudaMemcpyDeviceToDevice, stream));
  };
  for (size_t i = 0; i < inputs_.size(); ++i)
    TF_RETURN_IF_ERROR(copy(inputs[i].tensor.data(), inputs_[i], inputs[i].tensor));
  TF_RETURN_IF_ERROR(Checked(cudaGraphLaunch(executable_, stream)));
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const Tensor& tensor = outputs[i].tensor;
    if (!outputs_[i].constant) TF_RETURN_IF_ERROR(copy(outputs_[i].data, tensor.data(), tensor));
  }
  return OkStatus();
}

}  // namespace tflibs::tf

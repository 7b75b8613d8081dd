// Gives regions on a GPU its back end. Their inputs and outputs go through page-locked memory.
#include "../tf/region_op.h"

#include <cstring>

#include "backend.h"
#include "streams.h"

namespace tsl {
// An edit of the lean source adds it.
extern thread_local bool tflibs_thread_allows_tf32;
}  // namespace tsl

namespace tflibs::tf {
namespace {

// Threads copy pieces of this size, and the GPU takes each while they copy the next.
constexpr int64_t kPieceBytes = 1 << 20;

tensorflow::AllocatorAttributes PageLocked() {
  tensorflow::AllocatorAttributes attributes;
  attributes.set_on_host(true);
  attributes.set_gpu_compatible(true);
  return attributes;
}

std::shared_ptr<engine::Budget> GpuBudgetOf(tensorflow::OpKernelConstruction* construction) {
  return SessionResource<engine::Budget>(construction->resource_manager(), [&] {
    return std::make_shared<engine::Budget>(EngineOptions(construction->def()).memory);
  });
}

class GpuRegionOp : public RegionOp {
 public:
  explicit GpuRegionOp(tensorflow::OpKernelConstruction* construction)
      : RegionOp(construction,
                 std::make_shared<GpuBackend>(EngineOptions(construction->def()).precision,
                                              GpuBudgetOf(construction))) {}

  void Compute(tensorflow::OpKernelContext* context) override {
    tsl::tflibs_thread_allows_tf32 = allows_tf32_;
    std::atomic<int>& runs = static_cast<GpuBackend&>(backend()).runs;
    ++runs;
    RegionOp::Compute(context);
    --runs;
    tsl::tflibs_thread_allows_tf32 = false;
  }

 protected:
  Status Upload(const Placement& placement, DeviceTensor* input) override {
    const Tensor from = input->tensor;
    Tensor staged;
    TF_RETURN_IF_ERROR(
        placement.outer->allocate_temp(from.dtype(), from.shape(), &staged, PageLocked()));
    TF_RETURN_IF_ERROR(placement.outer->allocate_temp(from.dtype(), from.shape(), &input->tensor));
    input->on_host = false;

    const int64_t size = from.TotalBytes();
    stream_executor::Stream* stream = placement.device_context->stream();
    const auto copy = [&](int64_t start, int64_t end) {
      char* through = static_cast<char*>(staged.data()) + start;
      std::memcpy(through, from.tensor_data().data() + start, end - start);
      stream_executor::DeviceMemoryBase to(static_cast<char*>(input->tensor.data()) + start,
                                           end - start);
      stream->ThenMemcpy(&to, through, end - start);
    };
    if (size > kPieceBytes) {
      placement.device->tensorflow_cpu_worker_threads()->workers->TransformRangeConcurrently(
          kPieceBytes, size, copy);
    } else if (size) {
      copy(0, size);
    }
    if (!stream->ok())
      return tensorflow::errors::Internal("CUDA could not copy an input to the GPU");
    // The memory is in use until the stream has come this far.
    return placement.device_context->ThenExecute(placement.device, stream, [staged] {});
  }

  // TensorFlow's own copy would be noticed only by a thread that polls, between sleeps.
  Status Download(const Placement& placement, DeviceTensor* output) override {
    const Tensor from = output->tensor;
    TF_RETURN_IF_ERROR(
        placement.outer->allocate_temp(from.dtype(), from.shape(), &output->tensor, PageLocked()));
    const cudaStream_t stream = StreamOf(placement.device_context);
    TF_RETURN_IF_ERROR(Checked(cudaMemcpyAsync(output->tensor.data(), from.data(),
                                               from.TotalBytes(), cudaMemcpyDeviceToHost, stream)));
    return Checked(cudaStreamSynchronize(stream));
  }

 private:
  const bool allows_tf32_ = EngineOptions(def()).precision != engine::Precision::kExact;
};

REGISTER_KERNEL_BUILDER(Name(kRegionOp)
                            .Device(tensorflow::DEVICE_GPU)
                            .HostMemory("uploads")
                            .HostMemory("keys")
                            .HostMemory("host_results"),
                        GpuRegionOp);

}  // namespace
}  // namespace tflibs::tf

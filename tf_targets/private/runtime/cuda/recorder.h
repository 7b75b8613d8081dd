// What kernels run on while a CUDA graph is made of them.
#ifndef TFLIBS_RUNTIME_CUDA_RECORDER_H_
#define TFLIBS_RUNTIME_CUDA_RECORDER_H_

#include <map>

#include "../budget.h"
#include "absl/numeric/bits.h"
#include "streams.h"

namespace tflibs::tf {

// Memory that a graph's kernels hand on among themselves, and that nothing else may use. All graphs
// of a lane share it, since they run one after another.
class GraphMemory : public tensorflow::Allocator {
 public:
  GraphMemory(tensorflow::Allocator* source, engine::Budget* budget)
      : source_(source), reservation_(budget) {}
  ~GraphMemory() override {
    for (const auto& [block, size] : sizes_) source_->DeallocateRaw(block);
  }

  size_t bytes() const { return reservation_.bytes(); }

  std::string Name() override { return "tflibs_graph"; }

  void* AllocateRaw(size_t alignment, size_t size) override {
    if (const auto fitting = free_.lower_bound(size); fitting != free_.end()) {
      return free_.extract(fitting).mapped();
    }
    // With up to an eighth to spare, the graph of a slightly longer input needs no further blocks.
    size = engine::RoundUp(size, absl::bit_floor(size | 8) / 8);
    if (!reservation_.Grow(size)) return nullptr;
    tensorflow::AllocationAttributes attributes;
    attributes.retry_on_failure = false;
    void* block = source_->AllocateRaw(alignment, size, attributes);
    if (block) sizes_[block] = size;
    return block;
  }

  void DeallocateRaw(void* block) override { free_.emplace(sizes_.at(block), block); }

 private:
  tensorflow::Allocator* source_;
  engine::Reservation reservation_;
  std::map<void*, size_t> sizes_;
  std::multimap<size_t, void*> free_;
};

// Stands in for a GPU, with a stream and memory of the caller's choice. It notices a kernel that
// prepares data on the host, which a graph would not do again.
class Recorder : public tensorflow::Device {
 public:
  Recorder(tensorflow::Device* gpu, tensorflow::Allocator* memory)
      : Device(gpu->env(), gpu->attributes()), gpu_(gpu), memory_(memory) {}

  bool saw_host_data() const { return saw_host_data_; }

  tensorflow::Allocator* GetAllocator(tensorflow::AllocatorAttributes attributes) override {
    saw_host_data_ |= attributes.on_host();
    return attributes.on_host() ? gpu_->GetAllocator(attributes) : memory_;
  }
  const CpuWorkerThreads* tensorflow_cpu_worker_threads() const override {
    return gpu_->tensorflow_cpu_worker_threads();
  }
  const AcceleratorDeviceInfo* tensorflow_accelerator_device_info() const override {
    return gpu_->tensorflow_accelerator_device_info();
  }
  const Eigen::ThreadPoolDevice* eigen_cpu_device() override { return gpu_->eigen_cpu_device(); }
  Status Sync() override { return gpu_->Sync(); }

  tensorflow::PerOpGpuDevice* MakeGpuDevice() override { return new EigenDevice(this); }
  Status ReinitializeGpuDevice(tensorflow::OpKernelContext*, tensorflow::PerOpGpuDevice* device,
                               tensorflow::DeviceContext* context,
                               tensorflow::Allocator*) override {
    static_cast<EigenDevice*>(device)->Use(StreamOf(context));
    return tensorflow::OkStatus();
  }

 private:
  class EigenDevice : public tensorflow::PerOpGpuDevice, Eigen::GpuStreamDevice {
   public:
    explicit EigenDevice(Recorder* recorder)
        : GpuStreamDevice(&stream_), recorder_(recorder), device_(this) {}
    ~EigenDevice() override {
      if (scratch_) deallocate(scratch_);
    }

    void Use(cudaStream_t stream) { stream_ = stream; }
    const Eigen::GpuDevice& device() const override { return device_; }

    // Kernels ask for such memory to copy into it from their stacks.
    void* allocate(size_t size) const override {
      recorder_->saw_host_data_ = true;
      return recorder_->memory_->AllocateRaw(tensorflow::Allocator::kAllocatorAlignment, size);
    }
    void deallocate(void* block) const override { recorder_->memory_->DeallocateRaw(block); }

    void* scratchpad() const override {
      if (!scratch_) scratch_ = allocate(Eigen::kGpuScratchSize + sizeof(unsigned));
      return scratch_;
    }

   private:
    cudaStream_t stream_ = nullptr;
    Recorder* recorder_;
    Eigen::GpuDevice device_;
    mutable void* scratch_ = nullptr;
  };

  tensorflow::Device* gpu_;
  tensorflow::Allocator* memory_;
  bool saw_host_data_ = false;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_CUDA_RECORDER_H_

// Launches that were recorded once, and that one call to CUDA then repeats.
#ifndef TFLIBS_RUNTIME_CUDA_CAPTURE_H_
#define TFLIBS_RUNTIME_CUDA_CAPTURE_H_

#include "../tf/sequence.h"
#include "recorder.h"

namespace tflibs::tf {

// A stream beside TensorFlow's, on the current device.
struct SideStream {
  static StatusOr<std::unique_ptr<SideStream>> Make();
  ~SideStream();

  cudaStream_t handle = nullptr;
  cudaEvent_t event = nullptr;
};

class CudaGraph {
 public:
  // For inputs like these. The launches must have run before, since kernels cannot be loaded or
  // tuned while they are recorded. Their constants must outlive the graph.
  static StatusOr<std::unique_ptr<CudaGraph>> Record(const Placement& placement,
                                                     const Sequence& launches,
                                                     const DeviceTensors& inputs,
                                                     std::shared_ptr<GraphMemory> memory);
  ~CudaGraph();

  // As a `Launch`. No other graph with the same memory may be between its start and its end. On a
  // side stream, it waits for the result: if TensorFlow's stream did, so would every later run.
  Status Run(const Placement& placement, const SideStream* side, DeviceTensors* tensors) const;

 private:
  // Its memory goes back to the lane's graphs, so only the address is kept.
  struct Output {
    std::optional<DeviceTensor> constant;  // One on the host is given as it is.
    tensorflow::DataType type;
    tensorflow::TensorShape shape;
    const void* data;
  };

  Status Enqueue(cudaStream_t stream, const DeviceTensors& inputs,
                 const DeviceTensors& outputs) const;

  std::shared_ptr<GraphMemory> memory_;
  std::vector<void*> inputs_;
  std::vector<Output> outputs_;
  cudaGraphExec_t executable_ = nullptr;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_CUDA_CAPTURE_H_

#include "own_launches.h"
#include "streams.h"

namespace tflibs::tf {

Fill CompileAttention(const engine::SoftmaxAttention& attention) {
  return [attention](const Placement& placement, absl::Span<void*> tensors) {
    return Checked(cudaError_t(engine::attention_kernels->launch(
        attention, tensors.data(), tensors.back(), StreamOf(placement.device_context))));
  };
}

}  // namespace tflibs::tf

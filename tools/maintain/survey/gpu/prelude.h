// What the survey reads before each file: the build's own prelude, without Eigen's evaluation,
// and with a record of each GPU kernel in place of its registration.

// CUDA's macro of this name breaks libstdc++.
#pragma push_macro("__noinline__")
#undef __noinline__
#include <memory>
#pragma pop_macro("__noinline__")

#define EIGEN_CXX11_TENSOR_TENSOR_DEVICE_H
#include "tflibs/cuda/prelude.h"

#ifdef __CUDACC__
#include "tensorflow/core/kernels/gpu_prim.h"
#include "tensorflow/core/util/gpu_kernel_helper.h"
#endif

namespace tflibs {

// Nothing defines it. The host's compiler cannot evaluate an expression on a GPU.
void EvaluatedWithoutNvcc();

// Evaluates nothing, which spares most of a file's time.
template <class Device, class... Arguments>
void Evaluate(const Arguments&...) {
#ifndef __CUDACC__
  if constexpr (std::is_same_v<Device, Eigen::GpuDevice>) EvaluatedWithoutNvcc();
#endif
}

}  // namespace tflibs

#define MaybeWith32BitIndexing ::tflibs::Evaluate

template <class Expression, class Device>
class Eigen::TensorDevice {
 public:
  TensorDevice(const Device&, Expression&) {}

  template <class Other>
  TensorDevice& operator=(const Other&) {
    tflibs::Evaluate<Device>();
    return *this;
  }
  template <class Other>
  TensorDevice& operator+=(const Other& other) {
    return *this = other;
  }
  template <class Other>
  TensorDevice& operator-=(const Other& other) {
    return *this = other;
  }
};

template <class Expression, class Device, class Callback>
class Eigen::TensorAsyncDevice {
 public:
  TensorAsyncDevice(const Device&, Expression&, Callback) {}

  template <class Other>
  TensorAsyncDevice& operator=(const Other&) {
    return *this;
  }
};

namespace tflibs {

// A GPU kernel. The text reads `Op Attr=BITS ... `, and ends in a full stop.
struct Surveyed {
  tensorflow::OpKernel* (*create)(tensorflow::OpKernelConstruction*);
  char text[400];
};

template <bool on_gpu, class Kernel>
constexpr Surveyed Survey(const Record& record) {
  Surveyed kernel{};
  if constexpr (on_gpu) {
    kernel.create = &Create<Kernel>;
    char* end = kernel.text;
    const auto append = [&end](std::string_view text) {
      for (char letter : text) *end++ = letter;
    };
    append(record.op);
    for (const Record::Constraint& constraint : record.constraints) {
      if (!constraint.types) continue;
      append(" ");
      append(constraint.attr);
      append("=");
      for (int bit = 31; bit >= 0; --bit) append(constraint.types >> bit & 1 ? "1" : "0");
    }
    while (end < std::end(kernel.text)) append(".");
  }
  return kernel;
}

constexpr bool IsForGpu(std::string_view chain) {
  return !IsForCpu(chain) && chain.find("DEVICE_TPU") == chain.npos;
}

}  // namespace tflibs

#undef TFLIBS_KERNEL
#define TFLIBS_KERNEL(id, builder, ...)                                          \
  __attribute__((used)) static constexpr ::tflibs::Surveyed tflibs_kernel_##id = \
      ::tflibs::Survey<::tflibs::IsForGpu(#builder), __VA_ARGS__>(::tflibs::builder.AsOp());

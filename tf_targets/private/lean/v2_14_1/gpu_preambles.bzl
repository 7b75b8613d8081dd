"""C++ that precedes some of 2.14.1's files in a CUDA build, by the start of their paths.

Each leaves out code that no wanted kernel uses, where neither a for-each-type macro nor an
explicit instantiation chooses it. The survey sees the files with them.
"""

GPU_PREAMBLES = {
    # Each file has the casts from one type to every other.
    "core/kernels/cast_op_impl_": """
#include "tensorflow/core/kernels/cast_op_impl.h"
#undef CAST_CASE
#define CAST_CASE(DEVICE, IN, OUT)                                                           \\
  if constexpr (::tflibs::InUse<IN>() && ::tflibs::InUse<OUT>()) {                           \\
    if (DataTypeToEnum<OUT>::value == dst_dtype) return ::tflibs::Cast<DEVICE, OUT, IN>;     \\
  }
namespace tflibs {
template <class T>
static constexpr bool InUse() {
  return TFLIBS_TYPES >> tensorflow::DataTypeToEnum<T>::value & 1;
}
template <class Device, class To, class From>
void Cast(tensorflow::OpKernelContext* context, const tensorflow::Tensor& from, tensorflow::Tensor* to, bool truncate) {
  tensorflow::functor::CastFunctor<Device, To, From>()(context->eigen_device<Device>(), to->flat<To>(), from.flat<From>(), truncate);
}
}
""",
    # Inline and unused, its functions for bfloat16 need no device code. See the edit in sources.bzl.
    "core/kernels/pooling_ops_common.": """
#define TFLIBS_COUNT(T) +1
#if 0 TF_CALL_bfloat16(TFLIBS_COUNT)
#define TFLIBS_INLINE_IF_UNUSED
#else
#define TFLIBS_INLINE_IF_UNUSED inline
#endif
""",
    # The header says for which types nvcc has the code only where it also instantiates them all.
    "core/kernels/strided_slice_op.": """
#define TFLIBS_RANK PREVENT_INSTANTIATE_DIM1_AND_UP
#define TFLIBS_RANKS(T)                                                                      \\
  PREVENT_INSTANTIATE_DIM0_ONLY(T, 0) TFLIBS_RANK(T, 1) TFLIBS_RANK(T, 2) TFLIBS_RANK(T, 3)  \\
  TFLIBS_RANK(T, 4) TFLIBS_RANK(T, 5) TFLIBS_RANK(T, 6) TFLIBS_RANK(T, 7) TFLIBS_RANK(T, 8)
namespace tensorflow {
TFLIBS_RANKS(double) TFLIBS_RANKS(float) TFLIBS_RANKS(Eigen::half) TFLIBS_RANKS(int32)
TFLIBS_RANKS(bfloat16) TFLIBS_RANKS(int8) TFLIBS_RANKS(complex64) TFLIBS_RANKS(complex128)
}
""",
    # Elements of 2 and 4 bytes keep the tiled kernels. The rest take the one for any rank.
    "core/kernels/transpose_functor_gpu.": """
#include "tensorflow/core/kernels/transpose_functor.h"
namespace tensorflow::internal {
template <class T, bool conjugate>
void TransposeSimple(const Eigen::GpuDevice&, const Tensor&, gtl::ArraySlice<int32>, Tensor*);
}
#define TFLIBS_SIMPLE(...)                                                                    \\
  template <> struct tensorflow::Transpose<Eigen::GpuDevice, __VA_ARGS__> {                   \\
    static void run(const Eigen::GpuDevice& device, const Tensor& in,                         \\
                    gtl::ArraySlice<int32> order, Tensor* out) {                              \\
      internal::TransposeSimple<__VA_ARGS__>(device, in, order, out);                         \\
    }                                                                                         \\
  };
TFLIBS_SIMPLE(tensorflow::uint8, false)
TFLIBS_SIMPLE(tensorflow::uint64, false)
TFLIBS_SIMPLE(tensorflow::complex64, true)
TFLIBS_SIMPLE(tensorflow::complex128, false)
TFLIBS_SIMPLE(tensorflow::complex128, true)
""",
    # It would choose cuDNN's front end, which the build lacks.
    "tsl/util/use_cudnn.": "\n#undef GOOGLE_CUDA\n",
}

#include "own_launches.h"
#include "streams.h"

namespace tflibs::tf {

// cuBLAS keeps columns together, so to it each matrix is transposed, and C is B times A.
Fill CompileGemm(const engine::Gemm& gemm, engine::ElementType type) {
  namespace blas = stream_executor::blas;
  const blas::DataType data = type == engine::ElementType::kHalf       ? blas::DataType::kHalf
                              : type == engine::ElementType::kBfloat16 ? blas::DataType::kBF16
                                                                       : blas::DataType::kFloat;
  const engine::Loop batch = gemm.batch.at(0);
  const int64_t m = gemm.rows.size, k = gemm.depth.size, n = gemm.columns.size;
  const bool turns_a = gemm.depth.a > 1, turns_b = gemm.columns.b > 1;
  return [=](const Placement& placement, absl::Span<void*> tensors) -> Status {
    stream_executor::Stream* const stream = placement.device_context->stream();
    blas::BlasSupport* const library = stream->parent()->AsBlas();
    if (!library) return tensorflow::errors::Internal("there is no cuBLAS");
    const auto way = [](bool turns) {
      return turns ? blas::Transpose::kTranspose : blas::Transpose::kNoTranspose;
    };
    stream_executor::DeviceMemoryBase a(tensors[0]), b(tensors[1]), c(tensors[2]);
    const int a_stride = turns_a ? m : k, b_stride = turns_b ? k : n;
    const float one = 1, zero = 0;
    // TF32 also needs the consent of the session's precision.
    const stream_executor::NumericOptions options;
    if (batch.size == 1 && data == blas::DataType::kFloat) {
      return library->DoBlasGemm(stream, way(turns_b), way(turns_a), n, m, k, data, &one, b,
                                 b_stride, a, a_stride, &zero, &c, n, options);
    }
    return library->DoBlasGemmStridedBatched(stream, way(turns_b), way(turns_a), n, m, k, data,
                                             &one, b, b_stride, batch.b, a, a_stride, batch.a,
                                             &zero, &c, n, batch.c, batch.size, options);
  };
}

}  // namespace tflibs::tf

// The right factor of a matrix product, cut into the panels of columns that a microkernel reads.
#ifndef TFLIBS_RUNTIME_CPU_KERNELS_PANELS_H_
#define TFLIBS_RUNTIME_CPU_KERNELS_PANELS_H_

#include "../microkernels.h"

namespace tflibs::engine::cpu {

// A kernel computes with plain integers.
using Loop = LoopOf<int64_t>;

// Rows of the left factor, in the product's type.
struct LeftRows {
  const float* data;
  int64_t count, stride;
  tflibs_quantisation* quantisations = nullptr;
};

// Describes the panels, and holds none. Sizes count floats, whatever the product's type is.
class Panels {
 public:
  // A sum in int8 of more terms could overflow.
  static constexpr int64_t kMaxDepthInInt8 = 1 << 16;

  Panels(const Product& product, int64_t depth);

  int64_t height() const { return product_.rows; }
  int64_t width() const { return product_.columns; }
  // Of one panel.
  int64_t size() const { return size_; }

  // Fills a panel with `count` columns of B, whose strides are `down` and `across`. `scale` and
  // `bias` may be null, and so may `scratch` for float.
  void Pack(const float* b, int64_t down, int64_t across, int64_t count, const float* scale,
            const float* bias, float* panel, float* scratch) const;
  // The same for any number of columns of floats, which fill panels that follow each other.
  void PackAll(const float* b, int64_t down, int64_t across, int64_t count, float* panels) const;
  int64_t ScratchToPack() const { return is_float() ? 0 : 2 * (depth_ + 16) * width(); }

  // Writes rows of floats to `scratch` in the product's type, unless that is float.
  void Convert(LeftRows rows, float* scratch) const;
  // Where they are then.
  LeftRows Converted(LeftRows rows, float* scratch) const;
  int64_t ScratchToConvert(int64_t rows) const;

  // Meanwhile, it brings the `ahead` floats that follow these panels into the cache.
  void Multiply(LeftRows a, const float* panels, int64_t columns, float* c, int64_t c_stride,
                Bounds bounds = {}, int64_t ahead = 0) const;

 private:
  bool is_float() const { return product_.type == ElementType::kFloat; }
  bool is_int8() const { return product_.type == ElementType::kInt8; }
  int64_t converted_stride() const { return RoundUp(words_ + 8, 16); }

  void Quantise(float* rows, const float* bias, int64_t count, float* panel) const;
  void MultiplyInSlices(LeftRows a, const float* panel, int64_t columns, float* c, int64_t c_stride,
                        tflibs_gemm_params params) const;

  const Product& product_;
  const int64_t depth_;
  // A word is as many numbers of a column, or of a row of A, as have the size of a float.
  const int64_t words_, slices_, size_;
};

// One row times a B that is not packed, if one of its strides is 1.
template <class Number>
bool SuitsOneRow(const LoopOf<Number>& depth, const LoopOf<Number>& columns) {
  // Many columns would defeat the caches if each is read down the rows, or waste short vectors.
  return columns.size <= 256 ? depth.b == 1 || columns.b == 1 : depth.b == 1 && depth.size >= 16;
}

inline void MultiplyOneRow(const float* a, const float* b, const Loop& depth, const Loop& columns,
                           float* c) {
  const Microkernels& microkernels = BestMicrokernels();
  depth.b == 1 ? microkernels.times_columns(a, b, columns.b, depth.size, columns.size, c)
               : microkernels.times_rows(a, b, depth.b, depth.size, columns.size, c);
}

}  // namespace tflibs::engine::cpu

#endif  // TFLIBS_RUNTIME_CPU_KERNELS_PANELS_H_

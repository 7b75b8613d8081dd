// In float and bfloat16, a panel has slices. Each has a bias and then its words, row by row. The
// bias is zero but in the last, as a large one would cost the terms after it their digits.
//
// In int8, it has each column's negated sum, then the numbers in runs of `depth_step` from each
// column, then each column's scale and its bias.
#include "panels.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace tflibs::engine::cpu {
namespace {

// A float that sums more terms loses its digits. A deeper product is summed in slices, whose sums
// are added up in turn.
constexpr int64_t kWordsInSlice = 512, kSlicesAtOnce = 32;
constexpr int64_t kCacheLine = 64;

using Four = float __attribute__((vector_size(16), aligned(4), may_alias));

// Writes `depth` rows of `width` floats, of which B has the first `count`.
void CopyRows(const float* b, int64_t down, int64_t across, int64_t depth, int64_t count,
              int64_t width, float* rows) {
  if (count < width) std::fill_n(rows, depth * width, 0.f);
  const auto four = [&](int64_t k, int64_t n) -> Four {
    return *reinterpret_cast<const Four*>(b + k * down + n * across);
  };
  const auto to = [&](int64_t k, int64_t n) {
    return reinterpret_cast<Four*>(rows + k * width + n);
  };
  // These many rows and columns go four at a time.
  const int64_t tall = across == 1 ? depth : down == 1 ? depth / 4 * 4 : 0, wide = count / 4 * 4;
  for (int64_t k = 0; across == 1 && k < tall; ++k) {
    for (int64_t n = 0; n < wide; n += 4) *to(k, n) = four(k, n);
  }
  for (int64_t n = 0; across != 1 && n < wide; n += 4) {
    for (int64_t k = 0; k < tall; k += 4) {
      const Four p = four(k, n), q = four(k, n + 1), r = four(k, n + 2), s = four(k, n + 3);
      for (int i = 0; i < 4; ++i) *to(k + i, n) = Four{p[i], q[i], r[i], s[i]};
    }
  }
  for (int64_t k = wide < count ? 0 : tall; k < depth; ++k) {
    for (int64_t n = k < tall ? wide : 0; n < count; ++n)
      rows[k * width + n] = b[k * down + n * across];
  }
}

// Puts `step` numbers of a column side by side. There are whole steps.
template <class T>
void Interleave(const T* rows, int64_t depth, int64_t width, int64_t step, void* panel) {
  char* const to = static_cast<char*>(panel);
  for (int64_t k = 0; k < depth; ++k) {
    char* const first = to + (k / step * step * width + k % step) * sizeof(T);
    for (int64_t n = 0; n < width; ++n)
      std::memcpy(first + n * step * sizeof(T), rows + k * width + n, sizeof(T));
  }
}

}  // namespace

Panels::Panels(const Product& product, int64_t depth)
    : product_(product),
      depth_(depth),
      words_(RoundUp(depth, product.depth_step) * InfoOf(product.type).bytes / 4),
      slices_(is_int8() ? 1 : CeilDiv(words_, kWordsInSlice)),
      size_((words_ + (is_int8() ? 3 : slices_)) * width()) {}

void Panels::Pack(const float* b, int64_t down, int64_t across, int64_t count, const float* scale,
                  const float* bias, float* panel, float* scratch) const {
  const Microkernels& microkernels = BestMicrokernels();
  const int64_t step = product_.depth_step, at_once = is_int8() ? depth_ : kWordsInSlice * step;
  const bool scales = scale && std::count(scale, scale + count, 1.f) != count;
  alignas(64) float factors[Product::kMaxColumns] = {};
  if (scales) std::copy_n(scale, count, factors);
  for (int64_t done = 0; done < depth_; done += at_once) {
    const int64_t depth = std::min(at_once, depth_ - done), whole = RoundUp(depth, step);
    float* const rows = is_float() ? panel + width() : scratch;
    CopyRows(b + done * down, down, across, depth, count, width(), rows);
    if (scales)
      microkernels.apply_to_rows(Opcode::kMul, {rows, false, size_t(width())}, {factors}, rows,
                                 width(), depth);
    std::fill(rows + depth * width(), rows + whole * width(), 0.f);
    if (is_int8()) return Quantise(rows, bias, count, panel);
    if (!is_float()) {
      float* const halves = rows + whole * width();
      microkernels.to_bfloat16(rows, whole * width(), halves);
      Interleave(reinterpret_cast<const int16_t*>(halves), whole, width(), step, panel + width());
    }
    std::fill_n(panel, width(), 0.f);
    if (bias && done + depth == depth_) std::copy_n(bias, count, panel);
    panel += (whole / step + 1) * width();
  }
}

void Panels::PackAll(const float* b, int64_t down, int64_t across, int64_t count,
                     float* panels) const {
  for (int64_t first = 0; first < count; first += width(), panels += size()) {
    Pack(b + first * across, down, across, std::min(width(), count - first), nullptr, nullptr,
         panels, nullptr);
  }
}

// Each column has its own scale. That is a NaN if the column has one, or an infinity.
void Panels::Quantise(float* rows, const float* bias, int64_t count, float* panel) const {
  const int64_t depth = 4 * words_, columns = width();
  float most[Product::kMaxColumns] = {}, nothing[Product::kMaxColumns] = {};
  float factors[Product::kMaxColumns];
  int32_t sums[Product::kMaxColumns] = {};
  for (const float* row = rows; row < rows + depth * columns; row += columns) {
    for (int64_t n = 0; n < columns; ++n)
      most[n] = std::max(most[n], std::abs(row[n])), nothing[n] += 0 * row[n];
  }
  float* const scales = panel + (words_ + 1) * columns;
  for (int64_t n = 0; n < columns; ++n) {
    scales[n] = most[n] / 127 + nothing[n];
    factors[n] = scales[n] > 1e-37f ? 1 / scales[n] : 0;
    scales[columns + n] = bias && n < count ? bias[n] : 0;
  }
  int8_t* const numbers = reinterpret_cast<int8_t*>(rows + depth * columns);
  for (int64_t i = 0; i < depth * columns; i += columns) {
    for (int64_t n = 0; n < columns; ++n) {
      const float scaled = factors[n] ? rows[i + n] * factors[n] : 0;
      sums[n] -= numbers[i + n] = scaled + std::copysign(0.5f, scaled);
    }
  }
  std::memcpy(panel, sums, columns * sizeof *sums);
  Interleave(numbers, depth, columns, product_.depth_step, panel + columns);
}

int64_t Panels::ScratchToConvert(int64_t rows) const {
  return is_float() ? 0 : rows * converted_stride() + RoundUp(2 * rows, 16);
}

LeftRows Panels::Converted(LeftRows rows, float* scratch) const {
  if (is_float()) return rows;
  const int64_t stride = converted_stride();
  auto* const after = reinterpret_cast<tflibs_quantisation*>(scratch + rows.count * stride);
  return {scratch, rows.count, stride, is_int8() ? after : nullptr};
}

void Panels::Convert(LeftRows rows, float* scratch) const {
  const Microkernels& microkernels = BestMicrokernels();
  const LeftRows to = Converted(rows, scratch);
  for (int64_t row = 0; !is_float() && row < rows.count; ++row) {
    const float* const from = rows.data + row * rows.stride;
    if (is_int8()) {
      to.quantisations[row] = microkernels.to_int8(from, depth_, scratch + row * to.stride);
    } else {
      microkernels.to_bfloat16(from, depth_, scratch + row * to.stride);
    }
  }
}

void Panels::Multiply(LeftRows a, const float* panels, int64_t columns, float* c, int64_t c_stride,
                      Bounds bounds, int64_t ahead) const {
  // The tiles have nearly one height, and share the prefetching.
  const int64_t tiles = CeilDiv(a.count, height()), count = CeilDiv(columns, width());
  const int64_t rounds = std::max<int64_t>(1, depth_ / product_.unroll);
  tflibs_gemm_params params{{bounds.min, bounds.max}};
  params.ahead = reinterpret_cast<uintptr_t>(panels + (ahead ? count * size_ : 0));
  params.step = ahead ? std::min(kCacheLine, CeilDiv(4 * ahead, tiles * count * rounds)) : 0;
  tflibs_quantisation quantisations[Product::kMaxRows];
  params.quantisations = quantisations;
  const int64_t least = a.count / tiles, taller = a.count % tiles;
  for (int64_t tile = 0, top = 0, rows; tile < tiles; ++tile, top += rows) {
    rows = least + (tile < taller);
    // A row that the tile lacks repeats the last, and is stored over it.
    for (int64_t row = 0; a.quantisations && row < height(); ++row)
      quantisations[row] = a.quantisations[top + std::min(row, rows - 1)];
    const LeftRows left{a.data + top * a.stride, rows, a.stride};
    float* const result = c + top * c_stride;
    if (slices_ == 1) {
      product_.by_rows[rows - 1](rows, columns, 4 * words_, left.data, 4 * a.stride, panels, result,
                                 4 * c_stride, 4 * width(), &params);
      params.ahead += count * rounds * params.step;
      continue;
    }
    for (int64_t panel = 0; panel < count; ++panel, params.ahead += rounds * params.step) {
      MultiplyInSlices(left, panels + panel * size_, std::min(width(), columns - panel * width()),
                       result + panel * width(), c_stride, params);
    }
  }
}

// For one tile and one panel.
void Panels::MultiplyInSlices(LeftRows a, const float* panel, int64_t columns, float* c,
                              int64_t c_stride, tflibs_gemm_params params) const {
  alignas(64) float total[Product::kMaxRows * Product::kMaxColumns],
      sums[2][Product::kMaxRows * Product::kMaxColumns];
  const auto add_to_total = [&](const float* sum) {
    BestMicrokernels().apply(Opcode::kAdd, {total}, {sum}, total, a.count * width());
  };
  const auto bounds = std::exchange(params.scalar, {Bounds().min, Bounds().max});
  GemmMicrokernel* const microkernel = product_.by_rows[a.count - 1];
  const bool has_total = slices_ > kSlicesAtOnce;
  if (has_total) std::fill_n(total, a.count * width(), 0.f);
  int64_t done = 0;
  for (int64_t slice = 0; slice + 1 < slices_; ++slice, done += kWordsInSlice) {
    microkernel(a.count, width(), 4 * kWordsInSlice, a.data + done, 4 * a.stride, panel,
                sums[slice % 2], 4 * width(), 4 * width(), &params);
    panel += (kWordsInSlice + 1) * width();
    params.ahead += kWordsInSlice * product_.depth_step / product_.unroll * params.step;
    params.addend = sums[slice % 2];
    if (has_total && ((slice + 1) % kSlicesAtOnce == 0 || slice + 2 == slices_))
      add_to_total(std::exchange(params.addend, nullptr));
  }
  if (has_total) params.addend = total;
  params.scalar = bounds;
  microkernel(a.count, columns, 4 * (words_ - done), a.data + done, 4 * a.stride, panel, c,
              4 * c_stride, 4 * width(), &params);
}

}  // namespace tflibs::engine::cpu

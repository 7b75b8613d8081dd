#include "channelwise.h"

#include <algorithm>

namespace tflibs::cpu {
namespace {

// The pointers to taps that are held at once. A longer row is done in strips.
constexpr int64_t kMostPointers = 16 << 10;

// How a window's taps go through a microkernel. One of over 25 takes several passes.
struct Passes {
  explicit Passes(const Window& window)
      : taps(window.taps() <= 9 ? 9 : 25),
        count(Parts(window.taps(), taps)),
        width(BestRoutines().channels[taps == 25]),
        packed_size(RoundUp(RoundUp(window.channels, width) * (taps + 1), 16)) {}

  int64_t taps, count, width, packed_size;
};

// For some pixels of an output row, where each tap is. Those outside the image are `zeros`.
// The others are offsets from a pixel in the first row of taps, made odd so that none equals it.
void FindTaps(const Window& window, int64_t row, int64_t first, int64_t pixels, int64_t each,
              const float* zeros, const float** taps) {
  const Extent &y = window.y, &x = window.x;
  std::fill_n(taps, pixels * each, zeros);
  for (int64_t i = 0; i < y.taps; ++i) {
    for (int64_t column = first; y.Has(y.At(row, i)) && column < first + pixels; ++column) {
      for (int64_t j = 0; j < x.taps; ++j) {
        if (!x.Has(x.At(column, j))) continue;
        const uintptr_t offset = 4 * window.Offset(0, i * y.dilation, x.At(column, j)) + 1;
        taps[(column - first) * each + i * x.taps + j] = reinterpret_cast<const float*>(offset);
      }
    }
  }
}

}  // namespace

size_t Depthwise::PackedSize() const { return Passes(window).count * Passes(window).packed_size; }

void Depthwise::Pack(const float* filter, const Epilogue& epilogue, float* packed, Team&) const {
  const Passes passes(window);
  std::fill_n(packed, PackedSize(), 0.f);
  for (int64_t c = 0; c < window.channels; ++c) {
    float* bias = packed + c / passes.width * passes.width * (passes.taps + 1) + c % passes.width;
    *bias = epilogue.bias[c];
    for (int64_t tap = 0; tap < window.taps(); ++tap) {
      bias[tap / passes.taps * passes.packed_size + (1 + tap % passes.taps) * passes.width] =
          filter[tap * window.channels + c] * epilogue.scale[c];
    }
  }
}

void Depthwise::Run(const float* input, const float* packed, float* output, Team& team) const {
  const Routines& routines = BestRoutines();
  const Passes passes(window);
  const Extent& y = window.y;
  const int64_t each = passes.count * passes.taps, across = window.x.output;
  const int64_t strip = std::clamp<int64_t>(kMostPointers / each, 1, across);
  const int64_t table = RoundUp(2 * strip * each, 16), rows = window.images * y.output;
  const Bounds first = passes.count == 1 ? bounds : Bounds();
  const int64_t cycles = strip * window.channels * each / 6;
  team.Ranges(Parts(across, strip) * rows, cycles, [&](int64_t task, int64_t end) {
    float* const scratch = team.Scratch(table + (strip + 1) * window.channels);
    if (!scratch) return;
    float *const partial = scratch + table, *const zeros = partial + strip * window.channels;
    std::fill_n(zeros, window.channels + 4, 0.f);
    const auto taps = reinterpret_cast<const float**>(scratch);
    // In one strip, all rows that the padding does not reach have the same offsets.
    for (bool was_inside = false; task < end; ++task) {
      const int64_t index = task % rows, row = index % y.output, left = task / rows * strip;
      const int64_t pixels = std::min(strip, across - left), length = pixels * window.channels;
      if (!std::exchange(was_inside, y.IsInside(row)) || !was_inside || !index)
        FindTaps(window, row, left, pixels, each, zeros, taps);
      const size_t offset = reinterpret_cast<uintptr_t>(input) - 1 +
                            4 * window.Offset(index / y.output, y.At(row, 0), 0);
      float* const sums = output + (index * across + left) * window.channels;
      for (int64_t pass = 0; pass < passes.count; ++pass) {
        routines.dwconv[passes.taps == 25](
            window.channels, pixels, taps + pass * passes.taps, packed + pass * passes.packed_size,
            pass ? partial : sums, each * sizeof *taps, 0, offset, zeros, &first);
        if (pass) routines.apply(Opcode::kAdd, {sums}, {partial}, sums, length);
      }
      if (passes.count == 1) continue;
      routines.apply(Opcode::kMax, {sums}, {&bounds.min, true}, sums, length);
      routines.apply(Opcode::kMin, {sums}, {&bounds.max, true}, sums, length);
    }
  });
}

void Pool(const Window& window, Pooling pooling, const float* input, float* output, Team& team) {
  const auto apply = BestRoutines().apply;
  const Extent &y = window.y, &x = window.x;
  const int64_t channels = window.channels;
  const Opcode opcode = pooling == Pooling::kMax ? Opcode::kMax : Opcode::kAdd;
  // Sums of this many are added up apart, or a large window would lose digits.
  constexpr int64_t kBlock = 256;
  const int64_t cycles = window.taps() * (20 + channels / 4);
  team.Ranges(window.output_pixels(), cycles, [&](int64_t pixel, int64_t end) {
    for (float* const block = team.Scratch(channels); block && pixel < end; ++pixel) {
      const int64_t row = pixel / x.output % y.output, image = pixel / x.output / y.output;
      const int64_t top = y.At(row, 0), left = x.At(pixel % x.output, 0);
      float *const result = output + pixel * channels, *into = result;
      int64_t count = 0;
      for (int64_t i = std::max<int64_t>(top, 0); i < std::min(top + y.taps, y.input); ++i) {
        for (int64_t j = std::max<int64_t>(left, 0); j < std::min(left + x.taps, x.input); ++j) {
          const float* from = input + window.Offset(image, i, j);
          if (count++ % kBlock) {
            apply(opcode, {into}, {from}, into, channels);
            continue;
          }
          if (into == block) apply(opcode, {result}, {block}, result, channels);
          std::copy_n(from, channels, into = count == 1 ? result : block);
        }
      }
      if (into == block) apply(opcode, {result}, {block}, result, channels);
      const float divisor = count;
      if (pooling == Pooling::kMean)
        apply(Opcode::kDiv, {result}, {&divisor, true}, result, channels);
    }
  });
}

void SumPatches(const Window& window, const float* patches, float* images, Team& team) {
  const Extent &y = window.y, &x = window.x;
  const int64_t channels = window.channels, patch = window.taps() * channels;
  const int64_t cycles = x.output * (patch / 4 + 20 * window.taps()) / y.stride;
  team.Ranges(window.images * y.input, cycles, [&](int64_t index, int64_t end) {
    for (; index < end; ++index) {
      float* const sums = images + index * x.input * channels;
      std::fill_n(sums, x.input * channels, 0.f);
      for (int64_t i = 0; i < y.taps; ++i) {
        const int64_t reach = index % y.input - y.At(0, i), row = reach / y.stride;
        if (reach < 0 || reach % y.stride || row >= y.output) continue;
        const float* from = patches + (index / y.input * y.output + row) * x.output * patch;
        for (int64_t column = 0; column < x.output; ++column, from += patch) {
          for (int64_t j = 0; j < x.taps; ++j) {
            if (!x.Has(x.At(column, j))) continue;
            float* const to = sums + x.At(column, j) * channels;
            BestRoutines().apply(Opcode::kAdd, {to}, {from + (i * x.taps + j) * channels}, to,
                                 channels);
          }
        }
      }
    }
  });
}

}  // namespace tflibs::cpu

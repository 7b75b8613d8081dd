// Divides a fused kernel into its form, of which ptx.cc makes code, and the sizes and numbers that
// the code takes as an argument. So a new length of an input needs no new code.
#ifndef TFLIBS_RUNTIME_CUDA_PTX_ARGUMENTS_H_
#define TFLIBS_RUNTIME_CUDA_PTX_ARGUMENTS_H_

#include <cstring>

#include "../ir/fused_kernel.h"
#include "../ir/tensor.h"

namespace tflibs::engine {

// Each thread takes `kWidth` neighbouring elements. A row has a power of two of neighbouring
// threads, which are its lanes. Where rows play no part, each thread has one of its own.
struct PtxArguments {
  static constexpr std::uint32_t kWidth = 8, kMinThreads = 256, kMaxThreads = 1024;

  // Below 2^31, n / d is (n + (n * factor >> 32)) >> shift. That is Granlund and Montgomery's way.
  struct Divisor {
    std::uint32_t factor, shift;
  };

  // An offset is a sum over the axes. Each adds its factor times the index, divided by the sizes of
  // the axes within it.
  struct Layout {
    std::uint32_t innermost_size, factors[Access::kMaxAxes];
    Divisor sizes[Access::kMaxAxes - 1];
  };

  explicit PtxArguments(const FusedKernel& kernel)
      : elements(kernel.elements), row(kernel.row ? kernel.row : kWidth) {
    lane_bits = BitsFor(CeilDiv(row, kWidth));
    for (int i = 0; i < kernel.instruction_count; ++i) numbers[i] = kernel.instructions[i].number;
    for (int i = 0; i < kernel.load_count; ++i) layouts[i] = LayoutOf(kernel.loads[i]);
    layouts[kernel.load_count] = LayoutOf(kernel.store);
  }

  std::uint32_t threads() const { return std::max(kMinThreads, 1u << lane_bits); }
  std::uint32_t blocks() const { return CeilDiv(CeilDiv(elements, row) << lane_bits, threads()); }

  std::uint32_t elements, row, lane_bits;
  float numbers[FusedKernel::kMaxInstructions] = {};
  // Of the loads and then of the store. The code takes only those that it has.
  Layout layouts[FusedKernel::kMaxLoads + 1] = {};

 private:
  static std::uint32_t BitsFor(std::uint64_t count) {
    std::uint32_t bits = 0;
    while (std::uint64_t{1} << bits < count) ++bits;
    return bits;
  }

  static Layout LayoutOf(const Access& access) {
    Layout layout{access.axes[0].size, {access.axes[0].stride}, {}};
    for (int i = 1; i < access.rank; ++i) {
      const Axis& inner = access.axes[i - 1];
      const std::uint32_t shift = BitsFor(inner.size);
      const std::uint64_t excess = (std::uint64_t{1} << shift) - inner.size;
      layout.sizes[i - 1] = {std::uint32_t((excess << 32) / inner.size + 1), shift};
      layout.factors[i] = access.axes[i].stride - inner.size * inner.stride;
    }
    return layout;
  }
};

// Its bytes can be compared.
struct PtxForm {
  enum Stride : std::uint8_t { kZero, kOne, kOther };

  struct Tensor {
    ElementType type;
    std::uint8_t rank;
    Stride innermost;
  };

  struct Step {
    Opcode opcode;
    Source a, b;
  };

  explicit PtxForm(const FusedKernel& kernel)
      : has_rows(kernel.row),
        has_long_rows(kernel.row > PtxArguments::kMinThreads * PtxArguments::kWidth),
        one_per_row(kernel.one_per_row),
        step_count(kernel.instruction_count),
        load_count(kernel.load_count) {
    for (int i = 0; i < step_count; ++i) {
      const Instruction& instruction = kernel.instructions[i];
      steps[i] = {instruction.opcode, instruction.a, instruction.b};
    }
    for (int i = 0; i <= load_count; ++i) {
      const Access& access = i < load_count ? kernel.loads[i] : kernel.store;
      tensors[i] = {access.type, access.rank, Stride(std::min(access.axes[0].stride, 2u))};
    }
  }

  bool operator<(const PtxForm& other) const { return std::memcmp(this, &other, sizeof other) < 0; }

  bool has_rows, has_long_rows, one_per_row;
  std::uint8_t step_count, load_count;
  Step steps[FusedKernel::kMaxInstructions] = {};
  Tensor tensors[FusedKernel::kMaxLoads + 1] = {};  // The loads, and then the store.
};

static_assert(std::has_unique_object_representations_v<PtxForm>);
static_assert(FusedKernel::kMaxRow <= PtxArguments::kMaxThreads * PtxArguments::kWidth);

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_CUDA_PTX_ARGUMENTS_H_

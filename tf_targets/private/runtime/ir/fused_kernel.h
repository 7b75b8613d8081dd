// Element-wise ops and reductions along rows, which one kernel runs in one pass over memory.
// Tensors are flat here. All arithmetic is in float, whatever type they have.
#ifndef TFLIBS_RUNTIME_IR_FUSED_KERNEL_H_
#define TFLIBS_RUNTIME_IR_FUSED_KERNEL_H_

#include <cstdint>

#include "element_type.h"

namespace tflibs::engine {

// A switch over these has no default, so that the compiler names each place that lacks a new one.
enum class Opcode : std::uint8_t {
  // formulas.h has the values of these.
  kCopy,
  kAdd,
  kSub,
  kMul,
  kDiv,
  kMax,
  kMin,
  kSquaredDifference,
  kClamp,
  kLeakyRelu,
  kElu,
  kAbs,
  kSqrt,
  kRsqrt,
  kExp,
  kLog,
  kTanh,
  kSigmoid,
  kErf,
  kErfc,
  // These round, as a cast does.
  kToHalf,
  kToBfloat16,
  // These give each element of a row the result for the whole row.
  kRowSum,
  kRowMax,
};

struct Axis {
  std::uint32_t size, stride;
};

// Where a tensor has the element for each of the kernel's indices.
struct Access {
  static constexpr int kMaxAxes = 5;

  Axis axes[kMaxAxes];  // The innermost first.
  std::uint8_t rank;
  ElementType type;
};

struct Source {
  enum Kind : std::uint8_t { kNumber, kResult, kLoad } kind;
  std::uint8_t index;
};

struct Instruction {
  Opcode opcode;
  Source a, b;
  float number;
};

// Load N reads its node's input N.
struct FusedKernel {
  static constexpr int kMaxInstructions = 31;
  static constexpr int kMaxLoads = kMaxInstructions + 1;
  static constexpr std::uint32_t kMaxRow = 8192;

  // Whether each index of the kernel is that of the tensor.
  bool IsDirect(const Access& access) const {
    return access.rank == 1 && (access.axes[0].stride == 1 || elements == 1);
  }

  std::uint32_t elements;
  std::uint32_t row;  // The length of a row, or 0 where rows play no part.
  bool one_per_row;   // Whether the output has one element for each row.
  std::uint8_t instruction_count, load_count;
  Instruction instructions[kMaxInstructions];
  Access loads[kMaxLoads];
  Access store;  // Of the last instruction's result.
  bool is_open;  // If so, it is an `OpenKernel`, and nothing may be decided by its sizes.
};

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_IR_FUSED_KERNEL_H_

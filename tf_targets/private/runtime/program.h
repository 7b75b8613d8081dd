// A program of element-wise ops and of reductions along rows, which one kernel runs in one pass
// over memory. Tensors are flat here. All arithmetic is in float, whatever type they have.
#ifndef TFLIBS_RUNTIME_PROGRAM_H_
#define TFLIBS_RUNTIME_PROGRAM_H_

#include <cstdint>

namespace tflibs {

// The op whose kernel runs the program in its attribute. Load N reads its input N.
inline constexpr char kProgramOp[] = "_TflibsProgram";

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

enum class Element : std::uint8_t { kFloat, kHalf, kBfloat16 };

struct Axis {
  std::uint32_t size, stride;
  bool operator==(const Axis& other) const { return size == other.size && stride == other.stride; }
};

// Where a tensor has the element for each of the program's indices.
struct Access {
  static constexpr int kMostAxes = 5;

  Axis axes[kMostAxes];  // The innermost first.
  std::uint8_t rank;
  Element type;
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

struct Program {
  static constexpr int kMostInstructions = 31;
  static constexpr int kMostLoads = kMostInstructions + 1;
  static constexpr std::uint32_t kLongestRow = 8192;

  std::uint32_t elements;
  std::uint32_t row;  // The length of a row, or 0 where rows play no part.
  bool one_per_row;   // Whether the output has one element for each row.
  std::uint8_t instruction_count, load_count;
  Instruction instructions[kMostInstructions];
  Access loads[kMostLoads];
  Access store;  // Of the last instruction's result.
};

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_PROGRAM_H_

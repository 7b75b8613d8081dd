// A program of element-wise ops and of reductions along rows, which one kernel runs in one pass
// over memory. Tensors are flat here. All arithmetic is in float, whatever type they have.
#ifndef TFLIBS_RUNTIME_PROGRAM_H_
#define TFLIBS_RUNTIME_PROGRAM_H_

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define TFLIBS_ANYWHERE __host__ __device__ __forceinline__
#else
#define TFLIBS_ANYWHERE inline
#endif

namespace tflibs {

// The op whose kernel runs the program in its attribute. Load N reads its input N.
inline constexpr char kProgramOp[] = "_TflibsProgram";

// Each with its value for the operands a and b. As in TensorFlow, a NaN always wins.
#define TFLIBS_ELEMENT_WISE(X)                          \
  X(kCopy, a)                                           \
  X(kAdd, a + b)                                        \
  X(kSub, a - b)                                        \
  X(kMul, a* b)                                         \
  X(kDiv, a / b)                                        \
  X(kPow, powf(a, b))                                   \
  X(kMax, a > b || a != a ? a : b)                      \
  X(kMin, a < b || a != a ? a : b)                      \
  X(kSquaredDifference, (a - b) * (a - b))              \
  X(kClamp, a < 0 ? 0 : a > b ? b : a)                  \
  X(kLeakyRelu, a > 0 ? a : a* b)                       \
  X(kElu, a < 0 ? expm1f(a) : a)                        \
  X(kAbs, fabsf(a))                                     \
  X(kSqrt, sqrtf(a))                                    \
  X(kRsqrt, 1 / sqrtf(a))                               \
  X(kExp, expf(a))                                      \
  X(kLog, logf(a))                                      \
  X(kTanh, tanhf(a))                                    \
  X(kSigmoid, 1 / (1 + expf(-a)))                       \
  X(kErf, erff(a))                                      \
  X(kErfc, erfcf(a))

enum class Opcode : std::uint8_t {
#define TFLIBS_NAME(name, value) name,
  TFLIBS_ELEMENT_WISE(TFLIBS_NAME)
#undef TFLIBS_NAME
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

// How an input is broadcast.
struct Load {
  static constexpr int kMostAxes = 5;

  TFLIBS_ANYWHERE std::uint32_t Offset(std::uint32_t index) const {
    std::uint32_t offset = 0;
    for (int i = 0; i + 1 < rank; ++i) {
      const std::uint32_t outer = index / axes[i].size;
      offset += (index - outer * axes[i].size) * axes[i].stride;
      index = outer;
    }
    return offset + index * axes[rank - 1].stride;
  }

  Axis axes[kMostAxes];  // The innermost first.
  std::uint8_t rank;
  Element type;
};

struct Source {
  enum Kind : std::uint8_t { kNumber, kPrevious, kSlot, kLoad } kind;
  std::uint8_t index;
};

struct Instruction {
  Opcode opcode;
  Source a, b;
  std::int8_t slot;  // Where the result is kept for later, or -1.
  float number;
};

struct Program {
  static constexpr int kMostInstructions = 31;
  static constexpr int kMostLoads = kMostInstructions + 1;
  static constexpr std::uint32_t kLongestRow = 4096;

  std::uint32_t elements;
  std::uint32_t row;  // The length of a row, or 0 where rows play no part.
  bool one_per_row;   // Whether the output has one element for each row.
  Element type;       // Of the output, which the last instruction gives.
  std::uint8_t instruction_count, load_count;
  Instruction instructions[kMostInstructions];
  Load loads[kMostLoads];
};

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_PROGRAM_H_

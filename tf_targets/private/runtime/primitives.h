// TensorFlow's ops in terms of a program's instructions.
#ifndef TFLIBS_RUNTIME_PRIMITIVES_H_
#define TFLIBS_RUNTIME_PRIMITIVES_H_

#include <optional>

#include "plan.h"
#include "program.h"

namespace tflibs {

// From an index of the result to one of an operand, as in `Access`.
using Pattern = std::vector<Axis>;

// Drops the axes of size 1, and joins those that follow each other in memory.
Pattern Simplified(const Pattern& pattern);

struct Operand {
  static constexpr int kNumber = -1;

  int value = kNumber;
  Pattern pattern;
};

struct Primitive {
  Opcode opcode;
  Operand operands[2];
  float number;
  std::uint32_t row;  // For a reduction, whose pattern is over its operand's own indices.
  int result;
  Pattern store;  // For a transposition: from an index of the operand to one of the result.
};

std::optional<Element> ElementOf(tensorflow::DataType type);

// Axis N of `result` is axis `order[N]` of `operand`. Gives nothing if the innermost axis moves,
// since neighbours would then not be written together.
std::optional<Primitive> Transposition(const Trace& trace, int operand,
                                       const std::vector<int>& order, int result);

// The primitives of a step, or none if it has no such form. Their own values join the trace.
// `used` says which of the trace's values anything reads.
std::vector<Primitive> Lower(const Place& place, const Step& step, const std::vector<bool>& used,
                             Trace* trace);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_PRIMITIVES_H_

// The table of the ops that may be part of a region. Each is pure, its kernel is synchronous, and
// the shapes of its outputs follow from those of its inputs and from some inputs' values.
#ifndef TFLIBS_RUNTIME_OPS_OPS_H_
#define TFLIBS_RUNTIME_OPS_OPS_H_

#include <string_view>

#include "lowering.h"

namespace tflibs::engine {

// The op that stands for a loop: see tf/loops.h.
inline constexpr char kLoopOp[] = "_TflibsLoop";

struct OpInfo {
  enum Flag {
    kPlain = 0,
    kCannotFail = 1,       // Nothing is lost if one whose result nothing reads is dropped.
    kReadsOnlyShapes = 2,  // It does not read its inputs' elements.
    kForwards = 4,         // Its outputs are its inputs.
    kHeavy = 8,            // On the CPU, one alone is worth a region.
    kReadsVariable = 16,   // Its first input is a variable's handle.
    kUsesList = 32,        // It makes or takes a list, which exists only while a loop is unrolled.
    kOnlyInLoops = 64,
    kReshapes = 128,  // Its output is its first input, in some shape.
  };

  // The first of these whose nodes the back end supports replaces a call. Without one, it stays.
  std::vector<LoweringRule> lowerings = {};
  int flags = kPlain;
  // The inputs whose values decide the outputs' shapes. Most kernels say so themselves, by taking
  // them in the host's memory, and those need not be here.
  std::vector<int> shaping_inputs = {};
};

const std::map<std::string_view, OpInfo>& Ops();

// Null for an op that the engine lacks.
const OpInfo* FindOp(std::string_view type);

inline bool OpHas(std::string_view type, OpInfo::Flag flag) {
  const OpInfo* const op = FindOp(type);
  return op && (op->flags & flag);
}

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_OPS_OPS_H_

// Finds the shape of each of a region's values without running it, and computes those that follow
// from constants, variables and shapes. Loops are unrolled.
#ifndef TFLIBS_RUNTIME_CPU_TRACER_H_
#define TFLIBS_RUNTIME_CPU_TRACER_H_

#include <map>

#include "../body.h"
#include "../plan.h"
#include "../variable.h"

namespace tflibs::cpu {

// What a region's traces share while no variable changes.
struct Constants {
  std::map<std::string, Variable> variables;
  // The inputs and outputs of steps that depend on no shape. A weight that is computed from others
  // thus has one address, and is packed once.
  std::map<std::string, Values> computed;
};

// For the inputs that `place.outer` has, of which the last `key_count` are constant. An error says
// only why there is no trace: the ops themselves may run, or fail in other words.
StatusOr<Trace> MakeTrace(const Place& place, const Body& body, int key_count,
                          Constants* constants);

}  // namespace tflibs::cpu

#endif  // TFLIBS_RUNTIME_CPU_TRACER_H_

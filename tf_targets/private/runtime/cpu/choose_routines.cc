// instruction_sets.bzl defines TFLIBS_SETS.
#include "routines.h"

namespace tflibs::cpu {

#define TFLIBS_DECLARE(name, supported) extern const Routines name;
TFLIBS_SETS(TFLIBS_DECLARE)

const Routines& BestRoutines() {
#define TFLIBS_TRY(name, supported) (supported) ? &name:
  static const Routines* const best = TFLIBS_SETS(TFLIBS_TRY) nullptr;
  return *best;
}

}  // namespace tflibs::cpu

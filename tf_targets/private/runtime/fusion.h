// Joins element-wise ops, and reductions along rows, into programs. It looks for no named
// pattern, so it takes a layer norm, a softmax or an activation however a model spells it.
#ifndef TFLIBS_RUNTIME_FUSION_H_
#define TFLIBS_RUNTIME_FUSION_H_

#include "primitives.h"

namespace tflibs {

// What a device's programs can do.
struct Abilities {
  // Whether an Einsum should leave its transpositions to them.
  bool splits_products = true;
  std::function<bool(const Primitive&)> can_run = [](const Primitive&) { return true; };
  // Whether a program is quick with that many rows of that length.
  bool (*suits_rows)(std::uint32_t length, std::uint32_t count) = [](auto, auto) { return true; };
};

// Replaces the trace's steps, of which none may be constant. It computes the constants that this
// brings, such as the factors of a batch norm.
Status Fuse(const Place& place, Trace* trace, const Abilities& abilities = {});

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_FUSION_H_

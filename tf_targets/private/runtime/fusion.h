// Joins element-wise ops, and reductions along rows, into programs. It looks for no named
// pattern, so it takes a layer norm, a softmax or an activation however a model spells it.
#ifndef TFLIBS_RUNTIME_FUSION_H_
#define TFLIBS_RUNTIME_FUSION_H_

#include "plan.h"

namespace tflibs {

// Replaces the trace's steps, of which none may be constant. Some of the new ones are.
Status Fuse(tensorflow::DeviceBase* device, Trace* trace);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_FUSION_H_

// The graph that a region or a loop holds in its attributes.
#ifndef TFLIBS_RUNTIME_TF_BODY_H_
#define TFLIBS_RUNTIME_TF_BODY_H_

#include "kernel.h"
#include "sequence.h"

namespace tflibs::tf {

struct Body {
  // The attribute `graph` is a GraphDef in an order in which it can run. `inputs` and `outputs`
  // name tensors there. Each of those names follows the prefix.
  Status Load(tensorflow::OpKernelConstruction* construction, const std::string& prefix = "");

  Sequence sequence;                             // It runs the graph op by op.
  std::vector<std::unique_ptr<Kernel>> kernels;  // One for each of its steps.
  bool has_loop = false;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_BODY_H_

// The graph that an op of ours holds in its attributes, as steps.
#ifndef TFLIBS_RUNTIME_BODY_H_
#define TFLIBS_RUNTIME_BODY_H_

#include <string>

#include "steps.h"

namespace tflibs {

struct Body {
  // The attribute `graph` is a GraphDef in an order in which it can run. `inputs` and `outputs`
  // name tensors there. Each of those names follows the prefix.
  Status Load(tensorflow::OpKernelConstruction* construction, const std::string& prefix = "");

  // Replaces the inputs with the outputs.
  Status Run(const Place& place, Values* values) const;

  std::vector<Step> steps;
  std::vector<int> outputs;
  int value_count = 0;  // The inputs come first.
};

// What a plan depends on: the shapes of an op's inputs, and the values of the last `key_count`.
std::string CaseName(tensorflow::OpKernelContext* context, int key_count);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_BODY_H_

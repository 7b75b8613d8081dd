// Makes the engine's graph of a region, without running it.
#ifndef TFLIBS_RUNTIME_TF_IMPORT_H_
#define TFLIBS_RUNTIME_TF_IMPORT_H_

#include "body.h"
#include "questions.h"

namespace tflibs::tf {

// A region for all inputs whose answers fit its questions.
struct OpenGraph {
  Questionnaire asked;
  engine::Graph graph;
  std::vector<int> open_constants;  // Those that the graph has as its last inputs.
};

// `inputs` are the region's first, which vary from run to run, and `fixed` the constants after
// them. What differs from `earlier` stays open, so this must be within a scope of the result's
// trace.
//
// An error says only why there is no graph: the ops themselves may run, or fail in other words.
Status Import(const Placement& placement, const Body& body, const Values& inputs,
              const Values& earlier, const Values& fixed, const engine::Capabilities& capabilities,
              SharedConstants* constants, OpenGraph* result);

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_IMPORT_H_

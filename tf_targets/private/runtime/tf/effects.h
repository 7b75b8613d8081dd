// What a run's graph does beside computing, which decides whether it may have regions.
#ifndef TFLIBS_RUNTIME_TF_EFFECTS_H_
#define TFLIBS_RUNTIME_TF_EFFECTS_H_

#include <set>

#include "tensorflow/core/graph/graph.h"

namespace tflibs::tf {

// Whether the table of ops lets it into a region.
bool IsRegionOp(const tensorflow::Node* node);

// Whether it changes something that outlasts a failed run.
bool HasEffect(const tensorflow::Node* node);

// Whether it may wait for another op of the same run, as a queue's reader does for its writer.
bool MayWaitForOthers(const tensorflow::Node* node);

// Such as "CPU".
std::string DeviceTypeOf(const tensorflow::Node* node);
bool IsAllOnCpu(const tensorflow::Graph& graph);

// Why a graph can have no region, or null.
const char* WhyNoRegions(const tensorflow::Graph& graph,
                         const tensorflow::FunctionLibraryDefinition& library);

// The variables of TensorFlow 1's kind that nothing in the run writes or precedes.
std::set<const tensorflow::Node*> SteadyRefVariables(const tensorflow::Graph& graph);

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_EFFECTS_H_

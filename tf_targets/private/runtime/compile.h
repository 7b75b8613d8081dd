// Takes a graph through the passes and a back end.
#ifndef TFLIBS_RUNTIME_COMPILE_H_
#define TFLIBS_RUNTIME_COMPILE_H_

#include <functional>

#include "backend.h"

namespace tflibs::engine {

// A region, compiled for inputs of some shapes and for variables that do not change.
struct Plan {
  explicit Plan(Budget* budget) : constants(budget) {}

  Reservation constants;  // For those that no other plan has.
  std::unique_ptr<Executable> executable;
  std::vector<TensorInfo> outputs;
};

// A plan, or else the reason why there is none.
struct Compiled {
  std::shared_ptr<const Plan> plan;
  std::string failure = {};
  bool may_retry = false;  // Whether the reason may pass by itself.
};

// Sees the graph after each pass.
using PassObserver = std::function<void(const char* pass, const Graph&)>;

// The passes that can leave sizes open. It gives the reason if it fails, and else nothing.
std::string Optimise(Graph* graph, Backend& backend, ExecutionContext& context,
                     const PassObserver& observe = nullptr);

// For a graph that has been through those, and has no open sizes.
Compiled MakePlan(Graph graph, Backend& backend, ExecutionContext& context,
                  const PassObserver& observe = nullptr);

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_COMPILE_H_

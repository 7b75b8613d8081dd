// The compilations of one region. The first is for its first shapes alone. Each later one leaves
// open the sizes that have changed, and so serves most shapes that follow.
#ifndef TFLIBS_RUNTIME_TF_OPEN_GRAPHS_H_
#define TFLIBS_RUNTIME_TF_OPEN_GRAPHS_H_

#include <deque>

#include "../compile.h"
#include "context.h"
#include "counts.h"
#include "import.h"

namespace tflibs::tf {

// Where the keys and the constants start among a region's inputs. The graph's inputs come before.
struct InputKinds {
  int first_key, first_constant;
};

// Several threads may use it at once. It is of no more use once its constants are stale.
class OpenGraphs {
 public:
  OpenGraphs(const Body& body, InputKinds kinds, engine::Backend* backend, Counts* counts)
      : body_(body), kinds_(kinds), backend_(*backend), counts_(*counts) {}

  // An optimised graph for the shapes of the context's inputs, and the values of its keys and
  // constants. An error is as for `Import`.
  StatusOr<engine::Graph> GraphFor(RegionContext& context, const engine::PassObserver& observe);

  SharedConstants constants;

 private:
  StatusOr<Values> ValuesOf(const RegionContext& context, int first, int end) const;
  std::optional<engine::Graph> Close(const OpenGraph& open, const Placement& placement,
                                     const Values& inputs);
  StatusOr<engine::Graph> Compile(RegionContext& context, const Values& inputs,
                                  const Values& earlier, const engine::PassObserver& observe);

  const Body& body_;
  const InputKinds kinds_;
  engine::Backend& backend_;
  Counts& counts_;

  std::mutex mutex_;  // No kernel runs while it is held.
  // Each has the latest first.
  std::deque<Values> earlier_inputs_;
  std::deque<std::shared_ptr<const OpenGraph>> graphs_;
};

}  // namespace tflibs::tf

#endif  // TFLIBS_RUNTIME_TF_OPEN_GRAPHS_H_

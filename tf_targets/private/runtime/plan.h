// A region's steps, rewritten for inputs of one shape and for variables that do not change.
#ifndef TFLIBS_RUNTIME_PLAN_H_
#define TFLIBS_RUNTIME_PLAN_H_

#include <optional>

#include "steps.h"

namespace tflibs {

// What one run showed of a value.
struct Fact {
  tensorflow::DataType type = tensorflow::DT_INVALID;
  tensorflow::TensorShape shape;
  // Whether it is the same in each run with these shapes and variables.
  bool constant = false;
};

struct Trace {
  std::vector<Step> steps;
  std::vector<Fact> facts;
  Values values;  // Has the constants.
  std::vector<int> outputs;

  int Add(Fact fact, Value value = {}) {
    facts.push_back(std::move(fact));
    values.push_back(std::move(value));
    return facts.size() - 1;
  }

  // Takes out the steps whose outputs are constant.
  std::vector<Step> TakeConstantSteps() {
    std::vector<Step> constant;
    for (Step& step : std::exchange(steps, {})) {
      (facts[step.first_output].constant ? constant : steps).push_back(std::move(step));
    }
    return constant;
  }
};

struct Plan {
  std::vector<Step> steps;  // They work on the device alone.
  Values constants;         // The first values of a run, but for the inputs.
  std::vector<bool> kept;
};

// Folds the constants and fuses the rest. Gives nothing if the host would have to wait for the
// device in the middle.
StatusOr<std::optional<Plan>> MakePlan(const Place& place, Trace trace);

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_PLAN_H_

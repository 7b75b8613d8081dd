#include "plan.h"

#include "fusion.h"

namespace tflibs {
namespace {

// Takes out the steps whose outputs are constant.
std::vector<Step> TakeConstantSteps(Trace* trace) {
  std::vector<Step> constant, others;
  for (Step& step : trace->steps) {
    (trace->facts[step.first_output].constant ? constant : others).push_back(std::move(step));
  }
  trace->steps = std::move(others);
  return constant;
}

bool NeedsHost(const Trace& trace, const Step& step) {
  for (int i = 0; i < step.kernel->num_inputs(); ++i) {
    if (TakesOnHost(*step.kernel, i) && !trace.facts[step.inputs[i]].constant) return true;
  }
  for (int i = 0; i < step.kernel->num_outputs(); ++i) {
    if (GivesOnHost(*step.kernel, i)) return true;
  }
  return false;
}

// Puts each constant into the memory from which its step reads it.
Status MoveConstants(const Place& place, Trace* trace) {
  for (Step& step : trace->steps) {
    for (int i = 0; i < step.kernel->num_inputs(); ++i) {
      Value value = trace->values[step.inputs[i]];
      const bool on_host = TakesOnHost(*step.kernel, i);
      if (!trace->facts[step.inputs[i]].constant || value.on_host == on_host) continue;
      TF_RETURN_IF_ERROR(MoveValue(place, on_host, &value));
      step.inputs[i] = trace->Add(trace->facts[step.inputs[i]], value);
    }
  }
  return tensorflow::OkStatus();
}

}  // namespace

StatusOr<std::optional<Plan>> MakePlan(const Place& place, Trace trace) {
  TakeConstantSteps(&trace);
  for (const Step& step : trace.steps) {
    if (NeedsHost(trace, step)) return std::optional<Plan>();
  }
  TF_RETURN_IF_ERROR(MoveConstants(place, &trace));

  // Fusing brings constants of its own, such as the factors of a batch norm.
  TF_RETURN_IF_ERROR(Fuse(place.device, &trace));
  const std::vector<bool> all(trace.values.size(), true);
  TF_RETURN_IF_ERROR(RunSteps(place, TakeConstantSteps(&trace), all, &trace.values));

  Plan plan{std::move(trace.steps), Values(all.size()), std::vector<bool>(all.size())};
  for (const Step& step : plan.steps) {
    for (int input : step.inputs) plan.constants[input] = trace.values[input];
  }
  for (int output : trace.outputs) {
    plan.constants[output] = trace.values[output];
    plan.kept[output] = true;
  }
  return std::optional<Plan>(std::move(plan));
}

}  // namespace tflibs

#include "plan.h"

#include "fusion.h"

namespace tflibs {
namespace {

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
  trace.TakeConstantSteps();
  for (const Step& step : trace.steps) {
    if (NeedsHost(trace, step)) return std::optional<Plan>();
  }
  TF_RETURN_IF_ERROR(MoveConstants(place, &trace));

  TF_RETURN_IF_ERROR(Fuse(place, &trace));

  const size_t count = trace.values.size();
  Plan plan{std::move(trace.steps), Values(count), std::vector<bool>(count)};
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

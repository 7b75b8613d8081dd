#include "region.h"

namespace tflibs {
namespace {

using tensorflow::OkStatus;
using tensorflow::OpKernelContext;

// Each plan holds memory, so inputs of further shapes go op by op.
constexpr int kMostPlans = 16;
constexpr size_t kMostCases = 4096;
constexpr int kMostPatience = 1024;

class StepsReplay : public Replay {
 public:
  StepsReplay(Plan plan, std::vector<int> outputs)
      : plan_(std::move(plan)), outputs_(std::move(outputs)) {}

  Status Run(const Place& place, const Values& inputs, Values* outputs) override {
    Values values = plan_.constants;
    std::copy(inputs.begin(), inputs.end(), values.begin());
    TF_RETURN_IF_ERROR(RunSteps(place, plan_.steps, plan_.kept, &values));
    for (int output : outputs_) outputs->push_back(values[output]);
    return OkStatus();
  }

 private:
  const Plan plan_;
  const std::vector<int> outputs_;
};

}  // namespace

std::unique_ptr<Replay> ReplayBySteps(Plan plan, std::vector<int> outputs) {
  return std::make_unique<StepsReplay>(std::move(plan), std::move(outputs));
}

RegionKernel::RegionKernel(tensorflow::OpKernelConstruction* construction)
    : OpKernel(construction), counts_(Counts::In(construction->resource_manager())) {
  upload_count_ = def().attr().at("Tuploads").list().type_size();
  key_count_ = def().attr().at("Tkeys").list().type_size();
  OP_REQUIRES_OK(construction, body_.Load(construction));
  for (const Step& step : body_.steps) {
    if (step.kernel->type_string() == "VarHandleOp") variables_[step.first_output];
  }
}

void RegionKernel::Compute(OpKernelContext* context) {
  const Place place(context);
  Values outputs;
  OP_REQUIRES_OK(context, Run(place, &outputs));
  for (int i = 0; i < num_outputs(); ++i) {
    const bool to_host = GivesOnHost(*this, i);
    OP_REQUIRES_OK(context, to_host && !outputs[i].on_host
                                ? Download(place, &outputs[i])
                                : MoveValue(place, to_host, &outputs[i]));
    context->set_output(i, outputs[i].tensor);
  }
}

Status RegionKernel::Run(const Place& place, Values* outputs) {
  tensorflow::mutex_lock lock(mutex_);
  Values inputs;
  for (int i = 0; i < num_inputs(); ++i) {
    inputs.push_back({place.outer->input(i), TakesOnHost(*this, i)});
    if (i < upload_count_) TF_RETURN_IF_ERROR(Upload(place, &inputs.back()));
  }
  const std::string name = CaseName(place.outer, key_count_);
  if (!has_handles_) {
    ++counts_->Of(kRunsOpByOp, kNewShapes);
    TF_RETURN_IF_ERROR(RunByOps(place, std::move(inputs), outputs, nullptr));
    has_handles_ = true;
    TF_RETURN_IF_ERROR(NoticeChanges(place.outer));
    cases_[name].runs = 1;
    return OkStatus();
  }
  TF_RETURN_IF_ERROR(NoticeChanges(place.outer));
  if (cases_.size() >= kMostCases) {
    for (auto each = cases_.begin(); each != cases_.end();)
      each = each->second.replay ? ++each : cases_.erase(each);
  }
  Case& shapes = cases_[name];
  const Values changing(inputs.begin(), inputs.end() - key_count_);
  if (shapes.replay) {
    TF_RETURN_IF_ERROR(shapes.replay->Run(place, changing, outputs));
    ++by_plan_;
    return OkStatus();
  }
  ++counts_->Of(kRunsOpByOp, plan_count_ == kMostPlans ? "it has too many shapes" : shapes.reason);
  if (shapes.runs > patience_ || shapes.runs++ < patience_ || plan_count_ == kMostPlans) {
    return RunByOps(place, std::move(inputs), outputs, nullptr);
  }

  Trace trace;
  TF_RETURN_IF_ERROR(RunByOps(place, std::move(inputs), outputs, &trace));
  // The run has its result, so a lack of memory for the plan only costs time.
  const Status planned = MakeReplay(place, changing, std::move(trace), &shapes);
  if (!planned.ok()) LOG(WARNING) << this->name() << " goes on op by op: " << planned;
  shapes.reason = planned.ok() ? "the host would wait for the device" : planned.message();
  return OkStatus();
}

Status RegionKernel::RunByOps(const Place& place, Values values, Values* outputs, Trace* trace) {
  std::vector<bool> kept = trace ? Constants(true) : std::vector<bool>(body_.value_count);
  std::function<void(int, const Tensor&)> note;
  if (trace) {
    *trace = {body_.steps, std::vector<Fact>(body_.value_count), Values(body_.value_count),
              body_.outputs};
    for (int i = 0; i < body_.value_count; ++i) trace->facts[i].constant = kept[i];
    note = [trace](int id, const Tensor& tensor) {
      trace->facts[id].type = tensor.dtype();
      trace->facts[id].shape = tensor.shape();
    };
    for (int i = 0; i < num_inputs(); ++i) note(i, values[i].tensor);
  }
  for (int output : body_.outputs) kept[output] = true;
  for (const auto& [value, variable] : variables_) kept[value] = true;

  values.resize(body_.value_count);
  TF_RETURN_IF_ERROR(RunSteps(place, body_.steps, kept, &values, note));
  for (int output : body_.outputs) outputs->push_back(values[output]);
  for (auto& [value, variable] : variables_) {
    if (!has_handles_)
      variable.handle = values[value].tensor.scalar<tensorflow::ResourceHandle>()();
  }
  for (int i = 0; trace && i < body_.value_count; ++i) {
    if (trace->facts[i].constant) trace->values[i] = values[i];
  }
  return OkStatus();
}

Status RegionKernel::MakeReplay(const Place& place, const Values& inputs, Trace trace,
                                Case* shapes) {
  const std::vector<bool> same_in_all = Constants(false);
  shared_.resize(body_.value_count);
  for (int i = 0; i < body_.value_count; ++i) {
    if (same_in_all[i] && shared_[i].tensor.NumElements()) trace.values[i] = shared_[i];
  }
  TF_ASSIGN_OR_RETURN(std::optional<Plan> plan, MakePlan(place, std::move(trace)));
  if (!plan) return OkStatus();
  for (int i = 0; i < body_.value_count; ++i) {
    if (same_in_all[i] && plan->constants[i].tensor.NumElements()) shared_[i] = plan->constants[i];
  }
  LOG(INFO) << name() << " has a plan of " << plan->steps.size() << " steps for its "
            << body_.steps.size() << " ops";
  TF_ASSIGN_OR_RETURN(shapes->replay, Prepare(place, std::move(*plan), inputs, body_.outputs));
  ++plan_count_;
  ++counts_->Of(kPlans);
  return OkStatus();
}

Status RegionKernel::NoticeChanges(OpKernelContext* context) {
  bool changed = false;
  for (auto& [value, variable] : variables_) {
    TF_ASSIGN_OR_RETURN(const bool renewed, variable.Renew(context));
    changed |= renewed;
  }
  if (!changed) return OkStatus();
  // Where variables change often, plans would cost more than they save.
  if (plan_count_) patience_ = std::min(2 * patience_, kMostPatience);
  cases_.clear();
  shared_.clear();
  plan_count_ = 0;
  return OkStatus();
}

std::vector<bool> RegionKernel::Constants(bool with_shapes) const {
  std::vector<bool> constant(body_.value_count), in_place(body_.value_count);
  std::fill_n(constant.begin() + num_inputs() - key_count_, key_count_, with_shapes);
  for (const auto& [value, variable] : variables_) in_place[value] = variable.in_place;
  for (const Step& step : body_.steps) {
    const auto is_constant = [&](int input) { return constant[input] && !in_place[input]; };
    const bool is = (with_shapes && ReadsOnlyShapes(step.kernel->type_string())) ||
                    std::all_of(step.inputs.begin(), step.inputs.end(), is_constant);
    std::fill_n(constant.begin() + step.first_output, step.kernel->num_outputs(), is);
  }
  return constant;
}

}  // namespace tflibs

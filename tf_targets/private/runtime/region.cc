#include "region.h"

#include "tensorflow/core/framework/common_shape_fns.h"
#include "tensorflow/core/framework/graph.pb.h"
#include "tensorflow/core/framework/resource_mgr.h"
#include "tensorflow/core/framework/resource_var.h"
#include "tensorflow/core/graph/tensor_id.h"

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

std::string CaseName(const Values& inputs, int key_count) {
  std::string name;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Tensor& tensor = inputs[i].tensor;
    absl::StrAppend(&name, tensor.shape().DebugString(),
                    i + key_count < inputs.size() ? "" : tensor.tensor_data());
  }
  return name;
}

}  // namespace

std::unique_ptr<Replay> ReplayBySteps(Plan plan, std::vector<int> outputs) {
  return std::make_unique<StepsReplay>(std::move(plan), std::move(outputs));
}

RegionKernel::RegionKernel(tensorflow::OpKernelConstruction* construction)
    : OpKernel(construction) {
  OP_REQUIRES_OK(construction, Load(construction));
}

Status RegionKernel::Load(tensorflow::OpKernelConstruction* construction) {
  upload_count_ = def().attr().at("Tuploads").list().type_size();
  key_count_ = def().attr().at("Tkeys").list().type_size();
  tensorflow::GraphDef graph;
  if (!graph.ParseFromString(def().attr().at("graph").s())) {
    return tensorflow::errors::InvalidArgument("The graph of ", name(), " is damaged.");
  }
  std::vector<std::string> inputs, outputs;
  TF_RETURN_IF_ERROR(construction->GetAttr("inputs", &inputs));
  TF_RETURN_IF_ERROR(construction->GetAttr("outputs", &outputs));

  std::map<std::string, int> values;
  value_count_ = 0;
  for (const std::string& input : inputs) values[input] = value_count_++;
  for (const tensorflow::NodeDef& node : graph.node()) {
    Step step{nullptr, {}, value_count_};
    TF_ASSIGN_OR_RETURN(
        step.kernel, MakeKernel(construction->device(), node, construction->graph_def_version()));
    for (const std::string& input : node.input()) step.inputs.push_back(values.at(input));
    for (int i = 0; i < step.kernel->num_outputs(); ++i)
      values[absl::StrCat(node.name(), ":", i)] = value_count_++;
    if (node.op() == "VarHandleOp") variables_.push_back({step.first_output});
    steps_.push_back(std::move(step));
  }
  for (const std::string& output : outputs) outputs_.push_back(values.at(output));
  return OkStatus();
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
  const std::string name = CaseName(inputs, key_count_);
  if (!has_handles_) {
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
  if (shapes.replay) return shapes.replay->Run(place, changing, outputs);
  if (shapes.runs > patience_ || shapes.runs++ < patience_ || plan_count_ == kMostPlans) {
    return RunByOps(place, std::move(inputs), outputs, nullptr);
  }

  Trace trace;
  TF_RETURN_IF_ERROR(RunByOps(place, std::move(inputs), outputs, &trace));
  // The run has its result, so a lack of memory for the plan only costs time.
  const Status planned = MakeReplay(place, changing, std::move(trace), &shapes);
  if (!planned.ok()) LOG(WARNING) << this->name() << " goes on op by op: " << planned;
  return OkStatus();
}

Status RegionKernel::RunByOps(const Place& place, Values values, Values* outputs, Trace* trace) {
  std::vector<bool> kept = trace ? Constants(true) : std::vector<bool>(value_count_);
  std::function<void(int, const Tensor&)> note;
  if (trace) {
    *trace = {steps_, std::vector<Fact>(value_count_), Values(value_count_), outputs_};
    for (int i = 0; i < value_count_; ++i) trace->facts[i].constant = kept[i];
    note = [trace](int id, const Tensor& tensor) {
      trace->facts[id].type = tensor.dtype();
      trace->facts[id].shape = tensor.shape();
    };
    for (int i = 0; i < num_inputs(); ++i) note(i, values[i].tensor);
  }
  for (int output : outputs_) kept[output] = true;
  for (const Variable& variable : variables_) kept[variable.handle_value] = true;

  values.resize(value_count_);
  TF_RETURN_IF_ERROR(RunSteps(place, steps_, kept, &values, note));
  for (int output : outputs_) outputs->push_back(values[output]);
  for (size_t i = 0; !has_handles_ && i < variables_.size(); ++i) {
    variables_[i].handle =
        values[variables_[i].handle_value].tensor.scalar<tensorflow::ResourceHandle>()();
  }
  for (int i = 0; trace && i < value_count_; ++i) {
    if (trace->facts[i].constant) trace->values[i] = values[i];
  }
  return OkStatus();
}

Status RegionKernel::MakeReplay(const Place& place, const Values& inputs, Trace trace,
                                Case* shapes) {
  const std::vector<bool> same_in_all = Constants(false);
  shared_.resize(value_count_);
  for (int i = 0; i < value_count_; ++i) {
    if (same_in_all[i] && shared_[i].tensor.NumElements()) trace.values[i] = shared_[i];
  }
  TF_ASSIGN_OR_RETURN(std::optional<Plan> plan, MakePlan(place, std::move(trace)));
  if (!plan) return OkStatus();
  for (int i = 0; i < value_count_; ++i) {
    if (same_in_all[i] && plan->constants[i].tensor.NumElements()) shared_[i] = plan->constants[i];
  }
  LOG(INFO) << name() << " has a plan of " << plan->steps.size() << " steps for its "
            << steps_.size() << " ops";
  TF_ASSIGN_OR_RETURN(shapes->replay, Prepare(place, std::move(*plan), inputs, outputs_));
  ++plan_count_;
  return OkStatus();
}

Status RegionKernel::NoticeChanges(OpKernelContext* context) {
  bool changed = false;
  for (Variable& known : variables_) {
    tensorflow::core::RefCountPtr<tensorflow::Var> variable;
    TF_RETURN_IF_ERROR(tensorflow::LookupResource(context, known.handle, &variable));
    tensorflow::tf_shared_lock lock(*variable->mu());
    const Tensor& tensor = *variable->tensor();
    const bool in_place = variable->copy_on_read_mode.load();
    if (tensor.data() == known.tensor.data() && tensor.shape() == known.tensor.shape() &&
        in_place == known.in_place)
      continue;
    known.tensor = tensor;
    known.in_place = in_place;
    changed = true;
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
  std::vector<bool> constant(value_count_), in_place(value_count_);
  std::fill_n(constant.begin() + num_inputs() - key_count_, key_count_, with_shapes);
  for (const Variable& variable : variables_) in_place[variable.handle_value] = variable.in_place;
  for (const Step& step : steps_) {
    const auto is_constant = [&](int input) { return constant[input] && !in_place[input]; };
    const bool is = (with_shapes && ReadsOnlyShapes(step.kernel->type_string())) ||
                    std::all_of(step.inputs.begin(), step.inputs.end(), is_constant);
    std::fill_n(constant.begin() + step.first_output, step.kernel->num_outputs(), is);
  }
  return constant;
}

REGISTER_OP(kRegionOp)
    .Input("uploads: Tuploads")
    .Input("tensors: Ttensors")
    .Input("keys: Tkeys")
    .Output("results: Tresults")
    .Output("host_results: Thost_results")
    .Attr("Tuploads: list(type) >= 0")
    .Attr("Ttensors: list(type) >= 0")
    .Attr("Tkeys: list(type) >= 0")
    .Attr("Tresults: list(type) >= 0")
    .Attr("Thost_results: list(type) >= 0")
    // A GraphDef in an order in which it can run, and the names that its tensors have there.
    .Attr("graph: string")
    .Attr("inputs: list(string)")
    .Attr("outputs: list(string)")
    .SetIsStateful()
    .SetShapeFn(tensorflow::shape_inference::UnknownShape);

}  // namespace tflibs

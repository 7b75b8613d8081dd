#include "region_op.h"

#include "tensorflow/core/framework/common_shape_fns.h"

namespace tflibs::tf {
namespace {

// An option that is absent or 0 sets no limit.
int64_t LimitOf(const tensorflow::NodeDef& region, const char* option) {
  int64_t limit = 0;
  tensorflow::TryGetNodeAttr(region, option, &limit);
  return limit > 0 ? limit : INT64_MAX;
}

// A name that is absent or unknown gives the default.
engine::Precision PrecisionOf(const tensorflow::NodeDef& region) {
  const auto& names = engine::kPrecisionNames;
  const auto found = absl::c_find(names, tensorflow::GetNodeAttrString(region, "_precision"));
  return found == std::end(names) ? engine::Precision::kExact : engine::Precision(found - names);
}

int CountOf(const tensorflow::NodeDef& region, const char* types) {
  return region.attr().at(types).list().type_size();
}

// What a plan depends on: the shapes of the inputs, and the values of the keys.
std::string PlanKey(const DeviceTensors& inputs, InputKinds kinds) {
  std::string key;
  for (int i = 0; i < kinds.first_constant; ++i) {
    const Tensor& tensor = inputs[i].tensor;
    for (int axis = 0; axis < tensor.dims(); ++axis)
      absl::StrAppend(&key, tensor.dim_size(axis), ",");
    absl::StrAppend(&key, ";", i < kinds.first_key ? "" : tensor.tensor_data());
  }
  return key;
}

// By TF_CPP_VMODULE. The portable runtime compiles VLOG itself away.
bool IsLogged(int level) { return tsl::internal::LogMessage::VmoduleActivated(__FILE__, level); }

}  // namespace

EngineOptions::EngineOptions(const tensorflow::NodeDef& region)
    : threads(LimitOf(region, "_threads")),
      memory(LimitOf(region, "_engine_memory")),
      precision(PrecisionOf(region)) {}

RegionOp::RegionOp(tensorflow::OpKernelConstruction* construction,
                   std::shared_ptr<engine::Backend> backend)
    : OpKernel(construction),
      backend_(std::move(backend)),
      counts_(Counts::In(construction->resource_manager())),
      runs_by_plan_(counts_->Of(kRunsByPlan)),
      upload_count_(CountOf(def(), "Tuploads")),
      kinds_{upload_count_ + CountOf(def(), "Ttensors"),
             num_inputs() - CountOf(def(), "Tconstants")} {
  OP_REQUIRES_OK(construction, body_.Load(construction));
  if (bool has = false; tensorflow::TryGetNodeAttr(def(), kHasRefVariables, &has) && has)
    ref_writes_ = RefWrites::In(construction->resource_manager());
  engine::CachePolicy policy = backend_->policy;
  // Unrolling takes as long as several runs, so it waits until the shapes come again. Its plans are
  // large too.
  if (body_.has_loop) {
    policy.runs_before_plan = std::max(policy.runs_before_plan, 1);
    policy.max_plans = std::min<size_t>(policy.max_plans, 64);
  }
  cache_.emplace(policy);
}

void RegionOp::Compute(tensorflow::OpKernelContext* outer) {
  RegionContext context(outer);
  const Placement& placement = context.placement;
  for (int i = 0; i < num_inputs(); ++i) {
    context.inputs.push_back({outer->input(i), TakesOnHost(*this, i)});
    if (i < upload_count_) OP_REQUIRES_OK(outer, Upload(placement, &context.inputs.back()));
  }
  DeviceTensors outputs;
  if (!RunByPlan(context, &outputs)) {
    outputs = std::move(context.inputs);
    Status status;
    const auto run = [&] { return (status = body_.sequence.Run(placement, &outputs)).ok(); };
    context.is_profiled ? context.Time(name(), "RegionOpByOp", run) : run();
    OP_REQUIRES_OK(outer, status);
  }
  for (int i = 0; i < num_outputs(); ++i) {
    const bool to_host = GivesOnHost(*this, i);
    OP_REQUIRES_OK(outer, to_host && !outputs[i].on_host
                              ? Download(placement, &outputs[i])
                              : MoveTensor(placement, to_host, &outputs[i]));
    outer->set_output(i, std::move(outputs[i].tensor));
  }
}

bool RegionOp::RunByPlan(RegionContext& context, DeviceTensors* outputs) {
  const engine::Compiled compiled = FindPlan(context);
  absl::InlinedVector<engine::Output, 4> results(num_outputs());
  const char* const failure = compiled.plan
                                  ? compiled.plan->executable->Run(context, results.data())
                                  : compiled.failure.c_str();
  ++(failure ? counts_->Of(kRunsOpByOp, failure) : runs_by_plan_);
  for (int i = 0; !failure && i < num_outputs(); ++i)
    outputs->push_back(ToTensor(results[i].buffer, compiled.plan->outputs[i], results[i].offset));
  return !failure;
}

// An assignment may also give a variable another buffer, after this run has taken the old one.
bool RegionOp::NoteRefVariables(RegionContext& context) {
  const auto constants = absl::MakeConstSpan(context.inputs).subspan(kinds_.first_constant);
  const auto is_same = [](const DeviceTensor& a, const DeviceTensor& b) {
    return a.tensor.data() == b.tensor.data() && a.tensor.IsSameSize(b.tensor);
  };
  context.weights_version = ref_writes_->count;
  if (context.weights_version == last_ref_writes_ &&
      absl::c_equal(constants, last_constants_, is_same))
    return false;
  const bool is_first = last_constants_.empty();
  last_ref_writes_ = context.weights_version;
  last_constants_.assign(constants.begin(), constants.end());
  return !is_first;
}

engine::Compiled RegionOp::FindPlan(RegionContext& context) {
  const std::string key = PlanKey(context.inputs, kinds_);
  std::unique_lock lock(mutex_);
  if ((ref_writes_ && NoteRefVariables(context)) || graphs_->constants.IsStale(context.placement)) {
    graphs_ = NewGraphs();
    cache_->Invalidate();
  }
  const std::shared_ptr<OpenGraphs> graphs = graphs_;
  return cache_->Find(key, lock, [&] {
    const engine::Compiled compiled = MakePlan(context, *graphs);
    if (compiled.plan) ++counts_->Of(kPlans);
    if (IsLogged(1)) {
      LOG(INFO) << name()
                << (compiled.plan ? " has a plan of " + compiled.plan->executable->Summary()
                                  : " runs op by op: " + compiled.failure);
    }
    return compiled;
  });
}

std::shared_ptr<OpenGraphs> RegionOp::NewGraphs() {
  return std::make_shared<OpenGraphs>(body_, kinds_, backend_.get(), counts_.get());
}

engine::Compiled RegionOp::MakePlan(RegionContext& context, OpenGraphs& graphs) {
  const auto log = [&](const char* pass, const engine::Graph& now) {
    if (IsLogged(2)) LOG(INFO) << name() << " after " << pass << ":\n" << engine::Print(now);
  };
  StatusOr<engine::Graph> graph = graphs.GraphFor(context, log);
  if (graph.ok()) return engine::MakePlan(std::move(*graph), *backend_, context, log);
  // A variable that is missing may yet be made.
  return {nullptr, std::string(graph.status().message()),
          tensorflow::errors::IsNotFound(graph.status()) || context.IsCancelled()};
}

REGISTER_OP(kRegionOp)
    .Input("uploads: Tuploads")
    .Input("tensors: Ttensors")
    .Input("keys: Tkeys")
    .Input("constants: Tconstants")
    .Output("results: Tresults")
    .Output("host_results: Thost_results")
    .Attr("Tuploads: list(type) >= 0")
    .Attr("Ttensors: list(type) >= 0")
    .Attr("Tkeys: list(type) >= 0")
    .Attr("Tconstants: list(type) >= 0")
    .Attr("Tresults: list(type) >= 0")
    .Attr("Thost_results: list(type) >= 0")
    // As `Body` reads them.
    .Attr("graph: string")
    .Attr("inputs: list(string)")
    .Attr("outputs: list(string)")
    .SetIsStateful()
    .SetShapeFn(tensorflow::shape_inference::UnknownShape);

}  // namespace tflibs::tf

#include "launches.h"

#include "../tf/context.h"
#include "../tf/kernel.h"
#include "softmax_attention.h"

namespace tflibs::tf {
namespace {

// TensorFlow's kernels for copies and windows are as quick as any of ours would be.
bool GpuSupports(const engine::Graph& graph, const engine::Node& node) {
  if (node.As<engine::Attention>()) {
    const auto attention = engine::AsSoftmaxAttention(graph, node);
    return attention && engine::attention_kernels && engine::attention_kernels->has(*attention);
  }
  if (const auto* gemm = node.As<engine::Gemm>()) {
    const auto loops = {gemm->rows, gemm->depth, gemm->columns, gemm->batch.at(0)};
    return engine::InfoOf(graph[node.outputs[0]].type).is_fusable &&
           absl::c_all_of(loops, [](const engine::Loop& loop) { return loop.size <= INT32_MAX; });
  }
  return node.As<engine::Primitive>() || node.As<engine::View>();
}

Launch Filling(const engine::TensorInfo& output, Fill fill) {
  return [type = ToDataType(output.type), shape = ToTensorShape(output.shape),
          fill = std::move(fill)](const Placement& placement, DeviceTensors* tensors) {
    tensors->push_back({Tensor(placement.device->GetAllocator({}), type, shape)});
    if (!tensors->back().tensor.IsInitialized())
      return tensorflow::errors::ResourceExhausted("no memory for a kernel's output");
    absl::InlinedVector<void*, 8> addresses;
    for (const DeviceTensor& each : *tensors) {
      if (reinterpret_cast<std::uintptr_t>(addresses.emplace_back(each.tensor.data())) % 16)
        return tensorflow::errors::Internal("a tensor is not aligned");
    }
    const Status status = fill(placement, absl::MakeSpan(addresses));
    tensors->erase(tensors->begin(), tensors->end() - 1);
    return status;
  };
}

// Gives the input's elements, or its rows, in these shapes.
Launch Viewing(std::vector<tensorflow::TensorShape> shapes) {
  return [shapes = std::move(shapes)](const Placement&, DeviceTensors* tensors) {
    const Tensor whole = std::move(tensors->front().tensor);
    tensors->resize(shapes.size());
    for (size_t i = 0; i < shapes.size(); ++i) {
      const bool is_all = shapes.size() == 1;
      TFLIBS_CHECK((*tensors)[i].tensor.CopyFrom(is_all ? whole : whole.SubSlice(i), shapes[i]));
    }
    return OkStatus();
  };
}

class Launcher {
 public:
  Launcher(const engine::Graph& graph, const Placement& placement, NodeCompiler compile)
      : graph_(graph), placement_(placement), compile_(compile) {}

  StatusOr<Sequence> Run() {
    for (size_t i = 0; i < graph_.inputs.size(); ++i) TFLIBS_CHECK(graph_.inputs[i] == i);
    for (const engine::Node& node : graph_.nodes) {
      if (node.As<engine::Call>() && NeedsHost(node))
        return tensorflow::errors::Unimplemented("the host would wait for the device");
    }
    constants_.resize(graph_.values.size());
    std::vector<Sequence::Step> steps;
    for (const engine::Node& node : graph_.nodes) {
      Sequence::Step step{nullptr, {}, node.outputs};
      TF_ASSIGN_OR_RETURN(step.launch, LaunchOf(node));
      for (engine::ValueId input : node.inputs) {
        const bool on_host = node.As<engine::Call>() &&
                             TakesOnHost(*Kernel::Of(node.source).op_kernel, step.inputs.size());
        step.inputs.push_back(graph_[input].constant ? AddConstant(input) : input);
        if (graph_[input].constant)
          TF_RETURN_IF_ERROR(MoveTensor(placement_, on_host, &constants_.back()));
      }
      steps.push_back(std::move(step));
    }
    engine::ValueIds outputs;
    for (engine::ValueId output : graph_.outputs)
      outputs.push_back(graph_[output].constant ? AddConstant(output) : output);
    return Sequence(std::move(constants_), std::move(steps), std::move(outputs));
  }

 private:
  bool NeedsHost(const engine::Node& call) const {
    const tensorflow::OpKernel& kernel = *Kernel::Of(call.source).op_kernel;
    for (int i = 0; i < kernel.num_inputs(); ++i) {
      if (TakesOnHost(kernel, i) && !graph_[call.inputs[i]].constant) return true;
    }
    return absl::c_linear_search(kernel.output_memory_types(), tensorflow::HOST_MEMORY);
  }

  // Each use has a place of its own, since it may need the other memory.
  int AddConstant(engine::ValueId value) {
    constants_.push_back(ToTensor(graph_[value].constant, graph_[value]));
    return constants_.size() - 1;
  }

  StatusOr<Launch> LaunchOf(const engine::Node& node) {
    if (node.As<engine::Call>())
      return Launch(absl::bind_front(&Kernel::Run, &Kernel::Of(node.source)));
    const engine::Value& output = graph_[node.outputs[0]];
    if (node.As<engine::View>() || node.As<engine::Split>()) {
      std::vector<tensorflow::TensorShape> shapes;
      for (engine::ValueId piece : node.outputs)
        shapes.push_back(ToTensorShape(graph_[piece].shape));
      return Viewing(std::move(shapes));
    }
    TF_ASSIGN_OR_RETURN(Fill fill, compile_(graph_, node));
    return Filling(output, std::move(fill));
  }

  const engine::Graph& graph_;
  const Placement& placement_;
  const NodeCompiler compile_;
  std::vector<DeviceTensor> constants_;
};

}  // namespace

engine::Capabilities GpuCapabilities(engine::Precision precision) {
  return {GpuSupports,
          /*suits_rows=*/[](auto, auto) { return true; },
          /*has_strided_gemm=*/false,
          /*has_epilogues=*/false,
          /*narrows_products=*/precision >= engine::Precision::kHalf,
          /*merges_products=*/true};
}

StatusOr<Sequence> ToLaunches(const engine::Graph& graph, const Placement& placement,
                              NodeCompiler compile) {
  return Launcher(graph, placement, compile).Run();
}

LaunchExecutable::LaunchExecutable(Sequence launches, const engine::Graph& graph)
    : launches_(std::move(launches)), input_count_(graph.inputs.size()) {
  for (const engine::Node& node : graph.nodes) {
    attentions_ += !!node.As<engine::Attention>();
    products_in_half_ +=
        node.As<engine::Gemm>() && graph[node.outputs[0]].type == engine::ElementType::kHalf;
  }
}

std::string LaunchExecutable::Summary() const {
  return absl::StrCat(launches_.steps().size(), " steps, ", attentions_, " of them attention and ",
                      products_in_half_, " products in half");
}

const char* LaunchExecutable::Run(engine::ExecutionContext& context,
                                  engine::Output* outputs) const {
  RegionContext& region = RegionContext::Of(context);
  DeviceTensors tensors(region.inputs.begin(), region.inputs.begin() + input_count_);
  Status status;
  const auto run = [&] { return (status = LaunchAll(region.placement, &tensors)).ok(); };
  region.is_profiled ? region.Time(region.placement.outer->op_kernel().name(), "RegionByPlan", run)
                     : run();
  if (tensorflow::errors::IsResourceExhausted(status)) return "no memory for its tensors";
  if (!status.ok()) return "an op fails";
  for (DeviceTensor& tensor : tensors)
    *outputs++ = {std::make_shared<TensorStorage>(region.placement, std::move(tensor))};
  return nullptr;
}

}  // namespace tflibs::tf

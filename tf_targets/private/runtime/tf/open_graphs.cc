#include "open_graphs.h"

#include "tensorflow/core/framework/tensor_util.h"

namespace tflibs::tf {
namespace {

// The passes decide otherwise for a size of 1, and beyond a few thresholds. Each such range of the
// sizes has a graph.
constexpr size_t kMaxGraphs = 16;

// The more differs, the more is open.
int CountChanges(const Values& now, const Values& earlier) {
  int count = 0;
  const auto add = [&](const auto& a, const auto& b) {
    for (size_t i = 0; a.size() == b.size() && i < a.size(); ++i) count += a[i] != b[i];
  };
  for (size_t i = 0; i < now.size(); ++i) {
    if (now[i].shape.rank() != earlier[i].shape.rank()) return 0;
    add(now[i].shape.dimensions(), earlier[i].shape.dimensions());
    add(IntegersOf(now[i]), IntegersOf(earlier[i]));
  }
  return count;
}

template <class Item>
void AddLatest(std::deque<Item>* items, Item item) {
  items->push_front(std::move(item));
  if (items->size() > kMaxGraphs) items->pop_back();
}

}  // namespace

StatusOr<engine::Graph> OpenGraphs::GraphFor(RegionContext& context,
                                             const engine::PassObserver& observe) {
  TF_ASSIGN_OR_RETURN(const Values inputs, ValuesOf(context, 0, kinds_.first_constant));
  std::unique_lock lock(mutex_);
  const auto graphs = graphs_;
  lock.unlock();
  for (const auto& open : graphs) {
    if (auto graph = Close(*open, context.placement, inputs)) return std::move(*graph);
  }
  Values earlier;
  int most = 0;
  lock.lock();
  for (const Values& each : earlier_inputs_) {
    if (const int changes = CountChanges(inputs, each); changes > most)
      most = changes, earlier = each;
  }
  lock.unlock();
  return Compile(context, inputs, most ? earlier : inputs, observe);
}

StatusOr<Values> OpenGraphs::ValuesOf(const RegionContext& context, int first, int end) const {
  Values values;
  for (int i = first; i < end; ++i) {
    const auto& [tensor, on_host] = context.inputs[i];
    engine::Value& value = values.emplace_back(engine::Value{InfoOf(tensor)});
    if (value.type == engine::ElementType::kOpaque)
      return tensorflow::errors::Unimplemented("an input is no tensor of numbers");
    if (i < kinds_.first_key) continue;
    // The caller may fill a fed tensor again.
    const bool is_key = i < kinds_.first_constant;
    const DeviceTensor own{is_key ? tensorflow::tensor::DeepCopy(tensor) : tensor, on_host};
    TF_ASSIGN_OR_RETURN(value, MakeConstant(context.placement, own, /*is_shared=*/!is_key));
  }
  return values;
}

std::optional<engine::Graph> OpenGraphs::Close(const OpenGraph& open, const Placement& placement,
                                               const Values& inputs) {
  Answers answers(open.asked, placement, &constants);
  if (!answers.Match(open.asked.inputs, inputs) || !answers.sizes.MayHold()) return std::nullopt;
  for (const Question& question : open.asked.questions) {
    const StatusOr<Values> outputs = answers.Ask(question);
    if (!outputs.ok() || !answers.Match(question.outputs, *outputs)) return std::nullopt;
  }
  if (!answers.sizes.Holds()) return std::nullopt;
  std::vector<engine::Buffer> buffers;
  for (int constant : open.open_constants) buffers.push_back(answers.open_constants.at(constant));
  return engine::Close(open.graph, answers.sizes, buffers);
}

StatusOr<engine::Graph> OpenGraphs::Compile(RegionContext& context, const Values& inputs,
                                            const Values& earlier,
                                            const engine::PassObserver& observe) {
  TF_ASSIGN_OR_RETURN(const Values fixed,
                      ValuesOf(context, kinds_.first_constant, context.inputs.size()));
  const auto open = std::make_shared<OpenGraph>();
  {
    const engine::Trace::Scope scope(&open->asked.trace);
    TF_RETURN_IF_ERROR(Import(context.placement, body_, inputs, earlier, fixed,
                              backend_.capabilities, &constants, open.get()));
    const std::string failure = engine::Optimise(&open->graph, backend_, context, observe);
    if (!failure.empty()) return tensorflow::errors::Internal(failure);
  }
  // Its constants may then be left to each run.
  if (context.IsCancelled()) return tensorflow::errors::Cancelled("the run is cancelled");
  ++counts_.Of(kCompilations);
  const bool is_open = &earlier != &inputs;
  // A loop has other rounds for other shapes.
  if (!body_.has_loop) {
    const std::lock_guard lock(mutex_);
    AddLatest(&earlier_inputs_, inputs);
    if (is_open) AddLatest<std::shared_ptr<const OpenGraph>>(&graphs_, open);
  }
  if (!is_open) return std::move(open->graph);
  if (auto graph = Close(*open, context.placement, inputs)) return std::move(*graph);
  return Compile(context, inputs, inputs, observe);
}

}  // namespace tflibs::tf

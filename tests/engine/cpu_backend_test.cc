// It needs XNNPACK, so tests/real/test_runtime.py builds it.
#include <thread>

#include "attention_model.h"
#include "random_model.h"
#include "tf_targets/private/runtime/compile.h"
#include "tf_targets/private/runtime/cpu/backend.h"
#include "tf_targets/private/runtime/cpu/kernels/gemm.h"

namespace tflibs::engine::test {

Compiled Compile(Graph graph, Backend& backend, ExecutionContext& context,
                 const PassObserver& observe = nullptr) {
  EXPECT_EQ(Optimise(&graph, backend, context, observe), "");
  return MakePlan(std::move(graph), backend, context, observe);
}

// A call's result is that of its op's lowering, so here the reference stands in for TensorFlow.
class Context final : public ExecutionContext {
 public:
  explicit Context(const std::vector<Numbers>& inputs) {
    for (const Numbers& input : inputs) inputs_.push_back(BufferOf(input));
  }

  const void* Input(int index) const override { return inputs_.at(index)->host; }
  Buffer Allocate(const TensorInfo& info) override {
    return std::make_shared<HostStorage>(info.bytes());
  }
  bool IsCancelled() const override { return is_cancelled; }

  bool RunCall(const CallSite& call, void* const* data, Buffer* outputs) override {
    Graph graph;
    Node node{MakeOperation(Call()), call.op};
    for (const Value& input : call.inputs) {
      const float* const first = static_cast<float*>(*data++);
      node.inputs.push_back(
          graph.Add(input, first ? BufferOf(Numbers(first, first + input.shape.elements()))
                                 : input.constant));
    }
    if (!call.outputs[0]) return true;
    graph.outputs = node.outputs = {graph.Add(*call.outputs[0])};
    graph.nodes = {node};
    LowerOps(&graph, kEverything);
    *outputs = BufferOf(Interpret(graph, {})[0]);
    return true;
  }

  bool is_cancelled = false;

 private:
  std::vector<Buffer> inputs_;
};

class Device {
 public:
  explicit Device(Precision precision = Precision::kExact, size_t bytes = SIZE_MAX)
      : backend({[this](auto help) { Start(help); }, /*threads=*/3, precision},
                std::make_shared<Budget>(bytes)) {}
  ~Device() {
    for (std::thread& thread : threads) thread.join();
  }

  cpu::CpuBackend backend;
  std::vector<std::thread> threads;

 private:
  void Start(std::function<void()> help) {
    const std::lock_guard lock(mutex_);
    threads.emplace_back(help);
  }

  std::mutex mutex_;
};

// Nothing if the run fails.
std::vector<Numbers> Run(const Plan& plan, Context context) {
  std::vector<Output> outputs(plan.outputs.size());
  if (plan.executable->Run(context, outputs.data())) return {};
  std::vector<Numbers> results;
  for (const Output& output : outputs) {
    const float* const first = reinterpret_cast<float*>(output.buffer->host + output.offset);
    results.emplace_back(first, first + plan.outputs[results.size()].shape.elements());
  }
  return results;
}

// Two threads run one plan.
void Compare(Model& model, Device& device) {
  const std::vector<Numbers> inputs = model.RandomInputs();
  Context context(inputs);
  const Compiled compiled = Compile(model.graph, device.backend, context,
                                    [](const char*, const Graph& graph) { note = Print(graph); });
  EXPECT_EQ(compiled.failure, "");
  const std::vector<Numbers> wanted = Interpret(model.Lowered(model.graph.outputs), inputs);
  const auto check = [&] { ExpectClose(Run(*compiled.plan, context), wanted); };
  std::thread other(check);
  check();
  other.join();
}

TEST(RandomNetworksGiveWhatTheReferenceGives) {
  Device device;
  for (int seed = 0; seed < 160; ++seed) {
    RandomModel model(seed, seed % 20 ? 6 : 17);
    Compare(model, device);
  }
  EXPECT(!device.threads.empty());
}

Model Layer() {
  Model model;
  const ValueId y = model.Convolve(model.Input({1, 13, 14, 32}), model.Weights({3, 3, 32, 32}));
  model.graph.outputs = {model.Map("Relu", {model.Map("BiasAdd", {y, model.Weights({32})})})};
  return model;
}

TEST(WinogradGivesItToo) {
  Device device(Precision::kFast);
  Model model = Layer();
  Compare(model, device);
}

TEST(ADeepProductIsSummedInSlices) {
  Device device;
  for (int64_t depth : {513, 1600, 16384, 16385, 17000}) {
    Model model;
    const ValueId y =
        model.Op("MatMul", {model.Input({2, depth}), model.Weights({depth, 17})}, {2, 17});
    model.graph.outputs = {model.Map("Relu", {model.Map("BiasAdd", {y, model.Weights({17})})})};
    Compare(model, device);
  }
}

TEST(AttentionGivesItToo) {
  Device device;
  int fused = 0;
  for (int seed = 0; seed < 60; ++seed) {
    AttentionModel model(seed, seed % 10 ? 20 : 130);
    Compare(model, device);
    fused += note.find("attention{") != note.npos;
  }
  EXPECT(fused > 40);
}

TEST(OneRowNeedsNoPackedFactor) {
  Device device;
  for (int seed = 0; seed < 40; ++seed) {
    Model model(seed);
    const int64_t depth = 1 + model.Below(seed % 8 ? 70 : 5000), columns = 1 + model.Below(150);
    const int64_t transposes = seed % 2;
    const ValueId b = model.Input(transposes ? Shape{2, columns, depth} : Shape{2, depth, columns});
    model.graph.outputs = {model.Op("BatchMatMulV2", {model.Input({2, 1, depth}), b},
                                    {2, 1, columns}, {{"adj_y", transposes}})};
    Compare(model, device);
    EXPECT(note.find("gemm{") != note.npos);
  }
}

// A dense layer, or every fourth time a convolution, with a factor and a bias.
Model WideLayer(int seed) {
  Model model(seed);
  const int64_t depth = 64 + model.Below(seed % 8 == 1 ? 2200 : 90), columns = 32 + model.Below(50);
  const int64_t rows = 1 + model.Below(seed % 8 == 2 ? 150 : 23);
  const ValueId y =
      seed % 4 ? model.Op("MatMul", {model.Input({rows, depth}), model.Weights({depth, columns})},
                          {rows, columns})
               : model.Convolve(model.Input({1, 3, rows, depth / 8}),
                                model.Weights({3, 3, depth / 8, columns}));
  const ValueId scaled = model.Map("Mul", {y, model.Weights({columns})});
  model.graph.outputs = {
      model.Map("Relu", {model.Map("BiasAdd", {scaled, model.Weights({columns})})})};
  return model;
}

double NormOf(const Numbers& numbers) {
  return std::sqrt(std::inner_product(numbers.begin(), numbers.end(), numbers.begin(), 0.));
}

TEST(ANarrowProductLosesOnlyDigitsAndKeepsANanToItsRow) {
  for (Precision precision : {Precision::kHalf, Precision::kInt8}) {
    Device device(precision);
    const ElementType type = cpu::ProductFor(precision).type;
    for (int seed = 0; seed < 24; ++seed) {
      Model model = WideLayer(seed);
      note = std::to_string(seed) + " in " + InfoOf(type).name;
      std::vector<Numbers> inputs = model.RandomInputs();
      Context context(inputs);
      const Compiled compiled = Compile(model.graph, device.backend, context);
      const Numbers wanted = Interpret(model.Lowered(model.graph.outputs), inputs)[0];
      Numbers errors = Run(*compiled.plan, context)[0];
      for (size_t i = 0; i < errors.size(); ++i) errors[i] -= wanted[i];
      EXPECT(NormOf(errors) < 1e-2 * NormOf(wanted));
      EXPECT_EQ(NormOf(errors) > 1e-4 * NormOf(wanted), type != ElementType::kFloat);
      if (seed % 4 == 0) continue;
      inputs[0].back() = NAN;
      const Numbers result = Run(*compiled.plan, Context(inputs))[0];
      const auto is_nan = [](float number) { return std::isnan(number); };
      EXPECT_EQ(std::count_if(result.begin(), result.end(), is_nan),
                compiled.plan->outputs[0].shape[1]);
    }
  }
}

TEST(TooLittleMemoryFailsCleanlyAndPlansShareTheirWeights) {
  Model model = Layer();
  const Context context(model.RandomInputs());
  int runs = 0, failures = 0;
  for (size_t bytes = 1; bytes < 1 << 21; bytes += bytes / 2 + 1) {
    Device device(Precision::kExact, bytes);
    std::vector<Compiled> plans;
    for (Context own : {context, context, context})
      plans.push_back(Compile(model.graph, device.backend, own));
    EXPECT_EQ(plans[2].failure, plans[0].failure);
    ++(plans[0].plan && !Run(*plans[0].plan, context).empty() ? runs : failures);
  }
  EXPECT(runs && failures);
}

TEST(ACancelledRunEndsAndAnUnknownShapeGetsNoPlan) {
  Device device;
  Model model = Layer();
  Context context(model.RandomInputs());
  const Compiled compiled = Compile(model.graph, device.backend, context);
  context.is_cancelled = true;
  EXPECT(Run(*compiled.plan, context).empty());
  model.graph.outputs = {model.Map("Abs", {model.Input({Shape::kUnknown})})};
  EXPECT_EQ(Compile(model.graph, device.backend, context).failure,
            "a shape is known only at run time");
}

}  // namespace tflibs::engine::test

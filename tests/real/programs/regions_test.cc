// Runs seeded random graphs through the GPU's lowerings and launches, on the CPU, and compares them
// with TensorFlow's own kernels. The engine's kernels here are those of the reference.
#include <cstdio>
#include <random>

#include "reference.h"
#include "tensorflow/core/framework/node_def_builder.h"
#include "tensorflow/core/protobuf/rewriter_config.pb.h"
#include "tensorflow/core/public/session.h"
#include "tf_targets/private/runtime/cuda/launches.h"
#include "tf_targets/private/runtime/tf/region_op.h"

namespace tflibs::tf {
namespace {

using namespace tensorflow;

int fused_runs = 0;

StatusOr<Fill> CompilePlainly(const engine::Graph& graph, const engine::Node& node) {
  return Fill([=](const Placement&, absl::Span<void*> tensors) {
    fused_runs += !!node.As<engine::FusedKernel>();
    std::vector<engine::test::Numbers> values(graph.values.size());
    for (size_t i = 0; i < node.inputs.size(); ++i) {
      const float* const first = static_cast<float*>(tensors[i]);
      values[node.inputs[i]].assign(first, first + graph[node.inputs[i]].shape.elements());
    }
    node.Visit(engine::test::Reference(graph, node, &values));
    CHECK_EQ(values[node.outputs[0]].size(), graph[node.outputs[0]].shape.elements());
    absl::c_copy(values[node.outputs[0]], static_cast<float*>(tensors.back()));
    return OkStatus();
  });
}

class PlainBackend : public engine::Backend {
 public:
  PlainBackend()
      : Backend(GpuCapabilities(engine::Precision::kExact), kGpuPolicy,
                std::make_shared<engine::Budget>(SIZE_MAX)) {}

  std::unique_ptr<engine::Executable> Compile(const engine::Graph& graph,
                                              engine::ExecutionContext& context,
                                              std::string*) override {
    auto launches = ToLaunches(graph, RegionContext::Of(context).placement, CompilePlainly);
    return std::make_unique<LaunchExecutable>(std::move(launches).value(), graph);
  }
};

struct PlainRegionOp : RegionOp {
  explicit PlainRegionOp(OpKernelConstruction* construction)
      : RegionOp(construction, std::make_shared<PlainBackend>()) {}
};

// It outranks the kernel of the CPU's engine.
REGISTER_KERNEL_BUILDER(Name(kRegionOp).Device(DEVICE_CPU).Priority(1), PlainRegionOp);

// A tensor of rank 3. Its first axis is the batch, of which the size changes, or else has size 1.
struct Term {
  std::string name;
  bool batched;
  int rows, columns;
};

class RandomGraph {
 public:
  static constexpr int kRows = 3, kColumns = 5;

  explicit RandomGraph(int seed) : random_(seed), has_control_flow_(seed % 2) {
    terms_.push_back(
        {Add(NodeDefBuilder("x", "Placeholder").Attr("dtype", DT_FLOAT)), true, kRows, kColumns});
    Add(NodeDefBuilder("nothing", "NoOp"));
    for (const char* name : {"p", "q"})
      Add(NodeDefBuilder(name, "Placeholder").Attr("dtype", DT_BOOL));
    Add(NodeDefBuilder("new", "Placeholder").Attr("dtype", DT_FLOAT));
    Add(NodeDefBuilder("v", "VarHandleOp")
            .Attr("dtype", DT_FLOAT)
            .Attr("shape", TensorShape{1, 1, kColumns})
            .Attr("shared_name", "v"));
    Add(NodeDefBuilder("assign", "AssignVariableOp")
            .Input("v", 0, DT_RESOURCE)
            .Input("new", 0, DT_FLOAT));
    terms_.push_back({Add(NodeDefBuilder("read", "ReadVariableOp")
                              .Input("v", 0, DT_RESOURCE)
                              .Attr("dtype", DT_FLOAT)),
                      false, 1, kColumns});
    terms_.push_back({Constant(Values({1, kRows, 1})), false, kRows, 1});
    for (int i = 10 + Below(60); i > 0; --i) terms_.push_back(Grow());
    for (const Term& term : {terms_.back(), Pick(), Pick()})
      fetches.push_back(Apply("Identity", term.name));
  }

  Tensor Values(const TensorShape& shape) {
    Tensor tensor(DT_FLOAT, shape);
    for (int i = 0; i < tensor.NumElements(); ++i)
      tensor.flat<float>()(i) = Below(2001) / 1000.f - 1;
    return tensor;
  }

  GraphDef graph;
  std::vector<std::string> fetches;

 private:
  int Below(int end) { return random_() % end; }

  // Mostly one of the last few, so that the graph is deep.
  Term Pick() { return terms_[terms_.size() - 1 - Below(Below(4) ? 3 : terms_.size())]; }

  std::string Add(NodeDefBuilder builder) {
    TF_CHECK_OK(builder.Finalize(graph.add_node()));
    return graph.node().rbegin()->name();
  }

  NodeDefBuilder Op(const char* op) { return NodeDefBuilder(absl::StrCat("n", names_++), op); }
  std::string Constant(const Tensor& value) {
    return Add(Op("Const").Attr("dtype", value.dtype()).Attr("value", value));
  }
  std::string Apply(const char* op, const std::string& a) {
    return Add(Op(op).Input(a, 0, DT_FLOAT));
  }

  std::string Merge(const std::string& a, const std::string& b, DataType type = DT_FLOAT) {
    return Add(Op("Merge").Input(std::vector<NodeDefBuilder::NodeOut>{{a, 0, type}, {b, 0, type}}));
  }

  // The input on the false side and on the true side, of which one is dead.
  std::array<std::string, 2> Switch(const std::string& a, const std::string& condition) {
    const std::string both = Add(Op("Switch").Input(a, 0, DT_FLOAT).Input(condition, 0, DT_BOOL));
    return {Add(Op("Identity").Input(both, 0, DT_FLOAT)),
            Add(Op("Identity").Input(both, 1, DT_FLOAT))};
  }

  // On one side is a further branch. What follows that is dead in some runs, unlike `a`.
  std::string Branch(const std::string& a, int depth = 1) {
    const auto [no, yes] = Switch(a, Below(2) ? "p" : "q");
    const std::string inner = Apply("Tanh", depth ? Branch(yes, depth - 1) : yes);
    return Merge(Apply("Relu", no), Add(Op("Mul").Input(inner, 0, DT_FLOAT).Input(a, 0, DT_FLOAT)));
  }

  // It has one round if p, and else none. `b` reaches its result only around the loop.
  std::string Loop(const std::string& a, const std::string& b) {
    const std::string frame = absl::StrCat("loop", names_++);
    const auto enter = [&](const std::string& name, DataType type, bool is_constant) {
      return Add(Op("Enter")
                     .Input(name, 0, type)
                     .Attr("frame_name", frame)
                     .Attr("is_constant", is_constant));
    };
    const auto close = [&](const std::string& name, const std::string& input, DataType type) {
      Add(NodeDefBuilder(frame + name, "NextIteration").Input(input, 0, type));
    };
    const std::string more = Merge(enter("p", DT_BOOL, false), frame + "/more", DT_BOOL);
    const std::string value = Merge(enter(a, DT_FLOAT, false), frame + "/value");
    const std::string condition = Add(Op("LoopCond").Input(more, 0, DT_BOOL));
    const std::string both =
        Add(Op("Switch").Input(value, 0, DT_FLOAT).Input(condition, 0, DT_BOOL));
    const std::string inside = Add(Op("Identity").Input(both, 1, DT_FLOAT));
    const std::string factor = enter(b, DT_FLOAT, true),
                      never = enter(Constant(Tensor(false)), DT_BOOL, true);
    close("/value", Add(Op("Mul").Input(inside, 0, DT_FLOAT).Input(factor, 0, DT_FLOAT)), DT_FLOAT);
    close("/more", Add(Op("Identity").Input(never, 0, DT_BOOL).ControlInput(inside)), DT_BOOL);
    return Add(Op("Exit").Input(both, 0, DT_FLOAT));
  }

  Term Grow() {
    Term a = Pick();
    switch (Below(has_control_flow_ ? 12 : 10)) {
      case 10: a.name = Branch(a.name); return a;
      case 11: a.name = Loop(a.name, Apply("Tanh", Apply("Relu", a.name))); return a;
      case 0: {
        const char* ops[] = {"Tanh", "Relu", "Softmax", "Identity"};
        a.name = Apply(ops[Below(4)], a.name);
        return a;
      }
      case 1: {
        const bool last = Below(3);
        const std::string axis = Constant(Tensor(last ? -1 : 1));
        a.name = Add(
            Op("Mean").Input(a.name, 0, DT_FLOAT).Input(axis, 0, DT_INT32).Attr("keep_dims", true));
        (last ? a.columns : a.rows) = 1;
        return a;
      }
      case 2: {
        const std::string shape = Add(Op("Shape").Input(a.name, 0, DT_FLOAT));
        Tensor any(DT_INT32, {1});
        any.vec<int32>()(0) = -1;
        const std::string flat =
            Add(Op("Reshape").Input(a.name, 0, DT_FLOAT).Input(Constant(any), 0, DT_INT32));
        a.name =
            Add(Op("Reshape").Input(Apply("Tanh", flat), 0, DT_FLOAT).Input(shape, 0, DT_INT32));
        return a;
      }
      case 3: {  // No region takes _ListToArray, so it parts two of them.
        const std::vector<NodeDefBuilder::NodeOut> list = {{a.name, 0, DT_FLOAT},
                                                           {Pick().name, 0, DT_FLOAT}};
        a.name = Below(3) ? Add(Op("IdentityN").Input(list))
                          : Add(Op("_ListToArray").Input(list).Attr("T", DT_FLOAT).Attr("N", 2));
        return a;
      }
      case 4:
        a.name = Add(Op("Identity").Input(a.name, 0, DT_FLOAT).ControlInput(Pick().name));
        return a;
      case 5: {
        Tensor order(DT_INT32, {3});
        order.vec<int32>().setValues({1, 0, 2});
        const auto swap = [&](const std::string& name) {
          return Add(Op("Transpose").Input(name, 0, DT_FLOAT).Input(Constant(order), 0, DT_INT32));
        };
        a.name = swap(Apply("Tanh", swap(a.name)));
        return a;
      }
      case 6: {  // Attention within each row, or each column, with the axes in any order.
        const auto product = [&](const std::string& equation, const std::string& first,
                                 const std::string& second) {
          const std::vector<NodeDefBuilder::NodeOut> inputs = {{first, 0, DT_FLOAT},
                                                               {second, 0, DT_FLOAT}};
          return Apply("Tanh", Add(Op("Einsum").Input(inputs).Attr("equation", equation)));
        };
        const bool rows = Below(2);
        std::string scores = rows ? "bax" : "abx";
        const std::string other = rows ? "xbc" : "axc";
        std::shuffle(scores.begin(), scores.end(), random_);
        const std::string weights =
            product("abc," + other + "->" + scores, a.name, Apply("Relu", a.name));
        a.name = product(scores + "," + other + "->abc", weights, a.name);
        return a;
      }
      default: {
        const Term b = Pick();
        const char* ops[] = {"AddV2", "Mul"};
        const std::string name =
            Add(Op(ops[Below(2)]).Input(a.name, 0, DT_FLOAT).Input(b.name, 0, DT_FLOAT));
        return {Below(2) ? Apply("Tanh", name) : name, a.batched || b.batched,
                std::max(a.rows, b.rows), std::max(a.columns, b.columns)};
      }
    }
  }

  std::mt19937 random_;
  const bool has_control_flow_;
  std::vector<Term> terms_;
  int names_ = 0;
};

std::unique_ptr<Session> SessionOf(const GraphDef& graph, RewriterConfig::Toggle regions) {
  SessionOptions options;
  (*options.config.mutable_device_count())["GPU"] = 0;
  options.config.mutable_graph_options()->mutable_rewrite_options()->set_remapping(regions);
  std::unique_ptr<Session> session(NewSession(options));
  TF_CHECK_OK(session->Create(graph));
  return session;
}

// Five sizes of batch take turns, and the variable changes after each has a plan.
void Compare(int seed) {
  RandomGraph made(seed);
  const std::unique_ptr<Session> sessions[] = {SessionOf(made.graph, RewriterConfig::OFF),
                                               SessionOf(made.graph, RewriterConfig::ON)};
  TF_CHECK_OK(sessions[1]->Run({}, {}, {"nothing"}, nullptr));
  for (int run = 0; run < 16; ++run) {
    const Tensor x =
        made.Values({1 + (2 * run + seed) % 5, RandomGraph::kRows, RandomGraph::kColumns});
    const Tensor weights = made.Values({1, 1, RandomGraph::kColumns});
    std::vector<Tensor> outputs[2];
    for (int side : {0, 1}) {
      if (run % 8 == 0)
        TF_CHECK_OK(sessions[side]->Run({{"new", weights}}, {}, {"assign"}, nullptr));
      TF_CHECK_OK(
          sessions[side]->Run({{"x", x}, {"p", Tensor(run % 3 > 0)}, {"q", Tensor(run % 5 > 1)}},
                              made.fetches, {}, &outputs[side]));
    }
    for (size_t output = 0; output < made.fetches.size(); ++output) {
      const Tensor &expected = outputs[0][output], &actual = outputs[1][output];
      CHECK_EQ(expected.shape(), actual.shape()) << "seed " << seed;
      for (int i = 0; i < expected.NumElements(); ++i) {
        const float wanted = expected.flat<float>()(i);
        CHECK_LE(std::abs(actual.flat<float>()(i) - wanted), 1e-3 * (1 + std::abs(wanted)))
            << "seed " << seed << ", run " << run;
      }
    }
  }
}

}  // namespace
}  // namespace tflibs::tf

// Prints how many of the graphs ran a fused kernel.
int main(int, char** argv) {
  int fused = 0;
  for (int seed = 0; seed < std::atoi(argv[1]); ++seed) {
    const int before = tflibs::tf::fused_runs;
    tflibs::tf::Compare(seed);
    fused += tflibs::tf::fused_runs > before;
  }
  std::printf("%d\n", fused);
}

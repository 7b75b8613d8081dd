// What the engine's unit tests share: expectations, and a way to write a model's graph.
#ifndef TFLIBS_TESTS_ENGINE_TESTING_H_
#define TFLIBS_TESTS_ENGINE_TESTING_H_

#include <cstring>
#include <deque>
#include <iostream>
#include <random>

#include "reference.h"
#include "tf_targets/private/runtime/passes/passes.h"

// Defines a function that `main` runs.
#define TEST(name)                                                                                \
  void name();                                                                                    \
  const bool name##_is_known = (::tflibs::engine::test::Tests().emplace_back(#name, name), true); \
  void name()

#define EXPECT(condition) \
  ::tflibs::engine::test::ExpectEqual(bool(condition), true, #condition, __LINE__)
#define EXPECT_EQ(actual, wanted) \
  ::tflibs::engine::test::ExpectEqual(actual, wanted, #actual, __LINE__)

namespace tflibs::engine::test {

inline auto& Tests() {
  static std::vector<std::pair<const char*, void (*)()>> tests;
  return tests;
}

// Shown with a failure, such as a seed or a graph.
inline std::string note;

template <class A, class B>
void ExpectEqual(const A& actual, const B& wanted, const char* text, int line) {
  if (actual == wanted) return;
  std::cerr << note << "\nline " << line << ": " << text << " is\n"
            << actual << "\nand not\n"
            << wanted << "\n";
  std::exit(1);
}

inline void ExpectClose(const std::vector<Numbers>& actual, const std::vector<Numbers>& wanted) {
  EXPECT_EQ(actual.size(), wanted.size());
  for (size_t output = 0; output < actual.size(); ++output) {
    EXPECT_EQ(actual[output].size(), wanted[output].size());
    for (size_t i = 0; i < actual[output].size(); ++i) {
      const float a = actual[output][i], b = wanted[output][i];
      if (a != b && !(std::abs(a - b) <= 1e-3 * (1 + std::abs(b)))) EXPECT_EQ(a, b);
    }
  }
}

// It has no more bytes than it says, so that a sanitizer sees a step past its end.
struct HostStorage : Storage {
  explicit HostStorage(size_t size) {
    host = static_cast<char*>(operator new(bytes = size, std::align_val_t{kAlignment}));
  }
  ~HostStorage() override { operator delete(host, std::align_val_t{kAlignment}); }
};

template <class T>
Buffer BufferOf(const std::vector<T>& numbers) {
  const auto storage = std::make_shared<HostStorage>(numbers.size() * sizeof(T));
  std::copy(numbers.begin(), numbers.end(), reinterpret_cast<T*>(storage->host));
  storage->is_shared = true;
  return storage;
}

// A back end that takes everything.
inline constexpr Capabilities kEverything{[](const Graph&, const Node&) { return true; },
                                          [](Size, Size) { return true; },
                                          /*has_strided_gemm=*/true, /*has_epilogues=*/true};

// A graph of calls, as the importer would make it.
class Model {
 public:
  using Attributes = decltype(SourceOp::attributes);

  explicit Model(int seed = 0) : random(seed) {}

  int Below(int end) { return random() % end; }

  Numbers Random(const Shape& shape) {
    Numbers numbers(shape.elements());
    for (float& number : numbers) number = Below(2001) / 1000.f - 1;
    return numbers;
  }

  std::vector<Numbers> RandomInputs() {
    std::vector<Numbers> inputs;
    for (ValueId input : graph.inputs) inputs.push_back(Random(graph[input].shape));
    return inputs;
  }

  ValueId Input(Shape shape, ElementType type = ElementType::kFloat) {
    return graph.inputs.emplace_back(graph.Add({type, shape}));
  }
  ValueId Constant(Shape shape, const Numbers& numbers) {
    return graph.Add({ElementType::kFloat, shape}, BufferOf(numbers));
  }
  ValueId Weights(Shape shape) { return Constant(shape, Random(shape)); }
  ValueId Ints(const std::vector<int32_t>& numbers) {
    return graph.Add({ElementType::kInt32, {int64_t(numbers.size())}}, BufferOf(numbers));
  }

  // The outputs have the type of the first input.
  ValueIds Ops(const char* type, ValueIds inputs, const std::vector<Shape>& shapes,
               Attributes attributes = {}) {
    SourceOp& op = sources_.emplace_back();
    op.type = type;
    op.attributes = attributes;
    ValueIds outputs;
    for (const Shape& shape : shapes) outputs.push_back(graph.Add({graph[inputs[0]].type, shape}));
    graph.nodes.push_back({MakeOperation(Call()), &op, inputs, outputs});
    return outputs;
  }
  ValueId Op(const char* type, ValueIds inputs, Shape shape, Attributes attributes = {}) {
    return Ops(type, inputs, {shape}, attributes)[0];
  }
  // With the shape of its first input.
  ValueId Map(const char* type, ValueIds inputs) {
    return Op(type, inputs, graph[inputs[0]].shape);
  }

  ValueId Convolve(ValueId x, ValueId filter, const char* type = "Conv2D", int64_t stride = 1) {
    const Shape in = graph[x].shape, size = graph[filter].shape;
    const int64_t channels = type == std::string("Conv2D") ? size[3] : size[2] * size[3];
    return Op(type, {x, filter}, {in[0], CeilDiv(in[1], stride), CeilDiv(in[2], stride), channels},
              {{"data_format", "NHWC"},
               {"padding", "SAME"},
               {"strides", Integers{1, stride, stride, 1}}});
  }

  Graph& Lowered(ValueIds outputs, const Capabilities& capabilities = kEverything) {
    graph.outputs = outputs;
    LowerOps(&graph, capabilities);
    EXPECT(!Verify(graph));
    return graph;
  }

  // Runs a pass, which must not change the results. It gives the nodes that are left.
  template <class Pass>
  std::string After(Pass pass) {
    const std::vector<Numbers> inputs = RandomInputs(), before = Interpret(graph, inputs);
    note = Print(graph);
    pass(&graph);
    note += "became\n" + Print(graph);
    ExpectClose(Interpret(graph, inputs), before);
    return Nodes();
  }

  // The operation of each node, as `Print` has it.
  std::string Nodes() const {
    const std::string text = Print(graph);
    std::string nodes;
    for (size_t end = 0; (end = text.find("(", end + 1)) != text.npos;) {
      const size_t start = text.rfind("= ", end) + 2;
      nodes += (nodes.empty() ? "" : "; ") + text.substr(start, end - start);
    }
    return nodes;
  }

  Graph graph;
  std::mt19937 random;

 private:
  std::deque<SourceOp> sources_;
};

}  // namespace tflibs::engine::test

// Each program is one file, which includes this.
int main() {
  using namespace tflibs::engine::test;
  EXPECT(!Tests().empty());
  for (const auto& [name, test] : Tests()) {
    std::cerr << name << "\n";
    note.clear();
    test();
  }
}

#endif  // TFLIBS_TESTS_ENGINE_TESTING_H_

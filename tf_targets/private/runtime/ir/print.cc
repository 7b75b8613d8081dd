#include <sstream>

#include "graph.h"

namespace tflibs::engine {
namespace {

const char* NameOf(Opcode opcode) {
  switch (opcode) {
    case Opcode::kCopy: return "copy";
    case Opcode::kAdd: return "add";
    case Opcode::kSub: return "sub";
    case Opcode::kMul: return "mul";
    case Opcode::kDiv: return "div";
    case Opcode::kMax: return "max";
    case Opcode::kMin: return "min";
    case Opcode::kSquaredDifference: return "squared_difference";
    case Opcode::kClamp: return "clamp";
    case Opcode::kLeakyRelu: return "leaky_relu";
    case Opcode::kElu: return "elu";
    case Opcode::kAbs: return "abs";
    case Opcode::kSqrt: return "sqrt";
    case Opcode::kRsqrt: return "rsqrt";
    case Opcode::kExp: return "exp";
    case Opcode::kLog: return "log";
    case Opcode::kTanh: return "tanh";
    case Opcode::kSigmoid: return "sigmoid";
    case Opcode::kErf: return "erf";
    case Opcode::kErfc: return "erfc";
    case Opcode::kToHalf: return "to_half";
    case Opcode::kToBfloat16: return "to_bfloat16";
    case Opcode::kRowSum: return "row_sum";
    case Opcode::kRowMax: return "row_max";
  }
  return "";
}

std::ostream& operator<<(std::ostream& out, Size size) {
  return out << (size.term() ? "~" : "") << size.sample();
}

class Printer {
 public:
  explicit Printer(const Graph& graph) : graph_(graph) {}

  std::string Print() {
    for (ValueId input : graph_.inputs) Declare(input, "input");
    for (const Node& node : graph_.nodes) {
      DeclareConstants(node.inputs);
      node_ = &node;
      List(node.outputs, [&](ValueId output) { Name(output); });
      out_ << " = ";
      node.Visit(*this);
      out_ << "(";
      List(node.inputs, [&](ValueId input) { Name(input); });
      out_ << ") ";
      List(node.outputs, [&](ValueId output) { Type(output); });
      out_ << "\n";
    }
    DeclareConstants(graph_.outputs);
    out_ << "return ";
    List(graph_.outputs, [&](ValueId output) { Name(output); });
    return out_.str() + "\n";
  }

  void operator()(const Call&) { out_ << "call " << node_->source->type; }
  void operator()(const View&) { out_ << "view"; }
  void operator()(const Gather&) { out_ << "gather"; }
  void operator()(const Concat& concat) { out_ << "concat{rows " << concat.rows << "}"; }
  void operator()(const Split& split) { out_ << "split{rows " << split.rows << "}"; }

  void operator()(const Primitive& primitive) {
    out_ << (primitive.store.empty() ? NameOf(primitive.opcode) : "transpose");
  }

  void operator()(const FusedKernel& kernel) {
    out_ << "fused{";
    for (int i = 0; i < kernel.instruction_count; ++i)
      out_ << (i ? " " : "") << NameOf(kernel.instructions[i].opcode);
    if (kernel.row) out_ << ", row " << kernel.row;
    out_ << (kernel.store.rank > 1 ? ", transposed}" : "}");
  }

  void operator()(const StridedCopy& copy) {
    out_ << "strided_copy{start " << copy.start << ", strides ";
    Numbers(copy.strides);
    out_ << "}";
  }

  void operator()(const Pad& pad) {
    out_ << "pad{before ";
    Numbers(pad.before);
    out_ << "}";
  }

  void operator()(const Gemm& gemm) {
    out_ << "gemm{";
    for (const Loop& loop : gemm.batch) out_ << "batch " << loop.size << ", ";
    out_ << "rows " << gemm.rows.size << ", depth " << gemm.depth.size << ", columns "
         << gemm.columns.size;
    Close(gemm.epilogue.get());
  }

  void operator()(const Attention& attention) {
    out_ << "attention{";
    (*this)(attention.scores);
    out_ << ", ";
    (*this)(*attention.weights);
    out_ << ", ";
    (*this)(attention.values);
    Close();
  }

  void operator()(const Convolution& convolution) {
    Open("convolution", convolution.window);
    if (convolution.groups > 1) out_ << ", groups " << convolution.groups;
    Close(convolution.epilogue.get());
  }

  void operator()(const Col2Im& col2im) {
    Open("col2im", col2im.window);
    Close();
  }

  void operator()(const Pool& pool) {
    Open(kPools[pool.kind], pool.window);
    Close();
  }

  void operator()(const Reduction& reduction) {
    out_ << kPools[reduction.kind] << "{length " << reduction.length << "}";
  }

 private:
  static constexpr const char* kPools[] = {"sum_pool", "mean_pool", "max_pool",
                                           "max_pool_from_lowest"};

  template <class Items, class Each>
  void List(const Items& items, Each each, const char* separator = ", ") {
    for (size_t i = 0; i < items.size(); ++i) {
      out_ << (i ? separator : "");
      each(items[i]);
    }
  }

  void Numbers(const Sizes& numbers) {
    List(numbers, [&](Size number) { out_ << number; }, " ");
  }

  void Name(ValueId value) { out_ << "%" << names_.emplace(value, names_.size()).first->second; }

  void Type(ValueId value) {
    const auto print = [&](Size size) {
      size.sample() == Shape::kUnknown ? out_ << "?" : out_ << size;
    };
    out_ << InfoOf(graph_[value].type).name << "[";
    List(graph_[value].shape.dimensions(), print, ",");
    out_ << "]";
  }

  void Declare(ValueId value, const char* kind) {
    Name(value);
    out_ << " = " << kind << " ";
    Type(value);
    out_ << "\n";
  }

  void DeclareConstants(const ValueIds& values) {
    for (ValueId value : values) {
      if (graph_[value].constant && !names_.count(value)) Declare(value, "constant");
    }
  }

  void Open(const char* name, const Window& window) {
    const Extent &y = window.y, &x = window.x;
    out_ << name << "{kernel " << y.kernel_size << "x" << x.kernel_size;
    if (y.stride * x.stride > 1) out_ << ", stride " << y.stride << "x" << x.stride;
    if (y.dilation * x.dilation > 1) out_ << ", dilation " << y.dilation << "x" << x.dilation;
    if (y.padding || x.padding) out_ << ", padding " << y.padding << "x" << x.padding;
  }

  void Close(const Epilogue* epilogue = nullptr) { out_ << (epilogue ? ", epilogue}" : "}"); }

  const Graph& graph_;
  const Node* node_ = nullptr;
  std::map<ValueId, int> names_;
  std::ostringstream out_;
};

}  // namespace

std::string Print(const Graph& graph) { return Printer(graph).Print(); }

}  // namespace tflibs::engine

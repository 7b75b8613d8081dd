#include "softmax_attention.h"

namespace tflibs::engine {
namespace {

class AttentionMatcher {
 public:
  AttentionMatcher(const Graph& graph, const Node& node)
      : graph_(graph),
        node_(node),
        attention_(*node.As<Attention>()),
        kernel_(*attention_.weights) {}

  std::optional<SoftmaxAttention> Match() {
    const Gemm &first = attention_.scores, &second = attention_.values;
    found_.items = ItemsOf(second.batch);
    found_.queries = first.rows.size, found_.keys = first.columns.size;
    found_.depth = first.depth.size, found_.width = second.columns.size;
    found_.query = Describe(0, first.batch, &Loop::a, first.rows, first.depth);
    found_.key = Describe(1, first.batch, &Loop::b, first.columns, first.depth);
    found_.value = Describe(2, second.batch, &Loop::b, second.depth, second.columns);
    found_.result = Describe(-1, second.batch, &Loop::c, second.rows, second.columns);
    for (const auto* each : {&found_.query, &found_.key, &found_.value, &found_.result})
      fits_ &= each->column == 1 && each->type == found_.result.type;
    const auto is_outer = [](const Loop& x, const Loop& y) { return x.a > y.a; };
    fits_ &= std::is_sorted(second.batch.begin(), second.batch.end(), is_outer) &&
             std::max(found_.depth, found_.width) <= SoftmaxAttention::kMaxDepth;
    while (TakeCopy() || TakeStep()) ++next_;
    fits_ &= TakeSoftmax();
    while (TakeCopy()) ++next_;
    return fits_ && next_ == kernel_.instruction_count ? std::optional(found_) : std::nullopt;
  }

 private:
  SoftmaxAttention::Matrices Describe(int input, const std::vector<Loop>& batch, Size Loop::* side,
                                      const Loop& rows, const Loop& columns) {
    const Value& value = graph_[input < 0 ? node_.outputs[0] : node_.inputs[input]];
    SoftmaxAttention::Matrices matrices{input, value.type};
    fits_ &= batch.size() <= SoftmaxAttention::kMaxLoops &&
             value.shape.elements() <= std::numeric_limits<int32_t>::max();
    for (size_t i = 0; i < SoftmaxAttention::kMaxLoops; ++i) {
      const Loop loop = i < batch.size() ? batch.rbegin()[i] : Loop();
      matrices.sizes[i] = loop.size, matrices.strides[i] = loop.size > 1 ? loop.*side : Size(0);
    }
    matrices.row = rows.size > 1 ? rows.*side : Size(0), matrices.column = columns.*side;
    return matrices;
  }

  // Whether it is the scores as they were before that instruction.
  bool IsScores(Source source, int instruction) const {
    return instruction ? Is(source, instruction - 1)
                       : source.kind == Source::kLoad && attention_.loads_scores[source.index];
  }
  static bool Is(Source source, int instruction) {
    return source.kind == Source::kResult && source.index == instruction;
  }

  // The kernel holds the scores in float, so a product in half gives them more digits than it must.
  bool TakeCopy() const {
    if (next_ == kernel_.instruction_count) return false;
    const Instruction& instruction = kernel_.instructions[next_];
    const bool in_half = found_.result.type == ElementType::kHalf;
    return IsScores(instruction.a, next_) && (instruction.opcode == Opcode::kCopy ||
                                              (instruction.opcode == Opcode::kToHalf && in_half));
  }

  bool TakeStep() {
    if (next_ == kernel_.instruction_count || found_.step_count == SoftmaxAttention::kMaxSteps)
      return false;
    auto [opcode, scores, other, number] = kernel_.instructions[next_];
    const bool commutes = opcode == Opcode::kAdd || opcode == Opcode::kMul;
    if (commutes && !IsScores(scores, next_)) std::swap(scores, other);
    if ((!commutes && opcode != Opcode::kSub && opcode != Opcode::kDiv) ||
        !IsScores(scores, next_) || other.kind == Source::kResult) {
      return false;
    }
    SoftmaxAttention::Step& step = found_.steps[found_.step_count++];
    step = {opcode, other.kind == Source::kNumber, number};
    if (!step.is_number) step.operand = DescribeLoad(other.index);
    fits_ &= opcode != Opcode::kDiv || (!step.operand.row && !step.operand.column);
    return true;
  }

  SoftmaxAttention::Matrices DescribeLoad(int load) {
    const auto through = [&](int64_t size, int64_t stride) {
      return Through(Loop{size, stride}, &Loop::a, PatternOf(kernel_.loads[load]));
    };
    const auto batch = through(found_.items, int64_t{found_.queries} * found_.keys);
    const auto rows = through(found_.queries, found_.keys), columns = through(found_.keys, 1);
    fits_ &= !attention_.loads_scores[load] && !batch.empty() && rows.size() == 1 &&
             columns.size() == 1 && kernel_.loads[load].type != ElementType::kBfloat16;
    if (!fits_) return {};
    int input = Attention::kFirstLoad;
    for (int earlier = 0; earlier < load; ++earlier) input += !attention_.loads_scores[earlier];
    return Describe(input, batch, &Loop::a, rows[0], columns[0]);
  }

  // As ops/elementwise.cc lowers it.
  bool TakeSoftmax() {
    using O = Opcode;
    const int at = next_;
    if ((next_ += 6) > kernel_.instruction_count) return next_ = at, false;
    const Instruction* const i = kernel_.instructions + at;
    return i[0].opcode == O::kRowMax && IsScores(i[0].a, at) &&                 //
           i[1].opcode == O::kSub && IsScores(i[1].a, at) && Is(i[1].b, at) &&  //
           i[2].opcode == O::kExp && Is(i[2].a, at + 1) &&                      //
           i[3].opcode == O::kRowSum && Is(i[3].a, at + 2) &&                   //
           i[4].opcode == O::kDiv && i[4].a.kind == Source::kNumber && i[4].number == 1 &&
           Is(i[4].b, at + 3) &&  //
           i[5].opcode == O::kMul && Is(i[5].a, at + 2) && Is(i[5].b, at + 4);
  }

  const Graph& graph_;
  const Node& node_;
  const Attention& attention_;
  const FusedKernel& kernel_;
  SoftmaxAttention found_{};
  int next_ = 0;  // Of the kernel's instructions.
  bool fits_ = true;
};

}  // namespace

const AttentionKernels* attention_kernels = nullptr;

std::optional<SoftmaxAttention> AsSoftmaxAttention(const Graph& graph, const Node& node) {
  return AttentionMatcher(graph, node).Match();
}

}  // namespace tflibs::engine

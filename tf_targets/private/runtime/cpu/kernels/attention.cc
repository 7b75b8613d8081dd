// Takes a few queries at a time through both products and the kernel between them, so that their
// scores never leave the cache.
#include "gemm.h"
#include "interpreter.h"
#include "kernels.h"

namespace tflibs::engine::cpu {
namespace {

// The floats of the scores that are held at once, and the fewest tiles of rows.
constexpr int64_t kScoresAtOnce = 4096, kMinTilesOfScores = 2;

// One of the two products, for one item of the batch.
class Half {
 public:
  explicit Half(const GemmKernel& gemm)
      : gemm_(gemm),
        panels_(BestProduct(ElementType::kFloat), gemm.depth.size),
        packs_(gemm.rows.size > 1 || !SuitsOneRow(gemm.depth, gemm.columns)) {}

  int64_t height() const { return panels_.height(); }
  int64_t PackedSize() const {
    return packs_ ? CeilDiv(gemm_.columns.size, panels_.width()) * panels_.size() : 0;
  }

  void Pack(const float* b, float* packed) const {
    if (packs_) panels_.PackAll(b, gemm_.depth.b, gemm_.columns.b, gemm_.columns.size, packed);
  }

  void Multiply(LeftRows a, const float* b, const float* packed, float* c) const {
    packs_ ? panels_.Multiply(a, packed, gemm_.columns.size, c, gemm_.rows.c)
           : MultiplyOneRow(a.data, b, gemm_.depth, gemm_.columns, c);
  }

 private:
  const GemmKernel& gemm_;
  const Panels panels_;
  const bool packs_;
};

void RunAttention(const GemmKernel& first, const FusedKernel& kernel, const GemmKernel& second,
                  const float* const* inputs, float* output, ThreadPool& pool) {
  const Half scoring(first), weighing(second);
  const int64_t queries = first.rows.size, keys = kernel.row, items = ItemsOf(second.batch);
  const int64_t tiles = std::max(kMinTilesOfScores, kScoresAtOnce / keys / scoring.height());
  const int64_t blocks = CeilDiv(queries, tiles * scoring.height());
  const uint32_t chunk = Interpreter::ChunkOfRows(kernel);
  const int64_t sizes[] = {scoring.PackedSize(), weighing.PackedSize(),
                           RoundUp(CeilDiv(queries, blocks) * keys, 16)};
  const int64_t cycles =
      (queries / blocks + 4) * keys * (first.depth.size + second.columns.size) / 16;

  pool.ParallelForRanges(items * blocks, cycles, [&](int64_t task, int64_t end) {
    float* const packed_keys =
        pool.Scratch(sizes[0] + sizes[1] + sizes[2] + Interpreter::ScratchFor(kernel, chunk));
    if (!packed_keys) return;
    float *const packed_values = packed_keys + sizes[0], *const scores = packed_values + sizes[1];
    Interpreter interpreter(kernel, inputs + Attention::kFirstLoad, nullptr, scores + sizes[2],
                            chunk);
    for (; task < end; ++task) {
      const Loop later = OffsetsOf(second.batch, task / blocks);
      const Loop earlier = OffsetsOf(first.batch, later.a / (queries * keys));
      const float *const key = inputs[1] + earlier.b, *const value = inputs[2] + later.b;
      if (!pool.ScratchHolds(task / blocks))
        scoring.Pack(key, packed_keys), weighing.Pack(value, packed_values);
      const int64_t top = queries * (task % blocks) / blocks;
      const int64_t rows = queries * (task % blocks + 1) / blocks - top;
      scoring.Multiply({inputs[0] + earlier.a + top * first.rows.a, rows, first.rows.a}, key,
                       packed_keys, scores);
      for (int64_t done = 0; done < rows * keys; done += chunk) {
        interpreter.Run(later.a + top * keys + done, std::min<int64_t>(chunk, rows * keys - done),
                        scores + done);
      }
      weighing.Multiply({scores, rows, keys}, value, packed_values,
                        output + later.c + top * second.rows.c);
    }
  });
}

}  // namespace

void Emit(Builder& builder, const Node& node, const Attention&) {
  const auto attention = std::get<std::shared_ptr<const Attention>>(node.operation);
  std::vector<Address> from;
  for (ValueId input : node.inputs) from.push_back(builder.Read(input));
  const Address to = builder.Write(node.outputs[0]);
  const GemmKernel first = GemmKernel::Of(attention->scores),
                   second = GemmKernel::Of(attention->values);
  builder.Add([=](const Frame& frame) {
    const float* inputs[Attention::kFirstLoad + FusedKernel::kMaxLoads];
    auto next = from.begin();
    for (int i = 0; i < Attention::kFirstLoad + attention->weights->load_count; ++i) {
      const bool is_scores =
          i >= Attention::kFirstLoad && attention->loads_scores[i - Attention::kFirstLoad];
      inputs[i] = is_scores ? nullptr : frame.At(*next++);
    }
    RunAttention(first, *attention->weights, second, inputs, frame.At(to), frame.pool);
    return true;
  });
}

}  // namespace tflibs::engine::cpu

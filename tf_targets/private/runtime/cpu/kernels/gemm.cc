#include "gemm.h"

#include <algorithm>

#include "kernels.h"

namespace tflibs::engine::cpu {
namespace {

// The floats of B, and of A, that one piece works on. Both fit into a second-level cache.
constexpr int64_t kPieceOfB = 32 << 10, kPieceOfA = 48 << 10;
// With fewer rows to serve, bringing B into the cache would take longer than using it.
constexpr int64_t kMinRows = 70, kMinRowsOfThread = 28;
constexpr int64_t kProductsPerCycle = 16;

// Writes out the rows of A for some output pixels.
void Im2Col(const Window& window, const float* images, int64_t channels, int64_t first,
            int64_t count, float* to) {
  const Extent &y = window.y, &x = window.x;
  const bool in_runs = channels == window.channels && x.dilation == 1;
  int64_t column = first % x.output, row = first / x.output % y.output;
  for (int64_t image = first / x.output / y.output; count > 0; --count) {
    const int64_t pixels = in_runs && x.IsInside(column) ? x.kernel_size : 1,
                  run = pixels * channels;
    for (int64_t i = 0; i < y.kernel_size; ++i) {
      for (int64_t j = 0; j < x.kernel_size; j += pixels, to += run) {
        if (y.Has(y.At(row, i)) && x.Has(x.At(column, j))) {
          std::copy_n(images + window.Offset(image, y.At(row, i), x.At(column, j)), run, to);
        } else {
          std::fill_n(to, run, 0.f);
        }
      }
    }
    if (++column < x.output) continue;
    column = 0;
    if (++row == y.output) row = 0, ++image;
  }
}

bool MayNarrow(const GemmKernel& gemm) {
  return IsWorthNarrowing(gemm.depth.size, gemm.columns.size) &&
         gemm.depth.size <= Panels::kMaxDepthInInt8;
}

// Whether packing B would take longer than the product.
bool SuitsRowByRow(const GemmKernel& gemm) {
  const bool is_tiny = gemm.rows.size * gemm.depth.size * gemm.columns.size <= 256;
  return (gemm.rows.size == 1 || (is_tiny && gemm.rows.size <= 8)) && !gemm.patches &&
         gemm.groups.size == 1 && SuitsOneRow(gemm.depth, gemm.columns);
}

void RunRowByRow(const GemmKernel& gemm, const float* a, const float* b, float* c,
                 ThreadPool& pool) {
  constexpr int64_t kColumns = 64;
  const Loop& rows = gemm.rows;
  const int64_t parts = CeilDiv(gemm.columns.size, kColumns);
  const int64_t cycles =
      rows.size * (20 + gemm.depth.size * std::min(kColumns, gemm.columns.size) / 4);
  pool.ParallelForRanges(ItemsOf(gemm.batch) * parts, cycles, [&](int64_t task, int64_t end) {
    for (; task < end; ++task) {
      const Loop item = OffsetsOf(gemm.batch, task / parts);
      const int64_t first = task % parts * kColumns;
      Loop columns = gemm.columns;
      columns.size = std::min(kColumns, columns.size - first);
      for (int64_t row = 0; row < rows.size; ++row) {
        MultiplyOneRow(a + item.a + row * rows.a, b + item.b + first * columns.b, gemm.depth,
                       columns, c + item.c + row * rows.c + first);
      }
    }
  });
}

}  // namespace

const Product& ProductFor(Precision precision) {
  return BestProduct(precision == Precision::kInt8   ? ElementType::kInt8
                     : precision == Precision::kHalf ? ElementType::kBfloat16
                                                     : ElementType::kFloat);
}

GemmKernel GemmKernel::Of(const Gemm& gemm) {
  const auto plain = [](const engine::Loop& loop) {
    return Loop{loop.size, loop.a, loop.b, loop.c};
  };
  GemmKernel kernel{plain(gemm.rows), plain(gemm.depth), plain(gemm.columns)};
  for (const auto& loop : gemm.batch) kernel.batch.push_back(plain(loop));
  return kernel;
}

size_t GemmKernel::PackedSize() const {
  const Panels panels(*product, depth.size);
  return groups.size * CeilDiv(columns.size, panels.width()) * panels.size();
}

void GemmKernel::Pack(const float* b, const Epilogue& epilogue, float* packed,
                      ThreadPool& pool) const {
  const Panels panels(*product, depth.size);
  const int64_t width = panels.width(), count = CeilDiv(columns.size, width);
  const auto pack = [&](int64_t first, int64_t last) {
    float* const scratch = panels.ScratchToPack() ? pool.Scratch(panels.ScratchToPack()) : nullptr;
    if (panels.ScratchToPack() && !scratch) return;
    for (int64_t index = first; index < last; ++index) {
      const int64_t group = index / count, column = index % count * width;
      const int64_t channel = group * columns.size + column;
      panels.Pack(b + group * groups.b + column * columns.b, depth.b, columns.b,
                  std::min(width, columns.size - column), &epilogue.scale[channel],
                  &epilogue.bias[channel], packed + index * panels.size(), scratch);
    }
  };
  pool.ParallelForRanges(groups.size * count, 2 * depth.size * width, pack);
}

void GemmKernel::Run(const float* a, const float* b, bool is_packed, float* c,
                     ThreadPool& pool) const {
  if (!is_packed && SuitsRowByRow(*this)) return RunRowByRow(*this, a, b, c, pool);
  const Panels format(*product, depth.size);
  const int64_t height = format.height(), width = format.width(), panel_size = format.size();
  const int64_t tiles = CeilDiv(rows.size, height), panels = CeilDiv(columns.size, width);
  const int64_t items = groups.size * ItemsOf(batch);
  const int threads =
      pool.ThreadsFor(items * (rows.size + 4) * panels * panel_size / kProductsPerCycle);

  // A task has a block of rows, and a part of the columns.
  const int64_t wanted = threads == 1 ? 1 : CeilDiv(8 * threads, items);
  const int64_t most_blocks = std::max<int64_t>(1, rows.size / kMinRows);
  const int64_t for_cache = is_packed || patches ? CeilDiv(rows.size * depth.size, kPieceOfA) : 1;
  int64_t blocks = std::min(most_blocks, std::max(for_cache, is_packed ? wanted : wanted / panels));
  // Each thread then keeps to its rows from layer to layer, and they stay in its cache.
  if (items == 1 && rows.size >= kMinRowsOfThread * threads) blocks = RoundUp(blocks, threads);
  const int64_t parts = std::min(panels, CeilDiv(wanted, blocks));
  if (parts == 1 && items == 1) blocks = std::min(tiles, RoundUp(blocks, threads));
  const int64_t panels_at_once = std::max<int64_t>(1, kPieceOfB / panel_size);

  pool.ParallelFor(items * blocks * parts, threads, [&](int64_t task) {
    const int64_t part = task % parts, block = task / parts % blocks;
    const int64_t top = rows.size * block / blocks, count = rows.size * (block + 1) / blocks - top;
    const int64_t group = task / parts / blocks % groups.size;
    const Loop item = OffsetsOf(batch, task / parts / blocks / groups.size);
    const float* const images = a + group * groups.a + item.a;
    const float* const right = b + group * (is_packed ? panels * panel_size : groups.b) + item.b;
    float* const result = c + group * groups.c + top * rows.c + item.c;

    const int64_t packing = is_packed ? 0 : panels_at_once * panel_size;
    const int64_t converting = format.ScratchToConvert(count);
    float* const scratch = pool.Scratch(packing + converting + (patches ? count * depth.size : 0));
    if (!scratch) return;
    float* const written_out = scratch + packing + converting;
    LeftRows left{patches ? written_out : images + top * rows.a, count,
                  patches ? depth.size : rows.a};
    if (!pool.ScratchHolds(task / parts)) {
      if (patches)
        Im2Col(*patches, images, depth.size / patches->kernel_size(), top, count, written_out);
      format.Convert(left, scratch + packing);
    }
    left = format.Converted(left, scratch + packing);

    const int64_t end = panels * (part + 1) / parts;
    for (int64_t panel = panels * part / parts, some; panel < end; panel += some) {
      some = std::min(end - panel, panels_at_once);
      const int64_t first = panel * width, last = std::min(columns.size, (panel + some) * width);
      if (!is_packed)
        format.PackAll(right + first * columns.b, depth.b, columns.b, last - first, scratch);
      // The thread's next piece, as a rule.
      const int64_t ahead = std::min(some, (groups.size - group) * panels - panel - some);
      format.Multiply(left, is_packed ? right + panel * panel_size : scratch, last - first,
                      result + first, rows.c, bounds, is_packed ? ahead * panel_size : 0);
    }
  });
}

void EmitGemm(Builder& builder, const Node& node, GemmKernel gemm, const Epilogue* epilogue) {
  const ValueId b = node.inputs[1];
  const bool packs = builder[b].constant && std::none_of(gemm.batch.begin(), gemm.batch.end(),
                                                         [](const Loop& loop) { return loop.b; });
  TFLIBS_CHECK(packs || !epilogue);
  std::shared_ptr<const PackedWeights> packed;
  if (epilogue) gemm.bounds = epilogue->bounds;
  if (packs) {
    // A constant of one plan alone, such as a mask, is no weight.
    if (builder[b].constant->is_shared && MayNarrow(gemm))
      gemm.product = &ProductFor(builder.precision());
    builder.NoteProduct(*gemm.product);
    packed =
        builder.Pack(gemm, b, epilogue ? *epilogue : Epilogue(gemm.groups.size * gemm.columns.size),
                     {gemm.depth.size, gemm.depth.b, gemm.columns.size, gemm.columns.b,
                      gemm.groups.size, int64_t(gemm.product->type)});
  }
  const Address left = builder.Read(node.inputs[0]), right = builder.Read(b);
  const Address result = builder.Write(node.outputs[0]);
  builder.Add([=](const Frame& frame) {
    gemm.Run(frame.At(left), packs ? packed->memory.data() : frame.At(right), packs,
             frame.At(result), frame.pool);
    return true;
  });
}

void Emit(Builder& builder, const Node& node, const Gemm& gemm) {
  EmitGemm(builder, node, GemmKernel::Of(gemm), gemm.epilogue.get());
}

}  // namespace tflibs::engine::cpu

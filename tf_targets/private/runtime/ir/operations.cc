#include "operations.h"

#include <utility>

namespace tflibs::engine {

Pattern PatternOf(const Access& access) {
  Pattern pattern;
  for (int i = 0; i < access.rank; ++i)
    pattern.push_back({access.axes[i].size, access.axes[i].stride});
  return pattern;
}

Pattern Simplified(const Pattern& pattern) {
  Pattern result;
  for (const Dimension& axis : pattern) {
    if (axis.size == 1) continue;
    if (!result.empty() && axis.stride == result.back().stride * result.back().size) {
      result.back().size *= axis.size;
    } else {
      result.push_back(axis);
    }
  }
  return result;
}

std::vector<Loop> Through(Loop loop, Size Loop::* side, const Pattern& pattern) {
  if (loop.size == 1 || !(loop.*side)) return {loop};
  std::vector<Loop> loops;
  Size start = 1;
  for (const Dimension& axis : pattern) {
    const Size first = std::exchange(start, start * axis.size), stride = loop.*side;
    if (stride >= start) continue;
    const Size size = std::min(loop.size, start / stride);
    if (stride % first || start % (stride * size) || loop.size % size) return {};
    loops.insert(loops.begin(), {size, loop.a, loop.b, loop.c});
    loops[0].*side = stride / first * axis.stride;
    if (size == loop.size) return loops;
    loop = {loop.size / size, loop.a * size, loop.b * size, loop.c * size};
  }
  return {};
}

std::optional<Gemm> Through(const Gemm& old, Size Loop::* side, const Pattern& pattern) {
  Gemm gemm = old;
  gemm.batch.clear();
  for (const Loop& loop : old.batch) {
    const std::vector<Loop> loops = Through(loop, side, pattern);
    if (loops.empty()) return std::nullopt;
    gemm.batch.insert(gemm.batch.end(), loops.begin(), loops.end());
  }
  for (Loop* loop : {&gemm.rows, &gemm.depth, &gemm.columns}) {
    const std::vector<Loop> loops = Through(*loop, side, pattern);
    if (loops.size() != 1) return std::nullopt;
    *loop = loops[0];
  }
  const bool fits = gemm.depth.a == old.depth.a && gemm.columns.c == old.columns.c;
  return fits ? std::optional(gemm) : std::nullopt;
}

}  // namespace tflibs::engine

// Runs a program on the GPU. Each thread takes a chunk of eight neighbouring elements through all
// of its instructions, and the threads of a row are neighbours too.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "launch.h"

namespace tflibs {
namespace {

constexpr int kWidth = 8;
constexpr int kWarp = 32;
constexpr int kMostThreads = Program::kLongestRow / kWidth;
constexpr int kFewestThreads = 128;

#define TFLIBS_EACH(i) _Pragma("unroll") for (int i = 0; i < kWidth; ++i)

template <class T>
struct alignas(16) Chunk {
  T at[kWidth];
};

// How the elements of a chunk lie in an input.
enum class Access : std::uint8_t { kApart, kSame, kAdjacent };

struct Arguments {
  Program program;
  const void* inputs[Program::kMostLoads];
  Access access[Program::kMostLoads];
  void* output;
  std::uint32_t row;  // Where rows play no part, each chunk is one.
  int lanes_log2;     // Of the threads that share a row.
};

// The elements of one thread. At the end of a row, there are fewer than a chunk holds.
struct Span {
  std::uint32_t start;
  int count;
};

template <class T>
__device__ __forceinline__ Chunk<float> Read(const T* data, const Load& load, Access access, Span span) {
  Chunk<float> chunk;
  if (access == Access::kAdjacent && span.count == kWidth) {
    const Chunk<T> read = *reinterpret_cast<const Chunk<T>*>(data + load.Offset(span.start));
    TFLIBS_EACH(i) chunk.at[i] = read.at[i];
  } else if (access == Access::kSame) {
    const float value = span.count ? float(data[load.Offset(span.start)]) : 0;
    TFLIBS_EACH(i) chunk.at[i] = value;
  } else {
    TFLIBS_EACH(i) chunk.at[i] = i < span.count ? float(data[load.Offset(span.start + i)]) : 0;
  }
  return chunk;
}

template <class T>
__device__ __forceinline__ void Write(T* data, const Chunk<float>& chunk, Span span) {
  Chunk<T> written;
  TFLIBS_EACH(i) written.at[i] = T(chunk.at[i]);
  if (span.count == kWidth && span.start % kWidth == 0) {
    *reinterpret_cast<Chunk<T>*>(data + span.start) = written;
  } else {
    TFLIBS_EACH(i) if (i < span.count) data[span.start + i] = written.at[i];
  }
}

__device__ __forceinline__ Chunk<float> Fetch(const Arguments& arguments, Source source, float number, Span span,
                                              const Chunk<float>& previous, const Chunk<float>* slots) {
  if (source.kind == Source::kPrevious) return previous;
  if (source.kind == Source::kSlot) return slots[source.index];
  if (source.kind == Source::kNumber) {
    Chunk<float> chunk;
    TFLIBS_EACH(i) chunk.at[i] = number;
    return chunk;
  }
  const Load& load = arguments.program.loads[source.index];
  const void* data = arguments.inputs[source.index];
  const Access access = arguments.access[source.index];
  if (load.type == Element::kFloat) return Read(static_cast<const float*>(data), load, access, span);
  if (load.type == Element::kHalf) return Read(static_cast<const __half*>(data), load, access, span);
  return Read(static_cast<const __nv_bfloat16*>(data), load, access, span);
}

// All threads of the block must call it.
template <class Combine>
__device__ __forceinline__ void ReduceRow(Chunk<float>& chunk, int count, int lanes, float result, Combine combine) {
  __shared__ float of_warps[kMostThreads / kWarp];
  TFLIBS_EACH(i) if (i < count) result = combine(result, chunk.at[i]);
  for (int distance = min(lanes, kWarp) / 2; distance; distance /= 2) {
    result = combine(result, __shfl_xor_sync(~0u, result, distance));
  }
  if (lanes > kWarp) {
    __syncthreads();
    of_warps[threadIdx.x / kWarp] = result;
    __syncthreads();
    const float* own = of_warps + (threadIdx.x & -lanes) / kWarp;
    result = own[0];
    for (int warp = 1; warp < lanes / kWarp; ++warp) result = combine(result, own[warp]);
  }
  TFLIBS_EACH(i) chunk.at[i] = result;
}

__global__ void __launch_bounds__(kMostThreads, 2) RunProgram(const Arguments arguments) {
  const Program& program = arguments.program;
  const int lanes = 1 << arguments.lanes_log2;
  const std::uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint32_t row = thread >> arguments.lanes_log2, column = (thread & (lanes - 1)) * kWidth;
  Span span{row * arguments.row + column, 0};
  if (column < arguments.row && span.start < program.elements) {
    span.count = min(min(arguments.row - column, program.elements - span.start), kWidth);
  }

  Chunk<float> result{}, slots[Program::kMostInstructions];
  for (int index = 0; index < program.instruction_count; ++index) {
    const Instruction instruction = program.instructions[index];
    const Chunk<float> second = Fetch(arguments, instruction.b, instruction.number, span, result, slots);
    result = Fetch(arguments, instruction.a, instruction.number, span, result, slots);
    switch (instruction.opcode) {
#define TFLIBS_CASE(name, value)                     \
  case Opcode::name:                                 \
    TFLIBS_EACH(i) {                                 \
      const float a = result.at[i], b = second.at[i]; \
      result.at[i] = value;                          \
    }                                                \
    break;
      TFLIBS_ELEMENT_WISE(TFLIBS_CASE)
      TFLIBS_CASE(kToHalf, __half(a))
      TFLIBS_CASE(kToBfloat16, __nv_bfloat16(a))
      case Opcode::kRowSum:
        ReduceRow(result, span.count, lanes, 0, [](float a, float b) { return a + b; });
        break;
      case Opcode::kRowMax:
        ReduceRow(result, span.count, lanes, -INFINITY, [](float a, float b) { return a > b || a != a ? a : b; });
        break;
    }
    if (instruction.slot >= 0) slots[instruction.slot] = result;
  }

  if (program.one_per_row) span = {row, column == 0 && span.count};
  if (program.type == Element::kFloat) {
    Write(static_cast<float*>(arguments.output), result, span);
  } else if (program.type == Element::kHalf) {
    Write(static_cast<__half*>(arguments.output), result, span);
  } else {
    Write(static_cast<__nv_bfloat16*>(arguments.output), result, span);
  }
}

Access AccessOf(const Load& load, const void* data, std::uint32_t row) {
  const Axis& inner = load.axes[0];
  const bool whole_chunks = row % kWidth == 0 && (inner.size % kWidth == 0 || load.rank == 1);
  if (inner.stride == 0) return whole_chunks || load.rank == 1 || inner.size % row == 0 ? Access::kSame : Access::kApart;
  const bool aligned = reinterpret_cast<std::uintptr_t>(data) % alignof(Chunk<float>) == 0;
  return whole_chunks && aligned ? Access::kAdjacent : Access::kApart;
}

}  // namespace

cudaError_t LaunchProgram(const Program& program, const void* const* inputs, void* output, cudaStream_t stream) {
  Arguments arguments{program, {}, {}, output, program.row ? program.row : kWidth, 0};
  for (int i = 0; i < program.load_count; ++i) {
    arguments.inputs[i] = inputs[i];
    arguments.access[i] = AccessOf(program.loads[i], inputs[i], arguments.row);
  }
  while (kWidth << arguments.lanes_log2 < arguments.row) ++arguments.lanes_log2;
  const std::uint64_t threads = (std::uint64_t{program.elements} + arguments.row - 1) / arguments.row << arguments.lanes_log2;
  const int block = std::max(kFewestThreads, 1 << arguments.lanes_log2);
  void* pointers[] = {&arguments};
  return cudaLaunchKernel(reinterpret_cast<const void*>(RunProgram), (threads + block - 1) / block, block, pointers, 0, stream);
}

}  // namespace tflibs

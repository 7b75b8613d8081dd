// CUTLASS's fused attention, which holds a tile of the scores at a time. nvcc compiles this.
//
// In float it uses plain multiply-adds, since the tensor cores' sums would lose digits.
#include <cuda_fp16.h>

#include "41_fused_multi_head_attention/kernel_forward.h"
#include "softmax_attention.h"

namespace tflibs::engine {
namespace attention {

// The most blocks along the axis of the items.
constexpr int kMaxItems = 65535;

struct Arguments {
  SoftmaxAttention attention;
  const void* operands[SoftmaxAttention::kMaxSteps];
  int first_item;
};

// The steps, for the item of one block. CUTLASS's own shared memory follows, and must be aligned.
struct alignas(128) BlockSteps {
  struct Step {
    Opcode opcode;
    bool is_half;
    int row, column;
    const void* operand;  // Null if all scores have one, which is then `number`.
    float number;
  };

  Step steps[SoftmaxAttention::kMaxSteps];
  int count;
};

__shared__ BlockSteps block;

__device__ float Read(const void* tensor, bool is_half, int index) {
  return is_half ? __half2float(static_cast<const __half*>(tensor)[index])
                 : static_cast<const float*>(tensor)[index];
}

__device__ void FindSteps(const Arguments& arguments, int item) {
  block.count = arguments.attention.step_count;
#pragma unroll
  for (int i = 0; i < SoftmaxAttention::kMaxSteps; ++i) {
    if (i >= block.count) break;
    const SoftmaxAttention::Step& given = arguments.attention.steps[i];
    const SoftmaxAttention::Matrices& matrices = given.operand;
    BlockSteps::Step step{given.opcode, matrices.type == ElementType::kHalf,
                          matrices.row, matrices.column,
                          nullptr,      given.number};
    if (!given.is_number) {
      const char* const start = static_cast<const char*>(arguments.operands[i]) +
                                size_t(matrices.OffsetOf(item)) * (step.is_half ? 2 : 4);
      if (step.row || step.column) {
        step.operand = start;
      } else {
        step.number = Read(start, step.is_half, 0);
      }
    }
    if (step.opcode == Opcode::kDiv) step.opcode = Opcode::kMul, step.number = 1 / step.number;
    block.steps[i] = step;
  }
}

// CUTLASS calls these, the second through an edit in sources.bzl.
struct Hooks {
  // `Run` has moved the pointers to the item.
  template <class Params>
  __device__ static bool advance_to_batch(Params&, int64_t&, int64_t&) {
    return true;
  }

  // For a thread's part of a tile, which starts at `first` and has `size` scores along each axis.
  template <class Iterator, class Scores, class Place>
  __device__ static void adjust_scores(Scores& scores, Place lane, int2 first, int2 size) {
    const auto for_each = [&](auto visit) {
      Iterator::iterateRows(lane, [](int) {}, visit, [](int) {});
    };
    for (int i = 0; i < block.count; ++i) {
      const BlockSteps::Step step = block.steps[i];
      const bool multiplies = step.opcode == Opcode::kMul;
      const float sign = step.opcode == Opcode::kSub ? -1 : 1;
      const auto apply = [&](int index, float operand) {
        scores[index] = multiplies ? scores[index] * operand : fmaf(sign, operand, scores[index]);
      };
      if (!step.operand) {
        for_each([&](int, int, int index) { apply(index, step.number); });
        continue;
      }
      // Nothing uses the scores beyond the tile's size.
      const auto place = [&](int row, int column) {
        return (first.x + min(row, size.x - 1)) * step.row +
               (first.y + min(column, size.y - 1)) * step.column;
      };
      if (step.is_half) {
        for_each([&](int y, int x, int at) { apply(at, Read(step.operand, true, place(y, x))); });
      } else {
        for_each([&](int y, int x, int at) { apply(at, Read(step.operand, false, place(y, x))); });
      }
    }
  }
};

template <class Kernel, int capability>
__global__ void __launch_bounds__(Kernel::kNumThreads, Kernel::kMinBlocksPerSm)
    Run(typename Kernel::Params params, const Arguments arguments) {
#ifdef __CUDA_ARCH__
  if constexpr (__CUDA_ARCH__ >= 10 * capability) {
    const SoftmaxAttention& attention = arguments.attention;
    const int item = arguments.first_item + blockIdx.z;
    params.query_ptr += attention.query.OffsetOf(item);
    params.key_ptr += attention.key.OffsetOf(item);
    params.value_ptr += attention.value.OffsetOf(item);
    params.output_ptr += attention.result.OffsetOf(item);
    // The kernel starts with a barrier.
    if (!threadIdx.x && !threadIdx.y) FindSteps(arguments, item);
    if (params.advance_to_block()) Kernel::attention_kernel(params);
  }
#endif
}

template <class Element, class Architecture, int queries, int depth>
struct Variant {
  using Kernel = AttentionKernel<Element, Architecture, /*isAligned=*/true, queries, depth, depth,
                                 /*kSupportsDropout=*/false, /*kSupportsBias=*/true, Hooks>;
  static constexpr int kCapability = Architecture::kMinComputeCapability;
  static constexpr int kSharedBytes = sizeof(typename Kernel::SharedStorage);

  static bool Has(const SoftmaxAttention& attention) {
    int lengths = attention.depth | attention.width;
    for (const auto* each : {&attention.query, &attention.key, &attention.value, &attention.result})
      lengths |= each->row | each->strides[0] | each->strides[1] | each->strides[2];
    const auto function = Run<Kernel, kCapability>;
    cudaFuncAttributes code;
    const bool has =
        lengths % Kernel::kAlignmentQ == 0 &&
        cudaFuncGetAttributes(&code, function) == cudaSuccess && code.ptxVersion >= kCapability &&
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize, kSharedBytes) ==
            cudaSuccess;
    // The next kernel would report a refusal.
    if (!has) cudaGetLastError();
    return has;
  }

  static int Launch(const SoftmaxAttention& attention, void* const* inputs, void* output,
                    void* stream) {
    typename Kernel::Params params;
    params.query_ptr = static_cast<Element*>(inputs[attention.query.input]);
    params.key_ptr = static_cast<Element*>(inputs[attention.key.input]);
    params.value_ptr = static_cast<Element*>(inputs[attention.value.input]);
    params.output_ptr = static_cast<Element*>(output);
    params.q_strideM = attention.query.row, params.k_strideM = attention.key.row;
    params.v_strideM = attention.value.row, params.o_strideM = attention.result.row;
    params.num_queries = attention.queries, params.num_keys = attention.keys;
    params.head_dim = attention.depth, params.head_dim_value = attention.width;
    params.scale = params.num_heads = 1;
    Arguments arguments{attention};
    for (int i = 0; i < attention.step_count; ++i)
      arguments.operands[i] = inputs[attention.steps[i].operand.input];
    for (int& first = arguments.first_item; first < attention.items; first += params.num_batches) {
      params.num_batches = std::min(kMaxItems, attention.items - first);
      Run<Kernel, kCapability><<<params.getBlocksGrid(), params.getThreadsGrid(), kSharedBytes,
                                 static_cast<cudaStream_t>(stream)>>>(params, arguments);
    }
    return cudaGetLastError();
  }

  static constexpr AttentionKernels kFunctions{Has, Launch};
};

template <class Element, class Architecture>
const AttentionKernels& ByDepth(const SoftmaxAttention& attention) {
  return std::max(attention.depth, attention.width) <= 64
             ? Variant<Element, Architecture, 64, 64>::kFunctions
             : Variant<Element, Architecture, 32, SoftmaxAttention::kMaxDepth>::kFunctions;
}

const AttentionKernels& For(const SoftmaxAttention& attention) {
  return attention.result.type == ElementType::kHalf
             ? ByDepth<cutlass::half_t, cutlass::arch::Sm80>(attention)
             : ByDepth<float, cutlass::arch::Sm50>(attention);
}

bool HasAny(const SoftmaxAttention& attention) {
  // In float, a block of deep heads takes long. If they are too few to fill a GPU, cuBLAS is
  // quicker.
  const bool is_slow = attention.result.type == ElementType::kFloat && attention.depth > 32 &&
                       attention.items * CeilDiv(attention.queries, 64) < 128;
  return attention.result.type != ElementType::kBfloat16 && !is_slow &&
         For(attention).has(attention);
}

int LaunchAny(const SoftmaxAttention& attention, void* const* inputs, void* output, void* stream) {
  return For(attention).launch(attention, inputs, output, stream);
}

constexpr AttentionKernels kAll{HasAny, LaunchAny};
[[maybe_unused]] const bool is_installed = (attention_kernels = &kAll);

}  // namespace attention
}  // namespace tflibs::engine

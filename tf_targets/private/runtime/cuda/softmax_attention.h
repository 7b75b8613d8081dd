// The kind of `Attention` for which a GPU has a kernel: the scores are scaled and masked in any
// number of steps, and then go through a softmax. Nothing here needs CUDA or TensorFlow.
#ifndef TFLIBS_RUNTIME_CUDA_SOFTMAX_ATTENTION_H_
#define TFLIBS_RUNTIME_CUDA_SOFTMAX_ATTENTION_H_

#include "../ir/graph.h"

namespace tflibs::engine {

struct SoftmaxAttention {
  static constexpr int kMaxSteps = 8, kMaxLoops = 3, kMaxDepth = 128;

  // Where one of the node's inputs, or its output, has the matrix of each item of the batch.
  struct Matrices {
    int input;
    ElementType type;
    int sizes[kMaxLoops], strides[kMaxLoops];  // The innermost first.
    int row, column;                           // Their strides.

    constexpr int OffsetOf(int item) const {
      int offset = 0;
      for (int i = 0; i < kMaxLoops; item /= sizes[i++]) offset += item % sizes[i] * strides[i];
      return offset;
    }
  };

  // Each score becomes its sum, difference, product or quotient with an operand. A divisor is the
  // same for all of an item's scores.
  struct Step {
    Opcode opcode;
    bool is_number;
    float number;
    Matrices operand;
  };

  int items, queries, keys, depth, width;
  // Each row is one query's or one key's, and lies together.
  Matrices query, key, value, result;
  int step_count;
  Step steps[kMaxSteps];
};

// For a node of `Attention`. It gives nothing if that is of another kind.
std::optional<SoftmaxAttention> AsSoftmaxAttention(const Graph& graph, const Node& node);

struct AttentionKernels {
  // Whether the current GPU can run it.
  bool (*has)(const SoftmaxAttention&);
  // For a cudaStream_t. It gives a cudaError_t.
  int (*launch)(const SoftmaxAttention&, void* const* inputs, void* output, void* stream);
};

// attention_kernels.cu.cc sets it, in a library whose ops can make attention.
extern const AttentionKernels* attention_kernels;

}  // namespace tflibs::engine

#endif  // TFLIBS_RUNTIME_CUDA_SOFTMAX_ATTENTION_H_

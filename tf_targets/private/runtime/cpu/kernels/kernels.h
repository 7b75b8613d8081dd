// For each kind of operation, what adds its steps. Each family has a file.
#ifndef TFLIBS_RUNTIME_CPU_KERNELS_KERNELS_H_
#define TFLIBS_RUNTIME_CPU_KERNELS_KERNELS_H_

#include "../builder.h"

namespace tflibs::engine::cpu {

void Emit(Builder& builder, const Node& node, const Call& call);
void Emit(Builder& builder, const Node& node, const FusedKernel& kernel);
void Emit(Builder& builder, const Node& node, const Gemm& gemm);
void Emit(Builder& builder, const Node& node, const Attention& attention);
void Emit(Builder& builder, const Node& node, const Convolution& convolution);
void Emit(Builder& builder, const Node& node, const Col2Im& col2im);
void Emit(Builder& builder, const Node& node, const Pool& pooling);

inline void Emit(Builder& builder, const Node& node, const Reduction& reduction) {
  Emit(builder, node, reduction.AsPool());
}

// copy.cc
void Emit(Builder& builder, const Node& node, const View& view);
void Emit(Builder& builder, const Node& node, const StridedCopy& copy);
void Emit(Builder& builder, const Node& node, const Concat& concat);
void Emit(Builder& builder, const Node& node, const Split& split);
void Emit(Builder& builder, const Node& node, const Pad& pad);
void Emit(Builder& builder, const Node& node, const Gather& gather);

inline void Emit(Builder&, const Node&, const Primitive&) {
  TFLIBS_CHECK(!"FuseElementwise leaves no primitive");
}

}  // namespace tflibs::engine::cpu

#endif  // TFLIBS_RUNTIME_CPU_KERNELS_KERNELS_H_

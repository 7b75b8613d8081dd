// The ops that may be part of a region. Each is pure, its kernel is synchronous, and the shapes of
// its outputs follow from those of its inputs and from the inputs that it takes on the host.
#ifndef TFLIBS_RUNTIME_REGION_OPS_H_
#define TFLIBS_RUNTIME_REGION_OPS_H_

#include "absl/strings/string_view.h"

namespace tflibs {

// Its inputs are `uploads` from the host, `tensors` on the device, and `keys`: values on the host,
// such as shapes, on which a plan depends. Its outputs are `results` and `host_results`. The
// session's options are its attributes `_threads`, `_precision` and `_engine_memory`.
inline constexpr char kRegionOp[] = "_TflibsRegion";

// See cpu/loops.h.
inline constexpr char kLoopOp[] = "_TflibsLoop";

bool IsRegionOp(absl::string_view op);

inline constexpr char kRegionOps[] =
    // Constants, and reads of variables.
    "Const NoOp ReadVariableOp ResourceGather VarHandleOp "
    // Shapes.
    "ExpandDims Identity IdentityN Rank Reshape Shape ShapeN Size Squeeze StopGradient "
    // Element by element.
    "Abs Add AddN AddV2 BiasAdd Cast Ceil ClipByValue Cos DivNoNan Elu Equal Erf Erfc Exp Floor "
    "FloorDiv FloorMod Greater GreaterEqual LeakyRelu Less LessEqual Log Log1p LogicalAnd "
    "LogicalNot LogicalOr Maximum Minimum Mul Neg NotEqual Pow RealDiv Reciprocal Relu Relu6 Round "
    "Rsqrt Select SelectV2 Selu Sigmoid Sign Sin Softplus Softsign Sqrt Square SquaredDifference "
    "Sub Tanh "
    // Reductions.
    "All Any ArgMax ArgMin Cumsum LogSoftmax Max Mean Min Prod Softmax Sum "
    // Products and images.
    "AvgPool BatchMatMul BatchMatMulV2 Conv2D Conv2DBackpropInput DepthwiseConv2dNative Einsum "
    "FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3 MatMul MaxPool ResizeBilinear "
    "ResizeNearestNeighbor "
    // Making and moving elements.
    "BatchToSpaceND BroadcastTo ConcatV2 DepthToSpace Fill GatherV2 MatrixBandPart MirrorPad "
    "OneHot OnesLike Pack Pad PadV2 Range ReverseV2 Slice SpaceToBatchND SpaceToDepth Split SplitV "
    "StridedSlice Tile Transpose Unpack ZerosLike _TflibsMoveChannels "
    // Loops, and the lists around them.
    "_TflibsLoop TensorListFromTensor TensorListReserve TensorListStack";

// On the CPU, the kernels of these do not say which input decides the output's shape.
struct ShapingInputs {
  const char* ops;
  int first, last;
};
inline constexpr ShapingInputs kShapingInputs[] = {
    {"Conv2DBackpropInput", 0, 0},
    {"All Any BroadcastTo Max Mean Min OneHot Prod Sum TensorListReserve", 1, 1},
    {"StridedSlice", 1, 3},
};

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_REGION_OPS_H_

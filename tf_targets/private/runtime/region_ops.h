// The ops that may be part of a region. Each is pure, its kernel is synchronous, and the shapes of
// its outputs follow from those of its inputs and from the inputs that it takes on the host.
#ifndef TFLIBS_RUNTIME_REGION_OPS_H_
#define TFLIBS_RUNTIME_REGION_OPS_H_

namespace tflibs {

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
    "StridedSlice Tile Transpose Unpack ZerosLike";

}  // namespace tflibs

#endif  // TFLIBS_RUNTIME_REGION_OPS_H_

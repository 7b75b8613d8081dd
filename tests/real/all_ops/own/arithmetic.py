"""Ops on numbers that have no state."""

import numpy as np
import tensorflow as tf

from tests.real.all_ops.own.graphs import function, op, values

X, Y, ROW = values(3, 4), values(3, 4, low=1.1, high=3), values(4)
IMAGES, VOLUMES = values(2, 6, 6, 4), values(1, 4, 4, 4, 2)
SQUARES = values(2, 3, 3) @ values(2, 3, 3).transpose(0, 2, 1) + np.eye(3, dtype=np.float32)
WINDOW = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "VALID"}
SAME = {"strides": [1, 1, 1, 1], "padding": "SAME"}
SEEDS = {"seed": 1, "seed2": 2}


def elementwise():
    for name in ("Asin", "Atan", "Atanh", "Digamma", "Erfinv", "Inv", "OnesLike", "Tan"):
        yield op[name](X)
    for name in ("Div", "Igamma", "Igammac", "InvGrad", "Mod", "SoftplusGrad", "Zeta"):
        yield op[name](Y, X)
    yield op.Acosh(Y)
    yield op.Mod([7, -7], [3, 4])
    yield op.Polygamma(2.0, X)
    yield op.BiasAddV1(X, ROW)
    yield op.CheckNumericsV2(X, message="x")
    yield op._UnaryOpsComposition(X, op_names=["Sqrt", "Tanh"])
    yield op._HostCast(X, DstT=tf.int32)


def arrays():
    yield op.Concat(1, [X, Y])
    yield op.Gather(X, [2, 0])
    yield op.Reverse(X, [False, True])
    yield op.LinSpace(1.0, 2.0, 5)
    yield op.InTopK(X, [0, 1, 2], k=2)
    yield op.UnravelIndex([5, 7], [3, 4])
    yield op.BatchToSpace(
        op.SpaceToBatch(IMAGES, [[1, 1]] * 2, block_size=2), [[0, 1]] * 2, block_size=2
    )
    yield op.HostConst(value=tf.make_tensor_proto(X), dtype=tf.float32)
    yield op.DebugGradientIdentity(op._EagerConst(X))
    yield op._ListToArray([*op._ArrayToList([X, Y], out_types=[tf.float32] * 2)], T=tf.float32, N=2)
    yield op.FakeParam(dtype=tf.float32, shape=[0])
    yield op.SyncDevice()
    yield op.Timestamp().op
    items = op.TensorListScatter(X, [2, 0, 1], [4])
    yield op.TensorListConcat(items, element_dtype=tf.float32, element_shape=[4])


def control_flow():
    twice, same = function(lambda x: 2 * x, tf.float32), function(tf.identity, tf.float32)
    is_small = function(lambda x: x < 9, tf.float32)
    for name in ("StatelessIf", "_If"):
        yield op[name](True, [3.0], Tout=[tf.float32], then_branch=twice, else_branch=same)
    for name in ("StatelessWhile", "_While"):
        yield op[name]([1.0], cond=is_small, body=twice)
    here = "/job:localhost/replica:0/task:0/device:CPU:0"
    yield op.RemoteCall(here, [3.0], Tout=[tf.float32], f=twice)
    route = {
        "tensor_name": "x",
        "send_device": here,
        "recv_device": here,
        "send_device_incarnation": 1,
    }
    for start in ("", "_", "_Host"):
        yield op[f"{start}Send"](X, **route), op[f"{start}Recv"](tensor_type=tf.float32, **route)


def matrices():
    for name in ("Cholesky", "MatrixDeterminant", "MatrixDiag", "MatrixDiagPart", "MatrixInverse"):
        yield op[name](SQUARES), op[f"Batch{name}"](SQUARES)
    for name in ("CholeskyGrad", "MatMul", "MatrixSolve", "MatrixTriangularSolve"):
        yield op[f"Batch{name}"](SQUARES, SQUARES + 1)
    for name in ("MatrixSetDiag", "BatchMatrixSetDiag"):
        yield op[name](SQUARES, values(2, 3))
    # The signs of eigenvectors are free.
    for name in ("SelfAdjointEig", "BatchSelfAdjointEig"):
        yield tf.abs(op[name](SQUARES))
    yield op.BatchSelfAdjointEigV2(SQUARES)[0], op.BatchSvd(SQUARES)[0]
    yield op.CholeskyGrad(SQUARES, SQUARES + 1)
    yield op.MatrixExponential(SQUARES / 4)
    yield op.BatchMatrixSolveLs(SQUARES, SQUARES + 1, np.float64(0.1))
    yield op.BatchMatrixBandPart(SQUARES, 1, 0)
    yield op.MatrixDiagV2(X, 1, -1, -1, 0.5)
    yield op.MatrixDiagPartV2(X, [0, 1], 0.5)
    yield op.MatrixSetDiagV2(X, values(3), 1)
    yield op._FusedMatMul(X, Y.T, [values(3)], fused_ops=["BiasAdd", "Relu"])


def sparse():
    tensor = [[0, 1], [0, 2], [2, 0]], values(3), [3, 4]
    for name in ("SparseReduceMax", "SparseReduceMaxSparse", "SparseReduceSumSparse"):
        yield op[name](*tensor, [1])
    yield op.SparseSegmentSqrtN(X, [0, 1, 2], [0, 0, 1])
    yield op.SparseSegmentSqrtNWithNumSegments(X, [0, 1, 2], [0, 0, 1], 4)
    yield op.RaggedCountSparseOutput([0, 2, 3], [1, 1, 4], values(3), binary_output=False)
    rows = op.RaggedTensorToVariant([tf.constant([0, 1, 3], tf.int64)], X, batched_input=True)
    yield op.RaggedTensorToVariantGradient(rows, np.int64([0, 1, 3]), X.shape, Tvalues=tf.float32)


def spectra():
    block = values(4, 4, 4)
    spectrum = np.complex64(np.fft.rfftn(block))
    yield op.FFT3D(spectrum), op.IFFT3D(spectrum)
    for rank in (2, 3):
        yield op[f"IRFFT{rank}D"](op[f"RFFT{rank}D"](block, [4] * rank), [4] * rank)
    yield op.Mfcc(op.AudioSpectrogram(values(512, 1), window_size=256, stride=128), 16000)


def networks():
    pooled, places = op.MaxPoolWithArgmax(IMAGES, **WINDOW)
    sizes = WINDOW["ksize"], WINDOW["strides"]
    yield op.MaxPoolGradWithArgmax(IMAGES, pooled, places, **WINDOW)
    yield op.MaxPoolGradGrad(IMAGES, pooled, IMAGES + 1, **WINDOW)
    yield op.MaxPoolGradV2(
        IMAGES, op.MaxPoolV2(IMAGES, *sizes, padding="VALID"), pooled, *sizes, padding="VALID"
    )
    yield op.MaxPoolGradGradV2(IMAGES, pooled, IMAGES + 1, *sizes, padding="VALID")
    cube = {"ksize": [1, 2, 2, 2, 1], "strides": [1, 2, 2, 2, 1], "padding": "VALID"}
    yield op.MaxPool3DGradGrad(VOLUMES, op.MaxPool3D(VOLUMES, **cube), VOLUMES + 1, **cube)
    for name in ("Conv3DBackpropFilter", "Conv3DBackpropInput"):
        yield op[name](VOLUMES, values(2, 2, 2, 2, 2), VOLUMES, strides=[1] * 5, padding="SAME")
    yield op.Dilation2DBackpropFilter(IMAGES, values(2, 2, 4), IMAGES, rates=[1] * 4, **SAME)
    filters, padding = values(3, 3, 4, 4), [[0, 0], [1, 1], [1, 1], [0, 0]]
    yield op.FusedPadConv2D(IMAGES, padding, filters, mode="REFLECT", **SAME)
    yield op.FusedResizeAndPadConv2D(IMAGES, [8, 8], padding, filters, mode="REFLECT", **SAME)
    yield op._FusedConv2D(
        IMAGES, filters, [ROW], [], fused_ops=["BiasAdd", "Relu"], num_args=1, **SAME
    )
    for version in ("", "V2"):
        yield op[f"FusedBatchNorm{version}"](IMAGES, ROW, ROW, ROW, ROW, is_training=False)[0]
        yield op[f"FusedBatchNormGrad{version}"](IMAGES, IMAGES, ROW, ROW, ROW, is_training=False)[
            :3
        ]


def recurrent():
    # Small weights keep the gates from 1, where their gradients would cancel.
    gru = X, Y, values(8, 8) / 9, values(8, 4) / 9, values(8), ROW
    *gates, state = op.GRUBlockCell(*gru)
    yield state, op.GRUBlockCellGrad(*gru, *gates, X)
    lstm = 2, values(2, 3, 4), X, Y, values(8, 16), ROW, ROW, ROW, values(16)
    cell = X, X, Y, values(8, 16) / 9, ROW, ROW, ROW, values(16)
    gates = op.LSTMBlockCell(*cell, use_peephole=True)
    yield gates, op.LSTMBlockCellGrad(*cell, *gates[:6], X, Y, use_peephole=True)
    states = op.BlockLSTMV2(*lstm, use_peephole=True)
    yield op.BlockLSTMGradV2(*lstm, *states, *states[:2], use_peephole=True)


def images():
    yield op.AdjustContrast(IMAGES, 1.5, 0.0, 1.0)
    transform = [[1, 0.2, 0, 0.1, 1, 0, 0, 0]]
    yield op.ImageProjectiveTransformV2(IMAGES, transform, [5, 5], interpolation="BILINEAR")
    yield op.ImageProjectiveTransformV3(IMAGES, transform, [5, 5], 0.5, interpolation="BILINEAR")
    boxes = [[0, 0, 0.5, 0.5], [0, 0, 0.5, 0.6], [0.5, 0.5, 1, 1]]
    yield op.NonMaxSuppression(boxes, values(3), 3)
    yield op.SampleDistortedBoundingBox([40, 40, 3], [boxes], **SEEDS)
    yield op.SampleDistortedBoundingBoxV2([40, 40, 3], [boxes], 0.2, **SEEDS)
    yield op.RandomCrop(IMAGES[0], [3, 3], **SEEDS)
    yield op.AdjustHue(values(2, 2, 3), 0.25)
    yield op.MirrorPadGrad(values(5, 6), [[1, 1], [2, 0]], mode="REFLECT")


def random():
    shape, seed = [2, 3], [1, 2]
    for name in ("RandomNormal", "RandomUniform", "TruncatedNormal"):
        yield op[f"Stateless{name}"](shape, seed)
    yield op.StatelessRandomUniformFullInt(shape, seed, dtype=tf.int64)
    yield op.StatelessRandomUniformInt(shape, seed, 0, 100)
    yield op.StatelessRandomGammaV2(shape, seed, values(3))
    yield op.StatelessRandomPoisson(shape, seed, 4.0, dtype=tf.int32)
    yield op.StatelessMultinomial(np.float32([[0, 99, 0], [99, 0, 0]]), 4, seed)
    key, counter, algorithm = op.StatelessRandomGetKeyCounterAlg(seed)
    yield key, counter, algorithm, op.StatelessRandomGetAlg()
    yield op.StochasticCastToInt(np.floor(Y), key, counter, algorithm, Tout=tf.int32)
    yield op.RandomPoisson(shape, 4.0, **SEEDS)
    yield op.RandomShuffle(X, **SEEDS)
    yield op.NonDeterministicInts(shape).op
    sampling = {"num_true": 1, "num_sampled": 3, "unique": True, "range_max": 5} | SEEDS
    for name in ("LearnedUnigram", "ThreadUnsafeUnigram", "Uniform"):
        yield op[f"{name}CandidateSampler"]([[1], [3]], **sampling)
    yield op.FixedUnigramCandidateSampler([[1], [3]], unigrams=[1, 2, 3, 4, 5], **sampling)


def fake_quantization():
    yield op.FakeQuantWithMinMaxArgs(X), op.FakeQuantWithMinMaxArgsGradient(Y, X)
    for name, ends in [("Vars", (-0.2, 0.7)), ("VarsPerChannel", (-ROW, ROW))]:
        yield op[f"FakeQuantWithMinMax{name}"](X, *ends)
        yield op[f"FakeQuantWithMinMax{name}Gradient"](Y, X, *ends)
    yield op.QuantizeAndDequantize(X)
    yield op.QuantizeAndDequantizeV2(X, -1.0, 1.0), op.QuantizeAndDequantizeV3(X, -1.0, 1.0, 4)


def quantized():
    ends, wide = (-1.0, 1.0), {"out_type": tf.qint32}
    x, row, image = (op.QuantizeV2(each, *ends, T=tf.quint8)[0] for each in (X, ROW, IMAGES))
    for name in ("Add", "Mul"):
        yield op[f"Quantized{name}"](x, x, *ends, *ends)
    for name in ("InstanceNorm", "Relu", "Relu6"):
        yield op[f"Quantized{name}"](image, *ends)
    for name in ("AvgPool", "MaxPool"):
        yield op[f"Quantized{name}"](image, *ends, **WINDOW)
    yield op.QuantizedBiasAdd(x, row, *ends, *ends, **wide)
    yield op.QuantizedConcat(0, [x, x], [-1.0, -2.0], [1.0, 2.0])
    yield op.QuantizedReshape(x, [2, 6], *ends)
    yield op.QuantizedResizeBilinear(image, [4, 4], *ends)
    scaling = {"variance_epsilon": 1e-3, "scale_after_normalization": True}
    yield op.QuantizedBatchNormWithGlobalNormalization(
        image, *ends, *[row, *ends] * 4, **wide, **scaling
    )
    product = op.QuantizedMatMul(x, x, *ends, *ends, transpose_b=True)
    yield op.Requantize(*product, *op.RequantizationRange(*product), out_type=tf.quint8)
    yield op.QuantizeDownAndShrinkRange(*product, out_type=tf.quint8)


def uniformly_quantized():
    def limits(*starts, bits=8):
        ends = {"min": -(2 ** (bits - 1)), "max": 2 ** (bits - 1) - 1}
        return {f"{x}quantization_{end}_val": ends[end] for x in starts for end in ends}

    scale, floats = (0.01, 0), {"Tout": tf.float32}
    x, y, image, filters = (
        op.UniformQuantize(each, *scale, Tout=tf.qint8, **limits(""))
        for each in (X, X.T, IMAGES, values(3, 2, 2, 2)[:, :, :, ::-1].repeat(3, axis=1))
    )
    wide = {"Tout": tf.qint32} | limits("lhs_", "rhs_") | limits("output_", bits=32)
    yield op.UniformDequantize(x, *scale, **floats, **limits(""))
    yield op.UniformQuantizedDotHybrid(X, y, *scale, **floats, **limits("rhs_"))
    yield op.UniformQuantizedConvolution(image, filters, *scale * 3, padding="SAME", **wide)
    yield op.UniformQuantizedConvolutionHybrid(
        IMAGES, filters, *scale, padding="SAME", **floats, **limits("rhs_")
    )
    dot = op.UniformQuantizedDot(x, y, *scale * 3, **wide)
    yield op.UniformQuantizedAdd(dot, dot, *scale * 3, **limits("lhs_", "rhs_", "output_", bits=32))
    low, high = (tf.bitcast(end, tf.qint32) for end in (50, 100))
    yield op.UniformQuantizedClipByValue(dot, low, high, *scale, **limits("", bits=32))
    yield op.UniformRequantize(
        dot, *scale, 0.02, 1, Tout=tf.qint8, **limits("input_", bits=32), **limits("output_")
    )

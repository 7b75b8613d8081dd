"""Writes small graphs that use the GPU's ops, family by family: `op_families.py OUT_DIR`.

Run it with a Python that has tensorflow-cpu 2.14.1. `OUT_DIR/FAMILY/CASE.pb` is a graph without
inputs. Its outputs are the nodes `output_N`. `CASE.npz` has Python's values for them, on the CPU.
"""

import inspect
import os
import sys
from pathlib import Path

os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

import numpy as np
import tensorflow as tf

raw = tf.raw_ops
rng = np.random.default_rng(0)
FLOAT, HALF, BFLOAT16, DOUBLE = tf.float32, tf.float16, tf.bfloat16, tf.float64
ONES = [1, 1, 1, 1]
WINDOW = {"ksize": [1, 2, 2, 1], "strides": [1, 2, 2, 1], "padding": "VALID"}


def x(*shape, dtype=FLOAT, low=-1.0, high=1.0):
    values = rng.uniform(low, high, shape or (3, 5))
    return tf.constant(values.astype(dtype.as_numpy_dtype))


def positive(*shape, dtype=FLOAT):
    return x(*shape, dtype=dtype, low=0.1, high=0.9)


def whole(*shape, dtype=tf.int64, high=20):
    return x(*shape, dtype=dtype, low=1, high=high)


def flags(*shape):
    return tf.constant(rng.random(shape or (3, 5)) < 0.5)


def image(dtype=FLOAT):
    return x(2, 6, 6, 8, dtype=dtype)


def spectrum(*shape):
    parts = rng.uniform(-1, 1, (2, *shape))
    return tf.constant((parts[0] + 1j * parts[1]).astype(np.complex64))


def call(name, *inputs):
    """An op by its name, with its inputs in order."""
    op = getattr(raw, name)
    return op(**dict(zip(inspect.signature(op).parameters, inputs, strict=False)))


def each(names, inputs):
    return {name: lambda name=name: call(name, *inputs()) for name in names.split()}


def typed(name, types, build):
    return {f"{name}_{dtype.name}": lambda dtype=dtype: build(dtype) for dtype in types}


def with_gradients(function, *inputs):
    y = function(*inputs)
    gradients = tf.gradients(y, inputs, x(*y.shape, dtype=y.dtype))
    return [y, *map(tf.convert_to_tensor, gradients)]


def trained(update, slots=0):
    """A variable after one update, which gets its handle and those of its slots."""
    handles = [
        raw.VarHandleOp(dtype=FLOAT, shape=[3, 5], shared_name=f"v{i}") for i in range(1 + slots)
    ]
    with tf.control_dependencies(
        [raw.AssignVariableOp(resource=h, value=positive()) for h in handles]
    ):
        done = update(*handles)
    with tf.control_dependencies([done]):
        rows = raw.ResourceGather(resource=handles[0], indices=[2, 0], dtype=FLOAT)
        return [rows, raw.ReadVariableOp(resource=handles[0], dtype=FLOAT)]


def lists():
    kind = {"element_dtype": FLOAT, "element_shape": [5]}
    made = raw.TensorListFromTensor(tensor=x(), element_shape=[5])
    item = raw.TensorListGetItem(input_handle=made, index=1, **kind)
    pushed = raw.TensorListPushBack(input_handle=made, tensor=item)
    reserved = raw.TensorListReserve(num_elements=2, **kind)
    changed = raw.TensorListSetItem(input_handle=reserved, index=1, item=item)
    return [
        raw.TensorListStack(input_handle=pushed, **kind),
        raw.TensorListStack(input_handle=changed, **kind),
        raw.TensorListGather(input_handle=made, indices=[2, 0], **kind),
        raw.TensorListPopBack(input_handle=made, **kind)[1],
        raw.TensorListLength(input_handle=pushed),
    ]


def recurrence(with_cudnn):
    """A plain recurrent layer of four steps, and its gradients."""

    def through_cudnn(inputs, weights):
        start = tf.constant(np.zeros((1, 2, 3), np.float32))
        return raw.CudnnRNN(
            input=inputs, input_h=start, input_c=0.0, params=weights, rnn_mode="rnn_tanh"
        ).output

    def by_steps(inputs, weights):
        first, again, biases = (tf.reshape(p, [-1, 3]) for p in tf.split(weights, [9, 9, 6]))
        states = [tf.zeros((2, 3))]
        for step in tf.unstack(inputs):
            total = step @ tf.transpose(first) + states[-1] @ tf.transpose(again)
            states.append(tf.tanh(total + tf.reduce_sum(biases, 0)))
        return tf.stack(states[1:])

    return with_gradients(through_cudnn if with_cudnn else by_steps, x(4, 2, 3), x(24))


FAMILIES = {
    "unary": {
        **each(
            "Abs Ceil Cos Erf Erfc Exp Floor IsNan Log Log1p Neg Reciprocal Round Rsqrt Sigmoid "
            "Sign Sin Sqrt Square Tanh ZerosLike OnesLike",
            lambda: [positive()],
        ),
        **typed("tanh", [HALF, BFLOAT16, DOUBLE], lambda t: tf.tanh(x(dtype=t))),
        **typed(
            "cast",
            [HALF, BFLOAT16, DOUBLE, tf.int32, tf.int64, tf.uint8, tf.bool],
            lambda t: tf.cast(x(low=0, high=9), t),
        ),
    },
    "binary": {
        **each(
            "Add AddV2 Equal Greater GreaterEqual Less LessEqual Maximum Minimum Mul NotEqual Pow "
            "RealDiv SquaredDifference Sub",
            lambda: [positive(), positive(5)],
        ),
        **each("RsqrtGrad SigmoidGrad SqrtGrad TanhGrad", lambda: [positive(), x()]),
        **each("LogicalAnd LogicalOr", lambda: [flags(), flags()]),
        **each("Select SelectV2", lambda: [flags(), x(), x()]),
        **typed(
            "add",
            [HALF, BFLOAT16, DOUBLE, tf.int32, tf.int64, tf.uint8],
            lambda t: whole(dtype=t) + whole(5, dtype=t),
        ),
        "not": lambda: tf.logical_not(flags()),
        "add_n": lambda: tf.add_n([x(), x(), x()]),
    },
    "activations": {
        **{
            name: lambda name=name: with_gradients(getattr(tf.nn, name), x(low=-7, high=7))
            for name in ["relu", "relu6", "elu", "selu", "leaky_relu", "softmax", "log_softmax"]
        },
        "softplus": lambda: tf.nn.softplus(x()),
        "cross_entropy": lambda: raw.SoftmaxCrossEntropyWithLogits(features=x(), labels=positive()),
        "sparse_cross_entropy": lambda: raw.SparseSoftmaxCrossEntropyWithLogits(
            features=x(), labels=whole(3, high=5)
        ),
    },
    "reductions": {
        **each("Sum Mean Max Min Prod ArgMax ArgMin", lambda: [x(4, 3, 5), 1]),
        **each("All Any", lambda: [flags(), 1]),
        **typed("sum", [HALF, DOUBLE], lambda t: tf.reduce_sum(x(dtype=t), 1)),
        "segments": lambda: tf.math.unsorted_segment_sum(x(), [1, 0, 1], 2),
        "cumsum": lambda: tf.cumsum(x(), 1),
    },
    "products": {
        **typed(
            "matmul",
            [FLOAT, HALF, BFLOAT16, DOUBLE],
            lambda t: x(8, 16, dtype=t) @ x(16, 8, dtype=t),
        ),
        "batch": lambda: x(2, 3, 5) @ x(2, 5, 4),
        "einsum": lambda: tf.einsum("abc,cde->adbe", x(2, 3, 4), x(4, 5, 6)),
        "bias": lambda: with_gradients(tf.nn.bias_add, image(), x(8)),
    },
    "images": {
        "conv": lambda: with_gradients(
            lambda a, b: tf.nn.conv2d(a, b, 2, "SAME"), image(), x(3, 3, 8, 4)
        ),
        "conv_half": lambda: tf.nn.conv2d(image(HALF), x(3, 3, 8, 8, dtype=HALF), 1, "SAME"),
        "depthwise": lambda: with_gradients(
            lambda a, b: tf.nn.depthwise_conv2d(a, b, ONES, "SAME"), image(), x(3, 3, 8, 1)
        ),
        "max_pool": lambda: with_gradients(lambda a: tf.nn.max_pool(a, **WINDOW), image()),
        "max_pool_bfloat16": lambda: tf.nn.max_pool(image(BFLOAT16), **WINDOW),
        "avg_pool": lambda: with_gradients(lambda a: tf.nn.avg_pool(a, **WINDOW), image()),
        "batch_norm": lambda: with_gradients(
            lambda *a: tf.compat.v1.nn.fused_batch_norm(*a)[0], image(), x(8), x(8)
        ),
        "bilinear": lambda: with_gradients(lambda a: tf.image.resize(a, [9, 4]), image()),
        "nearest": lambda: tf.image.resize(image(), [12, 12], "nearest"),
    },
    "moving": {
        **typed(
            "concat",
            [FLOAT, HALF, tf.int32],
            lambda t: tf.concat([whole(dtype=t), whole(dtype=t)], 1),
        ),
        **typed("slice", [FLOAT, tf.int64, BFLOAT16], lambda t: whole(4, 6, dtype=t)[1:, ::2]),
        **typed(
            "transpose",
            [FLOAT, HALF, DOUBLE, tf.bool],
            lambda t: tf.transpose(
                whole(2, 3, 4, dtype=t) if t != tf.bool else flags(2, 3, 4), [2, 0, 1]
            ),
        ),
        "slice_gradient": lambda: with_gradients(lambda a: a[1:, ::2], x()),
        "pad": lambda: with_gradients(lambda a: tf.pad(a, [[1, 0], [2, 1]]), x()),
        "pack": lambda: tf.unstack(tf.stack([x(), x()], 1), axis=2),
        "split": lambda: [*tf.split(x(4, 6), 2, 1), *tf.split(x(), [2, 3], 1)],
        "gather": lambda: tf.gather(x(), [4, 0, 0], axis=1),
        "broadcast": lambda: tf.broadcast_to(x(5), [3, 5]),
        "one_hot": lambda: tf.one_hot(whole(4, high=5), 5),
        "range": lambda: tf.range(0.5, 4.0, 0.75),
        "fill": lambda: tf.fill(raw.Shape(input=x()), 2.5),
        "shapes": lambda: tf.squeeze(tf.expand_dims(tf.reshape(tf.stop_gradient(x()), [5, 3]), 0)),
    },
    "lists": {"lists": lists},
    "fourier": {
        **each("FFT IFFT FFT2D IFFT2D FFT3D IFFT3D", lambda: [spectrum(2, 4, 4, 8)]),
        "real": lambda: raw.IRFFT(input=raw.RFFT(input=x(3, 16), fft_length=[16]), fft_length=[16]),
        "real_2d": lambda: raw.IRFFT2D(
            input=raw.RFFT2D(input=x(4, 8), fft_length=[4, 8]), fft_length=[4, 8]
        ),
    },
    "training": {
        "add": lambda: trained(lambda v: raw.AssignAddVariableOp(resource=v, value=x())),
        "subtract": lambda: trained(lambda v: raw.AssignSubVariableOp(resource=v, value=x())),
        "scatter": lambda: trained(
            lambda v: raw.ResourceScatterAdd(resource=v, indices=[2], updates=x(1, 5))
        ),
        "descent": lambda: trained(lambda v: call("ResourceApplyGradientDescent", v, 0.1, x())),
        "adam": lambda: trained(
            lambda *v: call("ResourceApplyAdam", *v, 0.9, 0.99, 0.1, 0.9, 0.99, 1e-7, x()), 2
        ),
    },
    "recurrent": {"cudnn": (lambda: recurrence(True), lambda: recurrence(False))},
}


def graph_of(build):
    global rng
    rng = np.random.default_rng(0)
    with tf.Graph().as_default() as graph:
        made = enumerate(tf.nest.flatten(build()))
        outputs = [tf.identity(tensor, name=f"output_{index}") for index, tensor in made]
    return graph, outputs


def main():
    for family, cases in FAMILIES.items():
        folder = Path(sys.argv[1], family)
        folder.mkdir(parents=True, exist_ok=True)
        for name, case in cases.items():
            # An op without a kernel for the CPU comes with another graph of the same meaning.
            build, reference = case if isinstance(case, tuple) else (case, case)
            graph, outputs = graph_of(build)
            names = [output.op.name for output in outputs]
            used = tf.compat.v1.graph_util.extract_sub_graph(graph.as_graph_def(), names)
            (folder / f"{name}.pb").write_bytes(used.SerializeToString())
            graph, outputs = graph_of(reference)
            with tf.compat.v1.Session(graph=graph) as session:
                values = session.run(outputs)
            # NumPy has no name of its own for bfloat16.
            plain = [
                np.asarray(v).view(np.uint16) if o.dtype == BFLOAT16 else v
                for o, v in zip(outputs, values, strict=True)
            ]
            np.savez(folder / name, *plain)


if __name__ == "__main__":
    main()

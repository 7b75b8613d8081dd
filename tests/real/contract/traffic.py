"""The contract's cases with attention, shapes that change, and TensorFlow 1's variables."""

import numpy as np
import tensorflow as tf

from tests.real.contract.control_flow import graph_of, signs
from tests.real.contract.recorder import RANDOM, close, linear, normal, record, same, v1, whole


def as_keras(q, k, v, mask):
    weights = tf.nn.softmax(tf.einsum("aecd,abcd->acbe", k, q * 0.25) + mask)
    return tf.einsum("acbe,aecd->abcd", weights, v)


def as_transformers(q, k, v, mask):
    q, k, v = (tf.transpose(x, [0, 2, 1, 3]) for x in (q, k, v))
    weights = tf.nn.softmax(tf.matmul(q, k, transpose_b=True) / 4 + mask)
    return tf.transpose(weights @ v, [0, 2, 1, 3])


def as_gpt2(q, k, v, mask):
    q, k, v = (tf.transpose(x, [0, 2, 1, 3]) for x in (q, k, v))
    seen = tf.constant(np.tri(q.shape[2], k.shape[2], k.shape[2] - q.shape[2]), q.dtype)
    scores = tf.matmul(q, k, transpose_b=True) / 8 * seen - 1e4 * (1 - seen)
    return tf.transpose(tf.nn.softmax(scores + mask + 1e-9) @ v, [0, 2, 1, 3])


def attention():
    for spelling in (as_keras, as_transformers, as_gpt2):

        def size(q, k, v, mask, spelling=spelling):
            return spelling(q, k, tf.abs(v), mask)

        for queries, keys, depth in [
            (1, 40, 64),
            (9, 9, 20),
            (70, 130, 32),
            (3, 700, 8),
            (2, 33, 72),
        ]:
            # A GPU fuses deep heads only if they are many.
            heads = 64 if depth > 64 else 3
            inputs = [normal(2, length, heads, depth) for length in (queries, keys, keys)]
            for kind, shape in {"padding": (2, 1, 1, keys), "pairs": (queries, keys)}.items():
                mask = np.where(RANDOM.random(shape) < 0.3, -np.inf, 0).astype(np.float32)
                mask[..., 0] = 0
                name = f"attention {spelling.__name__} of {queries} to {keys} with {kind}"
                close(name, spelling, *inputs, mask, size=size)
        # One query sees no key, and one value is infinite where its weight is 0.
        q, k, v = (normal(1, 20, 2, 16) for _ in range(3))
        mask = np.zeros((20, 20), np.float32)
        mask[3], mask[5, 7], v[0, 7, 0, 0] = -np.inf, -np.inf, np.inf
        close(f"attention {spelling.__name__} with NaN", spelling, q, k, v, mask, size=size)
        # The lowest float hides one query's keys alike, and another's first hundred.
        q, k, v = (normal(1, 128, 2, 16) for _ in range(3))
        mask = np.zeros((128, 128), np.float32)
        mask[3], mask[120, :100] = np.finfo(np.float32).min, np.finfo(np.float32).min
        close(f"attention {spelling.__name__} with the lowest", spelling, q, k, v, mask, size=size)


def vectors():
    for depth, columns in [(5, 3), (64, 200), (20000, 33)]:
        a, b = normal(2, 1, depth), normal(2, depth, columns)
        linear(f"a vector by {depth} rows", tf.matmul, a, b)
        transposed = np.ascontiguousarray(b.transpose(0, 2, 1))
        name = f"a vector by columns of {depth}"
        linear(name, lambda a, b: tf.matmul(a, b, transpose_b=True), a, transposed)
    # The two layers differ only in an attribute, and in the value of a parameter.
    same(
        "layers that are nearly alike",
        lambda a, b: tf.concat(
            [
                tf.reshape(tf.reduce_sum(tf.matmul(a, b, transpose_a=flag), axis), [-1])
                for flag, axis in [(False, 0), (True, 0), (False, 1)]
            ],
            0,
        ),
        whole(4, 4),
        whole(4, 6),
    )


def lengths():
    """The mask of the last two lengths has a megabyte or more."""
    with tf.Graph().as_default() as graph:
        x = v1.placeholder(tf.float32, [None], "x")
        mask = tf.fill([tf.shape(x)[0]] * 2, 2.0) * -tf.constant(1.0)
        tf.reduce_sum(mask * x, 1, name="y")
    runs = [({"x:0": whole(length)}, "y:0") for length in (3, 5, 3, 512, 513, 512)]
    record("a mask for each length", graph, runs)
    with tf.Graph().as_default() as graph:
        x, bias = (v1.placeholder(tf.float32, [None] * 3, name) for name in ("x", "bias"))
        sums = tf.reduce_sum(x * bias, 2, keepdims=True)
        tf.transpose(x - tf.reduce_max(x + bias, 2, keepdims=True) + sums, [1, 0, 2], name="y")
    shapes = [(3, 5, size) for size in (8, 1, 3, 16, 31, 100, 256, 257, 1001, 2048, 2049, 8191)]
    biases = [lambda s: (1, 1, s[2]), lambda s: (s[0], 1, s[2]), lambda s: (*s[:2], 1)]
    runs = [
        ({"x:0": whole(*shape), "bias:0": whole(*of(shape))}, "y:0")
        for shape in shapes
        for of in biases
    ]
    record("rows of each length", graph, runs)


def ref_variables():
    def layer(x, weights):
        return tf.nn.relu6(x @ weights)

    for kind in ("layer", "loop"):
        with graph_of(1) as graph:
            x, new = (v1.placeholder(tf.float32, None, name) for name in ("x", "new"))
            variable = tf.raw_ops.VariableV2(shape=None, dtype=tf.float32)
            read = tf.identity(variable)
            tf.raw_ops.Assign(ref=variable, value=new, validate_shape=False, name="assign")
            added = tf.raw_ops.AssignAdd(ref=variable, value=new, name="add")
            if kind == "loop":
                y = tf.while_loop(
                    lambda i, _: i < 2, lambda i, y, w=read: (i + 1, layer(y, w)), (0.0, x)
                )[1]
            else:
                y = layer(x, read)
            tf.identity(y, "y")
            tf.negative(layer(x, read), "other")
            tf.identity(layer(x, added), "after")
        runs = [({"x:0": whole(2, 512)}, "y:0")]
        for width, write in [(512, "assign"), (512, "add"), (512, "assign"), (8, "assign")]:
            runs.append(({"new:0": signs(width, width)}, write))
            runs += [({"x:0": whole(2, width)}, name) for name in ["y:0"] * 5 + ["other:0"]]
        both = {"x:0": whole(2, 8), "new:0": signs(8, 8)}
        runs += [(both, "after:0"), ({"x:0": whole(2, 8)}, "y:0")] * 2
        record(f"a {kind} with a variable of TensorFlow 1", graph, runs)


FAMILIES = (attention, vectors, lengths, ref_variables)

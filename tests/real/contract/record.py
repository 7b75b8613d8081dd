"""Under Python's TensorFlow: writes the cases of the engine's contract.

python -m tests.real.contract.record FILE
"""

import functools
import pickle
import sys
from pathlib import Path

import numpy as np
import tensorflow as tf

from tests.real.contract import control_flow, open_sizes, traffic
from tests.real.contract.recorder import (
    CASES,
    RANDOM,
    close,
    linear,
    normal,
    record,
    same,
    v1,
    whole,
)

SPECIAL = np.float32([0, -0.0, 1, -1, 1e-40, -1e-40, 1e-30, 3e38, -3e38, np.inf, -np.inf, np.nan])


def convolution(x, filters):
    return tf.nn.conv2d(x, filters, 1, "SAME")


def depthwise(x, filters):
    return tf.nn.depthwise_conv2d(x, filters, [1] * 4, "SAME")


def centred(x):
    return x - tf.reduce_mean(x, -1, keepdims=True)


def exactness():
    numbers = np.arange(-200, 201, dtype=np.float32)
    for exponent in (0, 1, 2, 3, 4, -1):
        bases = numbers if 0 <= exponent < 4 else np.float32([-32, -2, 0, 4, 8])
        same(f"power {exponent}", lambda x, n=exponent: x**n, bases)
    same("fed power", tf.pow, np.float32([5, 3, -7, 10, 2]), np.float32([2, 5, 3, 6, 20]))
    same("half power", lambda x: x**0.5, np.float32([0, 1, 4, 25, 169, -np.inf]))
    same("root", tf.sqrt, np.float32([0, 1, 4, 16, 64, 256]))
    divisors = np.arange(1, 129, dtype=np.float32)
    same("quotient", tf.divide, numbers[:, None] * divisors, divisors)
    same("cancelling products", lambda x, y: x * y - y * x, normal(999), normal(999))
    for length, value in [(41, 1), (47, 1), (224, 255), (300, 3), (768, 7)]:
        same(f"mean of {length}", centred, np.full((2, length), value, np.float32))
    same("whole convolution", convolution, whole(1, 16, 16, 32), weights=[whole(3, 3, 32, 32)])
    for depth in (511, 512, 513, 1025, 17000):
        same(f"whole product {depth}", tf.matmul, whole(9, depth), weights=[whole(depth, 35)])
        same(f"whole fed product {depth}", tf.matmul, whole(8, depth), whole(depth, 35))

    def layer(x, weights, bias):
        return tf.nn.relu6(x @ weights + bias)

    same("deep layer", layer, whole(3, 1100) / 64, weights=[whole(1100, 40), whole(40)])

    def twice(x, weights):
        # No region has a Snapshot.
        return tf.raw_ops.Snapshot(input=tf.nn.relu6(x @ weights)) @ weights

    same("two regions with one constant", twice, whole(1, 512), weights=[whole(512, 512)])
    same("wide depthwise", depthwise, whole(2, 3, 900, 3), weights=[whole(3, 11, 3, 1)])
    same("long filter", convolution, whole(1, 1, 5000, 1), weights=[whole(1, 301, 1, 1)])
    for length in (1, 15, 16, 17, 31, 32, 33, 49, 100):
        same(f"sum of {length}", lambda x: tf.reduce_sum(x, -1), whole(3, length))
        same(f"max of {length}", lambda x: tf.reduce_max(x, -1), whole(3, length) - 10)
    for shape in [(70, 50, 1), (70, 1, 3), (1, 50, 1), (70, 1, 1)]:
        same(f"broadcast of {shape}", lambda x, y: x * (y + 1), whole(70, 50, 3), whole(*shape))


def errors():
    for op, reach in {
        tf.exp: 87,
        tf.tanh: 9,
        tf.sigmoid: 80,
        tf.math.erf: 5,
        tf.math.erfc: 9,
        tf.nn.elu: 9,
    }.items():
        spread = [RANDOM.uniform(-each, each, 4000) for each in (1e-3, 1, reach)]
        close(op.__name__, op, np.float32(spread))
    positive = np.float32([np.exp(normal(4000) * each) for each in (1e-3, 1, 15)])
    for op in (tf.math.log, tf.math.rsqrt, tf.sqrt, tf.math.reciprocal):
        close(op.__name__, op, positive)
    close("power near 1", tf.pow, 1 + normal(999) * 1e-4, normal(999) * 1e4)
    close("softmax", tf.nn.softmax, whole(5, 3000) * 3)

    def batch_norm(x, mean):
        if x.dtype == tf.float64:
            return (x - mean) / np.sqrt(3 + np.float32(1e-3), dtype=np.float64)
        ones = tf.ones_like(mean)
        return v1.nn.fused_batch_norm(x, ones, 0 * ones, mean, 3 * ones, is_training=False)[0]

    close("large mean", batch_norm, normal(1, 9, 9, 8) + 1000, weights=[normal(8) + 1000])
    for rows, depth in [(1, 512), (9, 512), (9, 17000)]:
        weights = [normal(depth, 40) / 64, np.full(40, 1e5, np.float32)]
        name = f"large bias, {rows} by {depth}"
        close(name, lambda x, w, bias: x @ w + bias, normal(rows, depth), weights=weights)
    flat = np.full((16, 1 << 17), 0.7, np.float32)
    linear("long sum", lambda x: tf.matmul(x, x, transpose_b=True), flat)
    linear("long layer", tf.matmul, flat[:2], weights=[flat.T])
    linear("long mean", lambda x: tf.reduce_mean(x, 0), flat.reshape(-1, 64))
    linear("product", tf.matmul, normal(128, 256), weights=[normal(256, 128)])
    linear("convolution", convolution, normal(2, 24, 24, 64), weights=[normal(3, 3, 64, 64)])
    linear("broadcast product", tf.matmul, normal(2, 4, 8, 16), normal(2, 1, 16, 8))
    image = normal(1, 16, 16, 32)
    image[0, 5, 5] = 1e6
    linear("outlier", convolution, image, weights=[normal(3, 3, 32, 32)])


def special_values():
    close("denormal between ops", lambda x: tf.math.log(tf.exp(x)), np.float32([-100, -95, 1]))
    exact = (tf.abs, tf.nn.relu, tf.nn.relu6, tf.nn.leaky_relu, tf.square)
    for op in exact:
        same(f"special {op.__name__}", op, np.tile(SPECIAL, 4))
    rounded = (tf.exp, tf.math.log, tf.tanh, tf.sigmoid, tf.math.erf, tf.math.erfc, tf.nn.elu)
    for op in (*rounded, tf.sqrt, tf.math.rsqrt):
        close(f"special {op.__name__}", op, np.tile(SPECIAL, 4))
    for op in (tf.add, tf.subtract, tf.multiply, tf.divide, tf.maximum, tf.minimum):
        same(f"special {op.__name__}", op, *np.meshgrid(SPECIAL, SPECIAL))
    for value in (np.nan, np.inf, -np.inf):
        image = whole(1, 6, 6, 16)
        image[0, 2, 3, 5] = image[0, 4, 4, 0] = value
        for name, function, weights in [
            ("product", tf.matmul, [whole(16, 20)]),
            ("convolution", convolution, [whole(3, 3, 16, 8)]),
            ("depthwise", lambda x, w: tf.nn.relu6(depthwise(x, w)), [whole(3, 3, 16, 1)]),
            ("large depthwise", depthwise, [whole(5, 5, 16, 1)]),
            ("max of rows", lambda x: tf.reduce_max(x, -1), []),
            ("max of pixels", lambda x: tf.reduce_max(x, [1, 2]), []),
            ("max pool", lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID"), []),
        ]:
            same(f"{name} of {value}", function, image, weights=weights)
    same(
        "max pool of a mask", lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID"), image[..., :8] - np.inf
    )
    CASES["max pool of nan"]["planned"] = False


def with_specials(*shape):
    """Whole numbers, among which is each special value."""
    values = whole(*shape)
    values.flat[RANDOM.choice(values.size, len(SPECIAL), replace=False)] = SPECIAL
    return values


def copies():
    x, raw = with_specials(2, 3, 4, 5), tf.raw_ops
    for name, function in {
        "cast": lambda x: raw.Cast(x=x, DstT=tf.float32),
        "reshape": lambda x: tf.squeeze(tf.expand_dims(tf.reshape(x, [-1, 6]), 1), 1),
        "transpose": lambda x: tf.transpose(x, [2, 0, 1, 3]),
        "transpose the innermost axis": lambda x: tf.transpose(x, [3, 1, 0, 2]),
        "concat": lambda x: tf.concat([x, x[:, :, :0], -x], -2),
        "pack": lambda x: tf.stack([x, -x], -1),
        "unpack": lambda x: tf.unstack(x, axis=1)[2],
        "split": lambda x: tf.split(x, 2, 2)[1],
        "split unevenly": lambda x: tf.split(x, [1, 0, -1], 3)[2],
        "pad": lambda x: tf.pad(x, [[0, 1], [2, 0], [0, 0], [1, 1]]),
        "slice": lambda x: tf.slice(x, [1, 0, 1, 2], [1, -1, 2, 3]),
        "strided slice": lambda x: x[-1, ::-2, None, ..., 1:99:3],
    }.items():
        same(name, function, x)


def further_ops():
    """Each op that the engine computes itself, and that no case above has."""
    raw, pairs = tf.raw_ops, np.meshgrid(SPECIAL, SPECIAL)
    same("special Add", lambda x, y: raw.Add(x=x, y=y), *pairs)
    same("special squared difference", tf.math.squared_difference, *pairs)
    same("special bias", tf.nn.bias_add, pairs[0], weights=[SPECIAL])
    close("special reciprocal", tf.math.reciprocal, np.tile(SPECIAL, 4))
    masked = np.where(whole(5, 70) > 5, -np.inf, whole(5, 70) * 3).astype(np.float32)
    close("log softmax", tf.nn.log_softmax, masked, size=lambda x: 1 - tf.nn.log_softmax(x))
    close("masked softmax", tf.nn.softmax, masked)
    for name, op in {"": raw.FusedBatchNorm, " v2": raw.FusedBatchNormV2}.items():

        def normed(x, mean, op=op):
            ones = tf.ones_like(mean)
            stats = {"scale": 2 * ones, "offset": ones, "mean": mean, "variance": 3 * ones}
            return op(x=x, epsilon=1, is_training=False, **stats)[0]

        same(f"whole batch norm{name}", normed, whole(1, 3, 3, 8), weights=[whole(8)])
    same("average pool", lambda x: tf.nn.avg_pool2d(x, 2, 2, "SAME"), whole(2, 5, 7, 16))
    same("sum of pixels", lambda x: tf.reduce_sum(x, [1, 2]), whole(2, 5, 7, 16))
    adjoints = functools.partial(raw.BatchMatMul, adj_x=True, adj_y=True)
    same("adjoints", lambda x, y: adjoints(x=x, y=y), whole(2, 5, 3), whole(2, 7, 5))
    for equation, shapes in {
        "aecd,abcd->acbe": [(2, 5, 3, 8), (2, 6, 3, 8)],
        "acbe,aed->abcd": [(2, 3, 6, 5), (2, 5, 8)],
        "...ji,...kj->...ik": [(2, 3, 4, 5), (3, 6, 4)],
    }.items():
        inputs = [whole(*shape) for shape in shapes]
        same(f"einsum {equation}", functools.partial(tf.einsum, equation), *inputs)

    def transposed(x, filters):
        return tf.nn.conv2d_transpose(x, filters, [1, 8, 9, 5], 2)

    same("transposed convolution", transposed, whole(1, 4, 5, 6), weights=[whole(3, 3, 5, 6)])


def handle():
    return tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[2, 2], shared_name="weights")


def read(variable):
    return tf.raw_ops.ReadVariableOp(resource=variable, dtype=tf.float32)


def state():
    ones = np.ones((2, 2), np.float32)
    # The replay fills the same tensor again for each feed of the same name and shape.
    with tf.Graph().as_default() as graph:
        variable, x = handle(), v1.placeholder(tf.float32, [2, 2], "x")
        for name in "ab":
            new = v1.placeholder(tf.float32, [2, 2], name)
            tf.raw_ops.AssignVariableOp(resource=variable, value=new, name=f"assign_{name}")
        tf.negative(x @ read(variable), "y")
    runs = []
    for turn, names in enumerate(["a", "a", "ba", "ba", "b"]):
        runs += [({f"{name}:0": ones * turn}, f"assign_{name}") for name in names]
        runs += [({"x:0": ones}, "y:0")] * 6
    record("a fed tensor is used again", graph, runs)

    with tf.Graph().as_default() as graph:
        table = tf.raw_ops.VarHandleOp(dtype=tf.float32, shape=[512, 512], shared_name="table")
        tf.raw_ops.AssignVariableOp(resource=table, value=whole(512, 512), name="assign")
        tf.raw_ops.ResourceGather(
            resource=table, indices=v1.placeholder(tf.int32, [1], "i"), dtype=tf.float32, name="row"
        )
        tf.matmul(v1.placeholder(tf.float32, [2, 512], "x"), read(table), name="y")
    runs = [({}, "assign"), ({"i:0": np.int32([3])}, "row:0"), ({"x:0": whole(2, 512)}, "y:0")]
    record("a product after a gather", graph, runs)

    def add(variable):
        return tf.raw_ops.AssignAddVariableOp(resource=variable, value=ones)

    @tf.function(experimental_attributes={"_noinline": True})
    def add_by_name():
        add(handle())
        return 0.0

    for name, write in {
        "IdentityN": lambda variable: add(tf.identity_n([variable, ones])[0]),
        "a function that names it": lambda _: add_by_name(),
    }.items():
        with tf.Graph().as_default() as graph:
            variable, x = handle(), v1.placeholder(tf.float32, [2, 2], "x")
            tf.raw_ops.AssignVariableOp(resource=variable, value=ones, name="assign")
            old = read(variable)
            with tf.control_dependencies([old]):
                written = write(variable)
            with tf.control_dependencies([written]):
                tf.matmul(x, old, name="y")
        runs = [({}, "assign"), *[({"x:0": ones}, "y:0")] * 4]
        record(f"a write through {name}", graph, runs, planned=False)


def checks():
    def checked(x, index):
        with tf.control_dependencies([tf.gather(tf.constant([0] * 10), index)]):
            return tf.abs(x) * 2

    @tf.function
    def in_loop(x, index):
        return tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, checked(y, index)), (0, x))[1]

    good, bad = ({"x:0": whole(4), "index:0": np.int32([index])} for index in (3, 99))
    for name, function in {"alone": checked, "in a loop": in_loop}.items():
        with tf.Graph().as_default() as graph:
            x, index = v1.placeholder(tf.float32, [4], "x"), v1.placeholder(tf.int32, [1], "index")
            tf.identity(function(x, index), "y")
        runs = record(f"a check {name}", graph, [(x, "y:0") for x in (good, good, good, bad, good)])
        assert isinstance(runs[3]["python"], str), name

    with tf.Graph().as_default() as graph:
        x, index = v1.placeholder(tf.float32, [4], "x"), v1.placeholder(tf.int32, [1], "index")
        table = tf.raw_ops.MutableHashTableV2(key_dtype=tf.int32, value_dtype=tf.float32)
        with tf.control_dependencies([tf.gather(tf.constant([0] * 10), index)]):
            values = tf.constant([1.0])
        tf.raw_ops.LookupTableInsertV2(table_handle=table, keys=index, values=values, name="insert")
        tf.raw_ops.LookupTableSizeV2(table_handle=table, name="size")
    runs = [(bad, "insert"), ({}, "size:0"), (good, "insert"), ({}, "size:0")]
    record("a check before an effect", graph, runs, planned=False)

    with tf.Graph().as_default() as graph:
        x = v1.placeholder(tf.float32, [None], "x")
        tf.identity(tf.function(lambda x: tf.scan(lambda a, b: b - a, x, 0.0))(x), "y")
    record("a scan", graph, [({"x:0": whole(500)}, "y:0")] * 3)


if __name__ == "__main__":
    for family in (
        exactness,
        errors,
        special_values,
        copies,
        further_ops,
        state,
        checks,
        *control_flow.FAMILIES,
        *traffic.FAMILIES,
        *open_sizes.FAMILIES,
    ):
        family()
    Path(sys.argv[1]).write_bytes(pickle.dumps(CASES))

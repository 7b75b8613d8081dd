"""Export the models that a real build is compared with: `export_models.py OUT_DIR [NAME...]`.

Run it with a Python that has tensorflow-cpu 2.14.1. Each model becomes a SavedModel folder
`OUT_DIR/NAME`, and `OUT_DIR/NAME.json` names its tensors and holds two inputs with the outputs
that Python's TensorFlow gives for them.
"""

import argparse
import functools
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

# TensorFlow reads these while it is imported. The libraries under test have no oneDNN kernels.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")

import networks
import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

SEED = 20140
SIGNATURE = "serving_default"
# The two outputs of a model must differ by this share of the largest output. Otherwise a library
# that ignored its input could pass the comparison.
LEAST_DIFFERENCE = 0.05
WORDS = ["alder", "birch", "cedar", "elm", "fir", "hazel", "larch", "maple", "oak", "pine"]

layers = tf.keras.layers


def random_floats(rng, shape):
    return rng.uniform(-1, 1, shape).astype(np.float32)


def randomise_constant_weights(model, rng):
    """Biases and scales start as zeros and ones, which would hide a kernel that drops them."""
    for weight in model.weights:
        if np.ptp(weight.numpy()) == 0:
            weight.assign_add(0.3 * random_floats(rng, weight.shape))


def save_keras(model, folder, rng):
    randomise_constant_weights(model, rng)
    model.save(folder, save_format="tf")
    return model, [random_floats(rng, (2, *model.input_shape[1:])) for _ in range(2)]


def random_images(rng, count):
    """Coarse blocks of colour under noise: pure noise would average out in the final pooling."""
    blocks = random_floats(rng, (count, 3, 3, 3)).repeat(32, axis=1).repeat(32, axis=2)
    return 0.8 * blocks + 0.2 * random_floats(rng, blocks.shape)


def export_mobilenet_v2(folder, rng):
    model = tf.keras.applications.MobileNetV2(
        input_shape=(96, 96, 3), alpha=0.35, weights=None, classes=10, classifier_activation=None
    )
    norms = [layer for layer in model.layers if isinstance(layer, layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
        norm.gamma.assign(rng.uniform(0.5, 1.0, norm.gamma.shape))
        norm.beta.assign(rng.uniform(0.0, 1.0, norm.beta.shape))
    # With untrained statistics the signal dies out within a few layers. One training pass without
    # momentum sets them to the scale of the random weights.
    model(random_images(rng, 8), training=True)
    for norm in norms:
        variance = norm.moving_variance
        variance.assign(variance * rng.uniform(0.9, 1.2, variance.shape).astype(np.float32))
        norm.moving_mean.assign_add(0.05 * np.sqrt(variance) * random_floats(rng, variance.shape))
    # Tracing each of its layers as well would take most of this script's time.
    serve = tf.function(lambda x: model(x), [tf.TensorSpec(model.input_shape, name="x")])
    model.save(folder, save_format="tf", save_traces=False, signatures=serve)
    return model, [random_images(rng, 1), random_images(rng, 1)]


def export_lstm(folder, rng):
    x = layers.Input((12, 8), name="x")
    return save_keras(tf.keras.Model(x, layers.Dense(4)(layers.LSTM(16)(x))), folder, rng)


def export_gru(folder, rng):
    x = layers.Input((12, 8), name="x")
    return save_keras(tf.keras.Model(x, layers.Dense(4)(layers.GRU(16)(x))), folder, rng)


def export_grouped(folder, rng):
    """Keras marks a grouped convolution for XLA."""
    x = layers.Input((9, 9, 8), name="x")
    y = layers.Conv2D(8, 7, padding="same", groups=8)(layers.Conv2D(8, 3, groups=2)(x))
    return save_keras(tf.keras.Model(x, y), folder, rng)


def export_attention(folder, rng):
    x = layers.Input((6, 16), name="x")
    attended = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 8)(x, x))
    widened = layers.Dense(32, activation="gelu")(attended)
    y = layers.LayerNormalization()(attended + layers.Dense(16)(widened))
    return save_keras(tf.keras.Model(x, y), folder, rng)


def export_dense(folder, rng):
    x = layers.Input((4,), name="x")
    y = layers.Dense(3)(layers.Dense(8, activation="relu")(x))
    return save_keras(tf.keras.Model(x, y), folder, rng)


class Arithmetic(tf.Module):
    """Has many element-wise ops and reductions.

    It asks for the GPU, so without soft placement it runs there or not at all.
    """

    def __init__(self, rng):
        super().__init__()
        shapes = [(16, 32), (32,), (8, 8), (8, 10)]
        self.weights = [tf.Variable(0.5 * random_floats(rng, shape)) for shape in shapes]

    @tf.function(input_signature=[tf.TensorSpec([None, 16], name="x")])
    def __call__(self, x):
        with tf.device("/GPU:0"):
            return self.compute(x)

    def compute(self, x):
        first, bias, mixing, last = self.weights
        h = tf.nn.bias_add(tf.matmul(x, first), bias)
        a = tf.nn.relu(h) * tf.sigmoid(h) + tf.tanh(h) - tf.nn.relu6(4 * h) / (1 + tf.square(h))
        b = tf.nn.elu(h) + tf.nn.leaky_relu(h) + tf.math.erf(-h) + tf.math.log(1 + tf.exp(h))
        c = tf.sqrt(tf.abs(a) + 1) * tf.math.rsqrt(tf.math.squared_difference(a, b) + 1)
        mixed = tf.raw_ops.Add(x=tf.maximum(a, b), y=tf.minimum(b, c)) + tf.fill(tf.shape(h), 0.1)
        rows = tf.matmul(tf.reshape(tf.stop_gradient(mixed), [-1, 4, 8]), mixing)
        columns = tf.transpose(rows, [0, 2, 1])
        pooled = tf.reduce_mean(rows, 1) + tf.reduce_max(columns, 2) + tf.reduce_min(rows, 1)
        logits = tf.matmul(tf.squeeze(tf.expand_dims(pooled, 1), 1), last) / 8
        return tf.nn.softmax(logits) + tf.nn.log_softmax(logits) / tf.reduce_sum(c, 1, True)


def export_arithmetic(folder, rng):
    model = Arithmetic(rng)
    tf.saved_model.save(model, str(folder), signatures=model.__call__)
    return model, [random_floats(rng, (3, 16)) for _ in range(2)]


class Rows(tf.Module):
    """Fuses into kernels with long, odd rows, and with a part in another precision."""

    def __init__(self, precision):
        super().__init__()
        self.precision = precision

    @tf.function(input_signature=[tf.TensorSpec([None, 6, 1001], name="x")])
    def __call__(self, x):
        narrow = tf.cast(x, self.precision)
        x = tf.cast(tf.tanh(narrow + narrow), tf.float32)
        mixed = tf.math.erfc(x) + tf.pow(x, 3.0) + 100 * tf.nn.softmax(3 * x)
        centred = mixed - tf.reduce_mean(mixed, [1, 2], keepdims=True)
        peaks = tf.reduce_max(tf.reshape(centred, [-1, 6 * 77, 13]), -1)
        return tf.concat(
            [
                tf.reshape(
                    tf.transpose(tf.reshape(centred, [-1, 2, 3, 1001]), [0, 2, 1, 3]), [-1, 6006]
                ),
                peaks,
            ],
            1,
        )


def export_rows(precision, folder, rng):
    model = Rows(precision)
    tf.saved_model.save(model, str(folder), signatures=model.__call__)
    return model, [random_floats(rng, (2, 6, 1001)) for _ in range(2)]


def export_convolutional(folder, rng):
    """Three blocks of convolution, batch norm and pooling, on images of 64 by 64."""
    y = x = layers.Input((64, 64, 3), name="x")
    for width in (32, 64, 128):
        y = layers.BatchNormalization()(layers.Conv2D(width, 3, padding="same")(y))
        y = layers.MaxPooling2D()(layers.ReLU()(y))
    model = tf.keras.Model(x, layers.Dense(10)(layers.GlobalAveragePooling2D()(y)))
    save_keras(model, folder, rng)
    # A tint for each image survives the final pooling.
    return model, [
        random_images(rng, 2)[:, :64, :64] + 3 * random_floats(rng, (2, 1, 1, 3)) for _ in range(2)
    ]


class Lookup(tf.Module):
    """Embeds words by their line in a vocabulary file. Unknown words share the last row."""

    def __init__(self, vocabulary, embeddings):
        super().__init__()
        lines = tf.lookup.TextFileInitializer(
            str(vocabulary),
            tf.string,
            tf.lookup.TextFileIndex.WHOLE_LINE,
            tf.int64,
            tf.lookup.TextFileIndex.LINE_NUMBER,
        )
        self.table = tf.lookup.StaticHashTable(lines, default_value=len(embeddings) - 1)
        self.embeddings = tf.Variable(embeddings)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string, name="x")])
    def __call__(self, x):
        return tf.gather(self.embeddings, self.table.lookup(x))


def export_lookup(folder, rng):
    with tempfile.TemporaryDirectory() as scratch:
        vocabulary = Path(scratch, "vocabulary.txt")
        vocabulary.write_bytes("".join(f"{word}\n" for word in WORDS).encode())
        model = Lookup(vocabulary, random_floats(rng, (len(WORDS) + 1, 4)))
        tf.saved_model.save(model, str(folder), signatures=model.__call__)
    return model, [np.array(["oak", "alder", "granite"]), np.array(["elm", "pine", "birch"])]


def planar_layers(x, kernels, form):
    def axes(*spatial):
        return [1, 1, *spatial] if form == "NCHW" else [1, *spatial, 1]

    padding = [[0, 0], [1, 0], [2, 1]]
    padding.insert(form.index("C"), [0, 0])
    x = tf.nn.conv2d(x, kernels[0], axes(2, 1), padding, form)
    x = tf.nn.bias_add(x, tf.range(4.0), form)
    x = tf.nn.depthwise_conv2d(x, kernels[1], axes(1, 1), "SAME", form)
    x = tf.nn.max_pool2d(x, axes(2, 3), axes(1, 2), "VALID", form)
    return tf.nn.avg_pool2d(x, axes(1, 2), axes(2, 1), "SAME", form)


def further_layers(x, kernels, form):
    def axes(*spatial):
        return [2, 3, *spatial] if form == "NCHW" else [2, *spatial, 3]

    x = tf.nn.conv2d(x, kernels[0], 1, "SAME", form, dilations=[2, 1])
    x = tf.nn.conv2d_transpose(x, kernels[0], axes(18, 11), [2, 1], "SAME", form)
    x = tf.nn.conv2d(x, kernels[0], 1, "SAME", form)
    deep = form.replace("H", "DH")
    x = tf.expand_dims(x, deep.index("D"))
    x = tf.nn.conv3d(x, kernels[1][None], [1] * 5, "SAME", deep)
    x = tf.nn.max_pool3d(x, [1, 2, 3], [1, 2, 1], "VALID", deep)
    return tf.squeeze(tf.nn.avg_pool3d(x, [1, 3, 2], 1, "VALID", deep), deep.index("D"))


def export_channels_first(network, folder, rng):
    """Without oneDNN, Python runs only its twin with the channels last."""
    kernels = [tf.constant(random_floats(rng, shape)) for shape in ((3, 2, 3, 4), (2, 3, 4, 2))]
    signature = [tf.TensorSpec([2, 3, 9, 11], name="x")]
    function = tf.function(lambda x: network(x, kernels, "NCHW"), input_signature=signature)
    tf.saved_model.save(tf.Module(), folder, signatures=function)

    def twin(x):
        return tf.transpose(network(tf.transpose(x, [0, 2, 3, 1]), kernels, "NHWC"), [0, 3, 1, 2])

    return twin, [random_floats(rng, (2, 3, 9, 11)) for _ in range(2)]


EXPORTERS = {
    "channels_first": functools.partial(export_channels_first, planar_layers),
    "dense": export_dense,
    "grouped": export_grouped,
    "lookup": export_lookup,
    "attention": export_attention,
    "lstm": export_lstm,
    "mobilenet_v2": export_mobilenet_v2,
}
# Exported only when named.
ON_REQUEST = {
    "channels_first_further": functools.partial(export_channels_first, further_layers),
    "arithmetic": export_arithmetic,
    "convolutional": export_convolutional,
    "gru": export_gru,
    "rows": functools.partial(export_rows, tf.float32),
    "rows_half": functools.partial(export_rows, tf.bfloat16),
    **{
        name + suffix: functools.partial(networks.export, name, policy)
        for name in networks.NETWORKS
        for suffix, policy in (("", "float32"), ("_half", "mixed_float16"))
    },
}


def describe(folder, model, inputs):
    outputs = [model(tf.constant(x)).numpy() for x in inputs]
    difference = np.abs(outputs[0] - outputs[1]).max() / np.abs(outputs).max()
    if not difference >= LEAST_DIFFERENCE:
        sys.exit(f"{folder.name}: the outputs of two inputs differ by only {difference:.2%}")
    print(f"{folder.name}: the outputs differ by {difference:.0%} of the largest", flush=True)

    saved = saved_model_pb2.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
    signature = saved.meta_graphs[0].signature_def[SIGNATURE]
    (input_tensor,) = signature.inputs.values()
    (output_tensor,) = signature.outputs.values()
    return {
        "input": input_tensor.name,
        "output": output_tensor.name,
        "dtype": "string" if input_tensor.dtype == tf.string.as_datatype_enum else "float",
        "cases": [
            {"shape": list(x.shape), "values": x.ravel().tolist(), "expected": y.ravel().tolist()}
            for x, y in zip(inputs, outputs, strict=True)
        ],
    }


def main():
    parser = argparse.ArgumentParser(description="Export the models for the real builds' tests.")
    parser.add_argument("out_dir", type=Path, metavar="OUT_DIR")
    parser.add_argument("names", nargs="*", metavar="NAME", help="the models to export")
    args = parser.parse_args()
    out_dir = args.out_dir
    out_dir.mkdir(parents=True, exist_ok=True)
    for name in args.names or EXPORTERS:
        folder = out_dir / name
        if folder.exists():
            shutil.rmtree(folder)
        tf.keras.utils.set_random_seed(SEED)
        model, inputs = (EXPORTERS | ON_REQUEST)[name](folder, np.random.default_rng(SEED))
        description = json.dumps(describe(folder, model, inputs))
        (out_dir / f"{name}.json").write_text(description + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()

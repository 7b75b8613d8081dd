"""Full-size networks with made-up weights, for export_models.py.

Each weight repeats a short run of numbers, so that a folder of them compresses well.
"""

import numpy as np
import tensorflow as tf

layers = tf.keras.layers
# A prime, so that no two rows or filters are alike.
PERIOD = 8191
VOCABULARY = 30522


def encoder(tokens=128, width=512, heads=8, depth=4):
    """As BERT, with its pooler. The tokens' numbers come as floats."""
    x = layers.Input((tokens,), name="x")
    y = layers.Embedding(VOCABULARY, width)(x)
    y = layers.LayerNormalization()(Positions()(y))
    for _ in range(depth):
        y = layers.LayerNormalization()(y + layers.MultiHeadAttention(heads, width // heads)(y, y))
        widened = layers.Dense(4 * width, activation="gelu")(y)
        y = layers.LayerNormalization()(y + layers.Dense(width)(widened))
    return tf.keras.Model(x, layers.Dense(width, activation="tanh")(y[:, 0]))


class Positions(layers.Layer):
    def build(self, shape):
        self.embeddings = self.add_weight("embeddings", shape[1:], initializer="random_uniform")

    def call(self, x):
        return x + self.embeddings


def application(name):
    return lambda: getattr(tf.keras.applications, name)(weights=None, classifier_activation=None)


def images(rng, count):
    """Coarse blocks of colour under noise: pure noise would average out in the final pooling."""
    blocks = rng.uniform(-1, 1, (count, 4, 4, 3)).repeat(56, axis=1).repeat(56, axis=2)
    return (0.8 * blocks + 0.2 * rng.uniform(-1, 1, blocks.shape)).astype(np.float32)


def sentences(rng, count):
    return rng.integers(0, VOCABULARY, (count, 128)).astype(np.float32)


NETWORKS = {
    "resnet50": (application("ResNet50"), images),
    "mobilenet": (application("MobileNetV2"), images),
    "bert": (encoder, sentences),
    "efficientnet": (
        application("EfficientNetB0"),
        lambda rng, count: 128 + 127 * images(rng, count),
    ),
    "densenet": (application("DenseNet121"), images),
}


def _make_up_weights(model, examples, rng):
    for weight in model.weights:
        run = weight.numpy().ravel()[:PERIOD]
        if np.ptp(run) == 0:
            run = run + 0.1 * rng.uniform(-1, 1, run.shape)
        weight.assign(np.resize(run, weight.shape))
    # Some layers keep copies of their weights, which this renews.
    model.set_weights(model.get_weights())
    norms = [layer for layer in model.layers if isinstance(layer, layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
        # As in a trained network, a small change of the input must not grow from layer to layer.
        norm.gamma.assign(rng.uniform(0.3, 0.6, norm.gamma.shape))
        norm.beta.assign(rng.uniform(0.2, 1.0, norm.beta.shape))
    if norms:
        model(examples, training=True)


def export(name, policy, folder, rng):
    """Saves the network with that precision. The model that it gives back computes in float."""
    build, inputs = NETWORKS[name]
    exact = build()
    _make_up_weights(exact, inputs(rng, 8), rng)
    tf.keras.mixed_precision.set_global_policy(policy)
    model = build()
    tf.keras.mixed_precision.set_global_policy("float32")
    model.set_weights(exact.get_weights())
    module = tf.Module()
    module.weights = model.weights
    spec = tf.TensorSpec(model.input_shape, name="x")
    serve = tf.function(lambda x: tf.cast(model(x), tf.float32), [spec])
    tf.saved_model.save(module, str(folder), signatures=serve)
    return exact, [inputs(rng, 1), inputs(rng, 1)]

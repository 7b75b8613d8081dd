"""Writes a model with several signatures, inputs, outputs and types, and a frozen graph."""

import sys

import tensorflow as tf


class Mixed(tf.Module):
    def __init__(self):
        self.scale = tf.Variable([1.0, 2.0, 3.0])

    @tf.function(
        input_signature=[
            tf.TensorSpec((None, 3), name="x"),
            tf.TensorSpec((None,), tf.string, name="text"),
            tf.TensorSpec((), tf.int32, name="times"),
        ]
    )
    def serve(self, x, text, times):
        y = x * self.scale * tf.cast(times, tf.float32)
        return {"y": y, "loud": text + "!", "size": tf.strings.length(text), "big": y > 2}

    @tf.function(input_signature=[tf.TensorSpec((2,), tf.bfloat16, name="x")])
    def twice(self, x):
        return x + x

    @tf.function(input_signature=[tf.TensorSpec((None,), tf.string, name="text")])
    def echo(self, text):
        return {"text": tf.identity(text), "size": tf.strings.length(text)}

    @tf.function(input_signature=[tf.TensorSpec((), tf.int64, name="count")])
    def ones(self, count):
        return tf.fill([count], tf.constant(1, tf.uint8))


model = Mixed()
signatures = {
    "serving_default": model.serve,
    "twice": model.twice,
    "echo": model.echo,
    "ones": model.ones,
}
tf.saved_model.save(model, f"{sys.argv[1]}/mixed", signatures)
with tf.Graph().as_default() as graph:
    tf.identity(tf.compat.v1.placeholder(tf.float32, (None, 2), "x") + 1, "y")
tf.io.write_graph(graph, sys.argv[1], "frozen.pb", as_text=False)
tf.io.write_graph(graph, sys.argv[1], "frozen.pbtxt")

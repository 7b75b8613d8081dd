"""Writes model/ and expected.txt. Run it here, with a Python that has tensorflow-cpu 2.14.1.

The model is a small classifier with seeded weights. expected.txt holds one input and, on its
second line, what Python's TensorFlow predicts for it.
"""

from pathlib import Path

import tensorflow as tf

EXAMPLE = [0.5, -1.25, 2.0, 0.75]


class Classifier(tf.Module):
    def __init__(self) -> None:
        shapes = [(4, 16), (16,), (16, 3), (3,)]
        self.weights = [
            tf.Variable(tf.random.stateless_normal(shape, seed=(1, index), stddev=0.4))
            for index, shape in enumerate(shapes)
        ]

    @tf.function(input_signature=[tf.TensorSpec((None, 4), name="x")])
    def __call__(self, x: tf.Tensor) -> tf.Tensor:
        hidden = tf.nn.relu(tf.nn.bias_add(x @ self.weights[0], self.weights[1]))
        return tf.nn.softmax(tf.nn.bias_add(hidden @ self.weights[2], self.weights[3]))


if __name__ == "__main__":
    model = Classifier()
    tf.saved_model.save(model, "model", signatures=model.__call__)
    prediction = model(tf.constant([EXAMPLE]))[0].numpy()
    lines = [" ".join(map(str, EXAMPLE)), " ".join(f"{value:.4f}" for value in prediction)]
    Path("expected.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")

"""Finding the ops that a model needs, without TensorFlow."""

from tflibs.model.reader import read_model

__all__ = ["read_model"]

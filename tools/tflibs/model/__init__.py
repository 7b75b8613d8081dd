"""Reading a model's ops and signatures, without TensorFlow."""

from tflibs.model.examine import examine_model, read_model
from tflibs.model.signatures import read_interface

__all__ = ["examine_model", "read_interface", "read_model"]

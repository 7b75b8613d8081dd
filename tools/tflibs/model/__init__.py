"""Reading a model's ops and signatures, without TensorFlow."""

from tflibs.model.examine import examine_model, read_model
from tflibs.model.signatures import Interface, Signature, Tensor, read_interface

__all__ = [
    "Interface",
    "Signature",
    "Tensor",
    "examine_model",
    "read_interface",
    "read_model",
]

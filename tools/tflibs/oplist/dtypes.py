"""TensorFlow's data types, by name and by number."""

from __future__ import annotations

# Keyed by their numbers in TensorFlow's file formats.
TYPE_NAMES = {
    1: "float",
    2: "double",
    3: "int32",
    4: "uint8",
    5: "int16",
    6: "int8",
    7: "string",
    8: "complex64",
    9: "int64",
    10: "bool",
    11: "qint8",
    12: "quint8",
    13: "qint32",
    14: "bfloat16",
    15: "qint16",
    16: "quint16",
    17: "uint16",
    18: "complex128",
    19: "half",
    20: "resource",
    21: "variant",
    22: "uint32",
    23: "uint64",
    24: "float8_e5m2",
    25: "float8_e4m3fn",
}
_REFERENCE_OFFSET = 100
_SPELLINGS = {name: name for name in TYPE_NAMES.values()} | {
    "float16": "half",
    "float32": "float",
    "float64": "double",
}


def type_named(spelling: str) -> str | None:
    """Our name for a type such as `float32`, `DT_FLOAT` or `float_ref`."""
    return _SPELLINGS.get(spelling.lower().removeprefix("dt_").removesuffix("_ref"))


def type_numbered(number: int) -> str | None:
    """Our name for a type's number. A reference type counts as the type that it refers to."""
    return TYPE_NAMES.get(number) or TYPE_NAMES.get(number - _REFERENCE_OFFSET)

"""A signature's tensors as NumPy arrays: read, made up, converted, written and compared."""

from __future__ import annotations

import math
import os
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tflibs.model.signatures import Tensor
from tflibs.oplist.dtypes import TYPE_NAMES
from tflibs.sdk.library import Raw
from tflibs.support.errors import InputError
from tflibs.support.text import listed, quoted
from tflibs.support.userfiles import open_regular

Array = NDArray[Any]

# Where NumPy has another name. It lacks bfloat16, which is the upper half of a float32.
_NUMPY_NAMES = {"float": "float32", "bfloat16": "float32", "string": "S"}
_NUMBERS = {name: number for number, name in TYPE_NAMES.items()}
# Of an output's largest value. Other types must be equal.
_TOLERANCES = {
    "float": 1e-4,
    "complex64": 1e-4,
    "double": 1e-9,
    "complex128": 1e-9,
    "half": 1e-2,
    "bfloat16": 5e-2,
}
_BATCH, _OTHER_SIZE = 1, 32
_MAX_BYTES = 4 << 30


def describe(dtype: object, shape: tuple[int | None, ...] | None) -> str:
    sizes = ", ".join("?" if size is None else str(size) for size in shape or ())
    return f"{dtype} of any shape" if shape is None else f"{dtype} [{sizes}]"


def numpy_type(key: str, dtype: str | None) -> np.dtype[Any]:
    try:
        return np.dtype(_NUMPY_NAMES.get(dtype or "", dtype or "unknown"))
    except TypeError:
        raise InputError(
            f"{quoted(key)} has the type {dtype}, which a .npz file cannot hold",
            "use another --signature, or run it from a program",
        ) from None


def read_npz(path: Path) -> dict[str, Array]:
    with open_regular(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > _MAX_BYTES:
                    raise InputError(f"{path} holds over {_MAX_BYTES >> 30} GiB", "use fewer rows")
                arrays = {
                    name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                    for name in archive.namelist()
                }
        # NumPy's reader of headers passes on what Python's own parser raises.
        except (
            zipfile.BadZipFile,
            zlib.error,
            ValueError,
            EOFError,
            RuntimeError,
            MemoryError,
            SyntaxError,
            TokenError,
        ) as error:
            raise InputError(
                f"{path} is no .npz file of plain arrays ({str(error)[:100]})",
                "write it with numpy.savez(file, KEY=array), with strings as dtype 'S'",
            ) from None
    return {
        key: np.char.encode(x, errors="replace") if x.dtype.kind == "U" else x
        for key, x in arrays.items()
    }


def write_npz(path: Path, arrays: Mapping[str, Array]) -> None:
    """`numpy.savez` would take a key such as `file` for its own argument."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name}.{os.getpid()}.tflibs-tmp")
    try:
        with zipfile.ZipFile(partial, "w") as archive:
            for key, array in arrays.items():
                with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                    np.lib.format.write_array(member, array)
        partial.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot write {path} ({error.strerror})", "check the path and the free disk space"
        ) from None
    finally:
        with suppress(OSError):
            partial.unlink()


def check_keys(
    path: Path, found: Mapping[str, Array], keys: Mapping[str, Tensor], *, whole: bool
) -> None:
    """With `whole`, the file must have every key."""
    unknown, missing = sorted(found.keys() - keys.keys()), sorted(keys.keys() - found.keys())
    if unknown or (missing and (whole or not found)):
        cause = (
            f"has {listed(unknown)}, which the signature lacks"
            if unknown
            else f"lacks {listed(missing)}"
        )
        raise InputError(
            f"{path} {cause}", f"use the keys {listed(list(keys))}" if keys else "leave it out"
        )


def random_inputs(tensors: Mapping[str, Tensor]) -> dict[str, Array]:
    """Floats in [0, 1), and integers of 0 or 1, which suit masks and indices alike."""
    generator, arrays = np.random.default_rng(0), {}
    for key, tensor in tensors.items():
        dtype = numpy_type(key, tensor.dtype)
        shape = [
            (_OTHER_SIZE if axis else _BATCH) if size is None else size
            for axis, size in enumerate(tensor.shape or ())
        ]
        if tensor.shape is None or math.prod(shape) * 8 > _MAX_BYTES:
            kind = describe(tensor.dtype, tensor.shape)
            raise InputError(
                f"no values can be made up for {quoted(key)}, which is {kind}",
                "give them with --inputs",
            )
        if dtype.kind in "fc":
            values: Array = generator.random(shape)
        else:
            values = generator.integers(1000 if dtype.kind == "S" else 2, size=shape)
        arrays[key] = np.asarray(values).astype(dtype)
    return arrays


def fitted(key: str, array: Array, tensor: Tensor) -> Array:
    """In the input's type. Floats are rounded, and any other value must stay as it is."""
    dtype = numpy_type(key, tensor.dtype)
    kinds = {"f": "fiu", "c": "cfiu", "i": "iub", "u": "iub", "b": "b", "S": "S"}[dtype.kind]
    fits = array.dtype.kind in kinds and (
        tensor.shape is None
        or (
            len(tensor.shape) == array.ndim
            and all(size in (None, x) for size, x in zip(tensor.shape, array.shape, strict=True))
        )
    )
    wanted = describe(tensor.dtype, tensor.shape)
    if not fits:
        given = describe(array.dtype, array.shape)
        raise InputError(f"the input {quoted(key)} cannot be {given}", f"give {wanted}")
    with np.errstate(over="ignore"):
        converted = array.astype(dtype)
    kept = (
        np.isfinite(converted) == np.isfinite(array) if dtype.kind in "fc" else converted == array
    )
    if not np.all(kept):
        raise InputError(f"the input {quoted(key)} has values out of range", f"give {wanted}")
    return converted


def to_raw(array: Array, dtype: str) -> Raw:
    if dtype == "string":
        return Raw(_NUMBERS[dtype], array.shape, [bytes(text) for text in array.flat])
    values = array.reshape(-1)
    if dtype == "bfloat16":
        # To the nearest, and a tie to the even one.
        bits = np.where(np.isnan(values), np.float32("nan"), values).view(np.uint32)
        values = ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16)
    return Raw(_NUMBERS[dtype], array.shape, values.tobytes())


def from_raw(key: str, raw: Raw) -> Array:
    name = TYPE_NAMES.get(raw.type)
    dtype = numpy_type(key, name)
    if not isinstance(raw.data, bytes):
        return np.array(raw.data, dtype).reshape(raw.shape)
    if name == "bfloat16":
        bits = np.frombuffer(raw.data, np.uint16).astype(np.uint32) << 16
        return bits.view(dtype).reshape(raw.shape)
    return np.frombuffer(raw.data, dtype).reshape(raw.shape)


def compare(actual: Array, expected: Array, dtype: str) -> tuple[float | None, str]:
    """The largest error as a share of the largest expected value, and what differs, if anything."""
    kinds = "S" if dtype == "string" else "biufc"
    if actual.shape != expected.shape or expected.dtype.kind not in kinds:
        return (
            None,
            f"is {describe(dtype, actual.shape)}, not {describe(expected.dtype, expected.shape)}",
        )
    error = None
    wrong = actual != expected
    if dtype in _TOLERANCES:
        ours, theirs = (x.astype(np.result_type(x, np.float64)) for x in (actual, expected))
        finite = np.isfinite(ours) & np.isfinite(theirs)
        scale = float(np.abs(theirs[finite]).max(initial=0)) or 1
        shares = np.abs(np.where(finite, ours, 0) - np.where(finite, theirs, 0)) / scale
        error = float(shares.max(initial=0))
        both_nan = np.isnan(ours) & np.isnan(theirs)
        wrong = np.where(finite, shares > _TOLERANCES[dtype], wrong & ~both_nan)
    if not np.any(wrong):
        return error, ""
    first = np.unravel_index(int(np.argmax(wrong)), actual.shape)
    return error, (
        f"differs in {np.count_nonzero(wrong)} of {actual.size} values: at {list(map(int, first))} "
        f"it is {str(actual[first])[:60]}, not {str(expected[first])[:60]}"
    )

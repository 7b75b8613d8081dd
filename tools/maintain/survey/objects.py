"""Reads what a compiled file registers, defines and uses."""

from __future__ import annotations

import re
import struct
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tflibs.host.process import output_of
from tflibs.oplist.dtypes import TYPE_NAMES

# `tflibs::Record` of prelude.h: the kind and the op, then eight attributes with their type sets.
_RECORD = struct.Struct("<c95s" + "24sQ" * 8)
# A few ops are registered through the C API, which leaves no record.
_C_OP = re.compile(r'TF_NewOpDefinitionBuilder\(\s*"(\w+)"')
_C_KERNEL = re.compile(r'TF_NewKernelBuilder\(\s*"(\w+)",\s*tensorflow::DEVICE_CPU')

Constraints = dict[str, frozenset[str]]


@dataclass(frozen=True)
class Symbols:
    """Mangled names. `weak` is the part of `defined` that other objects may define too."""

    defined: frozenset[str]
    weak: frozenset[str]
    undefined: frozenset[str]


@dataclass(frozen=True)
class Registrations:
    """The ops that a file defines, and its CPU kernels with the types that each is limited to."""

    ops: tuple[str, ...] = ()
    kernels: tuple[tuple[str, Constraints], ...] = ()


def _binutils(*command: str | Path) -> str:
    return output_of([str(word) for word in command], fix="install binutils", timeout=3600)


def read_symbols(path: Path) -> Symbols:
    """The global symbols of an object or an archive."""
    by_type: dict[str, set[str]] = {}
    for line in _binutils("nm", "--extern-only", "--portability", "--no-sort", path).splitlines():
        name, _, rest = line.partition(" ")
        by_type.setdefault(rest[:1], set()).add(name)

    def of(types: str) -> frozenset[str]:
        return frozenset(name for letter in types for name in by_type.get(letter, ()))

    return Symbols(defined=of("BCDRTVWiu"), weak=of("VWu"), undefined=of("U"))


def demangle(symbols: list[str]) -> list[str]:
    """The C++ names of `symbols`, in order."""
    with tempfile.TemporaryDirectory() as folder:
        names = Path(folder, "names")
        names.write_text("\n".join(symbols), encoding="utf-8")
        return _binutils("c++filt", f"@{names}").splitlines() if symbols else []


def read_registrations(source: Path, compiled: Path) -> Registrations:
    """What `source` registers. `compiled` is its object, built with every record kept."""
    with tempfile.TemporaryDirectory() as folder:
        section = Path(folder, "section")
        _binutils("objcopy", "-O", "binary", "--only-section=.tflibs", compiled, section)
        recorded = parse_records(section.read_bytes())
    text = source.read_text(encoding="utf-8", errors="replace")
    return Registrations(
        ops=(*recorded.ops, *_C_OP.findall(text)),
        kernels=(*recorded.kernels, *((op, {}) for op in _C_KERNEL.findall(text))),
    )


def parse_records(section: bytes) -> Registrations:
    """Reads the section `.tflibs`."""
    ops, kernels = [], []
    for kind, op, *fields in _RECORD.iter_unpack(section):
        if kind == b"O":
            ops.append(_text(op))
        elif kind == b"K":
            constraints = {
                _text(attr): frozenset(name for bit, name in TYPE_NAMES.items() if bits >> bit & 1)
                for attr, bits in zip(fields[::2], fields[1::2], strict=True)
                if bits
            }
            kernels.append((_text(op), constraints))
    return Registrations(tuple(ops), tuple(kernels))


def _text(field: bytes) -> str:
    return field.rstrip(b"\0").decode()

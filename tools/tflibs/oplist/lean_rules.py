"""The data and the pure functions with which the lean rules choose what to compile."""

from __future__ import annotations

import functools

import starlark_go

from tflibs.resources import lean_dir
from tflibs.rule_data import interpreter_with

_DATA = ["runtime", "gpu", "gpu_preambles", "file_map", "op_map", "gpu_map", "release"]
_FUNCTIONS = ["types", "selection", "grouping", "cuda/placement", "cuda/selection"]


@functools.cache
def lean_rules(version: str) -> starlark_go.Starlark:
    """An interpreter that has them all, for a release such as "2.14.1"."""
    folder = lean_dir(version)
    data = [folder / f"{name}.bzl" for name in _DATA]
    return interpreter_with(*data, *(folder.parent / f"{name}.bzl" for name in _FUNCTIONS))

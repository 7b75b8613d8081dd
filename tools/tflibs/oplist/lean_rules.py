"""The data and the pure functions with which the lean rules choose what to compile."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from tflibs.support.resources import lean_dir
from tflibs.support.rule_data import interpreter_with

if TYPE_CHECKING:
    from starlark_go import Starlark


@functools.cache
def lean_rules(version: str) -> Starlark:
    """An interpreter that has them all, for a release such as "2.14.1"."""
    folder = lean_dir(version)
    cuda = folder.parent / "cuda"
    return interpreter_with(folder / "release.bzl", cuda / "placement.bzl", cuda / "selection.bzl")

"""Reads the data that the Starlark rules hold, so that Python keeps no second copy of it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import starlark_go

_LOAD = re.compile(r"^load\(.*\)$", re.MULTILINE)


def interpreter_with(*files: Path) -> starlark_go.Starlark:
    """Runs the files. Each must follow those that it loads. A `struct` becomes a dict."""
    interpreter = starlark_go.Starlark()
    interpreter.exec("struct = dict")
    for file in files:
        interpreter.exec(_LOAD.sub("", file.read_text(encoding="utf-8")), filename=file.name)
    return interpreter


def evaluate(expression: str, *files: Path) -> Any:
    """An expression's value after the files."""
    return interpreter_with(*files).eval(expression)

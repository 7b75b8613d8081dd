"""Reads the data that the Starlark rules hold, so that Python keeps no second copy of it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import starlark_go


def evaluate(expression: str, *files: Path) -> Any:
    """An expression's value after the files, which load nothing. A `struct` becomes a dict."""
    interpreter = starlark_go.Starlark()
    interpreter.exec("struct = dict")
    for file in files:
        interpreter.exec(file.read_text(encoding="utf-8"), filename=file.name)
    return interpreter.eval(expression)

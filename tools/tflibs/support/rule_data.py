"""Reads the data that the Starlark rules hold, so that Python keeps no second copy of it."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tflibs.support.resources import rules_dir

if TYPE_CHECKING:
    from starlark_go import Starlark

LOAD = re.compile(r'^load\(\s*"([^"]*)"([^)]*)\)\n?', re.MULTILINE)
LOADED_NAME = re.compile(r'(?:(\w+) = )?"(\w+)"')
# A string, which stays, or what JSON spells otherwise or forbids.
_NO_JSON = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")|True|False|None|#.*|,(?=\s*[]}])')
_JSON_WORDS = {"True": "true", "False": "false", "None": "null"}


def literal(name: str, file: Path) -> Any:
    """A constant that is written out in full. It needs no Starlark, which reserves 4 GB."""
    text = file.read_text(encoding="utf-8").partition(f"\n{name} = ")[2]
    # As JSON, an op map is read seven times as fast as by `ast.literal_eval`.
    text = _NO_JSON.sub(lambda found: found[1] or _JSON_WORDS.get(found[0], ""), text)
    return json.JSONDecoder().raw_decode(text)[0]


@cache
def systems() -> Mapping[str, Any]:
    """The table of platforms, which explains its columns."""
    return dict(literal("SYSTEMS", rules_dir() / "private/platforms.bzl"))


def evaluate(expression: str, *files: Path) -> Any:
    """An expression's value, given the names of the files and of those that they load."""
    return interpreter_with(*files).eval(expression)


def interpreter_with(*files: Path) -> Starlark:
    """Runs the files, each after those that it loads. A `struct` becomes a dict."""
    from starlark_go import Starlark

    interpreter = Starlark()
    interpreter.exec("struct = dict")
    # For each file that has run, the variable that holds its names, which a later file may reuse.
    modules: dict[Path, str] = {}

    def run(file: Path) -> str:
        if file not in modules:
            text = LOAD.sub(lambda load: bind(file, load), file.read_text(encoding="utf-8"))
            interpreter.exec(text, filename=file.name)
            modules[file] = f"_module_{len(modules)}"
            names = ", ".join(f"{name} = {name}" for name in interpreter.globals())
            interpreter.exec(f"{modules[file]} = dict({names})")
        return modules[file]

    def bind(file: Path, load: re.Match[str]) -> str:
        """Assignments in place of a `load`, on as many lines. Other modules' rules are no data."""
        package, _, name = load[1].partition(":")
        folder = rules_dir() / package.removeprefix("//tf_targets").lstrip("/")
        assignments = [
            f"{alias or symbol} = {run((folder if package else file.parent) / name)}[{symbol!r}]"
            for alias, symbol in LOADED_NAME.findall(load[2])
            if not package.startswith("@")
        ]
        return "; ".join(assignments) + "\n" * load[0].count("\n")

    for file in files:
        run(file)
    return interpreter

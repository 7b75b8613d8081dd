"""Parses Starlark without running it."""

from __future__ import annotations

import contextlib
from pathlib import PurePosixPath

import starlark_go

_STARLARK_NAMES = ("BUILD", "WORKSPACE")
_STARLARK_SUFFIXES = (".bzl", ".bazel", ".BUILD")

# starlark-go parses, resolves names, then runs. An undefined name stops it after the parse.
_STOP = "\n\n_tflibs_parse_only_\n"


def is_starlark(name: str) -> bool:
    path = PurePosixPath(name)
    return path.name in _STARLARK_NAMES or path.suffix in _STARLARK_SUFFIXES


def syntax_error(name: str, content: bytes) -> str | None:
    """The first syntax error as `NAME:LINE:COLUMN: message`, if there is one."""
    source = content.decode("utf-8-sig", errors="replace")
    try:
        with contextlib.suppress(starlark_go.ResolveError):
            starlark_go.Starlark().exec(source + _STOP, filename=name)
    except starlark_go.SyntaxError as error:
        return str(error)
    return None

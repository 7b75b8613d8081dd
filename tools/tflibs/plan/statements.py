"""The Starlark statements that a plan holds, for the templates to print."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

_REPOSITORY_RULES = {
    "git_repository": "@bazel_tools//tools/build_defs/repo:git.bzl",
    "http_archive": "@bazel_tools//tools/build_defs/repo:http.bzl",
}


@dataclass(frozen=True)
class Code:
    """Starlark that is printed as it is, so a user's text may only be the string `appended`."""

    text: str
    appended: str = ""


@dataclass(frozen=True)
class Load:
    file: str
    symbols: tuple[str, ...]
    why: str = ""


@dataclass(frozen=True)
class Call:
    function: str
    arguments: Mapping[str, Value] = field(default_factory=dict)
    positional: tuple[str, ...] = ()
    # The variable that takes the result.
    result: str = ""
    why: str = ""


Value = bool | str | Code | Mapping[str, "Value"] | tuple["Value", ...]
Statement = Load | Call


def call(function: str, why: str = "", **arguments: Any) -> Call:
    """A call with the arguments that are not empty, in buildifier's order."""
    names = sorted(arguments, key=lambda name: (name not in ("name", "module_name"), name))
    return Call(function, {name: arguments[name] for name in names if arguments[name]}, why=why)


def with_loads(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Loads each of Bazel's own repository rules where it is first needed."""
    unloaded = dict(_REPOSITORY_RULES)
    for statement in statements:
        if isinstance(statement, Call) and statement.function in unloaded:
            yield Load(unloaded.pop(statement.function), (statement.function,))
        yield statement

"""The script that stands in for `bazel` on the machine without network."""

from __future__ import annotations

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

import jinja2

_TEMPLATE = Path(__file__).with_name("bazel.sh.j2")


def render_script(
    prefix: Path | None, command: Sequence[str], repositories: Mapping[str, str]
) -> str:
    """`command` runs the Bazel at `prefix`; `repositories` maps names to their archives' hashes."""
    environment = jinja2.Environment(
        trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["word"] = shlex.quote
    return environment.from_string(_TEMPLATE.read_text(encoding="utf-8")).render(
        tools=[prefix.name] if prefix else [],
        command=[_relocated(word, str(prefix)) for word in command] or ["bazel"],
        repositories=repositories,
    )


def _relocated(word: str, prefix: str) -> str:
    return '"$tool"'.join(shlex.quote(part) if part else "" for part in word.split(prefix))

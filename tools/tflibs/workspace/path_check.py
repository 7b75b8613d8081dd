"""Paths in which Bazel cannot run."""

from __future__ import annotations

import re
from pathlib import Path

from tflibs.support.errors import InputError
from tflibs.support.versions import parse_version

# What a path may not have, and the first Bazel that takes it.
_LIMITS = (
    (re.compile(" "), "a space", "7.4"),
    (re.compile(r"[^\x00-\x7f]"), "a character outside ASCII", "8.1"),
)


def path_problem(root: Path, version: str) -> InputError | None:
    """Why that version of Bazel cannot run in the workspace, as `cause` and `fix`."""
    path = str(root.resolve())  # Bazel resolves links too.
    for pattern, what, fixed_in in _LIMITS:
        if pattern.search(path) and (0,) < parse_version(version) < parse_version(fixed_in):
            return InputError(
                f"Bazel {version} cannot run in {path!r}, which has {what}",
                "move the workspace to a path of ASCII characters without spaces",
            )
    return None

"""Whether a repository already uses Bzlmod, and with which Bazel."""

from __future__ import annotations

import re
from pathlib import Path

from tflibs.support.tables import load_table
from tflibs.support.versions import within
from tflibs.workspace.blocks import split_block
from tflibs.workspace.changes import read_file
from tflibs.workspace.layout import MODULE_FILE, WORKSPACE_FILES


def uses_bzlmod(root: Path) -> bool:
    """Bazel 7 itself writes a MODULE.bazel of comments into any workspace."""
    theirs = split_block(MODULE_FILE, read_file(root / MODULE_FILE) or b"")[1]
    return bool(re.search(rb"^[^#\n]*\b(module|bazel_dep|use_\w+|include)\(", theirs, re.M))


def uses_workspace(root: Path) -> bool:
    """Whether a WORKSPACE file has text of the user's."""
    return any(split_block(x, read_file(root / x) or b"")[1].strip() for x in WORKSPACE_FILES)


def bazel_for_bzlmod(root: Path) -> str:
    """The tested Bazel of the major version that wrote the lock file."""
    lock = read_file(root / f"{MODULE_FILE}.lock") or b""
    match = re.search(rb'"lockFileVersion":\s*(\d{1,4})', lock)
    rows = load_table("switches")["bazel_by_lock_file"].items()
    return next(str(x) for span, x in rows if within(match[1].decode() if match else "0", span))

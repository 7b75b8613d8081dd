"""Works out every change that a plan asks of a workspace, before any is made."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tflibs.errors import TflibsError
from tflibs.plan import Plan
from tflibs.render import render_plan
from tflibs.workspace.bazel_version import (
    BAZEL_VERSION_FILE,
    judge_bazel_version,
    read_bazel_version,
)
from tflibs.workspace.blocks import END, merge_block
from tflibs.workspace.changes import Change, apply, needed, read_file, remove_leftovers
from tflibs.workspace.rules_folder import BUILD_FILE, FOLDER, GITIGNORE, MACHINE_RC, folder_changes
from tflibs.workspace.syntax import is_starlark, syntax_error

RC_FILE = ".bazelrc"
# In the order that Bazel prefers them.
WORKSPACE_FILES = ("WORKSPACE.bazel", "WORKSPACE")
MODULE_FILE = "MODULE.bazel"

_CXX_STANDARD = re.compile(rb"^\s*(?:build|common)\s[^#\n]*-std=(?:c|gnu)\+\+(\d\d)", re.MULTILINE)


@dataclass(frozen=True)
class Update:
    """The changes that a workspace needs, in order, and what its owner should know."""

    changes: tuple[Change, ...]
    warnings: tuple[str, ...]


def plan_update(root: Path, plan: Plan, master: Path) -> Update:
    """Reads the workspace and writes nothing. `master` is the folder of rules to copy."""
    rendered = render_plan(plan)
    generated = [
        Change(GITIGNORE, rendered.gitignore.encode()),
        Change(BUILD_FILE, rendered.build_file.encode()),
    ]
    changes = folder_changes(root, master, generated)
    for change in changes:
        if change.content is not None and is_starlark(change.name):
            _require_starlark(change.name, change.content)

    warnings: list[str] = []
    shared: list[Change] = []
    blocks = {_workspace_file(root): rendered.workspace_block, MODULE_FILE: rendered.module_block}
    for name, block in blocks.items():
        _require_starlark(name, block.encode())
        merged = merge_block(name, read_file(root / name) or b"", block)
        # Old Bazels accept text that starlark-go does not, so the user's part only gets a warning.
        if error := syntax_error(name, merged):
            warnings.append(f"{error} (in your own text, outside the tflibs block)")
        shared.append(Change(name, merged))

    # At the top, so that the user's own flags override ours.
    rc = merge_block(RC_FILE, read_file(root / RC_FILE) or b"", rendered.rc_block, at_top=True)
    warnings += _older_standard_warning(rc, plan.release.cxx_standard)
    shared.append(Change(RC_FILE, rc))

    if version := read_bazel_version(root):
        warnings += judge_bazel_version(version, plan.release)
    else:
        comments = read_file(root / BAZEL_VERSION_FILE) or b""
        shared.append(Change(BAZEL_VERSION_FILE, f"{plan.release.bazel}\n".encode() + comments))
    return Update((*changes, *needed(root, shared)), tuple(warnings))


def write_update(root: Path, changes: Sequence[Change], machine_rc: str) -> None:
    """Makes the changes, refreshes the machine's rc file, and clears up after a killed run."""
    machine = needed(root, [Change(MACHINE_RC, os.fsencode(machine_rc))])
    apply(root, [*changes, *machine])
    linked = {Path(os.path.realpath(root / change.name)).parent for change in changes}
    remove_leftovers({root, *linked, *(root / FOLDER).glob("**/")})


def _workspace_file(root: Path) -> str:
    """The one that Bazel reads: a new WORKSPACE.bazel would hide the user's WORKSPACE."""
    return next((name for name in WORKSPACE_FILES if (root / name).is_file()), WORKSPACE_FILES[0])


def _require_starlark(name: str, content: bytes) -> None:
    if error := syntax_error(name, content):
        raise TflibsError(
            f"tflibs would write invalid Starlark ({error})", "report this as a bug in tflibs"
        )


def _older_standard_warning(rc: bytes, needed_standard: str) -> list[str]:
    standards = [match.decode() for match in _CXX_STANDARD.findall(rc.partition(END)[2])]
    if not standards or (standards[-1] != "98" and int(standards[-1]) >= int(needed_standard)):
        return []
    return [
        f"your {RC_FILE} selects C++{standards[-1]} after the tflibs block, "
        f"and TensorFlow's C++ headers need C++{needed_standard}"
    ]

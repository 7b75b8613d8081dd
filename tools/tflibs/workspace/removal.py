"""Works out the changes that take tflibs out of a workspace again."""

from __future__ import annotations

from pathlib import Path

from tflibs.support.errors import InputError
from tflibs.support.files import locked
from tflibs.workspace.bazel_version import remove_bazel_version
from tflibs.workspace.blocks import remove_block
from tflibs.workspace.changes import Change, apply, needed, read_file, remove_leftovers
from tflibs.workspace.config_file import restore_config
from tflibs.workspace.edits import edit_warning, save_edits, save_machine_edit
from tflibs.workspace.layout import BLOCK_FILES, FOLDER, MACHINE_CONFIG, MACHINE_RC, MANIFEST
from tflibs.workspace.manifest import CREATED, Manifest, manifest_change
from tflibs.workspace.ownership import folder_changes, holds_master, read_owned
from tflibs.workspace.update import Update


def remove_tflibs(root: Path, master: Path) -> Update:
    """Leaves the workspace as it was before the first `gen`, and says what that changed."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder", "give --out the workspace")
    if holds_master(root, master):
        raise InputError(
            f"{root / FOLDER} is the master copy of the rules",
            "give --out a workspace that `tflibs gen` copied them into",
        )
    with locked(root, wait_for="`tflibs gen` or `tflibs remove`"):
        if not (owned := read_owned(root)):
            return Update()
        ours = folder_changes(root, owned, [])
        shared = needed(root, [*_without_blocks(root, owned), *restore_config(root, owned)])
        saved = [*save_edits(root, owned, [*shared, *ours]), *save_machine_edit(root)]
        changes = [
            *remove_bazel_version(root, owned),
            *shared,
            Change(MACHINE_CONFIG, None),
            Change(MACHINE_RC, None),
            *ours,
            Change(MANIFEST, None),
        ]
        update = Update(tuple(needed(root, changes)), tuple(saved), tuple(map(edit_warning, saved)))
        remove_leftovers(root, changes)
        # The manifest is whole first and goes last, so that after a kill the next run finishes.
        apply(root, [*saved, *needed(root, [manifest_change(owned)]), *changes])
    return update


def _without_blocks(root: Path, owned: Manifest) -> list[Change]:
    changes = []
    for name in BLOCK_FILES:
        notes = owned.get(name, frozenset())
        if (rest := remove_block(name, read_file(root / name) or b"", notes)) is not None:
            changes.append(Change(name, rest or (None if CREATED in notes else b"")))
    return changes

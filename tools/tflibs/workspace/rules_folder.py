"""The folder `tf_targets/`: the copied rules and the generated files."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from tflibs.support.errors import InputError
from tflibs.workspace.changes import Change, needed
from tflibs.workspace.layout import FOLDER, OPTIONAL
from tflibs.workspace.manifest import Manifest
from tflibs.workspace.ownership import require_our_folder


def folder_changes(root: Path, owned: Manifest, wanted: Sequence[Change]) -> list[Change]:
    """The changes that leave `wanted` in the folder, and nothing else of ours."""
    names = {change.name for change in wanted}
    require_our_folder(root, owned, names)
    writes = needed(root, wanted)
    for change in writes:
        if change.name not in owned and (root / change.name).exists():
            raise InputError(
                f"{change.name} was not written by tflibs, which now needs that name",
                "move the file elsewhere",
            )
    stale = (name for name in sorted(owned.keys() - names) if name.startswith(f"{FOLDER}/"))
    return [*writes, *(Change(name, None) for name in stale)]


def master_changes(root: Path, generated: Sequence[Change]) -> list[Change]:
    """In the master copy of the rules, only generated files ever change."""
    stale = set(OPTIONAL) - {change.name for change in generated}
    return needed(root, [*generated, *(Change(name, None) for name in sorted(stale))])

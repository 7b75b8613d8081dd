"""What is ours in a workspace, also where tflibs 0.1 wrote it and kept no checksums."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Collection, Sequence
from pathlib import Path

from tflibs.config import CONFIG_NAME, format_config, parse_config
from tflibs.support.errors import InputError
from tflibs.support.resources import data_file
from tflibs.workspace.blocks import SPACED, split_block
from tflibs.workspace.changes import TEMPORARY_SUFFIX, Change, needed, read_file
from tflibs.workspace.edits import is_saved_edit
from tflibs.workspace.layout import (
    BAZEL_VERSION_FILE,
    BLOCK_FILES,
    BUILD_FILE,
    FOLDER,
    MACHINE_CONFIG,
    MACHINE_RC,
    MANIFEST,
    OPTIONAL,
    WORKSPACE_FILES,
)
from tflibs.workspace.manifest import CREATED, Manifest, checksum, parse_manifest

_SIGNATURE = b"# Written by `tflibs gen`"


def read_owned(root: Path) -> Manifest:
    """The manifest, with all that an older or a lost one leaves unsaid filled in."""
    content = read_file(root / MANIFEST) if (root / FOLDER).is_dir() else None
    owned = parse_manifest(content or b"")
    if CONFIG_NAME in owned:
        return owned
    shared = _shared_without_manifest(root)
    rules = parse_manifest(data_file("rules-0.1.txt").read_bytes())
    generated = _generated_files(root) if (root / FOLDER).is_dir() else {}
    # Python's usual .gitignore kept the manifest of 0.1 out of clones. A checkout never has one.
    if content is None and shared and BUILD_FILE in generated and not _is_checkout(root):
        owned = {name: words for name, words in rules.items() if (root / name).exists()} | generated
    known = rules | generated
    return shared | {name: words or known.get(name, words) for name, words in owned.items()}


def folder_changes(root: Path, owned: Manifest, wanted: Sequence[Change]) -> list[Change]:
    """The changes that leave `wanted` in the folder, and nothing else of ours."""
    names = {change.name for change in wanted}
    _require_our_folder(root, owned, names)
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


def _require_our_folder(root: Path, owned: Manifest, names: Collection[str]) -> None:
    """Refuses a folder of the user's, and links in the place of what is ours or is in `names`."""
    folder = root / FOLDER
    known = (root / MANIFEST).exists() or BUILD_FILE in owned
    if not known and os.path.lexists(folder) and not _is_vacant(folder):
        raise InputError(
            f"{folder} was not written by tflibs (it has no {Path(MANIFEST).name})",
            "rename it, or choose another workspace with --out",
        )
    inside = {
        name for name in (*owned, *names, MANIFEST, MACHINE_CONFIG, MACHINE_RC) if "/" in name
    }
    folders = {name[:end] for name in inside for end, char in enumerate(name) if char == "/"}
    for name in sorted({*inside, *folders} - {FOLDER}):
        if (root / name).is_symlink():
            raise InputError(
                f"{name} belongs to tflibs, but a symbolic link leads it elsewhere",
                "remove the link",
            )


def holds_master(root: Path, master: Path) -> bool:
    """Whether the workspace's folder is the master copy of the rules."""
    return (root / FOLDER).is_dir() and (root / FOLDER).samefile(master)


def _is_checkout(root: Path) -> bool:
    return (root / "tools/tflibs").is_dir()


def _generated_files(root: Path) -> Manifest:
    """They depend on the plan, so nothing shows whether they were edited."""
    names = (BUILD_FILE, f"{FOLDER}/.gitignore", *OPTIONAL)
    contents = {name: read_file(root / name) or b"" for name in names}
    return {
        name: frozenset({checksum(content)})
        for name, content in contents.items()
        if _SIGNATURE in content
    }


def _shared_without_manifest(root: Path) -> Manifest:
    """Takes the blocks as they are, and a file that holds nothing else as created by `gen`."""
    owned: Manifest = {}
    new, old = WORKSPACE_FILES
    for name in BLOCK_FILES:
        block, outside = split_block(name, read_file(root / name) or b"")
        if block is not None:
            # `gen` creates WORKSPACE only beside WORKSPACE.bazel.
            created = not outside and (name != old or new in owned)
            owned[name] = frozenset({checksum(block), CREATED if created else SPACED})
    if owned:
        owned[BAZEL_VERSION_FILE] = frozenset({CREATED})
        with contextlib.suppress(InputError):
            written = format_config(parse_config(read_file(root / CONFIG_NAME) or b"")).encode()
            if checksum(written) == checksum(read_file(root / CONFIG_NAME) or b""):
                owned[CONFIG_NAME] = frozenset({checksum(written), CREATED})
    return owned


def _is_vacant(folder: Path) -> bool:
    """Whether it holds no more than a killed first run, `git checkout` or `remove` leaves."""
    return folder.is_dir() and all(
        (path.is_dir() and not path.is_symlink())
        or path.name.endswith(TEMPORARY_SUFFIX)
        or is_saved_edit(path)
        or path in (folder.parent / MACHINE_CONFIG, folder.parent / MACHINE_RC)
        for path in folder.rglob("*")
    )

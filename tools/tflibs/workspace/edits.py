"""Saves what the user edited in a file or block of ours, before that is replaced or removed."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from tflibs.workspace.blocks import split_block
from tflibs.workspace.changes import Change, read_file
from tflibs.workspace.layout import BAZEL_VERSION_FILE, BLOCK_FILES, MACHINE_RC
from tflibs.workspace.manifest import Manifest, checksum

_SUFFIX = ".edited"
_SEAL = re.compile(rb"\n# Checksum: (\w+)\n")


def our_part(name: str, content: bytes | None) -> bytes | None:
    """A file's block where it is shared, and else all of it."""
    return split_block(name, content or b"")[0] if name in BLOCK_FILES else content


def save_edits(root: Path, owned: Manifest, changes: Iterable[Change]) -> Iterator[Change]:
    """A copy of each file whose edit one of the changes would lose."""
    for change in changes:
        content = read_file(root / change.name)
        old, new = our_part(change.name, content), our_part(change.name, change.content)
        # The version is only ever changed where it is still ours.
        if old is None or change.name not in owned or change.name == BAZEL_VERSION_FILE:
            continue
        if checksum(old) not in {*owned[change.name], checksum(new or b"")}:
            yield saved_copy(root, change.name)


def sealed(content: bytes) -> bytes:
    """The machine's rc file carries its own checksum, since the manifest is shared."""
    return content + f"\n# Checksum: {checksum(content)}\n".encode()


def save_machine_edit(root: Path) -> Iterator[Change]:
    content = read_file(root / MACHINE_RC) or b""
    if (seal := _SEAL.search(content)) and content != sealed(content[: seal.start()]):
        yield saved_copy(root, MACHINE_RC)


def saved_copy(root: Path, name: str) -> Change:
    """NAME.edited, or a numbered name where that holds an earlier edit."""
    content = read_file(root / name)
    copies = (f"{name}{_SUFFIX}{f'-{n}' if n > 1 else ''}" for n in itertools.count(1))
    free = next(
        copy
        for copy in copies
        if not os.path.lexists(root / copy) or read_file(root / copy) == content
    )
    return Change(free, content, copy_of=name)


def is_saved_edit(path: Path) -> bool:
    return path.suffix.partition("-")[0] == _SUFFIX


def edit_warning(copy: Change) -> str:
    where = "the tflibs block of " if copy.copy_of in BLOCK_FILES else ""
    return f"{where}{copy.copy_of} was edited, so tflibs keeps your version as {copy.name}"

"""Measures and trims Bazel's disk cache. Before 7.4, Bazel never removes anything from it.

A build may run meanwhile. Bazel puts each entry in place with one rename, and takes a result
whose file is gone as a miss. So whole files can go at any time, but folders must stay.
"""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tflibs.support.errors import InputError, TflibsError

# Results are in ac/ and their files in cas/. Old Bazels put all into the top folder.
_ENTRY = re.compile(r"((ac|cas)/([0-9a-f]{2}/)?|ac_|cas_|)[0-9a-f]{64}")
# A file that Bazel is still writing, or that a killed build left.
_UNFINISHED = re.compile(r"(tmp/)?[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_FOLDER = re.compile(r"tmp|(ac|cas)(/[0-9a-f]{2})?")
_ABANDONED_AFTER_NS = 3600 * 10**9


@dataclass(frozen=True)
class Usage:
    files: int = 0
    bytes: int = 0


@dataclass(frozen=True, order=True)
class _File:
    last_use: int
    path: str
    size: int
    finished: bool


def measure(folder: Path) -> Usage:
    """What the cache holds. No file is opened, so none counts as used."""
    return _usage(_files(folder))


def trim(folder: Path, limit: int) -> tuple[Usage, Usage]:
    """Removes the least recently used entries down to `limit` bytes: what stays, and what went."""
    files = sorted(_files(folder))
    total, now = _usage(files).bytes, time.time_ns()
    kept: list[_File] = []
    removed: list[_File] = []
    for file in sorted(files, key=lambda file: file.finished):
        if file.finished:
            unwanted = total > limit or not limit
        else:
            unwanted = now - file.last_use > _ABANDONED_AFTER_NS
        if unwanted and _remove(file):
            total -= file.size
            removed.append(file)
        else:
            kept.append(file)
    return _usage(kept), _usage(removed)


def require_cache(folder: Path) -> None:
    """Refuses a folder that a user names unless it is a disk cache, or empty."""
    try:
        names = [path.name for path in folder.iterdir()]
    except OSError as error:
        fix = "name the folder that Bazel's --disk_cache names"
        raise InputError(f"cannot read {folder} ({error.strerror})", fix) from None
    if names and not any(re.fullmatch(r"ac|cas|ac_[0-9a-f]{64}", name) for name in names):
        raise InputError(
            f"{folder} is no disk cache of Bazel's", "name the folder that holds ac/ and cas/"
        )


def _usage(files: list[_File]) -> Usage:
    return Usage(len(files), sum(file.size for file in files))


def _files(folder: Path) -> list[_File]:
    try:
        return list(_files_below(os.fspath(folder), ""))
    except OSError as error:
        raise TflibsError(
            f"cannot read {error.filename} ({error.strerror})", "run this as the cache's owner"
        ) from None


def _files_below(folder: str, prefix: str) -> Iterator[_File]:
    """Only files with Bazel's own names. No link is followed."""
    try:
        with os.scandir(folder) as listing:
            children = list(listing)
    except FileNotFoundError:
        return
    for child in children:
        name = prefix + child.name
        finished = bool(_ENTRY.fullmatch(name))
        if _FOLDER.fullmatch(name) and child.is_dir(follow_symlinks=False):
            yield from _files_below(child.path, f"{name}/")
        elif (finished or _UNFINISHED.fullmatch(name)) and child.is_file(follow_symlinks=False):
            try:
                status = child.stat()
            except FileNotFoundError:
                continue
            yield _File(_last_use(status), child.path, status.st_size, finished)


def _last_use(status: os.stat_result) -> int:
    """Bazel 6 only reads an entry that it uses. Later ones also renew its modification time."""
    return max(status.st_atime_ns, status.st_mtime_ns)


def _remove(file: _File) -> bool:
    """Whether the file is gone. One that a build has used since the listing stays."""
    path = Path(file.path)
    try:
        if _last_use(path.stat()) > file.last_use:
            return False
        path.unlink()
    except FileNotFoundError:
        pass
    except OSError as error:
        raise TflibsError(
            f"cannot remove {path} ({error.strerror})", "run this as the cache's owner"
        ) from None
    return True

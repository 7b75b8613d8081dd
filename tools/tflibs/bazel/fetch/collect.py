"""The job of `fetch`: Bazel analyses the build afresh, and what it used goes into the folder."""

from __future__ import annotations

import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from tflibs.bazel.fetch.folder import Contents, check_folder, write_folder
from tflibs.bazel.fetch.resolved import uncached_repositories
from tflibs.bazel.fetch.server import FreshBazel
from tflibs.bazel.pinned import find_tool
from tflibs.bazel.watch import workspace_root
from tflibs.errors import InputError, TflibsError
from tflibs.workspace.bazel_version import version_for

_TARGET_STARTS = ("//", "@", ":")
# Some file systems round a file's time down by this much.
_ROUNDING_SECONDS = 2


def fetch(start: Path, folder: Path, arguments: Sequence[str], *, with_bazel: bool) -> Contents:
    """Adds to `folder` what `bazel build ARGUMENTS` downloads in the workspace around `start`."""
    root = workspace_root(start)
    if root is None:
        raise InputError(
            f"{start} is in no Bazel workspace", "change into one, or run `tflibs gen` first"
        )
    check_folder(folder)
    version = version_for(start)
    flags = [word for word in arguments if not word.startswith(_TARGET_STARTS)]
    targets = [word for word in arguments if word.startswith(_TARGET_STARTS)] or _every_target(root)

    began = time.monotonic()
    with tempfile.TemporaryDirectory(prefix="tflibs-fetch-") as scratch:
        output_base, resolved = Path(scratch, "output"), Path(scratch, "resolved.bzl")
        with FreshBazel(version, start, output_base) as bazel:
            cache = bazel.repository_cache(flags)
            record = f"--experimental_repository_resolved_file={resolved}"
            bazel.analyse([*flags, record, "--", *targets])
        return write_folder(
            folder,
            downloads=_used_entries(cache, time.monotonic() - began),
            repositories=[
                output_base / "external" / name for name in uncached_repositories(resolved)
            ],
            bazel=find_tool("bazel", version) if with_bazel else None,
            bazel_version=version,
        )


def _every_target(root: Path) -> list[str]:
    """`//...`, spelt out where Bazel would follow `bazel-*` links into another output base."""
    if not any(link.is_symlink() for link in root.glob("bazel-*")):
        return ["//..."]
    listing = root / ".bazelignore"
    lines = listing.read_text("utf-8", errors="replace").splitlines() if listing.is_file() else []
    ignored = {root / line.strip() for line in lines}
    targets = []
    for folder, children, files in os.walk(root):
        children[:] = sorted(name for name in children if Path(folder, name) not in ignored)
        if {"BUILD", "BUILD.bazel"} & set(files):
            targets.append(f"//{'/'.join(Path(folder).relative_to(root).parts)}:all")
    return targets


def _used_entries(cache: Path, seconds: float) -> list[Path]:
    """The entries of a repository cache that Bazel added or read lately: it dates each anew."""
    if not cache.is_dir():
        return []
    try:
        # A network file system has a clock of its own.
        with tempfile.NamedTemporaryFile(dir=cache) as probe:
            since = Path(probe.name).stat().st_mtime - seconds - _ROUNDING_SECONDS
        files = sorted(cache.glob("content_addressable/*/*/file"))
        return [file.parent for file in files if file.stat().st_mtime >= since]
    except OSError as error:
        raise TflibsError(
            f"cannot use Bazel's repository cache {cache} ({error.strerror})",
            "add --build=--repository_cache=FOLDER with a folder that you can write",
        ) from None

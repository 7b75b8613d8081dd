"""The file `.bazelversion`. One that exists is the user's, and is never changed."""

from __future__ import annotations

from pathlib import Path

from tflibs.errors import InputError
from tflibs.plan import Release, load_releases
from tflibs.versions import parse_version
from tflibs.workspace.changes import read_file

BAZEL_VERSION_FILE = ".bazelversion"


def read_bazel_version(root: Path) -> str | None:
    """The version that the workspace names, if it names one."""
    text = (read_file(root / BAZEL_VERSION_FILE) or b"").decode("utf-8-sig", errors="replace")
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return next(filter(None, lines), None)


def version_for(folder: Path) -> str:
    """The version named in a folder or above it; else that of the newest buildable release."""
    named = filter(None, map(read_bazel_version, (folder, *folder.parents)))
    return next(named, None) or [each.bazel for each in load_releases() if each.builds][-1]


def judge_bazel_version(version: str, release: Release) -> list[str]:
    """Refuses a Bazel that cannot work, and returns a warning for an untested one."""
    numbers = parse_version(version)
    if len(numbers) == 3 and numbers < parse_version(release.bazel_min):
        raise InputError(
            f"{BAZEL_VERSION_FILE} names Bazel {version}, and TensorFlow {release.version} needs "
            f"{release.bazel_min} or newer",
            f"write {release.bazel} into it",
        )
    if version == release.bazel:
        return []
    return [
        f"{BAZEL_VERSION_FILE} keeps your Bazel {version[:40]!r}; "
        f"TensorFlow {release.version} is tested with {release.bazel}"
    ]

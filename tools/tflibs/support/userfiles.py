"""Opening the files that users name, and quoting from them in messages."""

from __future__ import annotations

import json
import stat
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from tflibs.support.errors import InputError

_LONGEST_QUOTE = 60
MOST_LISTED = 10


def printable(text: object) -> str:
    """`text` with escapes in place of whatever could break a line or steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in str(text))


def quoted(word: str) -> str:
    """A word from a user's file, fit for a one-line message."""
    ellipsis = "..." if len(word) > _LONGEST_QUOTE else ""
    return f"'{printable(word[:_LONGEST_QUOTE])}{ellipsis}'"


def listed(names: Sequence[str]) -> str:
    """Names from a user's file, the first few of many."""
    more = [f"and {len(names) - MOST_LISTED} more"] if len(names) > MOST_LISTED else []
    return ", ".join([*(printable(name[:200]) for name in names[:MOST_LISTED]), *more])


@contextmanager
def reporting_os_errors(path: Path) -> Iterator[None]:
    """Report a failure to find or read `path` as bad input."""
    try:
        yield
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{printable(path)} does not exist", "check the path") from None
    except OSError as error:
        raise InputError(
            f"cannot read {printable(path)}: {error.strerror or error}",
            "check the path and its permissions",
        ) from None


@contextmanager
def open_regular(path: Path) -> Iterator[BinaryIO]:
    """Open a regular file. A pipe or a device is refused unopened, since opening one can block."""
    with reporting_os_errors(path):
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{printable(path)} is a folder", "name a file")
        if not stat.S_ISREG(mode):
            raise InputError(
                f"{printable(path)} is a pipe or a device", "save its content to a file first"
            )
        with path.open("rb") as file:
            yield file


def encoding_of(head: bytes) -> str:
    """The codec for text that starts with these bytes, which drops any byte-order mark."""
    # A log that was rotated while open starts with NULs, which would pass for UTF-32.
    return json.detect_encoding(head if any(head[:4]) else b"")

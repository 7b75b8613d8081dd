"""One `gen` or `remove` at a time in a workspace."""

from __future__ import annotations

import contextlib
import logging
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from tflibs.workspace.changes import temporary_folder

_LOG = logging.getLogger(__name__)


@contextlib.contextmanager
def locked(root: Path, *, create: bool = False) -> Iterator[None]:
    """Waits for any other run. With `create`, a missing folder is made, and stays if it is filled.

    The lock is on the folder itself. The locking libraries need a file, which a kill would leave
    in the user's repository.
    """
    with contextlib.ExitStack() as stack:
        # Windows and some network file systems cannot lock a folder. Any other failure here
        # comes again, with its cause, when the folder is read or written.
        with contextlib.suppress(OSError):
            while not _lock(root, stack, create):
                stack.close()
        yield


def _lock(root: Path, stack: contextlib.ExitStack, create: bool) -> bool:
    """False where the run before made the folder, failed, and removed it again."""
    if sys.platform == "win32":
        return True
    import fcntl

    with contextlib.ExitStack() as made:
        if create:
            made.enter_context(temporary_folder(root))
        folder = os.open(root, os.O_RDONLY)
        stack.callback(os.close, folder)
        # The folder goes while the lock is still held.
        stack.push(made.pop_all())
    try:
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        _LOG.info("waiting for another `tflibs gen` or `tflibs remove` in %s", root.absolute())
        fcntl.flock(folder, fcntl.LOCK_EX)
    return not create or (root.exists() and os.path.samestat(os.fstat(folder), root.stat()))

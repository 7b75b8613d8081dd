"""Lets a command clean up when it is told to stop."""

from __future__ import annotations

import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def exiting_on_signals() -> Iterator[None]:
    """TERM and HUP raise an exception, as Ctrl-C does, so that children and temporary files go."""
    with ExitStack() as stack:
        for number in signal.Signals:
            # Windows has no HUP, and `nohup` asks that it be ignored.
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) != signal.SIG_IGN:
                earlier = signal.signal(number, lambda number, _: sys.exit(128 + number))
                stack.callback(signal.signal, number, earlier)
        yield

"""Follows Bazel's messages, and estimates the time that is left."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_COUNT = re.compile(r"\[([\d,]+) / ([\d,]+)\]")
# Bazel's total still grows at first.
_FEWEST_SECONDS = 10


@dataclass
class Progress:
    done: int = 0
    total: int = 0
    # When each number of steps was first seen.
    _seen: list[tuple[float, int]] = field(default_factory=list)

    def read(self, line: str, now: float) -> None:
        if match := _COUNT.match(line):
            self.done, self.total = (int(number.replace(",", "")) for number in match.groups())
            if not self._seen or self._seen[-1][1] != self.done:
                self._seen.append((now, self.done))

    def seconds_left(self, now: float) -> float | None:
        """At the pace of the later half of the build so far. Cached and small steps come first."""
        if not self._seen or now - self._seen[0][0] < _FEWEST_SECONDS:
            return None
        middle = (self._seen[0][0] + now) / 2
        since, before = max(
            x for x in self._seen if (x[0] <= middle and x[1] < self.done) or x == self._seen[0]
        )
        return (self.total - self.done) * (now - since) / max(self.done - before, 1)

    def describe(self, now: float) -> str:
        if not self.total:
            return "fetching and preparing"
        left = self.seconds_left(now)
        if left is None:
            return f"{self.done} of {self.total} steps"
        estimate = f"about {round(left / 60)} min" if left >= 60 else "under a minute"
        return f"{self.done} of {self.total} steps, {estimate} left"

"""Reads Bazel's messages: the time that is left, and why a build failed."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

_COUNT = re.compile(r"\[([\d,]+) / ([\d,]+)\]")
_FEWEST_SECONDS = 10
# A compiler's own words and a rule's say more than the line with which Bazel reports them.
_ERRORS = (r"^(?!ERROR: )(.*\berror: .*)", r"^Error in \w+: (.*\n?.*)", r"^ERROR: (.+)")
_LONGEST_ERROR = 400


def first_error(log: str) -> str:
    found = (re.search(pattern, log, re.MULTILINE) for pattern in _ERRORS)
    text = next((match[1] for match in found if match), "")
    return " ".join(text.partition("\nERROR: ")[0].split())[:_LONGEST_ERROR]


@dataclass
class Progress:
    done: int = 0
    total: int = 0
    # How many steps were open, and when. Bazel's total grows as it goes, so `done` would mislead.
    _open: list[tuple[float, int]] = field(default_factory=list)

    def read(self, line: str, now: float) -> None:
        if match := _COUNT.match(line):
            self.done, self.total = (int(number.replace(",", "")) for number in match.groups())
            self._open.append((now, self.total - self.done))

    def seconds_left(self, now: float) -> float | None:
        """At the pace of the later half of the build so far. Cached and small steps come first."""
        if not self._open or now - self._open[0][0] < _FEWEST_SECONDS:
            return None
        middle, left = (self._open[0][0] + now) / 2, self.total - self.done
        earlier = [(when, steps) for when, steps in self._open if when <= middle and steps > left]
        if not earlier:
            return None
        since, before = earlier[-1]
        return left * (now - since) / (before - left)

    def describe(self, now: float) -> str:
        if not self.total:
            return "fetching and preparing"
        left = self.seconds_left(now)
        if left is None:
            return f"{self.done} of {self.total} steps"
        estimate = f"about {round(left / 60)} min" if left >= 60 else "under a minute"
        return f"{self.done} of {self.total} steps, {estimate} left"

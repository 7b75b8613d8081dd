"""What the checks say."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tflibs.support.findings import Finding


@dataclass(frozen=True)
class Note:
    """What a check saw, or could not know. It fails nothing."""

    topic: str
    text: str


Check = Iterator[Finding | Note]


@dataclass(frozen=True)
class Report:
    notes: tuple[Note, ...]
    findings: tuple[Finding, ...]

    @classmethod
    def of(cls, results: Iterable[Finding | Note]) -> Report:
        unique = dict.fromkeys(results)
        return cls(
            tuple(each for each in unique if isinstance(each, Note)),
            tuple(each for each in unique if isinstance(each, Finding)),
        )

"""Reads a log as it arrives, and answers at its end."""

from __future__ import annotations

from dataclasses import dataclass

from tflibs.diagnose.log.causes import findings_of
from tflibs.diagnose.log.record import Record
from tflibs.diagnose.log.search import find_signs
from tflibs.diagnose.log.text import Blocks
from tflibs.support.findings import Finding, as_text


@dataclass(frozen=True)
class Answer:
    findings: list[Finding]
    has_undefined_symbols: bool

    def as_text(self) -> str:
        if self.findings:
            return as_text(self.findings)
        if self.has_undefined_symbols:
            return "No known cause. `tflibs why SYMBOL LIBRARY...` says why a symbol is undefined."
        return "No known cause."


class LogReader:
    def __init__(self) -> None:
        self._blocks = Blocks()
        self._record = Record()
        self._last_line = 0

    def feed(self, data: bytes) -> None:
        """Takes the next bytes, which may end anywhere."""
        self._read(data, final=False)

    def finish(self) -> Answer:
        self._read(b"", final=True)
        signs = self._record.signs()
        return Answer(findings_of(signs, self._last_line), "undefined" in signs)

    def _read(self, data: bytes, *, final: bool) -> None:
        for block in self._blocks.feed(data, final=final):
            for hit in find_signs(block, self._record.has_enough):
                self._record.add(hit)
            if text := block.text.rstrip():
                self._last_line = block.number(text.count("\n"))

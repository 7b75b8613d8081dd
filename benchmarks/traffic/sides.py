"""Runs a work on several runtimes in turns, and checks that they agree."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from benchmarks.runner import Job
from benchmarks.runtimes import Outcome, job_for, perform, write_requests
from benchmarks.traffic.works import Work

OURS, WHEEL = "ours", "the wheel"
_SECONDS = 1.5


@dataclass(frozen=True)
class Figures:
    """Each is the median of the turns. Times are in milliseconds."""

    median: float
    mean: float
    slowest: float  # The 99th percentile.
    peak: float
    output: np.ndarray


@dataclass(frozen=True)
class Sides:
    """A side is a runtime's name, and after a comma any precision but the default."""

    libraries: dict[str, Path]
    turns: int

    def _job(self, work: Work, side: str) -> Job:
        runtime, _, precision = side.partition(", ")
        seconds = _SECONDS if len(work.requests) == 1 else 0
        path = work.model.with_suffix(".npz")
        if runtime not in self.libraries:
            # The ONNX export takes its tokens as int64.
            requests = [
                {key: x.astype(np.int64) if x.dtype == np.int32 else x for key, x in each.items()}
                for each in work.requests
            ]
            return Job(runtime, str(work.peers[side]), write_requests(path, requests), seconds)
        given = write_requests(path, work.requests)
        return replace(
            job_for(self.libraries[runtime], work.model, given, precision), seconds=seconds
        )

    def measure(self, work: Work, *sides: str) -> dict[str, Figures]:
        turns = [[perform(self._job(work, side)) for side in sides] for _ in range(self.turns)]
        found = dict(zip(sides, map(_figures, zip(*turns, strict=True)), strict=True))
        exact = found[sides[0]].output
        for side, figures in found.items():
            error = np.abs(figures.output - exact).max() / np.abs(exact).max()
            if ", " not in side and not error <= 1e-4:
                raise SystemExit(f"{side} differs from {sides[0]} by {error:.1e} on {work.model}")
        return found


def _figures(turns: tuple[Outcome, ...]) -> Figures:
    rows = [
        (np.median(ms := 1e3 * each.seconds), np.mean(ms), np.percentile(ms, 99), each.peak)
        for each in turns
    ]
    return Figures(*np.median(rows, axis=0), turns[0].output)

"""Size, start and memory, beside the same C program on the wheel's libraries."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchmarks.lean.builds import BASELINE, FULL_SIZE, MODELS
from benchmarks.programs import TIMING, Case, Cost, measured
from benchmarks.report import Ratio

WHEEL = "the wheel"
_LIBRARIES = ("libtensorflow_cc.so.2", "libtensorflow_framework.so.2")
_Runner = TypeVar("_Runner")


def require_close(runner: object, error: float) -> None:
    if not error <= 1e-4:
        raise SystemExit(f"{runner} is off by {error:.1e} of the largest output")


def checked(case: Case, program: Sequence[object], seconds: float = 0) -> Cost:
    """A run with the default session options, whose result matches Python's."""
    cost, error = case.run(program, b"", seconds)
    require_close(program[-1], error)
    return cost


def in_turns(rounds: int, measure: Callable[[_Runner], float], *runners: _Runner) -> list[float]:
    """Each one's median. Taking turns shares out what else the machine does."""
    figures = [[measure(runner) for runner in runners] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*figures, strict=True)]


def _link_wheel(work: Path, wheel: Path) -> None:
    libraries = [work / name for name in _LIBRARIES]
    for library in libraries:
        measured(["strip", "-o", library, wheel / library.name])
    flags = [f"-I{work}/include", f"-Wl,-rpath,{work}", "-Wl,--no-as-needed"]
    measured(["cc", "-O2", TIMING, *flags, *libraries, "-s", "-o", work / "wheel"])


def _milliseconds(case: Case, program: Path) -> float:
    return checked(case, [program]).seconds * 1e3


def _mebibytes(case: Case, program: Path) -> float:
    # A child of this process would start with Python's own peak.
    return int(checked(case, ["time", "-f", "%M", program]).stderr.split()[-1]) / 1024


def measure_runs(work: Path, models: Path, wheel: Path) -> Iterator[Ratio]:
    """`work` holds our programs, and `wheel` is the installed package's folder."""
    _link_wheel(work, wheel)
    theirs = sum((work / name).stat().st_size for name in _LIBRARIES) / 1e6
    for name in MODELS:
        size = (work / name).stat().st_size / 1e6
        yield Ratio(f"Stripped program, {name}", "MB", size, theirs, WHEEL, 40)
        case = Case.of(models / name).with_batch(1)
        # Each program to compare with, and the targets for the start and for memory.
        others = {WHEEL: (work / "wheel", 2, 1.5)}
        if name not in FULL_SIZE:
            others = {
                WHEEL: (work / "wheel", None, None),
                f"commit {BASELINE}": (work / f"{name}.{BASELINE}", 1 / 1.2, 1 / 1.2),
            }
        for against, (program, quicker, smaller) in others.items():
            rounds = 5 if against == WHEEL else 21
            started = in_turns(rounds, partial(_milliseconds, case), work / name, program)
            yield Ratio(f"Start to first result, {name}", "ms", *started, against, quicker)
            peaks = in_turns(3, partial(_mebibytes, case), work / name, program)
            yield Ratio(f"Peak memory, {name}", "MiB", *peaks, against, smaller)
        error = case.run([work / name], b"", 0.1)[1]
        yield Ratio(f"Error, {name}", "ppm", max(error * 1e6, 0.01), 100, "the limit", 1)

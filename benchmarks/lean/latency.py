"""Latency, beside the wheel, ONNX Runtime and LiteRT."""

from __future__ import annotations

import json
import os
import statistics
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from benchmarks.lean.builds import FULL_SIZE, MODELS
from benchmarks.lean.runs import WHEEL, checked, in_turns, require_close
from benchmarks.programs import Case, measured
from benchmarks.report import Ratio
from tests.real.support import TENSORFLOW, python_with

BATCHES, CORES, SECONDS = (1, 8), (1, 2), 1.0
ONNX, LITERT = "ONNX Runtime", "LiteRT"
_PACKAGES = {
    "converters": (*TENSORFLOW, "onnx==1.16.1", "tf2onnx==1.16.1"),
    "peers": ("ai-edge-litert==2.4.1", "onnxruntime==1.32.0"),
}


def _peer(what: str, *arguments: object) -> list[object]:
    name = "converters" if what == "convert" else "peers"
    return [
        python_with(name, _PACKAGES[name]),
        Path(__file__).with_name("peer.py"),
        what,
        *arguments,
    ]


def _on_cores(count: int) -> list[str]:
    return ["taskset", "-c", ",".join(map(str, sorted(os.sched_getaffinity(0))[:count]))]


def _microseconds(case: Case, cores: int, runner: Path | str) -> float:
    """Of a program with the default session options, or of a peer with a thread for each core."""
    if isinstance(runner, Path):
        return float(checked(case, [*_on_cores(cores), runner], SECONDS).stdout) * 1e6
    command = [*_on_cores(cores), *_peer(runner, case.model, case.shape[0], cores, SECONDS)]
    answer = json.loads(measured(command).stdout.splitlines()[-1])
    require_close(runner, case.error_of(answer["output"]))
    return float(answer["seconds"]) * 1e6


def measure_latency(work: Path, models: Path) -> Iterator[Ratio]:
    """`work` holds our programs and the wheel's."""
    shares = []
    for name in MODELS:
        batches = BATCHES if name in FULL_SIZE else BATCHES[:1]
        if not (models / f"{name}.onnx").exists():
            measured(_peer("convert", models / name, *batches))
        for batch, cores in product(batches, CORES):
            timed = partial(_microseconds, Case.of(models / name).with_batch(batch), cores)
            ours, wheel, onnx, litert = in_turns(
                3, timed, work / name, work / "wheel", ONNX, LITERT
            )
            ratio = partial(Ratio, f"Latency, {name}, batch {batch}, {cores} core(s)", "µs", ours)
            yield ratio(wheel, WHEEL, 1)
            yield ratio(onnx, ONNX, None if name in FULL_SIZE else 1 / 3)
            yield ratio(litert, LITERT)
            if name in FULL_SIZE:
                shares.append(ours / min(onnx, litert))
    mean = statistics.geometric_mean(shares)
    yield Ratio("Latency, full-size, geometric mean", "x", mean, 1, "the quicker peer", 1 / 1.15)

"""Requests of changing lengths, and requests that come together, through the shared library."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.gpu.proof import tolerance_of
from benchmarks.report import Ratio
from benchmarks.runner import PYTORCH, Job
from benchmarks.runtimes import Outcome, job_for, perform, write_requests
from benchmarks.traffic.works import first_example, text, text_traffic

LIBRARY, MINILM = "libtensorflow.so", "minilm"
# Each batch, and how many times quicker than PyTorch the mean must be.
_TARGETS = {1: 2.0, 32: 1.0}
_WARM_UPS, _THREADS, _SECONDS = 3, 8, 2.0


def _perform(job: Job) -> Outcome:
    return perform(job, len(os.sched_getaffinity(0)))


def _check(folder: Path, precision: str) -> None:
    feeds = dict(np.load(folder / MINILM / "sample.npz"))
    expected = feeds.pop("expected")
    requests = write_requests(folder / "requests.npz", [feeds])
    job = job_for(folder / LIBRARY, folder / MINILM, requests, precision)
    output = _perform(replace(job, seconds=0.1)).output
    error = np.abs(output - expected).max() / np.abs(expected).max()
    print(f"{MINILM}, {precision}: off by {error:.1e}", flush=True)
    if not error <= tolerance_of(MINILM, precision):
        raise SystemExit(f"{MINILM} is wrong")


def of_lengths(folder: Path) -> Iterator[Ratio]:
    """Both sides are warmed up at one length. Each first sight of another is timed."""
    _check(folder, "exact")
    _check(folder, "half")
    model = folder / MINILM
    for batch, target in _TARGETS.items():
        warm_ups = [text(128, np.random.default_rng(0), batch)] * _WARM_UPS
        requests = write_requests(folder / "requests.npz", warm_ups + text_traffic(batch))
        jobs = job_for(folder / LIBRARY, model, requests), Job(PYTORCH, str(model), requests)
        ours, its = (1e3 * _perform(replace(job, warm_ups=_WARM_UPS)).seconds for job in jobs)
        name = f"text traffic, batch {batch}"
        yield Ratio(f"{name}, mean", "ms", ours.mean(), its.mean(), PYTORCH, target)
        slowest = np.percentile([ours, its], 99, axis=1)
        yield Ratio(f"{name}, 99th percentile", "ms", slowest[0], slowest[1], PYTORCH, 1.0)


def of_threads(folder: Path, name: str) -> Ratio:
    feeds = first_example(folder / name)
    job = job_for(folder / LIBRARY, folder / name, write_requests(folder / "requests.npz", [feeds]))
    many, one = (
        1e3 * _SECONDS / _perform(replace(job, seconds=_SECONDS, threads=count)).seconds.size
        for count in (_THREADS, 1)
    )
    return Ratio(f"{name}, a request among {_THREADS} threads", "ms", many, one, "one thread", 2.0)

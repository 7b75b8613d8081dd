"""The command: `python -m benchmarks.engine FOLDER`, from the checkout."""

from __future__ import annotations

import argparse
import json
import multiprocessing
import re
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from benchmarks.report import Ratio, as_table
from benchmarks.runner import mebibytes
from tests.real.contract.replay import OP_BY_OP, Client
from tests.real.support import python_with
from tests.workspaces import run, workspace_in

# The most that the engine may take, as a multiple of op by op.
MOST_TIME, MOST_MEMORY = 1.25, 1.5
_SECONDS, _FEWEST_RUNS, _TURNS = 0.2, 4, 3


def measure(library: Path, graph: Path, config: bytes) -> tuple[float, float]:
    """The quickest run in ms, and the peak in MiB beyond what Python itself has."""
    random = np.random.default_rng(0)
    shapes = json.loads(graph.with_suffix(".json").read_text())["shapes"]
    feeds = {f"x{i}": random.standard_normal(x, np.float32) for i, x in enumerate(shapes)}
    before = mebibytes("VmRSS")
    client = Client(library, graph.read_bytes(), config)
    tensors = client.feed(feeds)
    times: list[float] = []
    end = time.monotonic() + _SECONDS
    while len(times) < _FEWEST_RUNS or time.monotonic() < end:
        with client.session.running(tensors, ["y"]) as (_, seconds):
            times.append(seconds)
    return 1e3 * min(times), mebibytes("VmHWM") - before


def _apart(library: Path, graph: Path, config: bytes) -> tuple[float, float]:
    """Measures in a process of its own, for its peak."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(measure, library, graph, config).result()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.engine")
    parser.add_argument("folder", type=Path, help="where to work; a library there is used again")
    parser.add_argument("only", nargs="?", default="", help="a pattern for the graphs' names")
    args = parser.parse_args()
    folder = args.folder.absolute()
    library = folder / "libtensorflow.so"
    folder.mkdir(parents=True, exist_ok=True)
    run(python_with(), Path(__file__).with_name("graphs.py"), folder)
    graphs = sorted(folder.glob("*.pb"))
    if not library.exists():
        with workspace_in(folder) as workspace:
            workspace.gen(*(word for graph in graphs for word in ("--model", graph)))
            workspace.bazel("build", "//tf_targets:libtensorflow")
            library.write_bytes((workspace.outputs / library.name).read_bytes())
    ratios = []
    for graph in graphs:
        name = json.loads(graph.with_suffix(".json").read_text())["name"]
        if not re.search(args.only, name):
            continue
        turns = [
            [_apart(library, graph, config) for config in (b"", OP_BY_OP)] for _ in range(_TURNS)
        ]
        (ms, peak), (its_ms, its_peak) = np.min(turns, axis=0)
        # The graph's file is nearly all weights, of which one packed copy is allowed.
        peak -= graph.stat().st_size / 2**20
        ratios += [
            Ratio(f"{name}: time", "ms", ms, its_ms, "op by op", 1 / MOST_TIME),
            Ratio(f"{name}: peak", "MiB", peak, its_peak, "op by op", 1 / MOST_MEMORY),
        ]
    print(as_table(ratios))


if __name__ == "__main__":
    main()

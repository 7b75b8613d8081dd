"""The command: `python -m benchmarks.gpu FOLDER`, on a machine with a GPU and PyTorch."""

from __future__ import annotations

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.gpu import traffic
from benchmarks.gpu.proof import tolerance_of
from benchmarks.programs import Case, measured
from benchmarks.report import Ratio, as_table
from tflibs.sdk.precision import config_for

SECONDS = 0.5
# Each batch, and the least share of PyTorch's throughput.
TARGETS = {1: 1.0, 64: 1.0}


def _ratios(
    folder: Path, name: str, peer: Sequence[Sequence[float]], precision: str = "exact"
) -> Iterator[Ratio]:
    for (batch, target), (eager, graph) in zip(TARGETS.items(), peer, strict=True):
        case = Case.of(folder / name).with_batch(batch)
        cost, error = case.run([folder / "timing"], config_for(precision), SECONDS)
        measure, ours = f"{name}, {precision}, batch {batch}", float(cost.stdout) * 1e3
        print(f"{measure}: off by {error:.1e}; {cost.seconds:.1f} s in all", flush=True)
        if not error <= tolerance_of(name, precision):
            raise SystemExit(f"{name} is wrong")
        yield Ratio(measure, "ms", ours, eager * 1e3, "PyTorch", target)
        yield Ratio(measure, "ms", ours, graph * 1e3, "its CUDA graph")


def _from_device_memory(folder: Path, name: str) -> Ratio:
    batch = max(TARGETS)
    printed = measured([folder / "device_memory", folder / name, batch, SECONDS]).stdout
    from_host, from_gpu, difference = map(float, printed.split())
    if not difference <= tolerance_of(name):
        raise SystemExit(f"{name} is wrong from device memory")
    measure = f"{name}, batch {batch}, from device memory"
    return Ratio(measure, "ms", from_gpu * 1e3, from_host * 1e3, "the host's memory")


def main() -> None:
    """Prints the errors and a table."""
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu")
    parser.add_argument("folder", type=Path, help="what `benchmarks.gpu.prepare` has filled")
    folder = parser.parse_args().folder.absolute()
    names = sorted(path.stem for path in folder.glob("*.json"))
    print(measured(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv"]).stdout)
    print(f"The program has {(folder / 'timing').stat().st_size / 1e6:.1f} MB.", flush=True)
    peer = [sys.executable, Path(__file__).with_name("peer.py"), SECONDS, *names]
    # Its cuDNN would round the factors of a product to 10 bits.
    times = json.loads(measured(peer, env=os.environ | {"NVIDIA_TF32_OVERRIDE": "0"}).stdout)
    ratios = [ratio for name in names for ratio in _ratios(folder, name, times[name])]
    for name in (name for name in names if f"{name}_half" in names):
        ratios += _ratios(folder, name, times[f"{name}_half"], "half")
    if "resnet50" in names:
        ratios += [_from_device_memory(folder, "resnet50"), traffic.of_threads(folder, "resnet50")]
    ratios += traffic.of_lengths(folder)
    print(as_table(ratios))


if __name__ == "__main__":
    main()

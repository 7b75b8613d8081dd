"""Compares each family of ops on a device with Python's results on the CPU. It needs NumPy.

    python -m benchmarks.gpu.families PROGRAM FOLDER [DEVICE]

PROGRAM is tests/real/programs/run_graphs.c, and tests/real/op_families.py has filled FOLDER.
"""

from __future__ import annotations

import argparse
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

# As a share of the largest output. The files hold bfloat16 as uint16.
_TOLERANCES = {"float16": 1e-2, "uint16": 2e-2, "float32": 1e-4, "complex64": 1e-4, "float64": 1e-9}


def _numbers(array: np.ndarray) -> np.ndarray:
    if array.dtype == np.uint16:
        array = (array.astype(np.uint32) << 16).view(np.float32)
    return array.ravel().astype(np.complex128)


def _faults(program: Path, device: str, family: Path) -> Iterator[str]:
    graphs = sorted(family.glob("*.pb"))
    for stale in family.glob("*.pb.*"):
        stale.unlink()
    done = subprocess.run([program, device, *graphs], capture_output=True, text=True)
    yield from done.stdout.splitlines()
    if done.returncode:
        yield f"{family.name} exited with {done.returncode}: {done.stderr[-600:]}"
    for graph in graphs:
        for index, expected in enumerate(np.load(graph.with_suffix(".npz")).values()):
            result = Path(f"{graph}.{index}")
            if not result.exists():
                yield f"{graph} gave no output {index}"
                break
            wanted, actual = _numbers(expected), _numbers(np.fromfile(result, expected.dtype))
            limit = _TOLERANCES.get(expected.dtype.name, 0) * np.abs(wanted).max()
            if actual.shape != wanted.shape or not np.abs(actual - wanted).max() <= limit:
                yield f"{graph}: output {index} differs"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gpu.families")
    parser.add_argument("program", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("device", nargs="?", default="/GPU:0")
    args = parser.parse_args()
    families = sorted(args.folder.iterdir())
    with ThreadPoolExecutor() as pool:
        found = pool.map(lambda each: [*_faults(args.program, args.device, each)], families)
    faults = [fault for each in found for fault in each]
    if faults:
        raise SystemExit("\n".join(faults))
    print(f"{len([*args.folder.glob('*/*.pb')])} graphs of {len(families)} families match.")


if __name__ == "__main__":
    main()

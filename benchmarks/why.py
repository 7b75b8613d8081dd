"""Times `tflibs why` beside `nm -DC LIBRARY | grep`, on a real library.

    python benchmarks/why.py [--json] [--runs N] [LIBRARY]

LIBRARY is the libtensorflow_cc.so.2 of tensorflow-cpu 2.14.1, by default the one that
`scripts/test --real` installs.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path

from tflibs.host.machine import cache_dir

DEFAULT = "tensorflow-cpu-2.14.1/lib/*/site-packages/tensorflow/libtensorflow_cc.so.2"
# A name for each case, the symbol, and the kind that must come back.
CASES = (
    ("exported, mangled", "_ZN10tensorflow5Scope12NewRootScopeEv", "library-not-linked"),
    (
        "other string ABI",
        "tensorflow::ClientSession::ClientSession(tensorflow::Scope const&, std::string const&)",
        "cxx11-abi-mismatch",
    ),
    ("other parameters", "tensorflow::ops::MatMul::MatMul(int)", "header-library-mismatch"),
    ("absent, a common word", "tensorflow::NoSuchOp::Compute(int)", "symbol-absent"),
    ("no symbol given", "", ""),
)


@dataclass(frozen=True)
class Measure:
    """The medians of CPU time, and the highest peak, for one case."""

    case: str
    why_seconds: float
    nm_seconds: float
    ratio: float
    peak_mebibytes: int


def run(*command: str | Path) -> tuple[float, int, bytes]:
    """A command's CPU time with its children's, its peak resident MiB, and its output."""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} exited with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024, output


def measure(library: Path, runs: int) -> list[Measure]:
    """The commands take turns, so that a busy machine slows all alike."""
    baseline = []
    samples: dict[str, list[tuple[float, int]]] = {name: [] for name, _, _ in CASES}
    for _ in range(runs):
        baseline.append(run("sh", "-c", 'nm -DC "$0" | grep -F NewRootScope', library)[0])
        for name, symbol, kind in CASES:
            words = [symbol, library] if symbol else [library]
            seconds, peak, output = run(sys.executable, "-m", "tflibs", "why", "--json", *words)
            found = " ".join(each["kind"] for each in json.loads(output)["findings"])
            if found != kind:
                raise SystemExit(f"{name}: the answer is {found!r}, not {kind!r}")
            samples[name].append((seconds, peak))
    nm = statistics.median(baseline)
    measures = []
    for name, results in samples.items():
        why = statistics.median(seconds for seconds, _ in results)
        peak = max(peak for _, peak in results)
        measures.append(Measure(name, round(why, 2), round(nm, 2), round(why / nm, 2), peak))
    return measures


def main() -> None:
    """Prints a table, or JSON."""
    parser = argparse.ArgumentParser(description="Times tflibs why beside nm and grep.")
    parser.add_argument("library", nargs="?", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    library = args.library or next(cache_dir().glob(DEFAULT), None)
    if library is None:
        parser.error("run `pip install tensorflow-cpu==2.14.1`, and name its libtensorflow_cc.so.2")
    measures = measure(library, args.runs)
    if args.json:
        print(json.dumps([asdict(each) for each in measures], indent=2))
        return
    print("case                    why, CPU s  nm | grep   ratio  peak MiB")
    for each in measures:
        print("{:24} {:9.2f} {:10.2f} {:7.2f} {:9}".format(*asdict(each).values()))


if __name__ == "__main__":
    main()

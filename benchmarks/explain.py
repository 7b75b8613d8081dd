"""Measures how often `tflibs explain` is right, and how it grows with its log.

    python benchmarks/explain.py [--logs DIR | --megabytes N]

The logs are those of tests/explain/logs.txt, as written and in each of the tests' disguises. The
rules were written with them in view. DIR holds logs of your own, as KIND/NAME.log or none/NAME.log.

With N, a log is piped in at a tenth of that size and then in full. One is a noisy build with
a failure at its end. In the other, every line is a different undefined symbol, and it gets a
hundredth of the size.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.explain.disguises import DISGUISES
from tests.explain.support import composed_logs, kinds

NOISE = """\
\x1b[32m[{n:,} / 99,999]\x1b[0m Compiling tensorflow/core/kernels/op_{n}.cc; 12s local
INFO: From Compiling tensorflow/core/kernels/op_{n}.cc:
In file included from ./tensorflow/core/framework/op_kernel.h:{n},
                 from tensorflow/core/kernels/op_{n}.cc:16:
./tensorflow/core/util/a.h:{n}:24: warning: comparison of different signs [-Wsign-compare]
  {n} |   for (int i = 0; i < shape.size(); ++i) {{ status = errors::Internal("bad"); }}
      |                   ~~^~~~~~~~~~~~~~
"""
SYMBOL = "main.cc:(.text+0x{n:x}): undefined reference to `tensorflow::Thing{n}::Run(int)'\n"
LAST_LINE = b"gcc: fatal error: Killed signal terminated program cc1plus\n"


def measure(lines: Callable[..., str], megabytes: float) -> tuple[float, float]:
    """CPU seconds, and peak memory in MiB."""
    part = "".join(lines(n=n) for n in range(10_000)).encode()[:1_000_000].rpartition(b"\n")[0]
    command = [sys.executable, "-m", "tflibs", "explain", "--json"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    with process.stdin:
        for _ in range(round(megabytes * 1e6 / len(part))):
            process.stdin.write(part + b"\n")
        process.stdin.write(LAST_LINE)
    assert json.load(process.stdout)["findings"][0]["kind"] == "build-resources-exhausted"
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def score(title: str, cases: Sequence[tuple[list[str], bytes]]) -> None:
    """An answer is right if its first kind is the label's, or if both have none."""
    right = sum(kinds(log)[:1] == label[:1] for label, log in cases)
    print(f"{title}: {right} of {len(cases)} right")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures tflibs explain.")
    parser.add_argument("--logs", type=Path, metavar="DIR")
    parser.add_argument("--megabytes", type=float, metavar="N")
    args = parser.parse_args()
    if size := args.megabytes:
        for name, lines, full in (("build", NOISE, size), ("symbols", SYMBOL, size / 100)):
            small, large = (measure(lines.format, each) for each in (full / 10, full))
            print(
                f"{name}: {full:g} MB in {large[0]:.1f} s and {large[1]:.0f} MiB; against a tenth, "
                f"{large[0] / small[0]:.1f} times the time and {large[1] / small[1]:.2f} the memory"
            )
    elif args.logs:
        labels = {path: path.parent.name for path in args.logs.glob("*/*.log")}
        own = [([kind] * (kind != "none"), path.read_bytes()) for path, kind in labels.items()]
        score(str(args.logs), own)
    else:
        cases = composed_logs().values()
        score("with a known cause", [(label, log.encode()) for label, log in cases if label])
        score("with none", [(label, log.encode()) for label, log in cases if not label])
        disguised = [(label, each(log)) for each in DISGUISES.values() for label, log in cases]
        score(f"in {len(DISGUISES)} disguises", disguised)


if __name__ == "__main__":
    main()

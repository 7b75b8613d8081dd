"""Times `bazel build //tf_targets:sdk` from a cached wheel, beside `unzip` of that wheel.

    python benchmarks/wheel_sdk.py [--tf RELEASE] [--cuda] [--rounds N] [--json]

Each round has a new output base, so the wheel is unpacked again. The first step starts Bazel and
sets the C++ toolchain up, as any build would; the second is the SDK's own. Needs Linux and unzip.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tflibs.bazel import bazel_command
from tflibs.workspace.generate import generate

UNZIP, START, SDK = "unzip", "Bazel's start", "SDK"
TARGET = 2
Times = tuple[float, float]


class Server:
    """A Bazel with an output base of its own."""

    def __init__(self, workspace: Path, version: str) -> None:
        self.workspace, self.base = workspace, workspace.with_name("output")
        command, self.env = bazel_command(version)
        self.command = [*command, "--nohome_rc", f"--output_base={self.base}"]

    def run(self, *arguments: str) -> str:
        result = subprocess.run(
            [*self.command, *arguments],
            cwd=self.workspace,
            env=self.env,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            raise SystemExit(result.stderr)
        return result.stdout.strip()

    def build(self, label: str) -> None:
        self.run("build", "--disk_cache=", label)

    def cpu_seconds(self) -> float:
        """Its own and its finished children's. The server is no child of this process."""
        pid = self.base / "server/server.pid.txt"
        if not pid.exists():
            return 0
        fields = Path(f"/proc/{pid.read_text()}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def cached_wheel(self) -> Path:
        """Downloads the wheel, unless Bazel's repository cache has it."""
        self.run("query", "//tf_targets:sdk")
        described = (self.base / "external/tflibs_wheel/wheel.bzl").read_text()
        (sha256,) = re.findall(r"\b[0-9a-f]{64}\b", described)
        cache = Path(self.run("info", "repository_cache"))
        wheel = Path(cache, "content_addressable/sha256", sha256, "file")
        if not wheel.exists():
            self.run("query", "@tflibs_wheel_files//:libraries")
        return wheel


def timed(server: Server, step: Callable[[], object]) -> Times:
    """A step's wall time and CPU time."""

    def now() -> Times:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), usage.ru_utime + usage.ru_stime + server.cpu_seconds()

    before = now()
    step()
    after = now()
    return after[0] - before[0], after[1] - before[1]


def one_round(server: Server, wheel: Path) -> dict[str, Times]:
    server.run("clean", "--expunge")
    unzipped = server.base.with_name("unzipped")
    command = ["unzip", "-q", str(wheel), "-d", str(unzipped)]
    times = {UNZIP: timed(server, lambda: subprocess.run(command, check=True))}
    shutil.rmtree(unzipped)
    times[START] = timed(server, lambda: server.build("//:program"))
    times[SDK] = timed(server, lambda: server.build("//tf_targets:sdk"))
    return times


def measure(release: str, device: str, count: int) -> dict[str, dict[str, float]]:
    """Each step's median times, and their ratios to unzip's."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = Path(folder, "workspace")
        choices = {"tf": release, "origin": "wheel", "device": device}
        server = Server(workspace, generate(workspace, choices, write=True).plan.release.bazel)
        (workspace / "BUILD.bazel").write_text('cc_library(name = "program", srcs = ["empty.c"])')
        (workspace / "empty.c").touch()
        try:
            wheel = server.cached_wheel()
            rounds = [one_round(server, wheel) for _ in range(count)]
        finally:
            server.run("clean", "--expunge")
    results: dict[str, dict[str, float]] = {step: {} for step in rounds[0]}
    for index, clock in enumerate(("wall", "cpu")):
        for step, result in results.items():
            seconds = statistics.median(each[step][index] for each in rounds)
            ratio = statistics.median(each[step][index] / each[UNZIP][index] for each in rounds)
            result |= {f"{clock}_seconds": round(seconds, 1), f"{clock}_ratio": round(ratio, 2)}
    return results


def main() -> None:
    """Prints a table, or JSON."""
    parser = argparse.ArgumentParser(description="Times a wheel's SDK beside unzipping the wheel.")
    parser.add_argument("--tf", default="2.15", metavar="RELEASE")
    parser.add_argument("--cuda", action="store_true")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    results = measure(args.tf, "cuda" if args.cuda else "cpu", args.rounds)
    if args.json:
        print(json.dumps(results, indent=2))
        return
    print("step            wall s  x unzip   CPU s  x unzip")
    for step, result in results.items():
        print("{:14} {:7.1f} {:8.2f} {:7.1f} {:8.2f}".format(step, *result.values()))
    own = results[SDK]["wall_ratio"]
    for what, ratio in {SDK: own, f"With {START}": own + results[START]["wall_ratio"]}.items():
        verdict = "met" if ratio <= TARGET else "MISSED"
        print(f"{what}: {ratio:.2f} times as long as unzip. Target {TARGET}: {verdict}")


if __name__ == "__main__":
    main()

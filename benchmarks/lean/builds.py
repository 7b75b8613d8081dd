"""The cost of building: cold, for another model, in a second checkout, and one file a compile."""

from __future__ import annotations

import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from benchmarks.lean.plain import one_compile_a_file
from benchmarks.programs import TIMING, Cost, measured
from benchmarks.report import Ratio
from tests.real.support import SYSTEM_LIBRARIES
from tests.workspaces import LEAN_RELEASE, Workspace

FULL_SIZE, SMALL = ("mobilenet", "resnet50", "bert"), ("lstm", "dense")
MODELS = (*FULL_SIZE, *SMALL)
# The first release, whose cost of building and of starting must not grow much.
BASELINE = "ef18f80"
_ARCHIVE = "//tf_targets:libtensorflow_static"


def _build(workspace: Workspace, cache: Path, *flags: str) -> Cost:
    """Without a server, so that Bazel's own time counts too."""
    command = [*workspace.startup, "--batch", "build", f"--disk_cache={cache}", *flags, _ARCHIVE]
    return measured(command, cwd=workspace.root, env=workspace.env)


def _actions_run(cost: Cost) -> int:
    """From Bazel's summary: the actions that were neither cache hits nor its own file writes."""
    summary = re.findall(r"INFO: \d+ process(?:es)?: (.*)\.", cost.stderr)[-1]
    counts = (part.split(" ", 1) for part in summary.split(", "))
    return sum(
        int(count) for count, kind in counts if kind != "internal" and "cache hit" not in kind
    )


def _generated(folder: Path, model: Path) -> Workspace:
    workspace = Workspace(folder)
    with redirect_stdout(sys.stderr):
        workspace.gen("--model", model)
    return workspace


def _link(workspace: Workspace, program: Path) -> None:
    outputs = workspace.outputs
    inputs = [TIMING, f"-I{outputs}/include", outputs / "libtensorflow.a", *SYSTEM_LIBRARIES]
    measured(["cc", "-O2", *inputs, "-Wl,--gc-sections", "-s", "-o", program])


def _later_builds(work: Path, scratch: Path, models: Path, cold: Cost) -> Iterator[Ratio]:
    """Each takes what it can from the cache that the cold build has filled."""
    cache, first = scratch / "cache", models / MODELS[0]
    archive = (Workspace(scratch / "first").outputs / "libtensorflow.a").read_bytes()
    second = _generated(scratch / "second", first)
    shared = _build(second, cache)
    if _actions_run(shared) or (second.outputs / "libtensorflow.a").read_bytes() != archive:
        raise SystemExit(f"The second checkout did not take all from the cache:\n{shared.stderr}")
    against = "cold build"
    yield Ratio("Second checkout, shared cache", "s", shared.seconds, cold.seconds, against, 20)

    retrained = shutil.copytree(first, scratch / "retrained")
    if _actions_run(same := _build(_generated(scratch / "first", retrained), cache)):
        raise SystemExit(f"A model with the same ops was built again:\n{same.stderr}")
    for name in MODELS[1:]:
        workspace = _generated(scratch / "first", models / name)
        seconds = _build(workspace, cache).cpu_seconds
        _link(workspace, work / name)
        yield Ratio(f"Rebuild for {name}", "CPU s", seconds, cold.cpu_seconds, against, 4)


def _baseline(work: Path, scratch: Path, models: Path) -> float:
    """The CPU seconds of that commit's cold build. It leaves a program for each small model."""
    source = scratch / BASELINE
    measured(["git", "archive", f"--prefix={BASELINE}/", f"--output={source}.tar", BASELINE])
    shutil.unpack_archive(f"{source}.tar", scratch)
    workspace, costs = Workspace(scratch / "baseline"), []
    for name in (MODELS[0], *SMALL):
        flags = [*LEAN_RELEASE, "--cpu", "--out", workspace.root, "--model", models / name]
        measured([sys.executable, source / "tools/gen.py", *flags])
        costs.append(_build(workspace, scratch / "baseline-cache"))
        _link(workspace, work / f"{name}.{BASELINE}")
    return costs[0].cpu_seconds


def measure_builds(work: Path, models: Path, sample: int) -> Iterator[Ratio]:
    """Leaves a stripped program for each model in `work`, and the C headers."""
    with tempfile.TemporaryDirectory(dir=work) as folder:
        scratch, first = Path(folder), models / MODELS[0]
        # This fills Bazel's repository cache, so that no side pays for the network.
        _build(_generated(scratch / "downloads", first), scratch / "cache", "--nobuild")

        workspace = _generated(scratch / "first", first)
        cold = _build(workspace, scratch / "cache")
        _link(workspace, work / MODELS[0])
        if not (work / "include").exists():
            shutil.copytree(workspace.outputs / "include", work / "include")

        against = "one compile a file" + (f" (1 in {sample} timed)" if sample > 1 else "")
        alone = one_compile_a_file(workspace, _ARCHIVE, sample)
        measure = f"Cold build, {MODELS[0]}"
        yield Ratio(measure, "CPU s", cold.cpu_seconds, alone, against, 2.5)
        yield from _later_builds(work, scratch, models, cold)
        before = _baseline(work, scratch, models)
        yield Ratio(measure, "CPU s", cold.cpu_seconds, before, f"commit {BASELINE}", 1 / 1.5)

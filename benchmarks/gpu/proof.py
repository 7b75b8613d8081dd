"""Shows that a program runs a model's ops on the GPU, and gets Python's results there."""

from __future__ import annotations

import re
from pathlib import Path

from benchmarks.programs import Case, config

# Logs each op's device. Soft placement is off, as it is by default.
_LOG_PLACEMENT = config({8: 1})
# They have the names of files, or feed, measure and fetch the host's tensors.
_HOST_OPS = {"Const", "Identity", "NoOp", "Placeholder", "RestoreV2", "Shape", "_Arg", "_Retval"}


def tolerance_of(name: str, precision: str = "exact") -> float:
    """The largest error that a model may have, as a share of its largest output."""
    return 1e-2 if name.endswith("_half") or precision == "half" else 1e-4


def prove(program: Path, model: Path) -> tuple[list[str], float]:
    """The ops that ran on the GPU, and the largest error. Exits unless all is right."""
    worst, devices = 0.0, set()
    for index in range(2):
        cost, error = Case.of(model, index).run([program], _LOG_PLACEMENT, 0.01)
        devices |= set(re.findall(r": \((\w+)\): /job:\S+/device:(\w+:\d+)", cost.stderr))
        worst = max(worst, error)
    computed = {(op, device) for op, device in devices if op not in _HOST_OPS}
    elsewhere = sorted(op for op, device in computed if device != "GPU:0")
    if elsewhere or not computed:
        raise SystemExit(f"{model.name}: not on the GPU: {elsewhere or 'all'}")
    if not worst <= tolerance_of(model.name):
        raise SystemExit(f"{model.name}: off by {worst:.1e}")
    return sorted(op for op, _ in computed), worst

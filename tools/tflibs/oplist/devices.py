"""Which ops of a lean CUDA build have no kernel on the GPU."""

from __future__ import annotations

from collections.abc import Iterable

from tflibs.resources import lean_dir
from tflibs.rule_data import evaluate


def ops_left_on_the_cpu(version: str, lines: Iterable[str]) -> list[str]:
    """Of the lines of an op list, the ops that compute something and are not in the GPU's table."""
    folder = lean_dir(version)
    files = folder / "gpu.bzl", folder / "runtime.bzl"
    known = evaluate("list(GPU_OPS) + HOST_OPS + RUNTIME_OPS", *files)
    return sorted({line.split()[0] for line in lines}.difference(known))

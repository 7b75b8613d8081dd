"""Says where the bytes of a lean library, or of a program linked with one, come from."""

from __future__ import annotations

from pathlib import Path

from tflibs.diagnose.size.build import Build, default_library
from tflibs.diagnose.size.measure import measure, require_lean
from tflibs.diagnose.size.owners import Owners
from tflibs.diagnose.size.parts import Report

__all__ = ["Report", "default_library", "size_report"]


def size_report(file: Path, workspace: Path) -> Report:
    """The parts of `file`. One that is among Bazel's outputs needs no `workspace`."""
    require_lean(file)
    return Report.of(file, measure(file, Owners(Build.of(file, workspace))))

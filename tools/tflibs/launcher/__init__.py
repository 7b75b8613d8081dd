"""Finds or installs the programs that a build needs, without root."""

from tflibs.launcher.bazel import bazel_command
from tflibs.launcher.pinned import buildifier_path

__all__ = ["bazel_command", "buildifier_path"]

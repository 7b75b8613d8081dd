"""Finds, installs and runs Bazel; its disk cache; its downloads for offline use."""

from tflibs.bazel.launcher import bazel_command
from tflibs.bazel.pinned import buildifier_path

__all__ = ["bazel_command", "buildifier_path"]

"""`tflibs bazel`."""

from __future__ import annotations

import argparse
import os
import subprocess
from pathlib import Path

from tflibs.errors import TflibsError
from tflibs.launcher import bazel_command
from tflibs.workspace.bazel_version import version_for

HELP = "run the workspace's Bazel, installing it first if need be"

# Every argument is Bazel's, `--help` included, so the command line parses none of them.
RAW_ARGUMENTS = True


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("arguments", nargs=argparse.REMAINDER)


def run(args: argparse.Namespace) -> int:
    prefix, env = bazel_command(version_for(Path.cwd()))
    # Bazel knows `--version` only as its sole argument.
    command = (prefix[:1] if args.arguments == ["--version"] else prefix) + args.arguments
    try:
        if os.name == "posix":
            # Bazel takes this process over, and with it the signals and the exit code.
            os.execve(command[0], command, env)
        return subprocess.call(command, env=env)
    except OSError as error:
        raise TflibsError(
            f"cannot start {command[0]} ({error.strerror})",
            "if it lies in the tflibs cache, delete its folder under tools/ and run this again",
        ) from None

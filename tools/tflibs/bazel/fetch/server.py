"""A Bazel server with an empty output base, so that every repository is fetched again."""

from __future__ import annotations

import contextlib
import subprocess
from collections.abc import Sequence
from pathlib import Path

from tflibs.bazel import bazel_command
from tflibs.support.errors import InputError, TflibsError

_BAD_COMMAND_LINE = 2


class FreshBazel:
    """Bazel's messages go to standard error. Leaving the context shuts the server down."""

    def __init__(self, version: str, folder: Path, output_base: Path) -> None:
        command, self._env = bazel_command(version)
        # The idle limit ends a server whose client was killed.
        self._command = [*command, f"--output_base={output_base}", "--max_idle_secs=60"]
        self._folder = folder

    def __enter__(self) -> FreshBazel:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(TflibsError):
            self._run("shutdown")

    def repository_cache(self, flags: Sequence[str]) -> Path:
        """The cache that this machine's builds use, by their rc files and these flags."""
        cache = Path(self._run("info", *flags, "repository_cache").strip())
        if not cache.is_absolute():
            raise InputError(
                "Bazel's repository cache is switched off", "add --build=--repository_cache=FOLDER"
            )
        return cache

    def analyse(self, arguments: Sequence[str]) -> None:
        """Fetches all that a build needs. The workspace's `bazel-*` links stay as they are."""
        self._run("build", "--nobuild", "--symlink_prefix=/", *arguments)

    def _run(self, verb: str, *arguments: str) -> str:
        try:
            result = subprocess.run(
                [*self._command, verb, *arguments],
                cwd=self._folder,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                errors="surrogateescape",
                check=False,
            )
        except OSError as error:
            raise TflibsError(
                f"cannot start {self._command[0]} ({error.strerror})", "install Bazel again"
            ) from None
        if result.returncode:
            kind = InputError if result.returncode == _BAD_COMMAND_LINE else TflibsError
            raise kind(
                f"`bazel {verb}` exited with {result.returncode}, so nothing was copied",
                "correct the error above; `bazel build --nobuild` must pass on this machine",
            )
        return result.stdout

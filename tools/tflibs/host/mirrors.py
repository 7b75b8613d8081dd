"""Where conda-forge is. The rules' `download.sh` alone reads the user's configuration."""

from __future__ import annotations

import os

from tflibs.host.process import output_of
from tflibs.support.resources import rules_dir


def conda_mirror() -> str:
    """The URL of the user's mirror, if they have one. It may hold a password or a token."""
    if os.name != "posix":
        return ""
    script = rules_dir() / "private/fetch/download.sh"
    env = {**os.environ, "PATH": os.defpath + os.pathsep + os.environ.get("PATH", "")}
    return output_of(["sh", str(script), "conda-mirror"], fix="install awk", env=env).strip()


def conda_default() -> str:
    # The library takes time to import.
    from rattler import Channel

    return Channel("conda-forge").base_url.rstrip("/")

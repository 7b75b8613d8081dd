"""What the clients of both registries share."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

_ADDRESS = re.compile(r"(\w+://)(?:[^/\s]*@)?([^/\s]*)[^\s)]*")


def sha256_of(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        while chunk := stream.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()


def hosts_only(text: str) -> str:
    """Cuts each address down to its host: a mirror's may hold a password or a token."""
    return _ADDRESS.sub(r"\1\2", text)

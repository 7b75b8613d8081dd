"""What the user chose, before any of it is judged."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from tflibs.errors import InputError

CPU = "cpu"
CUDA = "cuda"


@dataclass(frozen=True)
class Kernels:
    """Which kernels to build. Paths are relative to the workspace, with forward slashes."""

    models: tuple[str, ...] = ()
    op_lists: tuple[str, ...] = ()
    portable: bool = False

    @property
    def lean(self) -> bool:
        return bool(self.models or self.op_lists or self.portable)


@dataclass(frozen=True)
class Choices:
    """The flags of `gen` laid over `tflibs.yaml`, with the defaults for the rest."""

    tf: str | None = None
    origin: str = "upstream"
    device: str = CUDA
    cuda_version: str | None = None
    kernels: Kernels = Kernels()
    march: str | None = None
    # What `march: native` meant on the machine that chose it.
    march_flags: tuple[str, ...] = ()


def portable_path(path: str, workspace: Path) -> str:
    """A path from the command line, as `tflibs.yaml` stores it: relative to the workspace."""
    if not path:
        raise InputError("a path is empty", "name a file or a folder")
    root = os.path.realpath(workspace)
    given = Path(path).expanduser().absolute()
    # A link inside the workspace keeps its name, so that the stored path follows the link.
    inside = given.is_relative_to(root) and ".." not in given.parts
    try:
        relative = Path(os.path.relpath(given if inside else os.path.realpath(given), root))
        relative.as_posix().encode()
    except ValueError:
        raise InputError(
            f"{path} is on another drive than the workspace, or its name is not Unicode",
            "copy it into the workspace under a plain name",
        ) from None
    return relative.as_posix()

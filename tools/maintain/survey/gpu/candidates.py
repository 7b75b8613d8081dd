"""Chooses the files that the survey of the GPU compiles."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from maintain.survey.candidates import headers_reached

_NEVER = re.compile(r"test|fuzz|benchmark|_main\.|mkl|mlir|/tpu|rocm")
_MENTIONS_GPU = re.compile(r"DEVICE_GPU|DEVICE_DEFAULT|GOOGLE_CUDA")
# Where a header's sibling .cc file is worth trying, for a kernel that needs it.
_SUPPORT = re.compile(
    r"core/(kernels|util)/|compiler/xla/stream_executor/(cuda|gpu)/|tsl/(cuda|util)/"
)


def gpu_candidates(
    root: Path, runtime: Collection[str], for_cpu: Collection[str], extra: Iterable[str]
) -> list[str]:
    """Paths below tensorflow/: all that differ with CUDA, and what they may call.

    `for_cpu` has the files that a build for the CPU can hold.
    """
    tree = root / "tensorflow"
    kernels = (path.relative_to(tree).as_posix() for path in (tree / "core/kernels").rglob("*.cc"))
    pending = {path for path in kernels if differs_with_cuda(root, path)} | set(extra)
    found: set[str] = set()
    while pending := {path for path in pending - found if not _NEVER.search(path)} - set(runtime):
        path = pending.pop()
        found.add(path)
        for header in headers_reached(root, f"tensorflow/{path}"):
            sibling = header.removeprefix("tensorflow/").removesuffix(".h") + ".cc"
            if (_SUPPORT.match(sibling) or sibling in for_cpu) and (tree / sibling).is_file():
                pending.add(sibling)
    return sorted(found)


def differs_with_cuda(root: Path, path: str) -> bool:
    """Whether a file is for nvcc, or it or a header that holds its body speaks of the GPU."""
    if path.endswith(".cu.cc"):
        return True
    bodies = [name for name in headers_reached(root, f"tensorflow/{path}") if "_impl" in name]
    return any(_mentions_gpu(root / name) for name in [f"tensorflow/{path}", *bodies])


@functools.cache
def _mentions_gpu(file: Path) -> bool:
    return file.is_file() and bool(_MENTIONS_GPU.search(file.read_text("utf-8", errors="replace")))

"""Chooses the files that the survey compiles, and the third-party libraries of each."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from maintain.survey.filegroups import files_of

_PORTABLE = [
    "//tensorflow/core/kernels:portable_core_ops",
    "//tensorflow/core/kernels:portable_extended_ops",
    "//tensorflow/core/ops:portable_op_registrations_and_gradients",
]
# Test helpers, programs, and code for other devices or for oneDNN.
_NEVER = re.compile(r"test|fuzz|benchmark|_main\.|\.cu\.|gpu|cuda|cudnn_rnn|nccl|mkl|mlir|/tpu")
# Where a header's sibling .cc file is worth trying, for a kernel that needs it.
_SUPPORT = re.compile(
    r"core/(data|example|framework|kernels|lib|platform|util)/(?!service/|autotune_maps/)"
    r"|core/common_runtime/(collective_util|ring_alg)|tsl/(lib|util)/|tsl/platform/[^/]*$"
)
# The start of a header's name, and the target of @tflibs_lean or the key of HEADER_PREAMBLES.
_LIBRARIES = {
    "double-conversion/": "double_conversion",
    "gif_lib.h": "gif",
    "highwayhash/": "highwayhash",
    "jpeglib.h": "jpeg",
    "png.h": "png",
    "public/gemmlowp.h": "gemmlowp",
    "tensorflow/core/kernels/linalg/linalg_ops_common.h": "linalg",
    "third_party/fft2d/": "fft2d",
    "unicode/": "icu",
}
_INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)


@dataclass(frozen=True)
class Candidate:
    """One file. It is portable if TensorFlow's own mobile build has it."""

    portable: bool
    libraries: tuple[str, ...]


def find_candidates(root: Path, runtime: set[str], extra: Iterable[str]) -> dict[str, Candidate]:
    """Every op and kernel file and what they may need, by path below tensorflow/."""
    portable = {
        path.removeprefix("tensorflow/")
        for label in _PORTABLE
        for path in files_of(root, label)
        if path.endswith(".cc") and not path.endswith(".cu.cc")
    }
    kernels = {
        path.relative_to(root / "tensorflow").as_posix()
        for path in (root / "tensorflow/core/kernels").rglob("*.cc")
    }
    pending = portable | set(extra) | {path for path in kernels if not _NEVER.search(path)}
    found: dict[str, Candidate] = {}
    while pending := pending - runtime - found.keys():
        path = pending.pop()
        headers = headers_reached(root, f"tensorflow/{path}")
        libraries = {
            library
            for start, library in _LIBRARIES.items()
            if any(header.startswith(start) for header in headers)
        }
        found[path] = Candidate(path in portable, tuple(sorted(libraries)))
        pending |= {sibling for header in headers if (sibling := _support_file(root, header))}
    return dict(sorted(found.items()))


@functools.cache
def _support_file(root: Path, header: str) -> str | None:
    sibling = header.removeprefix("tensorflow/").removesuffix(".h") + ".cc"
    wanted = _SUPPORT.match(sibling) and not _NEVER.search(sibling)
    return sibling if wanted and (root / "tensorflow" / sibling).is_file() else None


@functools.cache
def _includes(root: Path, path: str) -> frozenset[str]:
    if not path.startswith("tensorflow/") or not (root / path).is_file():
        return frozenset()
    return frozenset(_INCLUDE.findall((root / path).read_text("utf-8", errors="replace")))


def headers_reached(root: Path, path: str) -> set[str]:
    """Every header that `path` may include, whatever is defined."""
    seen: set[str] = set()
    pending = [path]
    while pending:
        new = _includes(root, pending.pop()) - seen
        seen |= new
        pending += new
    return seen

"""This machine's CUDA toolkits, in the places where the build looks."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from tflibs.plan import Plan
from tflibs.plan.cuda import Cuda
from tflibs.releases.toolkits import has_feature
from tflibs.support.resources import rules_dir
from tflibs.support.rule_data import interpreter_with

# With these, a user names the toolkit to TensorFlow's own rules.
_OF_TENSORFLOW = ("CUDA_TOOLKIT_PATH", "TF_CUDA_PATHS")


def toolkit_folders(plan: Plan, cuda: Cuda) -> dict[str, str]:
    """Each place in order, and the version that it holds, which may be empty."""
    full, chosen = plan.needs.configures, plan.choices.cuda_path
    given = [os.environ.get(name, "") for name in _OF_TENSORFLOW] if full else []
    if full and not has_feature(plan.release, "searches"):
        given = [given[0] or "/usr/local/cuda"]
    nvcc = shutil.which("nvcc")
    search = interpreter_with(rules_dir() / "private/cuda/search.bzl")
    search.set(
        named=[chosen] if chosen else ",".join(given).split(","),
        environ={"CUDA_PATH": os.environ.get("CUDA_PATH", "")},
        nvcc=os.path.realpath(nvcc) if nvcc else "",
    )
    folders = search.eval(
        f"toolkit_folders(named, {cuda.toolkit.version!r}, environ, nvcc, {full})"
    )
    search.set(headers=[_read(Path(folder, "include", "cuda.h")) for folder in folders])
    versions = search.eval("[toolkit_version(text) for text in headers]")
    return dict(zip(folders, versions, strict=True))


def _read(header: Path) -> str:
    try:
        return header.read_text(encoding="ascii", errors="ignore")
    except OSError:
        return ""

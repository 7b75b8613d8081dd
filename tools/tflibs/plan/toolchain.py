"""The parts of the pinned toolchain, from `toolchains.yaml`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from tflibs.config.choices import CUDA, LINUX, PINNED, Choices
from tflibs.plan.build import leave_out
from tflibs.plan.cross import builder_architecture, cross_flag, cross_parts
from tflibs.plan.cuda import NVCC, Cuda
from tflibs.plan.plan import Download, Plan, pinned_downloads
from tflibs.releases import Release
from tflibs.releases.platforms import NATIVE, architecture_of
from tflibs.releases.toolkits import Toolkit, has_feature, usable_toolkits
from tflibs.support.errors import InputError
from tflibs.support.resources import rules_dir
from tflibs.support.rule_data import evaluate
from tflibs.support.tables import load_table
from tflibs.support.versions import major, within

_FLAG = f"--toolchain {PINNED}"


def select_gcc(plan: Plan) -> dict[str, str]:
    """The parts by their kinds; nothing for the machine's own compiler."""
    choices, release, cuda = plan.choices, plan.release, plan.cuda
    cross = cross_parts(choices)
    if choices.toolchain != PINNED and not cross:
        return {}
    flag, without = cross_flag(choices) if cross else (_FLAG, "use --toolchain host")
    for name, fix in _other_compilers(choices):
        raise InputError(f"{name} brings a compiler, and so does {flag}", f"{fix}, or {without}")
    if not (part := _gcc(release, cuda.toolkit if cuda else None)):
        assert cuda
        flags = pinned_flags(release, cuda)
        raise InputError(
            f"no pinned GCC suits TensorFlow {release.version} with CUDA {cuda.toolkit.version}",
            f"use `{flags}`" if flags else "use --toolchain host, or --cpu",
        )
    return {"gcc": part, **cross}


def is_pinned_by_default(choices: Choices, release: Release, toolkit: Toolkit | None) -> bool:
    march = choices.march if choices.march != NATIVE else None
    return (
        within(release.version, load_table("toolchains")["by_default"])
        and choices.os == LINUX
        and not (march and architecture_of(march) != builder_architecture())
        and not _other_compilers(choices)
        and bool(_gcc(release, toolkit))
    )


def _other_compilers(choices: Choices) -> list[tuple[str, str]]:
    """The choices that bring a compiler of their own, each with how to do without it."""
    clang = choices.device == CUDA and choices.cuda_compiler not in (None, NVCC)
    conflicts = (
        (choices.host_compiler, "--host-compiler", leave_out("host_compiler")),
        (clang, "--cuda-compiler clang", "use --cuda-compiler nvcc"),
        (choices.in_docker, "Docker", "use --no-docker"),
    )
    return [(name, fix) for conflict, name, fix in conflicts if conflict]


def pinned_flags(release: Release, cuda: Cuda | None) -> str | None:
    """The flags of `gen` that give a plan like this one a pinned GCC, if any do."""
    if not cuda or _gcc(release, cuda.toolkit):
        return _FLAG
    toolkits = (each for each in usable_toolkits(release) if _gcc(release, each))
    return next((f"--cuda {each.version} {_FLAG}" for each in toolkits), None)


def other_parts(plan: Plan) -> dict[str, str]:
    """What TensorFlow's configure rules need beside the compiler, unless the user names it."""
    choices, cuda, parts = plan.choices, plan.cuda, {}
    if plan.toolchain and not choices.python:
        parts["python"] = next((row["part"] for row in _rows("python", plan.release)), "")
    if cuda and cuda.ported:
        named = {"cuda": choices.cuda_path, "cudnn": choices.cudnn_path}
        parts |= {
            kind: x for kind, x in load_table("toolchains")["port"].items() if not named[kind]
        }
    elif plan.toolchain and cuda and not cuda.hermetic and not choices.cudnn_path:
        fitting = (
            row["part"]
            for row in _rows("cudnn", plan.release)
            if within(cuda.toolkit.version, row["toolkits"])
            and within(row["version"], choices.cudnn or major(cuda.cudnn))
        )
        parts["cudnn"] = next(fitting, "")
    return {kind: part for kind, part in parts.items() if part}


def pinned_cudnn(plan: Plan) -> str | None:
    """The version of the whole cuDNN among the plan's parts, if there is one."""
    rows = load_table("toolchains")["cudnn"]
    return next((x["version"] for x in rows if x["part"] == plan.toolchain.get("cudnn")), None)


def toolchain_downloads(plan: Plan) -> list[Download]:
    pins = evaluate("PARTS", rules_dir() / "private/toolchain/pins.bzl") if plan.toolchain else {}
    return pinned_downloads(pin for part in plan.toolchain.values() for pin in pins[part])


def _gcc(release: Release, toolkit: Toolkit | None) -> str | None:
    if toolkit and not has_feature(release, "nvcc_with_gcc"):
        return None
    rows = _rows("gcc", release)
    return next(
        (x["part"] for x in rows if not toolkit or int(x["major"]) <= int(toolkit.max_gcc)), None
    )


def _rows(kind: str, release: Release) -> Iterator[Any]:
    rows = load_table("toolchains")[kind]
    return (row for row in rows if within(release.version, row.get("releases", "..")))

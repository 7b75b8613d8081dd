"""What this machine lacks for a plan. `gen` warns of it and changes no file; `doctor` fails."""

from __future__ import annotations

import os
import platform
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from tflibs.config.choices import LINUX, is_absolute
from tflibs.host.process import probe
from tflibs.plan import Plan
from tflibs.plan.cross import builder_architecture, cross_flag
from tflibs.plan.cuda import NVCC, Cuda
from tflibs.plan.toolchain import pinned_flags
from tflibs.releases.platforms import NATIVE, architecture_of, this_architecture, this_system
from tflibs.releases.toolkits import has_feature, how_to_install, newest_glibc
from tflibs.support.files import text_or_empty
from tflibs.support.findings import Finding
from tflibs.support.resources import rules_dir
from tflibs.support.rule_data import interpreter_with
from tflibs.support.versions import parse_version
from tflibs.workspace.local_source import checkout_minor

WRONG_SYSTEM, NO_TOOLCHAIN = "wrong-system", "toolchain-missing"
CUDA_SETUP, PYTHON_SETUP = "cuda-setup", "python-setup"

_DOCKER = "or use --docker"
# With these, a user names the toolkit to TensorFlow's own rules.
_OF_TENSORFLOW = ("CUDA_TOOLKIT_PATH", "TF_CUDA_PATHS")


def machine_findings(root: Path, plan: Plan) -> Iterator[Finding]:
    yield from _source(root, plan)
    if plan.docker:
        return
    if (system := this_system()) != LINUX and plan.platform:
        cause = f"{cross_flag(plan.choices)[0]} builds on Linux, and this machine has {system}"
        yield Finding(WRONG_SYSTEM, cause, "build on x86-64 Linux, as in WSL2 or a container")
        return
    if system != plan.os and not plan.platform:
        fix = f"to build on this machine, give --os {system}"
        yield Finding(WRONG_SYSTEM, f"these files are for {plan.os}", fix)
        return
    yield from _architecture(plan)
    if not plan.needs.compiles:
        return
    if plan.cuda and (plan.choices.cuda_path or not plan.cuda.hermetic):
        yield from _toolkit(plan, plan.cuda)
    yield from _compiler(plan)
    if plan.needs.configures and re.search(
        r"[^\w./+-]", folder := plan.machine.get("toolchains", "")
    ):
        cause = f"TensorFlow gives the compiler's path to a shell, and that is below {folder!r}"
        yield Finding(
            NO_TOOLCHAIN, cause, "set TFLIBS_CACHE_DIR to a plain path, and run `tflibs gen`"
        )
    named = [python] if (python := plan.choices.python) and is_absolute(python) else []
    for program in (*named, *plan.needs.programs):
        if not shutil.which(program):
            cause = f"this machine has no {program}, which the build runs"
            yield Finding(
                PYTHON_SETUP,
                cause,
                f"install it, {_or_pinned(plan) * (program == 'python')}{_DOCKER}",
            )


def _architecture(plan: Plan) -> Iterator[Finding]:
    here, arch, march = this_architecture(), plan.choices.arch, plan.choices.march
    builder = builder_architecture()
    if here != builder and (arch or plan.toolchain or march == NATIVE):
        if arch or plan.platform:
            what, fix = cross_flag(plan.choices)
        elif plan.cuda and plan.cuda.ported:
            what, fix = (
                f"CUDA {plan.cuda.version} for this release",
                f"use --cuda {plan.release.cuda}",
            )
        elif plan.toolchain:
            what, fix = "--toolchain pinned", "use --toolchain host"
        else:
            what, fix = "the stored --march native", "use --march none"
        yield Finding(WRONG_SYSTEM, f"{what} builds on {builder}, and this machine is {here}", fix)
    elif not arch and march and march != NATIVE and (wanted := architecture_of(march)) != here:
        can_cross = here == builder and not plan.needs.configures and not plan.cuda
        other = f"add --arch {wanted}" if can_cross else f"build on {wanted}"
        cause = f"--march {march} is for {wanted}, and this machine builds for {here}"
        yield Finding(WRONG_SYSTEM, cause, f"use --march none, or {other}")


def _source(root: Path, plan: Plan) -> Iterator[Finding]:
    if not plan.source.path:
        return
    path = Path(os.path.realpath(root / plan.source.path))
    if not os.path.lexists(path):
        cause = f"this machine has no {plan.source.path}, which the build takes TensorFlow from"
        yield Finding("source-setup", cause, "put it there, or give --from its place")
    elif (minor := checkout_minor(path)) and minor != plan.release.numbers[:2]:
        found = ".".join(map(str, minor))
        cause = f"{plan.source.path} holds TensorFlow {found}"
        yield Finding("source-setup", cause, f"give --tf {found}")


def toolkit_folders(plan: Plan, cuda: Cuda) -> dict[str, str]:
    """Each place where the build looks for CUDA, in order, and the version there, if any."""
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
    search.set(headers=[text_or_empty(Path(folder, "include", "cuda.h")) for folder in folders])
    versions = search.eval("[toolkit_version(text) for text in headers]")
    return dict(zip(folders, versions, strict=True))


def _toolkit(plan: Plan, cuda: Cuda) -> Iterator[Finding]:
    wanted, chosen = cuda.toolkit.version, plan.choices.cuda_path
    versions = set(filter(None, toolkit_folders(plan, cuda).values()))
    if wanted not in versions:
        only = f" (only {', '.join(sorted(versions))})" if versions else ""
        yield Finding(
            CUDA_SETUP,
            f"{chosen or 'this machine'} has no CUDA {wanted}{only}, so a build here would stop",
            f"{how_to_install(wanted) if plan.os == LINUX else 'install it, or give --cuda-path'}; "
            f"or give --cpu, {_DOCKER}",
        )


def _compiler(plan: Plan) -> Iterator[Finding]:
    cuda = plan.cuda if plan.os == LINUX and plan.needs.compiler else None
    program = plan.choices.host_compiler or (cuda and cuda.host.family.lower())
    if not program:
        return
    if not shutil.which(program):
        fix = f"{_or_pinned(plan)}install it, or name another with --host-compiler"
        yield Finding(NO_TOOLCHAIN, f"this machine has no {program}", fix)
    elif cuda and cuda.compiler == NVCC and (major := _major_version(program)) > cuda.max_host:
        yield Finding(
            "toolchain-too-new",
            f"this machine's {program} is {cuda.host.family} {major}, too new for the nvcc of CUDA "
            f"{cuda.toolkit.version}",
            f"{_or_pinned(plan)}name {cuda.host.family} {cuda.max_host} with --host-compiler, "
            f"{_DOCKER}",
        )
    elif cuda and (newest := newest_glibc(cuda.toolkit)) and _glibc() > parse_version(newest):
        cause = (
            f"the headers of CUDA {cuda.toolkit.version} clash with those of a glibc after {newest}"
        )
        yield Finding("toolchain-too-new", cause, f"{_or_pinned(plan)}{_DOCKER}")


def _or_pinned(plan: Plan) -> str:
    flags = pinned_flags(plan.release, plan.cuda) if plan.os == LINUX else None
    return f"run `tflibs gen {flags}`, " if flags else ""


def _glibc() -> tuple[int, ...]:
    return parse_version(platform.libc_ver()[1])


def _major_version(program: str) -> int:
    """0 for a compiler that does not say. The build's own check then names the cause."""
    match = re.match(r"\d{1,3}", probe(program, "-dumpversion") or "")
    return int(match[0]) if match else 0

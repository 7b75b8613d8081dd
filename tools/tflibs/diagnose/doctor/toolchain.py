"""The compiler, the linker and the Python that the build would run."""

from __future__ import annotations

import re
import shutil
import tempfile
from functools import partial
from pathlib import Path

from tflibs.config.choices import LINUX, WINDOWS
from tflibs.host.bazelrc import RcFlags
from tflibs.host.process import output_of, probe
from tflibs.plan import Plan
from tflibs.plan.compilers import CLANG, GCC
from tflibs.support.errors import TflibsError
from tflibs.support.findings import Check, Finding, Note
from tflibs.support.tables import load_table
from tflibs.workspace.machine_check import NO_TOOLCHAIN, PYTHON_SETUP

_INSTALL = "install g++ and binutils, or run `tflibs gen --toolchain pinned`"
# Clang defines GCC's macro too.
_FAMILIES = {"__clang_major__": CLANG, "__GNUC__": GCC}
_PROGRAM = "#include <new>\nint main() { delete new int; }\n"
# Valid in Python 2.7 too.
_VERSION = "import sys; print('%d.%d' % sys.version_info[:2])"
_SECONDS = 20


def check_toolchain(plan: Plan, rc: RcFlags) -> Check:
    if not plan.needs.compiler or plan.os == WINDOWS:
        text = "the build downloads its own" if not plan.needs.compiler else "MSVC is not checked"
        yield Note("Compiler", text)
        return
    name = plan.choices.host_compiler or rc.variable("CC") or "gcc"
    if not (program := shutil.which(name)):
        # `machine_findings` reports one that the plan names.
        if not plan.choices.host_compiler:
            yield Finding(NO_TOOLCHAIN, f"this machine has no {name}", _INSTALL)
        return
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "probe.cc")
        source.write_text(_PROGRAM, encoding="utf-8")
        for verb, step in (("compile", _compiler), ("link", _linker)):
            try:
                yield step(program, source, plan)
            except TflibsError as error:
                cause = f"{program} cannot {verb} a C++ program"
                yield Finding(NO_TOOLCHAIN, cause, _INSTALL, (error.cause,))
                break
    if lacking := [tool for tool in ("ar", "ld") if not shutil.which(tool)]:
        yield Finding(
            NO_TOOLCHAIN, f"this machine has no {' or '.join(lacking)}", "install binutils"
        )


def _compiler(program: str, source: Path, plan: Plan) -> Finding | Note:
    text = output_of([program, "-dM", "-E", str(source)], fix=_INSTALL, timeout=_SECONDS)
    macros = dict(re.findall(r"^#define (\w+) (\d{1,3})$", text, re.MULTILINE))
    for macro, family in _FAMILIES.items():
        if macro in macros:
            oldest = load_table("doctor")["oldest_compilers"][plan.cxx_standard][family]
            found = f"{program} is {family} {macros[macro]}"
            if int(macros[macro]) < int(oldest):
                cause = f"{found}, too old for C++{plan.cxx_standard}"
                fix = (
                    f"give `tflibs gen` --toolchain pinned, or {family} {oldest} as --host-compiler"
                )
                return Finding("toolchain-too-old", cause, fix)
            tested = f"; upstream tested {plan.release.compiler}" * plan.needs.configures
            return Note("Compiler", found + tested)
    return Note("Compiler", f"{program} is neither GCC nor Clang")


def _linker(program: str, source: Path, plan: Plan) -> Note:
    flags = ["-o", str(source.with_suffix("")), "-lstdc++" if plan.os == LINUX else "-lc++"]
    output = output_of([program, str(source), *flags, "-Wl,-v"], fix=_INSTALL, timeout=_SECONDS)
    version = output.partition("\n")[0]
    return Note("Linker", f"{version or 'it'} links a C++ program")


def check_python(plan: Plan, rc: RcFlags) -> Check:
    release, python = plan.release, plan.values.get("python")
    if not plan.needs.configures:
        return
    if release.has("downloaded_python") or "python" in plan.toolchain:
        yield Note("Python", f"the build downloads {python or plan.toolchain['python']} and NumPy")
        return
    given = python or rc.variable("PYTHON_BIN_PATH")
    names = [given] if given else ["python", "python3"]
    programs = [program for name in names if (program := shutil.which(name))]
    other = "or run `tflibs gen --toolchain pinned`"
    if not programs:
        # `machine_findings` reports one that the plan names.
        if not python and (given or "python" not in plan.needs.programs):
            yield Finding(PYTHON_SETUP, f"this machine has no {names[-1]}", f"install it, {other}")
        return
    # Releases differ in which name they try first, so either will do.
    run = partial(probe, timeout=_SECONDS)
    lacks = {
        x: [name for name in plan.needs.python_modules if run(x, "-c", f"import {name}") is None]
        for x in programs
    }
    for program, lacking in lacks.items():
        if not lacking and (printed := run(program, "-c", _VERSION)) is not None:
            version, newest = printed.strip(), release.pythons[-1]
            tested = "" if version in release.pythons else f"; upstream tested {newest}"
            yield Note("Python", f"{program} is {version}{tested}")
            return
    if not (lacking := lacks[programs[0]]):
        yield Finding(PYTHON_SETUP, f"{programs[0]} does not run", f"install it again, {other}")
        return
    packages = " ".join(lacking).replace("distutils", "setuptools")
    cause = f"{programs[0]} cannot import {', '.join(lacking)}"
    yield Finding(PYTHON_SETUP, cause, f"run `{programs[0]} -m pip install {packages}`, {other}")

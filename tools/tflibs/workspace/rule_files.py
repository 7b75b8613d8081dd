"""The files of the rules that a workspace needs: the public ones, and all that they refer to."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tflibs.support.errors import TflibsError
from tflibs.support.rule_data import LOAD, LOADED_NAME
from tflibs.workspace.changes import Change, is_executable
from tflibs.workspace.layout import (
    BUILD_FILE,
    FOLDER,
    MACHINE_CONFIG,
    MACHINE_RC,
    MANIFEST,
    OPTIONAL,
)
from tflibs.workspace.syntax import is_starlark

_PRIVATE = f"{FOLDER}/private"
_BUILD = "BUILD.bazel"

# A label may end early, where the rest is computed.
_LABEL = re.compile(rf'//({_PRIVATE}[\w/]*)(?::([\w./-]*))?|(?:Label\(|default = )":([\w./-]*)')

_STAND_IN = """
# buildifier: disable=function-docstring
def {name}(*_args, **_kwargs):
    fail("This workspace's plan leaves these rules out. Fix: run `tflibs gen {flags}`.")
"""
_EXPORTS = "# Only these files of this package are needed here.\nexports_files([\n{}])\n"


def rule_files(master: Path, generated: str, left_out: Mapping[str, str]) -> list[Change]:
    """Copies from `master`, for a workspace whose generated Starlark is `generated`.

    `left_out` has the starts of the paths in `master` that only other plans need, each with the
    flags of `gen` that bring it. No label is followed there. Where a public file, or one directly
    in `private/`, loads a macro from there, it gets a stand-in that fails with those flags.
    """
    if not master.is_dir():
        raise TflibsError(f"the rules are missing from {master}", "install tflibs again")
    paths = dict(_master_files(master))
    flags = {f"{FOLDER}/{start}": each for start, each in left_out.items()}
    skipped = tuple(flags)
    packages = {posixpath.dirname(name) for name in paths if posixpath.basename(name) == _BUILD}
    package_of = {name: _package(name, packages) for name in paths}

    def labelled(text: str, own_package: str) -> Iterator[str]:
        """A file where a label names one. For a target, or a computed name, all that it may be."""
        for named, name, own_name in _LABEL.findall(text):
            package = named or own_package
            file = f"{package}/{name or own_name}"
            if file.startswith(skipped):
                continue
            if file in paths:
                yield file
            elif package in packages:
                members = (each for each in paths if package_of[each] == package)
                yield from (
                    each
                    for each in members
                    if not each.endswith(".bzl") and not each.startswith(skipped)
                )
            elif named:
                yield from (each for each in paths if each.startswith(package))

    contents: dict[str, bytes] = {}
    pending = [name for name in paths if not name.startswith((_PRIVATE, *skipped))]
    pending += labelled(generated, FOLDER)
    while pending:
        if (name := pending.pop()) in contents:
            continue
        contents[name] = paths[name].read_bytes()
        if is_starlark(name):
            text = contents[name].decode()
            if posixpath.dirname(name) in (FOLDER, _PRIVATE):
                text = _with_stand_ins(text, package_of[name], flags)
                contents[name] = text.encode()
            pending += (_loaded(load, package_of[name]) for load in LOAD.finditer(text))
            pending = [each for each in pending if each in paths]
            pending += labelled(LOAD.sub("", text), package_of[name])

    # A package none of whose targets is used needs only to exist.
    for package in {package_of[name] for name in contents} & packages:
        files = sorted(name for name in contents if package_of[name] == package)
        rows = "".join(f'    "{name.removeprefix(package)[1:]}",\n' for name in files)
        contents.setdefault(f"{package}/{_BUILD}", _EXPORTS.format(rows).encode())
    return [Change(name, contents[name], is_executable(paths[name])) for name in sorted(contents)]


def _master_files(master: Path) -> Iterator[tuple[str, Path]]:
    for path in master.rglob("*"):
        relative = path.relative_to(master)
        name = f"{FOLDER}/{relative.as_posix()}"
        # pip compiles the rules' Python files when it installs them.
        hidden = any(part.startswith((".", "__pycache__")) for part in relative.parts)
        generated = name.startswith((BUILD_FILE, MACHINE_CONFIG, MACHINE_RC, MANIFEST, *OPTIONAL))
        if path.is_file() and not hidden and not generated:
            yield name, path


def _package(name: str, packages: set[str]) -> str:
    folder = posixpath.dirname(name)
    return folder if folder in packages or folder == FOLDER else _package(folder, packages)


def _loaded(load: re.Match[str], own_package: str) -> str:
    package, _, name = load[1].partition(":")
    return f"{package.rpartition('//')[2] or own_package}/{name}"


def _with_stand_ins(text: str, package: str, flags: Mapping[str, str]) -> str:
    """Only a macro or a rule can have a stand-in. A constant or a provider is still loaded."""
    loads = list(LOAD.finditer(text))
    end = loads[-1].end() if loads else 0
    head, tail = text[:end], text[end:]
    for load in loads:
        names = LOADED_NAME.findall(load[2])
        starts = [start for start in flags if _loaded(load, package).startswith(start)]
        if starts and all(symbol.islower() for _, symbol in names):
            head = head.replace(load[0], "") + "".join(
                _STAND_IN.format(name=alias or symbol, flags=flags[max(starts)])
                for alias, symbol in names
            )
    return re.sub(r"\n\n\n+", "\n\n", head) + tail

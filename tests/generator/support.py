"""What the generator's tests share."""

import argparse
import ast
import os
import shlex
import stat
from collections import namedtuple
from pathlib import Path

import starlark_go

from tflibs.config import Choices
from tflibs.config.flags import add_choices, given_choices
from tflibs.routes import make_plan
from tflibs.workspace.render import render_plan

CHECKOUT = Path(__file__).resolve().parents[2]
BUILDABLE = ("--tf", "2.14", "--from", "debian", "--cpu")
LEAN = (*BUILDABLE, "--lean")
HASH = "ab" * 32
COMMIT = "cd" * 20

# `file` is where the function was loaded from, and None for Bazel's own.
Call = namedtuple("Call", "name file arguments")

_BUILT_IN = ["local_repository", "register_toolchains"]
_PARSER = argparse.ArgumentParser()
add_choices(_PARSER)


def plan_for(flags):
    """The plan for a command line of `gen`, with no file read or written."""
    args = _PARSER.parse_args(shlex.split(flags), argparse.Namespace(out=Path()))
    return make_plan(Choices(**given_choices(args)))


def rc_flags(text, config=None):
    """The flags that an rc file gives to a build, in order."""
    commands = ("common", "build", f"build:{config}")
    lines = filter(None, (shlex.split(line, comments=True) for line in text.splitlines()))
    return [flag for command, *flags in lines if command in commands for flag in flags]


def build_flags(flags, config=None):
    return rc_flags(render_plan(plan_for(flags)).rc_block, config)


def values_of(options, flags):
    """The names and last values of options such as --define."""
    parts = (flag.split("=", 2) for flag in flags)
    return {part[1]: part[2] for part in parts if part[0] in options}


def environment(flags):
    return values_of(("--action_env", "--repo_env"), flags)


def loads(text):
    """Each (file, symbol) that generated Starlark loads, in order."""
    lines = (line for line in text.splitlines() if line.startswith("load("))
    words = (ast.literal_eval(line.removeprefix("load")) for line in lines)
    return [(file, symbol) for file, *symbols in words for symbol in symbols]


def calls(text):
    """The calls that generated Starlark makes, by running it. Only what it has loaded exists."""

    def define(file, name):
        if name.isupper():
            return f"{name} = {{{name!r}: True}}"
        record = f"calls.append(({name!r}, {file!r}, dict(enumerate(args), **kwargs)))"
        function = f"def {name}(*args, **kwargs):\n    {record}"
        return f"{name} = {name!r}" if name == "interpreter" else function

    code = ["calls = []", '__workspace_dir__ = "/my ws"', *(define(None, n) for n in _BUILT_IN)]
    for line in text.split("\n"):
        code += [define(*loaded) for loaded in loads(line)] or [line]
    starlark = starlark_go.Starlark()
    starlark.exec("\n".join(code))
    return [Call(*call) for call in starlark.get("calls")]


def workspace_calls(flags):
    return calls(render_plan(plan_for(flags)).workspace_block)


def repository(made_calls, name):
    (call,) = [call for call in made_calls if call.arguments.get("name") == name]
    return call


def snapshot(root):
    """Everything under a folder: each file's bytes and mode, each link's target, each folder."""

    def describe(path):
        if path.is_symlink():
            return path.readlink()
        return (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) if path.is_file() else None

    return {path.relative_to(root).as_posix(): describe(path) for path in root.rglob("*")}


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def edit_block(file, line):
    file.write_text(file.read_text().replace("# END tflibs", f"{line}\n# END tflibs"))


def checkout_env():
    """An environment in which a new Python process imports this checkout's package."""
    return {**os.environ, "PYTHONPATH": str(CHECKOUT / "tools")}

"""The pure functions and the data of the lean rules, run without Bazel."""

import functools
import re

import starlark_go

from tflibs.resources import rules_dir

LEAN = rules_dir() / "private/lean"
RELEASE = LEAN / "v2_14_1"
FILES = [
    *(RELEASE / name for name in ("runtime.bzl", "file_map.bzl", "op_map.bzl", "release.bzl")),
    LEAN / "types.bzl",
    LEAN / "selection.bzl",
]


@functools.cache
def _interpreter():
    interpreter = starlark_go.Starlark()
    text = "\n".join(path.read_text(encoding="utf-8") for path in FILES)
    interpreter.exec(re.sub(r"^load\(.*\)$", "", text, flags=re.MULTILINE))
    return interpreter


def evaluate(expression):
    return _interpreter().eval(expression)


@functools.cache
def data(name):
    return evaluate(name)


def selected(lines, portable=False):
    """For each file that a build of these ops compiles, its preamble."""
    return evaluate(f"select_files(RELEASE, parse_ops({list(lines)!r}, OPS), {portable})")


def cheapest_line(op):
    """A line for `op` with one type for each attribute, a common one where it can."""
    entry = data("OPS")[op]
    order = [*data("BASE_TYPES"), *data("TYPES")]

    def choose(kernel):
        return {
            attr: min(kernel.get(attr, default or "float").split(), key=order.index)
            for attr, default in entry["attrs"].items()
        }

    choices = [choose(kernel) for kernel in entry["kernels"].values()]
    best = min(choices, key=lambda types: sum(map(order.index, types.values())))
    return " ".join([op, *(f"{attr}={name}" for attr, name in best.items())])

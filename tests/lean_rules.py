"""The pure functions and the data of the lean rules, run without Bazel."""

import functools

from tflibs.oplist.lean_rules import lean_rules
from tflibs.support.resources import lean_dir

RELEASE = lean_dir("2.14.1")
LEAN = RELEASE.parent


def evaluate(expression):
    return lean_rules("2.14.1").eval(expression)


@functools.cache
def data(name):
    return evaluate(name)


def _selection(lines, portable=False):
    return f"select_files(RELEASE, parse_ops({list(lines)!r}, OPS), {portable})"


def units(lines, portable=False):
    """The units that a build of these ops compiles for the CPU."""
    return evaluate(f"group_files(RELEASE, *{_selection(lines, portable)})")


def selected(lines, portable=False):
    """For each file of those units, its unit's preamble."""
    found = units(lines, portable).values()
    return {path: unit["preamble"] for unit in found for path in unit["paths"]}


def with_cuda(lines):
    """The ops on the GPU, and the units for the CPU, for the host with CUDA, and for nvcc."""
    return evaluate(f"""[
        [on_gpu] + list(cuda_units(release, on_gpu, types, files))
        for release in [with_gpu_ops(RELEASE)]
        for ops in [parse_ops({list(lines)!r}, release["ops"])]
        for types, files in [select_files(release, ops, False)]
        for on_gpu in [place(release, ops, types)[0]]
    ][0]""")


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

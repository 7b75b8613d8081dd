"""Which routes and devices can run a model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tflibs.model.examine import UNSET_VARIABLES, Examined, Problem, examine_model, lean_refusal
from tflibs.model.limits import UnknownTypeError
from tflibs.oplist import Catalog, catalog_versions, format_op_list, load_catalog
from tflibs.oplist.catalog import PYTHON_OPS, needs_xla
from tflibs.oplist.devices import left_on_the_cpu
from tflibs.support.errors import InputError
from tflibs.support.text import listed

_DEVICES = ("cpu", "cuda")


@dataclass(frozen=True)
class Support:
    route: str
    device: str
    runs: bool
    # Why not, or else on what conditions.
    notes: tuple[str, ...]


def find_support(path: Path) -> tuple[list[Support], tuple[Problem, ...]]:
    """One answer for each route and device, from the newest lean release's op definitions."""
    cpu, cuda = (load_catalog(catalog_versions()[-1], cuda=each == "cuda") for each in _DEVICES)
    try:
        model, on_gpu = examine_model(path, cpu), examine_model(path, cuda)
    except InputError as error:
        if not isinstance(unknown := error.__cause__, UnknownTypeError):
            raise
        return [
            Support(route, device, route != "lean", (f"it {unknown}",))
            for route in ("lean", "wheel", "full")
            for device in _DEVICES
        ], ()
    return [_lean(cpu, model), _lean(cuda, on_gpu), *_with_every_kernel(cpu, model)], model.problems


def custom_ops(catalog: Catalog, ops: Iterable[str]) -> list[str]:
    """Those that no known release has."""
    return sorted({*ops} - {*catalog.type_attrs, *catalog.defs.wheel_ops, *catalog.defs.newer_ops})


def _lean(catalog: Catalog, model: Examined) -> Support:
    device = "cuda" if catalog.cuda else "cpu"
    reasons = [f"it {problem.cause}" for problem in model.problems]
    if refusal := lean_refusal(catalog, model.needs, "it"):
        reasons.append(refusal.cause)
    if reasons or not catalog.cuda:
        return Support("lean", device, not reasons, tuple(reasons))
    left = left_on_the_cpu(catalog.version, format_op_list(model.needs)).values()
    ops = sorted({part.split()[0] for parts in left for part in parts})
    return Support("lean", device, True, (f"the CPU runs {listed(ops)}",) if ops else ())


def _with_every_kernel(cpu: Catalog, model: Examined) -> Iterator[Support]:
    ops, defs = model.needs.keys(), cpu.defs
    reasons = [f"it {each.cause}" for each in model.problems if each.kind == UNSET_VARIABLES]
    is_newer = len(reasons) < len(model.problems) or bool(ops & set(defs.newer_ops))
    if python := sorted(ops & PYTHON_OPS):
        reasons.append(f"only Python runs {listed(python)}")
    gpu_only = sorted(filter(cpu.needs_gpu, ops))
    custom = custom_ops(cpu, ops)
    no_kernel = sorted((ops & set(defs.without_cpu_kernel)) - {*gpu_only})
    for route in ("wheel", "full"):
        conditions = {
            f"with a release that is newer than {cpu.version}": is_newer,
            f"with the library that defines {listed(custom)}": custom,
            f"only if XLA or a GPU runs {listed(no_kernel)}": no_kernel,
            "with --xla": route == "full" and any(map(needs_xla, ops)),
        }
        for device in _DEVICES:
            needs_gpu = [f"only a GPU runs {listed(gpu_only)}"] * bool(gpu_only and device == "cpu")
            against = (*reasons, *needs_gpu)
            notes = against or tuple(note for note, holds in conditions.items() if holds)
            yield Support(route, device, not against, notes)

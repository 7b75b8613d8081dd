"""The ops of one TensorFlow release, and which of them a lean build can hold."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import TypedDict

from tflibs.errors import InputError, nearest
from tflibs.oplist.dtypes import type_named
from tflibs.oplist.lean_rules import lean_rules
from tflibs.oplist.needs import Needs
from tflibs.oplist.userfiles import printable
from tflibs.resources import rules_dir
from tflibs.rule_data import literal

_MAP_FILE = "op_map.bzl"
_FULL_BUILD = "make a full build, without --model, --ops and --lean"
# Each suggestion compares a name with every op, so a wrong file must not ask for thousands.
_MOST_UNKNOWN_NAMED = 10


class OpEntry(TypedDict, total=False):
    """The parts of an op map's entry that are read here. Types are separated by spaces."""

    attrs: Mapping[str, str | None]
    kernels: Mapping[str, Mapping[str, str]]
    refused: str


class Catalog:
    """Answers questions about the op map of the release `version`."""

    def __init__(self, version: str, ops: Mapping[str, OpEntry], *, cuda: bool = False) -> None:
        self.version = version
        self.cuda = cuda
        self._ops = ops
        self.type_attrs: Mapping[str, Mapping[str, tuple[str, ...] | None]] = {
            op: {name: _default_types(types) for name, types in entry.get("attrs", {}).items()}
            for op, entry in ops.items()
        }

    def require(self, needs: Needs, source: str) -> None:
        """Raise an `InputError` unless a lean build can serve `needs`, which `source` asks for."""
        source = printable(source)
        self._require_known_ops(needs, source)
        self._require_buildable_ops(needs, source)
        self._require_known_attrs(needs, source)
        self._require_kernels(needs, source)

    def _require_known_ops(self, needs: Needs, source: str) -> None:
        unknown = sorted(needs.keys() - self._ops.keys())
        if not unknown:
            return
        named = []
        for op in unknown[:_MOST_UNKNOWN_NAMED]:
            guess = nearest(op, self._ops)
            named.append(f"{op} (nearest: {guess})" if guess else op)
        if len(unknown) > len(named):
            named.append(f"and {len(unknown) - len(named)} more")
        raise InputError(
            f"{source} names {_ops_phrase(unknown)} that TensorFlow {self.version} does not have: "
            + ", ".join(named),
            "correct the spelling; for a custom op, give --ops the list from `tflibs ops` without "
            "it, and link its kernel yourself; for an op of a newer TensorFlow, export the model "
            f"with {self.version}",
        )

    def _require_buildable_ops(self, needs: Needs, source: str) -> None:
        refused = [op for op in sorted(needs) if "refused" in self._ops[op]]
        if not refused:
            return
        needed = f"{source} needs {_ops_phrase(refused)}"
        with_cuda = load_catalog(self.version, cuda=True)._ops
        if all("definition" in with_cuda.get(op, {}) for op in refused):
            raise InputError(
                f"{needed} that only a GPU runs: {', '.join(refused)}",
                "use --cuda, or export the model on a machine without a GPU",
            )
        reasons = ", ".join(f"{op} ({self._ops[op]['refused']})" for op in refused)
        raise InputError(
            f"{needed} that a lean build cannot hold: {reasons}",
            f"{_FULL_BUILD}, or export the model without {', '.join(refused)}",
        )

    def _require_known_attrs(self, needs: Needs, source: str) -> None:
        for op, attrs in sorted(needs.items()):
            known = self.type_attrs[op]
            for name in sorted(attrs.keys() - known.keys()):
                if guess := nearest(name, known):
                    fix = f"use the nearest one, {guess}"
                elif known:
                    fix = f"use {' or '.join(sorted(known))}"
                else:
                    fix = f"write {op} alone, as it has none"
                raise InputError(f"{source}: {op} has no type attribute {name}", fix)

    def _require_kernels(self, needs: Needs, source: str) -> None:
        lacking = []
        for op, attrs in sorted(needs.items()):
            for name, types in sorted(attrs.items()):
                accepted = self._accepted_types(op, name)
                if accepted is not None and not types <= accepted:
                    lacking.append(
                        f"{op} {name}={'|'.join(sorted(types - accepted))} "
                        f"(its kernels take {', '.join(sorted(accepted))})"
                    )
        if lacking:
            raise InputError(
                f"{source} needs a type that no CPU kernel of a lean build accepts: "
                + ", ".join(lacking),
                f"use a type that the kernels take, or {_FULL_BUILD}",
            )

    def _accepted_types(self, op: str, attr: str) -> frozenset[str] | None:
        """The types that some CPU kernel of `op` takes for `attr`, or None for every type."""
        kernels = self._ops[op].get("kernels", {}).values()
        if not kernels or any(attr not in kernel for kernel in kernels):
            return None
        return frozenset(name for kernel in kernels for name in kernel[attr].split())


def _ops_phrase(ops: list[str]) -> str:
    return "an op" if len(ops) == 1 else f"{len(ops)} ops"


def _default_types(spaced: str | None) -> tuple[str, ...] | None:
    # A few ops default to the invalid type, which says nothing about the kernel that they need.
    if spaced is None or not all(type_named(name) for name in spaced.split()):
        return None
    return tuple(spaced.split())


def _maps() -> dict[str, Path]:
    return {
        path.parent.name.removeprefix("v").replace("_", "."): path
        for path in (rules_dir() / "private" / "lean").glob(f"v*/{_MAP_FILE}")
    }


def catalog_versions() -> list[str]:
    """The releases that have a catalog, oldest first."""
    return sorted(_maps(), key=lambda version: [int(part) for part in version.split(".")])


@functools.cache
def load_catalog(version: str, *, cuda: bool = False) -> Catalog:
    """The catalog of a release such as "2.14.1". With `cuda`, it has the GPU's own ops too."""
    path = _maps().get(version)
    if path is None:
        others = "".join(f", or use --tf {other}" for other in catalog_versions()[-1:])
        raise InputError(f"TensorFlow {version} has no lean build", _FULL_BUILD + others)
    if cuda:
        return Catalog(version, lean_rules(version).eval("with_gpu_ops(RELEASE)['ops']"), cuda=True)
    return Catalog(version, literal("OPS", path))

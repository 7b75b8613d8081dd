"""The job of `gen`: from flags and `tflibs.yaml`, through the plan, to the workspace."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tflibs.config import CONFIG_NAME, Choices, Kernels, format_config, parse_config
from tflibs.errors import InputError
from tflibs.host.compiler import native_macros
from tflibs.host.machine import inspect_machine
from tflibs.model import read_model
from tflibs.oplist import Needs, format_op_list, load_catalog, merge, read_op_list
from tflibs.plan import Plan, load_releases, make_plan, select_release
from tflibs.plan.processors import NATIVE, explicit_flags
from tflibs.render import render_machine_rc
from tflibs.resources import rules_dir
from tflibs.workspace.changes import Change, read_file
from tflibs.workspace.update import plan_update, write_update


@dataclass(frozen=True)
class Outcome:
    """What `gen` did or, under `--check`, would do. Names are relative to the workspace."""

    plan: Plan
    written: tuple[str, ...]
    removed: tuple[str, ...]
    warnings: tuple[str, ...]


def generate(root: Path, given: Mapping[str, Any], *, write: bool) -> Outcome:
    """Updates the workspace at `root`. `given` holds the fields of `Choices` that flags set."""
    if os.path.lexists(root) and not root.is_dir():
        raise InputError(f"{root} is not a folder", "give --out a folder, or a new name")
    config = read_file(root / CONFIG_NAME)
    stored = Choices() if config is None else parse_config(config)
    choices = replace(stored, **given)
    release = select_release(choices, load_releases())
    if choices.march == NATIVE and not choices.march_flags:
        choices = replace(choices, march_flags=explicit_flags(native_macros()))
    plan = make_plan(choices, release, _read_ops(root, choices.kernels, release.version))

    update = plan_update(root, plan, rules_dir())
    changes = list(update.changes)
    # Left alone while it holds these choices, so the user's comments and layout stay. First
    # otherwise, so that after a kill a plain `tflibs gen` finishes the job.
    if choices != stored:
        changes.insert(0, Change(CONFIG_NAME, format_config(choices).encode()))
    if write:
        write_update(root, changes, render_machine_rc(inspect_machine()))
    return Outcome(
        plan=plan,
        written=tuple(sorted({change.name for change in changes if change.content is not None})),
        removed=tuple(change.name for change in changes if change.content is None),
        warnings=(*_dropped_kernels(stored.kernels, choices.kernels), *update.warnings),
    )


def _read_ops(root: Path, kernels: Kernels, version: str) -> list[str]:
    if not kernels.models and not kernels.op_lists:
        return []
    catalog = load_catalog(version)
    found: list[Needs] = []
    for name in kernels.models:
        found.append(read_model(_locate(root, name), catalog))
        catalog.require(found[-1], name)
    for name in kernels.op_lists:
        found.append(read_op_list(_locate(root, name)))
        catalog.require(found[-1], name)
    return format_op_list(merge(*found))


def _locate(root: Path, name: str) -> Path:
    """A stored path, which may lead out of a workspace that does not exist yet."""
    return Path(os.path.realpath(root / name))


def _dropped_kernels(stored: Kernels, chosen: Kernels) -> list[str]:
    def sources(kernels: Kernels) -> list[str]:
        return [*kernels.models, *kernels.op_lists, *(["--lean"] if kernels.portable else [])]

    dropped = ", ".join(source for source in sources(stored) if source not in sources(chosen))
    return [f"the new choice of kernels replaces the stored {dropped}"] if dropped else []

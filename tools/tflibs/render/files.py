"""Fills the templates."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2

from tflibs.host.machine import Machine
from tflibs.plan import Plan
from tflibs.render.quoting import rc_word, starlark_value

# Bazel's own default gives actions this share of the machine's memory.
_ACTIONS_MEMORY_SHARE = 0.67


@dataclass(frozen=True)
class Rendered:
    """The generated text that is the same on every machine."""

    workspace_block: str
    module_block: str
    rc_block: str
    build_file: str
    gitignore: str


def render_plan(plan: Plan) -> Rendered:
    arguments = {"cpu_copts": plan.cpu_copts, "ops": plan.ops, "portable": plan.portable}
    given = {name: value for name, value in arguments.items() if value}
    return Rendered(
        workspace_block=_render("WORKSPACE", plan=plan),
        module_block=_render("MODULE.bazel", plan=plan),
        rc_block=_render("bazelrc", plan=plan),
        build_file=_render("BUILD.bazel", arguments=given),
        gitignore=_render("gitignore"),
    )


def render_machine_rc(machine: Machine) -> str:
    """The rc file that git ignores."""
    flags = {
        f"--disk_cache={machine.disk_cache.as_posix()}": (
            "Compiled files outlive `bazel clean`, and serve every workspace."
        )
    }
    if machine.memory_limit:
        mebibytes = int(machine.memory_limit * _ACTIONS_MEMORY_SHARE) >> 20
        flags[f"--local_ram_resources={mebibytes}"] = (
            "Two thirds of this container's memory limit, in MiB. Bazel sees only the host's."
        )
    return _render("machine.bazelrc", flags=flags)


def _render(template: str, **values: object) -> str:
    return _environment().get_template(f"{template}.j2").render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
    )
    environment.filters.update(starlark=starlark_value, rc_word=rc_word)
    return environment

"""The lines of the rc files, from `flags.yaml`."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tflibs.config.choices import is_absolute
from tflibs.plan.facts import facts_of, values_of
from tflibs.plan.plan import Plan
from tflibs.releases import Release
from tflibs.support.tables import load_table
from tflibs.support.versions import within

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Setting:
    """Lines of an rc file, each a command and its flags, under their one reason."""

    why: str
    lines: tuple[tuple[str, ...], ...]
    # Whether they name a path, and so belong into the file that git ignores.
    local: bool = False


def settings_of(plan: Plan) -> Iterator[Setting]:
    """The entries whose conditions hold, with the values filled in, and then the user's flags."""
    yield from _from_table(plan.release, plan.build.kernels, facts_of(plan), values_of(plan))
    # Our own rules give the CPU's flags to TensorFlow's files alone.
    for_all = plan.cpu_copts if plan.needs.configures else ()
    for why, copts in (("The CPU.", for_all), ("Your --copt flags.", plan.choices.copts)):
        if copts:
            yield Setting(why, tuple(("build", f"--copt={copt}") for copt in copts))


def _from_table(
    release: Release, route: str, facts: Collection[str], values: Mapping[str, str | None]
) -> Iterator[Setting]:
    table = load_table("flags")
    for entry in (*table["every_build"], *table[route]):
        if not _applies(entry, release, facts):
            continue
        lines: dict[bool, list[tuple[str, ...]]] = {False: [], True: []}
        for line in _lines(entry, release):
            used = [values[name] for word in line for name in _PLACEHOLDER.findall(word)]
            if None not in used:
                # The oldest Bazels cannot import a file that may be missing.
                own = "local" in entry or any(is_absolute(str(value)) for value in used)
                local = own and release.bazel_has("try_import")
                lines[local].append(tuple(word.format_map(values) for word in line))
        yield from (Setting(entry["why"], tuple(lines[key]), key) for key in lines if lines[key])


def _applies(entry: Mapping[str, Any], release: Release, facts: Collection[str]) -> bool:
    return within(release.version, entry.get("releases", "..")) and all(
        (condition.removeprefix("not ") in facts) != condition.startswith("not ")
        for condition in entry.get("when", ())
    )


def _lines(entry: Mapping[str, Any], release: Release) -> Iterator[list[str]]:
    command = f"build:{entry['config']}" if "config" in entry else entry.get("command", "build")
    for flags in entry.get("flags", ()):
        yield [command, *flags.split()]
    ways = load_table("flags")["environment"].items()
    way = next(way for span, way in ways if within(release.version, span))
    for name, value in entry.get("env", {}).items():
        yield f"{way}={name}={value}".split()

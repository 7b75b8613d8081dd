"""Why one named symbol is undefined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from tflibs.binary import Binary
from tflibs.diagnose.finding import Finding
from tflibs.diagnose.loader import Loader, Process
from tflibs.diagnose.loading import holds_runtime
from tflibs.diagnose.symbols.lookup import look_up
from tflibs.diagnose.symbols.verdict import FRAMEWORK, Scene, is_exported, judge
from tflibs.diagnose.symbols.wanted import Wanted


def explain_symbol(wanted: Wanted, binaries: Sequence[Binary]) -> list[Finding]:
    """Looks in the files, and unless they export it, in the libraries that they need."""
    found = look_up([wanted], binaries)
    relatives, needed = found.relatives[wanted], []
    if not is_exported(wanted, relatives):
        needed = dependencies(Loader(binaries).load(binaries), binaries)
        relatives += look_up([wanted], needed).relatives[wanted]
    findings = judge(wanted, relatives, scene_of([*binaries, *needed], found.stripped))
    return [replace(each, cause=f"the symbol is {each.cause}") for each in findings]


def dependencies(process: Process, given: Sequence[Binary]) -> list[Binary]:
    return [file.binary for file in process.files if file.binary not in given]


def scene_of(binaries: Sequence[Binary], stripped: Sequence[str]) -> Scene:
    @cache
    def has_runtime() -> bool:
        return any(x.path.name.startswith(FRAMEWORK) or holds_runtime(x) for x in binaries)

    return Scene(stripped, has_runtime)

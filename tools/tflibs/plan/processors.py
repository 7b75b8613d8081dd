"""From `--march` to compiler flags."""

from __future__ import annotations

import re
from collections.abc import Collection

from tflibs.errors import InputError, nearest
from tflibs.tables import load_table

NATIVE = "native"

# Bazel expands `$` in copts and splits them as a shell would, so nothing looser may pass.
_MACHINE_FLAG = re.compile(r"-m[a-z0-9][a-z0-9.=+_-]*")


def cpu_copts(march: str | None, native_flags: tuple[str, ...]) -> tuple[str, ...]:
    """The flags for a processor's name, or the stored ones for `native`."""
    if march is None:
        return ()
    if march == NATIVE:
        for flag in native_flags:
            if not _MACHINE_FLAG.fullmatch(flag) or NATIVE in flag:
                raise InputError(
                    f"march_flags holds {flag[:60]!r}, which is no explicit -m flag",
                    "run `tflibs gen --march native` to ask the compiler again",
                )
        return native_flags
    table = load_table("processors")
    if march not in table["x86_names"] and not re.fullmatch(table["arm_pattern"], march):
        known = nearest(march, [NATIVE, *table["x86_names"]])
        raise InputError(
            f"unknown processor {march[:60]!r}",
            f"use --march {known or 'native, or a name such as x86-64-v3 or armv8.2-a'}",
        )
    return (f"-march={march}",)


def explicit_flags(macros: Collection[str]) -> tuple[str, ...]:
    """The flags that stand for the macros which a compiler defines under `-march=native`."""
    native = load_table("processors")["native"]
    if native["architecture"] not in macros:
        raise InputError(
            "--march native is known only for x86-64", "name the processor, as in --march armv8.2-a"
        )
    features = (flag for macro, flag in native["features"].items() if macro in macros)
    return (native["baseline"], *features)

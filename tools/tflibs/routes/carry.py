"""Lays the flags of one run over the stored choices."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tflibs.config.choices import (
    CPU,
    DEFAULTS,
    NAMED_ORIGINS,
    OPTIONS,
    PINNED,
    Choices,
    Kernels,
    check_forms,
)
from tflibs.releases.platforms import cpu_copts
from tflibs.releases.table import find_release, load_releases
from tflibs.releases.wheels import wheel_only_releases
from tflibs.routes import make_plan
from tflibs.support.errors import InputError

# These name one source, and go with it.
_PINS = ("commit", "sha256", "strip_prefix")
# A new release drops those of these that it cannot have. Each may depend on the ones before it.
_BY_RELEASE = (
    "kernels",
    "from",
    "os",
    *(x for x, row in OPTIONS.items() if (row.needs or row.releases != "..") and x not in _PINS),
)


def carry_over(stored: Choices, given: Mapping[str, Any]) -> tuple[Choices, list[str]]:
    """The choices to store, and a warning for each stored one that the flags leave behind.

    `given` holds the fields of `Choices` that flags set. Those are never dropped.
    """
    laid = replace(stored, **given)
    # What is malformed is refused, and never dropped.
    check_forms(laid)
    cpu_copts(laid.march, laid.march_flags)
    kept = [
        key
        for key, row in OPTIONS.items()
        if row.field not in given and getattr(laid, row.field) != getattr(DEFAULTS, row.field)
    ]
    new_release = _version(stored) != _version(laid)
    reasons: dict[str, str] = {}
    for key, reason in _outdated(stored, laid, new_release):
        if key in kept:
            reasons.setdefault(key, reason)
    if new_release and _refusal(_without(laid, *reasons)):
        open_keys = [key for key in _BY_RELEASE if key in kept and key not in reasons]
        for index, key in enumerate(open_keys):
            so_far = _without(laid, *reasons, *open_keys[index + 1 :])
            if (cause := _refusal(so_far)) and cause != _refusal(_without(so_far, key)):
                reasons[key] = cause
    warnings = [f"dropped the stored {_describe(x, laid)}: {why}" for x, why in reasons.items()]
    return _without(laid, *reasons), [*_replaced_kernels(stored.kernels, laid.kernels), *warnings]


def _without(choices: Choices, *keys: str) -> Choices:
    fields = (OPTIONS[key].field for key in keys)
    return replace(choices, **{field: getattr(DEFAULTS, field) for field in fields})


def _refusal(choices: Choices) -> str | None:
    try:
        make_plan(choices)
    except InputError as error:
        return error.cause
    return None


def _outdated(old: Choices, new: Choices, new_release: bool) -> Iterator[tuple[str, str]]:
    """The keys that describe something which is no longer chosen."""
    if new_release and old.tf:
        keys = _PINS if new.origin in NAMED_ORIGINS else (*_PINS, "from")
        yield from ((key, f"it belongs to TensorFlow {old.tf}") for key in keys)
    reason = "it belongs to the former source"
    if old.origin != new.origin:
        yield from ((key, reason) for key in ("commit", "fork"))
    if (old.origin, old.commit, old.fork) != (new.origin, new.commit, new.fork):
        yield from ((key, reason) for key in ("sha256", "strip_prefix"))
    if (old.rules, old.rules_commit) != (new.rules, new.rules_commit):
        yield from ((key, reason) for key in ("rules_sha256", "rules_strip_prefix", "rules_commit"))
    if old.toolchain != new.toolchain == PINNED:
        yield "host_compiler", "the pinned toolchain brings the compiler"
    if new.toolchain == PINNED and new.host_compiler not in (None, old.host_compiler):
        yield "toolchain", "--host-compiler names the compiler"
    if old.device != new.device == CPU:
        yield from (
            (x, "it needs CUDA") for x, row in OPTIONS.items() if "cuda" in row.needs.split()
        )


def _version(choices: Choices) -> str | None:
    try:
        return find_release(choices.tf, (*load_releases(), *wheel_only_releases())).version
    except InputError:
        return None


def _describe(key: str, choices: Choices) -> str:
    value = getattr(choices, OPTIONS[key].field)
    if isinstance(value, Kernels):
        return f"kernels ({', '.join(_sources(value))})"
    text = ", ".join(value) if isinstance(value, tuple) else value
    return f"`{key}: {str(text).lower() if isinstance(text, bool) else text}`"


def _sources(kernels: Kernels) -> list[str]:
    return [*kernels.models, *kernels.op_lists, *(["--lean"] if kernels.portable else [])]


def _replaced_kernels(stored: Kernels, chosen: Kernels) -> Iterator[str]:
    if dropped := ", ".join(each for each in _sources(stored) if each not in _sources(chosen)):
        yield f"the new choice of kernels replaces the stored {dropped}"

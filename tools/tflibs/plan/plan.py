"""Judges the choices against the release table, and settles all that the templates print."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import astuple, dataclass

from tflibs.config.choices import Choices
from tflibs.errors import InputError
from tflibs.plan.processors import cpu_copts
from tflibs.plan.releases import Build, Release, closest_release, find_release

LEAN = "lean"
FULL = "full"


@dataclass(frozen=True)
class Plan:
    """Everything that the generated files say. It is the same on every machine."""

    release: Release
    build: Build
    cpu_copts: tuple[str, ...]
    # Lines of an op list, such as "MatMul T=float".
    ops: tuple[str, ...]
    # Whether every portable kernel is built, beside those of `ops`.
    portable: bool


def select_release(choices: Choices, releases: Sequence[Release]) -> Release:
    """The chosen release, if it can be built as chosen. Else names the nearest that can."""
    wanted = _build_of(choices)
    buildable = [release for release in releases if release.builds]
    if choices.tf is None:
        raise InputError("no TensorFlow release is chosen", _advice(buildable[-1], wanted))
    release = find_release(choices.tf, releases)
    if wanted not in release.builds:
        raise InputError(
            f"a {wanted.kernels} {wanted.device.upper()} build of TensorFlow {release.version} "
            f"from {wanted.origin[:200]} is not supported",
            _advice(closest_release(release.numbers, buildable), wanted),
        )
    return release


def make_plan(choices: Choices, release: Release, ops: Sequence[str]) -> Plan:
    """The plan for a release from `select_release`, and the ops of the models and lists."""
    build = _build_of(choices)
    if build.kernels == LEAN and not ops and not choices.kernels.portable:
        raise InputError(
            "the models and lists name no op", "list at least one, or use --lean for all kernels"
        )
    return Plan(
        release=release,
        build=build,
        cpu_copts=cpu_copts(choices.march, choices.march_flags),
        ops=tuple(ops),
        portable=choices.kernels.portable,
    )


def _build_of(choices: Choices) -> Build:
    return Build(choices.origin, choices.device, LEAN if choices.kernels.lean else FULL)


def _advice(release: Release, wanted: Build) -> str:
    """The flags for the build of `release` that differs least from the wanted one."""

    def differences(build: Build) -> int:
        return sum(a != b for a, b in zip(astuple(build), astuple(wanted), strict=True))

    build = min(release.builds, key=differences)
    advice = f"use `--tf {release.version} --from {build.origin} --{build.device}`"
    if build.kernels == wanted.kernels:
        return advice
    return f"{advice} {'with' if build.kernels == LEAN else 'without'} --model, --ops or --lean"

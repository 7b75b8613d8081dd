"""The release table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from tflibs.errors import InputError
from tflibs.tables import load_table
from tflibs.versions import parse_version


@dataclass(frozen=True)
class Build:
    """One combination of origin, device and kernels (`lean` or `full`)."""

    origin: str
    device: str
    kernels: str


@dataclass(frozen=True)
class Release:
    """One row of `releases.yaml`, which explains the fields."""

    version: str
    bazel: str
    bazel_min: str
    cxx_standard: str
    builds: tuple[Build, ...]

    @property
    def numbers(self) -> tuple[int, ...]:
        return parse_version(self.version)


def load_releases() -> tuple[Release, ...]:
    """Every known release, oldest first."""
    return tuple(
        Release(**{**row, "builds": tuple(Build(**build) for build in row.get("builds", ()))})
        for row in load_table("releases")
    )


def find_release(name: str, releases: Sequence[Release]) -> Release:
    """The release called `name`. A minor means its newest known patch."""
    wanted = parse_version(name)
    matches = [release for release in releases if release.numbers[: len(wanted)] == wanted]
    if len(wanted) >= 2 and matches:
        return max(matches, key=lambda release: release.numbers)
    closest = closest_release(wanted, [release for release in releases if release.builds])
    raise InputError(
        f"unknown TensorFlow release {name[:40]!r}",
        f"use --tf {closest.version}, the nearest that can be built",
    )


def closest_release(wanted: tuple[int, ...], releases: Sequence[Release]) -> Release:
    """The release nearest to a version; of two as near, the newer."""

    def distance(release: Release) -> list[int]:
        return [abs(ours - theirs) for ours, theirs in zip(release.numbers, wanted, strict=False)]

    return min(reversed(releases), key=distance)

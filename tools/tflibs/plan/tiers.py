"""How far each build is proven, from `tiers.yaml`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict

from tflibs.plan.build import Build
from tflibs.releases import Release
from tflibs.support.tables import load_table
from tflibs.support.versions import within


def tier_of(release: Release, build: Build) -> str:
    return str(_row(release, build).get("tier", load_table("tiers")["default"]))


def is_trial(release: Release, build: Build) -> bool:
    """Whether its tier comes from a one-off trial."""
    return "trial" in _row(release, build)


def _row(release: Release, build: Build) -> Mapping[str, str]:
    rows = (row for row in load_table("tiers")["proven"] if asdict(build).items() <= row.items())
    return next((row for row in rows if within(release.version, row["releases"])), {})

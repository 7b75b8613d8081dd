"""How far each build is proven, from `tiers.yaml`."""

from __future__ import annotations

from dataclasses import asdict

from tflibs.plan.build import Build
from tflibs.plan.releases import Release
from tflibs.tables import load_table


def tier_of(release: Release, build: Build) -> str:
    table = load_table("tiers")
    key = {"version": release.version, **asdict(build)}
    proven = (row["tier"] for row in table["proven"] if key.items() <= row.items())
    return str(next(proven, table["default"]))

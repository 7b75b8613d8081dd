"""How far each build is proven, from `tiers.yaml`."""

from __future__ import annotations

from dataclasses import asdict

from tflibs.plan.build import Build
from tflibs.releases import Release
from tflibs.tables import load_table
from tflibs.versions import within


def tier_of(release: Release, build: Build) -> str:
    table = load_table("tiers")
    rows = (row for row in table["proven"] if asdict(build).items() <= row.items())
    proven = (row["tier"] for row in rows if within(release.version, row["releases"]))
    return str(next(proven, table["default"]))

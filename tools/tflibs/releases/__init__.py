"""Releases, toolkits and platforms, from the tables under `data/`."""

from tflibs.releases.table import Release, load_releases

__all__ = ["Release", "load_releases"]

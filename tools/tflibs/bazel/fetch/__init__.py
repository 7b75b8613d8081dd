"""Collects all that a build downloads into one folder, for a machine without network."""

from tflibs.bazel.fetch.collect import fetch
from tflibs.bazel.fetch.folder import Contents

__all__ = ["Contents", "fetch"]

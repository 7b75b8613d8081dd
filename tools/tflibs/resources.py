"""Where the package's own files lie, in a checkout and when installed."""

from __future__ import annotations

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent


def rules_dir() -> Path:
    """The master copy of the Starlark rules."""
    installed = _PACKAGE / "_rules"
    return installed if installed.is_dir() else _PACKAGE.parents[1] / "tf_targets"


def data_file(name: str) -> Path:
    """One of the tables under `data/`."""
    return _PACKAGE / "data" / name

"""The parts of the rules that only other plans need."""

from __future__ import annotations

from tflibs.plan import Plan
from tflibs.plan.build import FULL, LEAN, PREBUILT

_DOWNLOADS = ("private/repositories.bzl", "private/fetch/")
# For each route, flags of `gen` that choose it, and how the paths of its own rules start.
_ROUTES = {
    PREBUILT: ("--tf 2.22 --from wheel", ("private/wheel/", "rc/wheel.", *_DOWNLOADS)),
    LEAN: (
        "--tf 2.14 --from debian --lean",
        ("private/lean/", "private/cuda/instantiation_filter", "rc/lean.", *_DOWNLOADS),
    ),
    FULL: ("--tf 2.21 --from upstream --full", ("private/full/", "rc/1.14-")),
}


def left_out(plan: Plan) -> dict[str, str]:
    """The argument of `rule_files`."""
    own = _ROUTES[plan.build.kernels][1]
    parts = {path: flags for flags, paths in _ROUTES.values() for path in paths if path not in own}
    if plan.release.has("cc_api"):
        parts["private/full/legacy_"] = "--tf 1.13 --from upstream --full"
    return parts

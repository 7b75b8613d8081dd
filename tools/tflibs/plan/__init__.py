"""From the user's choices to one immutable plan, by pure functions."""

from tflibs.plan.plan import Plan, make_plan, with_ops
from tflibs.plan.releases import Release, load_releases

__all__ = ["Plan", "Release", "load_releases", "make_plan", "with_ops"]

"""The plan, and the parts of it that the routes share. All are pure functions of the choices."""

from tflibs.plan.plan import Plan

__all__ = ["Plan"]

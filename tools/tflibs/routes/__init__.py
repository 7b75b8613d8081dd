"""The routes from the choices to a plan. A new route is one module, and one item of `ROUTES`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Protocol

from tflibs.config.choices import UPSTREAM, Choices, check_forms
from tflibs.plan.build import Build
from tflibs.plan.plan import Download, Plan
from tflibs.plan.settings import settings_of
from tflibs.releases import Release
from tflibs.routes import full, lean, wheel
from tflibs.support.fit import Fit, Support


class Route(Protocol):
    """What a route's module has."""

    NAME: str
    # Its word in the tables under `data/`, in a choice's `needs` and in JSON.
    KERNELS: str
    # Its builds in `tflibs releases`: by their keys in the JSON, with their headings.
    COLUMNS: dict[str, tuple[str, Build]]

    def is_chosen(self, choices: Choices) -> bool: ...

    def serves(self, release: Release) -> bool: ...

    def support(self, fit: Fit) -> Support:
        """Whether it can run a model, for `tflibs inspect`."""

    def make_plan(self, choices: Choices, ops: Sequence[str]) -> Plan:
        """The plan, or the refusal of what cannot work."""

    def downloads(self, plan: Plan) -> list[Download]:
        """What its rules take from package registries."""


# The first that is chosen serves.
ROUTES: tuple[Route, ...] = (lean, wheel, full)


def route_of(choices: Choices) -> Route:
    return next(route for route in ROUTES if route.is_chosen(choices))


def make_plan(choices: Choices, ops: Sequence[str] = ()) -> Plan:
    """The plan for the choices, and for the ops of their models and lists."""
    check_forms(choices)
    plan = route_of(choices).make_plan(choices, ops)
    return replace(plan, warnings=(*plan.warnings, *_warnings(plan)))


def _warnings(plan: Plan) -> Iterator[str]:
    if plan.build.origin == UPSTREAM and plan.source.sha256 != plan.release.sha256:
        name = f"TensorFlow {plan.release.version}"
        yield f"this archive is not in the release table, and is set up like {name}"
    if plan.docker and any(setting.local for setting in settings_of(plan)):
        yield "the paths that you chose describe this machine, so the Docker build leaves them out"

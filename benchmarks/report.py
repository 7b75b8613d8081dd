"""The ratios, as a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Ratio:
    """One measure on both sides. Less is better on each, and `target` is the least `times`."""

    measure: str
    unit: str
    ours: float
    other: float
    against: str
    target: float | None = None

    @property
    def times(self) -> float:
        """How many times better ours is."""
        return self.other / self.ours

    @property
    def verdict(self) -> str:
        if self.target is None:
            return ""
        return f"{self.target:.3g}: {'met' if self.times >= self.target else 'missed'}"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def as_table(ratios: Sequence[Ratio]) -> str:
    """Markdown."""
    rows = [("Measure", "Ours", "Against", "Its figure", "Times better", "Target"), ("---",) * 6]
    for each in ratios:
        ours, other = (f"{_figure(value)} {each.unit}" for value in (each.ours, each.other))
        rows.append((each.measure, ours, each.against, other, _figure(each.times), each.verdict))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)

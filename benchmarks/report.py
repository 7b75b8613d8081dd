"""The ratios, as a table and as a chart."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape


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


def as_chart(ratios: Sequence[Ratio]) -> str:
    """SVG: for each ratio with a target, a bar on a logarithmic axis and a mark at the target."""
    shown = [each for each in ratios if each.target]
    top, step = 46, 26
    bottom = top + step * len(shown)

    def x(times: float) -> int:
        return round(420 + 150 * math.log10(min(max(times, 0.4), 110)))

    def text(left: int, y: int, words: str, anchor: str = "start") -> str:
        return f'<text x="{left}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    parts = [text(10, 22, "Times better than the other side. A black mark is the target.")]
    for tick in (0.5, 1, 2, 5, 10, 20, 50, 100):
        parts.append(f'<path d="M{x(tick)} {top - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x(tick), bottom + 16, f"{tick:g}", "middle"))
    for index, each in enumerate(shown):
        y, target = top + step * index, each.target or 1
        left, right = sorted((x(1), x(each.times)))
        colour = "#2b7bba" if each.times >= target else "#d9822b"
        parts += [
            text(345, y + 13, each.measure, "end"),
            f'<rect x="{left}" y="{y}" width="{right - left}" height="17" fill="{colour}"/>',
            f'<path d="M{x(target)} {y - 2}v21" stroke="#000" stroke-width="2"/>',
            text(max(right, x(target)) + 7, y + 13, _figure(each.times)),
        ]
    size = f'width="790" height="{bottom + 28}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} style="font: 13px sans-serif">',
            f'<rect {size} fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )

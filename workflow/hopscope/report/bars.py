"""A decision's standings as the bars of a chart."""

from dataclasses import dataclass

import numpy as np

from hopscope.comparison.decision import Decision
from hopscope.report.advice import shown

_MOST_BARS = 14
_LEADING = 10  # of a longer chart. The later bars fold away, unless they are picked, tied or baselines
_ROLES = {"best": "pick", "tied": "tied"}

Span = tuple[float, float]  # its left end and its width, in percent of the axis


@dataclass(frozen=True)
class Bar:
    name: str
    role: str  # "pick", "tied" or nothing
    baseline: bool
    remark: str  # what a baseline does
    caveat: str
    figure: str
    interval: str
    length: Span | None
    whisker: Span | None


@dataclass(frozen=True)
class Chart:
    measure: str
    bars: list[Bar]
    folded: list[Bar]
    zero: float  # the place of 0 on the axis, in percent


def chart_of(decision: Decision) -> Chart | None:
    """The chart of a decision, unless that has no figure. The axis always includes 0."""
    if all(np.isnan(one.value) for one in decision.ranked):
        return None
    figures = np.array([(one.value, one.low, one.high) for one in decision.ranked], float)
    least, most = (end(figures[np.isfinite(figures)], initial=0) for end in (np.min, np.max))
    scale = 100 / (most - least or 1)

    def span(*ends: float) -> Span | None:
        return ((min(ends) - least) * scale, np.ptp(ends) * scale) if np.isfinite(ends).all() else None

    bars: list[Bar] = []
    folded: list[Bar] = []
    for place, one in enumerate(decision.ranked):
        whisker = span(one.low, one.high)
        bar = Bar(
            one.name,
            _ROLES.get(one.lead, ""),
            one.baseline,
            one.meaning,
            one.caveat,
            shown(decision, one.value),
            f"{shown(decision, one.low)} to {shown(decision, one.high)}" if whisker else "",
            span(0, one.value),
            whisker,
        )
        stays = len(decision.ranked) <= _MOST_BARS or place < _LEADING or bar.role or bar.baseline
        (bars if stays else folded).append(bar)
    return Chart(decision.measure, bars, folded, -least * scale)

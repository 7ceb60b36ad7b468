"""A verdict's standings as the bars of a chart."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.words import decimal

_MOST_BARS = 14
_LEADING = 10  # of a longer chart. The later bars fold away, unless they are picked, tied or baselines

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


def chart_of(standings: pd.DataFrame, verdict: Verdict) -> Chart | None:
    """The chart of a `standings_table`, unless that has no figure. The axis always includes 0."""
    figures = standings[["value", "low", "high"]].to_numpy(float)
    if not np.isfinite(figures[:, 0]).any():
        return None
    least, most = (end(figures[np.isfinite(figures)], initial=0) for end in (np.min, np.max))
    places, scale = 3 if max(most, -least) >= 0.02 else 4, 100 / (most - least or 1)

    def span(*ends: float) -> Span | None:
        return ((min(ends) - least) * scale, np.ptp(ends) * scale) if np.isfinite(ends).all() else None

    several_distances = standings["distance"].nunique() > 1
    rows: list[Any] = list(standings.itertuples())
    shown: list[Bar] = []
    folded: list[Bar] = []
    for place, row in enumerate(rows):
        name, whisker = row.label or row.model, span(row.low, row.high)
        bar = Bar(
            f"{name} ({row.distance})" if several_distances and pd.notna(row.distance) else name,
            "pick" if row.model == verdict.model else "tied" if row.model in verdict.tied else "",
            row.baseline,
            row.meaning,
            row.caveat,
            decimal(row.value, places),
            f"{decimal(row.low, places)} to {decimal(row.high, places)}" if whisker else "",
            span(0, row.value),
            whisker,
        )
        stays = len(rows) <= _MOST_BARS or place < _LEADING or bar.role or bar.baseline
        (shown if stays else folded).append(bar)
    return Chart(standings["measure"].iloc[0], shown, folded, -least * scale)

"""Figures made of bands, each a row of panels that share their vertical axis."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hopscope.report.figures import style

SOUND, REJECTED = "#0072b2", "#9aa4ae"
_TITLES = 0.72  # inches around a panel, for its title and its axis
_HEADING = 0.24


class Band(NamedTuple):
    panels: int
    height: float  # of one panel, in inches
    draw: Callable[[list[Axes]], None]
    heading: str = ""


@style.house_style()
def figure_of(bands: Sequence[Band], *, narrow: bool = False) -> Figure:
    """The bands from the top down. If `narrow`, each band's panels are stacked."""
    rows = [band.panels if narrow else 1 for band in bands]
    headings = [_HEADING if band.heading else 0 for band in bands]
    heights = [
        (band.height + _TITLES) * count + room
        for band, count, room in zip(bands, rows, headings, strict=True)
    ]
    figure, above = Figure(figsize=(style.NARROW if narrow else style.WIDTH, sum(heights))), 0.0
    for band, count, heading, height in zip(bands, rows, headings, heights, strict=True):
        if band.heading:
            figure.text(
                0.01, 1 - (above + 0.08) / sum(heights), band.heading, va="top", fontsize=9, fontweight="bold"
            )
        below = sum(heights) - above - height + _TITLES - 0.28
        room = style.margins(
            figure, left=1.25 if narrow else 1.5, right=0.12, top=above + heading + 0.28, bottom=below
        )
        spacing = {"wspace": 0.15, "hspace": _TITLES / band.height}
        panels = figure.subplots(
            count, band.panels // count, sharey=True, squeeze=False, gridspec_kw=room | spacing
        )
        band.draw(list(panels.flat))
        above += height
    return figure

"""Quality against the cost of training."""

import math
from collections.abc import Mapping

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

from hopscope.report.figures import style
from hopscope.report.names import distinct_labels, fitted

_HEIGHT = 2.6  # inches for each row of panels
_LEAST_SECONDS = 0.01  # a logarithmic axis has no place for 0
_NAME_HEIGHT = 0.062  # as a share of a panel's


@style.house_style()
def cost_figure(panels: Mapping[str, pd.DataFrame], *, narrow: bool = False) -> Figure:
    """A panel for each title, from each model's `seconds` and `quality`, and whether that `rises`."""
    across = 1 if narrow else min(len(panels), 2)
    down = math.ceil(len(panels) / across)
    figure = Figure(figsize=(style.NARROW if narrow else style.WIDTH, _HEIGHT * down))
    room = style.margins(figure, left=0.8, right=1.0, top=0.25, bottom=0.45)
    axes = list(
        figure.subplots(down, across, squeeze=False, gridspec_kw=room | {"wspace": 0.9, "hspace": 0.4}).flat
    )
    for panel, (title, points) in zip(axes, panels.items(), strict=False):
        _draw(panel, title, points)
    for unused in axes[len(panels) :]:
        unused.remove()
    return figure


def _draw(panel: Axes, title: str, points: pd.DataFrame) -> None:
    rises = points["rises"].iloc[0]
    points = points.sort_values("quality", ascending=not rises)
    trained = points.dropna(subset="seconds")
    seconds = trained["seconds"].clip(lower=_LEAST_SECONDS)
    colour = style.ORDER_COLOURS["S"]
    fills = [colour if unbeaten else "white" for unbeaten in seconds <= seconds.cummin()]
    panel.scatter(seconds, trained["quality"], s=22, c=fills, edgecolors=colour, zorder=3)
    baseline = points[points["baseline"]].head(1)
    for quality in baseline["quality"]:
        panel.axhline(quality, color=style.MUTED, lw=0.8, ls=":")
    panel.set(
        xscale="log",
        title=title,
        xlabel="CPU seconds of training",
        ylabel=fitted(points["measure"].iloc[0], 32, 3),
    )
    panel.set_xlim(min(seconds.min() / 1.5, seconds.max() / 10), seconds.max() * 1.5)
    panel.xaxis.set_major_formatter("{x:,g}")
    panel.xaxis.set_minor_formatter(NullFormatter())
    panel.margins(y=0.08)
    if not rises:
        panel.invert_yaxis()
    _name_at_the_side(panel, points.loc[points.index.isin([*trained.index, *baseline.index])])


def _name_at_the_side(panel: Axes, points: pd.DataFrame) -> None:
    """Write the names in a column beside the panel, clear of each other, with a line to each point."""
    bottom, top = panel.get_ylim()
    gap = min(_NAME_HEIGHT, 1 / len(points))
    labels, height = distinct_labels(points["model"], 14), 1 + gap
    for place, row in enumerate(points.to_dict("records")):
        wanted = (row["quality"] - bottom) / (top - bottom)
        height = max(min(wanted, height - gap), gap * (len(points) - 1 - place))
        panel.annotate(
            labels[row["model"]],
            (panel.get_xlim()[1] if row["baseline"] else max(row["seconds"], _LEAST_SECONDS), row["quality"]),
            (1.05, height),
            textcoords="axes fraction",
            va="center",
            fontsize=7,
            style="italic" if row["baseline"] else "normal",
            arrowprops={"arrowstyle": "-", "color": "#b9c0c7", "lw": 0.5, "relpos": (0, 0.5)},
            annotation_clip=False,
            zorder=1,
        )

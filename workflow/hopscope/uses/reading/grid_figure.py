"""Every grid point's scores and ranks."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hopscope.core.words import count, rank
from hopscope.proximity.settings import ORDERS
from hopscope.report.figures import style
from hopscope.report.names import distinct_labels, fitted

MOST_POINTS = 64  # per model and distance; the grid table has them all
_ROW_HEIGHT = 0.2
_DODGE = dict(zip(ORDERS, (-0.17, 0, 0.17), strict=True))  # equal scores would hide each other


@style.house_style()
def grid_figure(points: pd.DataFrame) -> Figure:
    """The figure of one dataset's grid. `points` is its `tables.searched`."""
    searches = list(points.groupby(["model", "distance"]))
    lines = sum(1 + min(len(rows), MOST_POINTS) for _, rows in searches)
    figure = Figure(figsize=(style.WIDTH, 1.1 + _ROW_HEIGHT * lines))
    room = style.margins(figure, left=0.08, right=0.08, top=0.65, bottom=0.45)
    names, scores, ranks = figure.subplots(
        1, 3, sharey=True, width_ratios=[2.3, 3.0, 1.5], gridspec_kw=room | {"wspace": 0}
    )
    line, shown = 0, []
    models, labels = distinct_labels(points["model"], 22), distinct_labels(points["point"], 48, 2)
    for (model, distance), rows in searches:
        cut = f" (best {MOST_POINTS} of {count(len(rows))})" if len(rows) > MOST_POINTS else ""
        names.text(0, line, f"{models[model]}, {distance}{cut}", va="center", fontweight="bold")
        shown.append(
            rows[:MOST_POINTS].assign(line=lambda part, start=line: range(start + 1, start + 1 + len(part)))
        )
        line += 1 + len(shown[-1])
    placed = pd.concat(shown)
    for _, point in placed.iterrows():
        _write_point(names, ranks, point, labels[point["point"]])
        if point["selected"]:
            for panel in (names, scores, ranks):
                panel.axhspan(point["line"] - 0.5, point["line"] + 0.5, color="#eef1f5", lw=0, zorder=0)
    for order in ORDERS:
        look: dict[str, Any] = {
            "marker": style.ORDER_MARKERS[order],
            "color": style.ORDER_COLOURS[order],
            "ls": "",
            "ms": 4,
        }
        scores.plot(
            placed[f"score_{order}"], placed["line"] + _DODGE[order], label=style.order_title(order), **look
        )

    scores.set(xlabel=f"{points['measure'].iloc[0]}", yticks=[], ylim=(lines - 0.4, -0.5))
    scores.spines["left"].set_visible(False)
    scores.locator_params(axis="x", nbins=6)
    scores.grid(axis="x")
    names.set_axis_off()
    ranks.set_axis_off()
    ranks.set_xlim(-0.6, 3.8)
    for column, heading in enumerate([*ORDERS, "mean"]):
        ranks.text(1.05 * column, -0.5, heading, ha="center", va="bottom", color=style.MUTED, fontsize=7.5)
    ranks.set_title("rank", pad=13)
    top = 1 - 0.08 / figure.get_figheight()
    title = f"Grid search in {fitted(points['dataset'].iloc[0], 40)}, with the selected points shaded"
    figure.suptitle(title, x=0.012, y=top, ha="left", fontsize=9.5)
    figure.legend(loc="upper left", bbox_to_anchor=(0, top - 0.2 / figure.get_figheight()), ncols=len(ORDERS))
    return figure


def _write_point(names: Axes, ranks: Axes, point: pd.Series, label: str) -> None:
    look: dict[str, Any] = {"va": "center", "fontweight": "bold" if point["selected"] else "normal"}
    size = 7.5 if len(point["point"]) <= 31 else 5
    names.text(0.04, point["line"], label, fontsize=size, **look)
    cells = [*(rank(point[f"rank_{order}"]) for order in ORDERS), f"{point['mean_rank']:.2f}"]
    for column, cell in enumerate(cells):
        ranks.text(1.05 * column, point["line"], cell, ha="center", fontsize=7.5, **look)

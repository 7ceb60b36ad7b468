"""The distribution of attraction per model, order and class."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hopscope.core.words import count, decimal
from hopscope.measures import registry
from hopscope.proximity.settings import CLASSES, ORDERS
from hopscope.report.figures import style
from hopscope.report.names import distinct_labels, fitted
from hopscope.uses.reading.score_tables import starred

_ROW_HEIGHT = 1.2
_SHOWN_PERCENTILES = (0.5, 99.5)
_DENSITY_POINTS = 48
_FEWEST_FOR_A_SHAPE = 10


@style.house_style()
def attraction_figure(attraction: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """The attraction in one dataset under one distance: a row per model, and a column per order."""
    models = list(summary["model"].unique())
    labels = distinct_labels(models, 13, 3)
    figure = Figure(figsize=(style.WIDTH, 1.0 + _ROW_HEIGHT * len(models)))
    room = style.margins(figure, left=1.65, right=0.08, top=0.68, bottom=0.45)
    panels = figure.subplots(
        len(models),
        len(ORDERS),
        squeeze=False,
        sharey="row",
        gridspec_kw=room | {"hspace": 0.3, "wspace": 0.07},
    )
    for model, row in zip(models, panels, strict=True):
        scores = summary[summary["model"] == model]
        _draw_model(row, attraction[attraction["model"] == model], scores)
        _name_row(row[0], labels[model], scores["point"].iloc[0])
    for order, top, bottom in zip(ORDERS, panels[0], panels[-1], strict=True):
        top.set_title(style.order_title(order), fontweight="bold", pad=15)
        bottom.set_xticks(range(CLASSES), [f"W{strength}" for strength in range(CLASSES)])
        for position, meaning in {0: "control", CLASSES / 2: "weak → strong ties"}.items():
            place: dict[str, Any] = {
                "xycoords": bottom.get_xaxis_transform(),
                "textcoords": "offset points",
                "xytext": (0, -24),
            }
            bottom.annotate(meaning, (position, 0), ha="center", fontsize=7, color=style.MUTED, **place)
    first = summary.iloc[0]
    sample = f", {count(first['targets'])} sampled targets" if first["sampled"] else ""
    sample += f", first of {first['seeds']} seeds" if first["seeds"] > 1 else ""
    title = f"Attraction in {fitted(first['dataset'], 24)}, {first['distance']} distance{sample}"
    figure.suptitle(title, x=0.012, y=1 - 0.08 / figure.get_figheight(), ha="left", fontsize=9.5)
    return figure


@style.house_style()
def model_attraction_figure(attraction: pd.DataFrame, summary: pd.DataFrame) -> Figure:
    """The attraction of one model under one distance, narrow enough for a phone."""
    figure = Figure(figsize=(style.NARROW, 1.45))
    room = style.margins(figure, left=0.36, right=0.02, top=0.32, bottom=0.2)
    panels = figure.subplots(1, len(ORDERS), sharey=True, gridspec_kw=room | {"wspace": 0.07})
    _draw_model(panels, attraction, summary)
    for order, panel in zip(ORDERS, panels, strict=True):
        panel.set_title(order, fontweight="bold", loc="left", pad=13)
        panel.set_xticks(range(0, CLASSES, 2), [f"W{strength}" for strength in range(0, CLASSES, 2)])
    return figure


def _draw_model(panels: np.ndarray, attraction: pd.DataFrame, summary: pd.DataFrame) -> None:
    samples, scores = (
        dict(iter(attraction.groupby(["order", "class"])["attraction"])),
        summary.set_index("order"),
    )
    for order, panel in zip(ORDERS, panels, strict=True):
        for strength in range(CLASSES):
            if (values := samples.get((order, f"W{strength}"))) is not None:
                _violin(panel, strength, values.to_numpy())
        _frame(panel, scores.loc[order])


def _violin(panel: Axes, strength: int, values: np.ndarray) -> None:
    low, high = np.percentile(values, _SHOWN_PERCENTILES)
    first, median, third = np.percentile(values, [25, 50, 75])
    colour = style.CLASS_COLOURS[strength]
    if len(values) < _FEWEST_FOR_A_SHAPE:
        offsets = np.linspace(-0.25, 0.25, len(values) + 2)[1:-1]
        panel.plot(strength + offsets, values, "o", ms=3, mfc=colour, mec=style.MUTED, mew=0.4)
        return
    if high - low > 1e-9:
        heights = np.linspace(low, high, _DENSITY_POINTS)
        half = 0.43 * _density(values, heights, third - first)
        panel.fill_betweenx(heights, strength - half, strength + half, fc=colour, ec=style.MUTED, lw=0.4)
    panel.plot([strength, strength], [first, third], color=style.INK, lw=1.6, solid_capstyle="butt")
    panel.plot(strength, median, "o", ms=2.8, mfc="white", mec=style.INK, mew=0.5)


def _density(values: np.ndarray, heights: np.ndarray, quartile_range: float) -> np.ndarray:
    """A Gaussian kernel estimate with peak 1. It smooths a histogram, so many targets cost little."""
    counts, edges = np.histogram(values, 256, range=(heights[0], heights[-1]))
    silverman = 0.9 * min(values.std(), quartile_range / 1.34) * len(values) ** -0.2
    bandwidth = max(silverman, heights[1] - heights[0])
    centres = (edges[:-1] + edges[1:]) / 2
    density = np.exp(-0.5 * ((heights[:, None] - centres) / bandwidth) ** 2) @ counts
    return density / density.max()


def _frame(panel: Axes, score: pd.Series) -> None:
    panel.axhline(0, color=style.MUTED, lw=0.5, ls=(0, (3, 2)), zorder=0.8)
    panel.set_xlim(-0.6, CLASSES - 0.4)
    panel.set_xticks([])
    panel.set_ymargin(0.06)
    panel.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    panel.grid(axis="y")
    main = registry.headline()
    label = f"{main.label} = {decimal(score[main.name])}" + ("*" if starred(score) else "")
    label = f"no {main.label}" if pd.isna(score[main.name]) else label
    panel.text(0.02, 1.02, label, transform=panel.transAxes, va="bottom", fontsize=7)


def _name_row(panel: Axes, label: str, point: str) -> None:
    panel.set_ylabel("attraction", fontsize=7)
    panel.yaxis.set_label_coords(-0.23, 0.5)
    place: dict[str, Any] = {
        "xy": (0.012, 0.5),
        "xycoords": ("figure fraction", "axes fraction"),
        "textcoords": "offset points",
    }
    panel.annotate(label, xytext=(0, 1), va="bottom", fontweight="bold", **place)
    if point:
        panel.annotate(
            fitted(point, 19, 4), xytext=(0, -2), va="top", fontsize=6.5, color=style.MUTED, **place
        )

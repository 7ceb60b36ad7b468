"""The figures of the findings and of the measures' distributions, made of bands of panels."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hopscope.core.errors import InputError
from hopscope.core.validation import unknown
from hopscope.measures.diversity.settings import BREADTH, FALLS_WITH_BREADTH, MEASURES
from hopscope.report.figures import style
from hopscope.report.names import distinct_labels, fitted
from hopscope.uses.diversity.shown import BASIS_HEADINGS, Shown, rejected_models, shown_attributes
from hopscope.uses.values import Parts

_SOUND, _REJECTED = "#0072b2", "#9aa4ae"
_TITLES = 0.72  # inches around a panel, for its title and its axis
_HEADING = 0.24
_PANELS = ("raw", "own_pool", "adjusted", "mainstream")
_LINES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")  # Okabe and Ito's colours
_LABELLED_CHARACTERS = 30  # that fit along one panel's axis
_AGREEMENTS = {
    "rho": "rank correlation",
    "top_quarter": "most diverse quarter",
    "bottom_quarter": "least diverse quarter",
}
_MOST_LABELLED = 8  # embeddings whose figures fit in their cells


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


def whole_figure(tables: Parts, attribute: str | None = None) -> Figure:
    """Every finding above the distributions, or else the finding on one `attribute`."""
    shown = {one.attribute: one for one in shown_attributes(tables)}
    if attribute is None:
        findings = [band for one in shown.values() for band in finding_bands(one)]
        first, *rest = distribution_bands(tables)
        heading = "Each measure under each embedding" if findings else ""
        return figure_of([*findings, first._replace(heading=heading), *rest])
    if attribute not in shown:
        raise InputError(
            unknown("attribute", attribute, shown) if shown else "Nothing was compared. Give `by`."
        )
    return figure_of(finding_bands(shown[attribute]))


def distribution_bands(tables: Parts, *, narrow: bool = False) -> list[Band]:
    facts = tables["embeddings"]
    models, labels = list(facts["model"]), distinct_labels(facts["model"], 15 if narrow else 20)
    names = [f"{number}. {labels[model]}" for number, model in enumerate(models, start=1)]
    colours = list(np.where(facts["rejected"].isna(), _SOUND, _REJECTED))

    def distributions(panels: list[Axes]) -> None:
        owners = tables["owners"].groupby("model")
        for name, panel in zip(MEASURES, panels, strict=True):
            quantiles = owners[name].quantile([0.05, 0.25, 0.5, 0.75, 0.95]).unstack().loc[models]
            _draw_distributions(panel, quantiles.to_numpy().T, colours)
            panel.set_title(name, fontweight="bold")
            panel.set_xlabel("← more diverse" if name in FALLS_WITH_BREADTH else "more diverse →")
        panels[MEASURES.index(BREADTH)].axvline(0.5, color=style.MUTED, lw=0.5, ls=(0, (3, 2)))
        panels[0].set_yticks(range(len(names)), names)
        panels[0].set_ylim(len(names) - 0.5, -0.5)

    def agreement(panels: list[Axes]) -> None:
        pairs = tables["agreement"][tables["agreement"]["measure"] == BREADTH]
        for (column, title), panel in zip(_AGREEMENTS.items(), panels, strict=True):
            _draw_agreement(panel, pairs.pivot(index="other", columns="model", values=column), models)
            panel.set_title(title, fontweight="bold")
            panel.set_xlabel("embedding, by its number")
        panels[0].set_yticks(range(len(names) - 1), names[1:])

    bands = [Band(len(MEASURES), 0.22 * len(models), distributions)]
    if len(models) > 1:
        bands.append(Band(len(_AGREEMENTS), max(0.17 * len(models), 0.6 if narrow else 1.1), agreement))
    return bands


def _draw_distributions(panel: Axes, quantiles: np.ndarray, colours: list[str]) -> None:
    lines = np.arange(len(colours))
    panel.hlines(lines, quantiles[0], quantiles[4], colors=colours, lw=1)
    panel.hlines(lines, quantiles[1], quantiles[3], colors=colours, lw=7)
    panel.plot(quantiles[2], lines, marker="|", ms=9, mew=1.2, color=style.INK, ls="")
    panel.tick_params(axis="y", length=0, labelsize=7.5)
    panel.grid(axis="x")


def _draw_agreement(panel: Axes, pairs: pd.DataFrame, models: list[str]) -> None:
    cells = pairs.reindex(index=models[1:], columns=models[:-1]).to_numpy(np.float64)
    edges = np.arange(len(models)) - 0.5
    panel.pcolormesh(edges, edges, cells, cmap="RdBu", vmin=-1, vmax=1, edgecolors="white", lw=0.5)
    if len(models) <= _MOST_LABELLED:
        for row, column in np.argwhere(~np.isnan(cells)):
            colour = "white" if abs(cells[row, column]) > 0.65 else style.INK
            text = f"{cells[row, column]:z.2f}".replace("0.", ".")
            panel.text(column, row, text, ha="center", va="center", color=colour, fontsize=7)
    panel.set_xticks(range(len(cells)), [str(number + 1) for number in range(len(cells))])
    panel.set_ylim(edges[-1], edges[0])
    panel.tick_params(length=0, labelsize=7.5)
    panel.spines[:].set_visible(False)


def finding_bands(shown: Shown, *, narrow: bool = False) -> list[Band]:
    rows, bases = shown.rows, [basis for basis in _PANELS if basis in shown.bases]
    width, rejected = 15 if narrow else 22, rejected_models(shown.tables)
    sources = distinct_labels(rows["model"].unique(), width // 2 if shown.several else width)
    names = [sources[model] for model in rows["model"]]
    if shown.several:
        groups = distinct_labels(rows["group"].unique(), width // 2)
        names = [f"{groups[group]}: {name}" for group, name in zip(rows["group"], names, strict=True)]
    colours = np.select([rows["is_labels"], rows["model"].isin(rejected)], [style.INK, _REJECTED], _SOUND)

    def estimates(panels: list[Axes]) -> None:
        lines = np.arange(len(rows))
        for basis, panel in zip(bases, panels, strict=True):
            effects = shown.effects(basis)
            panel.axvline(0, color=style.INK, lw=0.6)
            panel.hlines(lines, effects["low"], effects["high"], colors=list(colours), lw=1.4)
            panel.scatter(effects["estimate"], lines, c=colours, s=14, zorder=3)
            panel.set_title(BASIS_HEADINGS[basis])
            panel.set_xlabel("correlation" if shown.is_trend else "difference")
            panel.xaxis.set_major_locator(MaxNLocator(3))
            panel.tick_params(axis="y", length=0, labelsize=7.5)
            panel.grid(axis="x")
        limits = np.array([panel.get_xlim() for panel in panels])
        for panel in panels:  # one scale, so that a shrinking effect looks smaller
            panel.set_xlim(limits.min(), limits.max())
        panels[0].set_yticks(lines, names)
        panels[0].set_ylim(len(rows) - 0.5, -0.5)

    def levels(panels: list[Axes]) -> None:
        for basis, panel in zip(_PANELS[:2], panels, strict=True):
            _draw_levels(panel, shown.levels[shown.levels["basis"] == basis], rejected)
            panel.set_title(BASIS_HEADINGS[basis])
            panel.set_xlabel(fitted(shown.attribute, 30))
        panels[0].legend(loc="upper right", bbox_to_anchor=(-0.2 if narrow else -0.13, 1), handlelength=1)

    bands = [
        Band(len(bases), max(0.17 * len(rows), 0.4), estimates, fitted(shown.title, 36 if narrow else 85))
    ]
    if shown.is_trend and len(shown.levels):
        bands.append(Band(2, 1.5, levels))
    return bands


def _draw_levels(panel: Axes, levels: pd.DataFrame, rejected: set[str]) -> None:
    names, colours = distinct_labels(levels["model"].unique(), 11), cycle(_LINES)
    for model, own in levels.groupby("model", sort=False):
        colour, places = _REJECTED if model in rejected else next(colours), np.arange(len(own))
        # A mean of a few owners has no interval, and would set the scale for all.
        mean = own["mean"].where(own["low"].notna())
        panel.fill_between(places, own["low"], own["high"], color=colour, alpha=0.15, lw=0)
        panel.plot(places, mean, color=colour, lw=1, marker="o", ms=2, label=f" {names[model]}")
    panel.axhline(0.5, color=style.MUTED, lw=0.5, ls=(0, (3, 2)))
    labels = [fitted(label, 14) for label in levels["level"].unique()]
    step = -(-len(labels) * (max(map(len, labels)) + 1) // _LABELLED_CHARACTERS)
    panel.set_xticks(range(0, len(labels), step), labels[::step])
    panel.grid(axis="y")

"""The figure of a finding: its estimate and interval under each embedding, and the level of every period."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from hopscope.report.figures import style
from hopscope.report.names import distinct_labels, fitted
from hopscope.uses.diversity.layout import REJECTED, SOUND, Band
from hopscope.uses.diversity.shown import BASIS_HEADINGS, Shown, rejected_models

_PANELS = ("raw", "own_pool", "adjusted", "mainstream")
_LINES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9")  # Okabe and Ito's colours
_LABELLED_CHARACTERS = 30  # that fit along one panel's axis


def finding_bands(shown: Shown, *, narrow: bool = False) -> list[Band]:
    rows, bases = shown.rows, [basis for basis in _PANELS if basis in shown.bases]
    width = 15 if narrow else 22
    sources = distinct_labels(rows["model"].unique(), width // 2 if shown.several else width)
    names = [sources[model] for model in rows["model"]]
    if shown.several:
        groups = distinct_labels(rows["group"].unique(), width // 2)
        names = [f"{groups[group]}: {name}" for group, name in zip(rows["group"], names, strict=True)]
    colours = np.select([rows["is_labels"], rows["counted"]], [style.INK, SOUND], REJECTED)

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
            _draw_levels(panel, shown.levels[shown.levels["basis"] == basis], rejected_models(shown.tables))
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
        colour, places = REJECTED if model in rejected else next(colours), np.arange(len(own))
        # A mean of a few owners has no interval, and would set the scale for all.
        mean = own["mean"].where(own["low"].notna())
        panel.fill_between(places, own["low"], own["high"], color=colour, alpha=0.15, lw=0)
        panel.plot(places, mean, color=colour, lw=1, marker="o", ms=2, label=f" {names[model]}")
    panel.axhline(0.5, color=style.MUTED, lw=0.5, ls=(0, (3, 2)))
    labels = [fitted(label, 14) for label in levels["level"].unique()]
    step = -(-len(labels) * (max(map(len, labels)) + 1) // _LABELLED_CHARACTERS)
    panel.set_xticks(range(0, len(labels), step), labels[::step])
    panel.grid(axis="y")

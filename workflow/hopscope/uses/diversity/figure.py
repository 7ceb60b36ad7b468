"""The distributions of diversity under each embedding, and how far the embeddings agree."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hopscope.core.errors import InputError
from hopscope.core.validation import unknown
from hopscope.measures.diversity.settings import BREADTH, FALLS_WITH_BREADTH, MEASURES
from hopscope.report.figures import style
from hopscope.report.names import distinct_labels
from hopscope.uses.diversity.finding_figure import finding_bands
from hopscope.uses.diversity.layout import REJECTED, SOUND, Band, figure_of
from hopscope.uses.diversity.shown import shown_attributes
from hopscope.uses.values import Parts

_AGREEMENTS = {
    "rho": "rank correlation",
    "top_quarter": "most diverse quarter",
    "bottom_quarter": "least diverse quarter",
}
_MOST_LABELLED = 8  # embeddings whose figures fit in their cells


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
    colours = list(np.where(facts["rejected"].isna(), SOUND, REJECTED))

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

"""The distributions of diversity under each embedding, and how far the embeddings agree."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hopscope.measures.diversity.settings import FALLS_WITH_BREADTH, MEASURES
from hopscope.report.figures import style
from hopscope.report.names import distinct_labels
from hopscope.uses.diversity.results import DiversityResults

_AGREEMENTS = {
    "rho": "rank correlation",
    "top_quarter": "broadest quarter",
    "bottom_quarter": "narrowest quarter",
}
_TITLES = 0.72  # inches around a panel, for its title and its axis
_MOST_LABELLED = 8  # embeddings whose figures fit in their cells
_SOUND, _AT_CHANCE = "#0072b2", "#9aa4ae"


@style.house_style()
def diversity_figure(results: DiversityResults, measure: str, *, narrow: bool = False) -> Figure:
    """`measure` is the one whose agreement is shown. If `narrow`, the panels are stacked."""
    facts = results.embeddings
    models, labels = list(facts["model"]), distinct_labels(facts["model"], 15 if narrow else 20)
    names = [f"{number}. {labels[model]}" for number, model in enumerate(models, start=1)]
    heights = [0.22 * len(models), max(0.17 * len(models), 0.6 if narrow else 1.1)]
    counts = [len(MEASURES), len(_AGREEMENTS) * (len(models) > 1)]
    rows = [count if narrow else min(count, 1) for count in counts]
    upper, lower = ((height + _TITLES) * count for height, count in zip(heights, rows, strict=True))
    figure = Figure(figsize=(style.NARROW if narrow else style.WIDTH, upper + lower))

    def panels_of(part: int, above: float, below: float) -> list[Axes]:
        room = style.margins(
            figure, left=1.25 if narrow else 1.5, right=0.12, top=above + 0.28, bottom=below + _TITLES - 0.28
        )
        spacing = {"wspace": 0.15, "hspace": _TITLES / heights[part]}
        shape = rows[part], counts[part] // rows[part]
        return list(figure.subplots(*shape, sharey=True, gridspec_kw=room | spacing))

    panels, owners = panels_of(0, 0, lower), results.owners.groupby("model")
    for name, panel in zip(MEASURES, panels, strict=True):
        quantiles = owners[name].quantile([0.05, 0.25, 0.5, 0.75, 0.95]).unstack().loc[models].to_numpy().T
        _draw_distributions(panel, quantiles, list(np.where(facts["at_chance"], _AT_CHANCE, _SOUND)))
        panel.set_title(name, fontweight="bold")
        panel.set_xlabel("← broader" if name in FALLS_WITH_BREADTH else "broader →")
    panels[MEASURES.index("spread_percentile")].axvline(0.5, color=style.MUTED, lw=0.5, ls=(0, (3, 2)))
    panels[0].set_yticks(range(len(names)), names)
    panels[0].set_ylim(len(names) - 0.5, -0.5)
    if lower:
        panels, pairs = panels_of(1, upper, 0), results.agreement[results.agreement["measure"] == measure]
        for (column, title), panel in zip(_AGREEMENTS.items(), panels, strict=True):
            _draw_agreement(panel, pairs.pivot(index="other", columns="model", values=column), models)
            panel.set_title(title, fontweight="bold")
            panel.set_xlabel("embedding, by its number")
        panels[0].set_yticks(range(len(names) - 1), names[1:])
    return figure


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

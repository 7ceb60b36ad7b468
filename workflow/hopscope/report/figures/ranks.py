"""The critical-difference figure: mean ranks on one axis, and bars over the models that are tied."""

from collections.abc import Collection, Sequence

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from hopscope.report.figures import style
from hopscope.report.names import distinct_labels

_LINE = 0.19  # inches for each name
_BAR = 0.45  # lines for each bar


def tied_runs(models: Sequence[str], tied_with: Sequence[Collection[str]]) -> list[tuple[int, int]]:
    """The first and last place of each longest run of models in which no two are told apart."""
    runs: list[tuple[int, int]] = []
    for first in range(len(models)):
        last = first
        while last + 1 < len(models) and set(models[first : last + 1]) <= set(tied_with[last + 1]):
            last += 1
        if last > max([first, *(end for _, end in runs)]):
            runs.append((first, last))
    return runs


@style.house_style()
def critical_difference_figure(ranked: pd.DataFrame, *, narrow: bool = False) -> Figure:
    """The figure of one use's ranked models, best first. If `narrow`, all names are on one side."""
    models, ranks = list(ranked["model"]), list(ranked["mean_rank"])
    last_rank = max(len(models), *ranks)
    runs = tied_runs(models, list(ranked["tied_with"]))
    on_left = len(models) if narrow else (len(models) + 1) // 2
    first_line = _BAR * (len(runs) + 1) + 0.4
    depth = first_line + on_left - 0.4
    figure = Figure(figsize=(style.NARROW if narrow else style.WIDTH, 0.5 + _LINE * depth))
    room = style.margins(
        figure, left=1.5 if narrow else 1.9, right=0.12 if narrow else 1.9, top=0.45, bottom=0.05
    )
    panel = figure.subplots(gridspec_kw=room)
    panel.set(xlim=(1, last_rank), ylim=(depth, 0), yticks=[])
    panel.spines[["left", "bottom"]].set_visible(False)
    panel.spines["top"].set_visible(True)
    panel.xaxis.set(ticks_position="top", label_position="top", major_locator=MaxNLocator(integer=True))
    panel.set_xlabel(f"mean rank on {ranked['datasets'].iloc[0]} datasets")

    labels, overhang = distinct_labels(models, 16 if narrow else 22), 0.03 * (last_rank - 1)
    for place, (model, rank, baseline) in enumerate(zip(models, ranks, ranked["baseline"], strict=True)):
        left = place < on_left
        line = first_line + (place if left else len(models) - 1 - place)
        end = 1 - overhang if left else last_rank + overhang
        colour = style.MUTED if baseline else style.INK
        panel.plot(
            [rank, rank, end],
            [0, line, line],
            color=colour,
            lw=0.6,
            ls=":" if baseline else "-",
            clip_on=False,
        )
        text = f"{labels[model]}  {rank:.1f} " if left else f" {rank:.1f}  {labels[model]}"
        slant = "italic" if baseline else "normal"
        panel.text(end, line, text, ha="right" if left else "left", va="center", color=colour, style=slant)
    for number, (first, last) in enumerate(runs, start=1):
        # A longer overhang, or a projecting cap, would seem to join a close neighbour that is not tied.
        ends, colour = [ranks[first] - overhang / 8, ranks[last] + overhang / 8], style.ORDER_COLOURS["S"]
        panel.plot(ends, [_BAR * number] * 2, color=colour, lw=2.6, solid_capstyle="butt", clip_on=False)
    return figure

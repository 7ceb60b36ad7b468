"""The figure of the interpretability score against held-out NDCG."""

from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from hopscope.report.figures import style
from hopscope.report.names import distinct_labels

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", style.INK)
_MARKERS = "os^DvP<X>"
_KEY_HEIGHT = 0.16


@style.house_style()
def retrieval_figure(points: pd.DataFrame, baselines: pd.DataFrame, *, narrow: bool = False) -> Figure:
    """`points` are each model's row of the retrieval table, with `I`. If `narrow`, the key is below."""
    key_height = _KEY_HEIGHT * (len(points) + len(baselines))
    if narrow:
        figure = Figure(figsize=(style.NARROW, 2.7 + key_height))
        room = style.margins(figure, left=0.5, right=0.1, top=0.1, bottom=0.5 + key_height)
    else:
        figure = Figure(figsize=(style.WIDTH, max(3.2, 0.3 + key_height)))
        room = style.margins(figure, left=0.55, right=2.2, top=0.1, bottom=0.45)
    panel, labels, handles = figure.subplots(gridspec_kw=room), distinct_labels(points["model"], 19), []
    for row, colour, marker in zip(points.itertuples(), cycle(_COLOURS), cycle(_MARKERS)):
        handles += panel.plot(row.I, row.ndcg, marker, ms=5, color=colour, label=labels[row.model])
    for row, dashes in zip(baselines.itertuples(), cycle([":", "--", "-.", "-"])):
        handles.append(
            panel.axhline(row.ndcg, color=style.MUTED, lw=0.8, ls=dashes, label=row.model, zorder=0)
        )
    top = np.append(points["ndcg"], baselines["ndcg"]).max()
    panel.set(
        xlabel="interpretability score (mean I)",
        ylabel=f"NDCG@{points['k'].iloc[0]}",
        ylim=(0, 1.08 * top or 1),
    )
    panel.legend(handles=handles, loc="upper left", bbox_to_anchor=(0, -0.2) if narrow else (1.01, 1))
    return figure

"""Bytes against NDCG, for every recipe that `shrink` tried."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, StrMethodFormatter

from hopscope.core.nouns import Nouns
from hopscope.report.figures import style
from hopscope.uses.serving.settings import ShrinkSettings

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", style.INK)
_MARKERS = "os^DvP<X>"
_APART = 0.06  # of a doubling, between recipes of one size


@style.house_style()
def size_figure(
    table: pd.DataFrame, settings: ShrinkSettings, nouns: Nouns, *, narrow: bool = False
) -> Figure:
    """A line for each number of dimensions, through its recipes. If `narrow`, the key is below."""
    key = 0.17 * (table["dimensions"].nunique() + 1)
    figure = Figure(figsize=(style.NARROW, 2.9 + key) if narrow else (style.WIDTH, 3.4))
    room = {"right": 0.1, "bottom": 0.55 + key} if narrow else {"right": 1.7, "bottom": 0.45}
    panel = figure.subplots(gridspec_kw=style.margins(figure, left=0.55, top=0.1, **room))
    original, alike = table["ndcg"].iloc[0], table.groupby("bytes")["bytes"]
    place = alike.cumcount() - (alike.transform("size") - 1) / 2
    table = table.assign(
        x=table["bytes"] * 2 ** (_APART * place), fall=table["ndcg"] - table["ratio_low"] * original
    )
    lines = reversed(list(table.groupby("dimensions")))
    for (dimensions, rows), colour, marker in zip(lines, cycle(_COLOURS), cycle(_MARKERS)):
        whiskers = [rows["fall"], np.zeros(len(rows))]
        look: dict[str, Any] = {"color": colour, "marker": marker, "ms": 3.5, "lw": 0.7}
        panel.errorbar(rows["x"], rows["ndcg"], whiskers, label=f"{dimensions} dimensions", **look)
    chosen = table[table["chosen"]].iloc[0]
    panel.plot(chosen["x"], chosen["ndcg"], "o", ms=11, mfc="none", color=style.INK)
    limit = f"a loss of {100 * settings.max_loss:g}%"
    panel.axhline(
        (1 - settings.max_loss) * original, color=style.MUTED, lw=0.8, ls="--", label=limit, zorder=0
    )
    panel.set_xscale("log", base=2)
    panel.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_locator=NullLocator())
    # The recipes that fail by far would squeeze those near the limit together.
    lowest = max((table["ndcg"] - table["fall"]).min(), min(0.7, 0.9 - settings.max_loss) * original)
    panel.set(xlabel=f"bytes for each {nouns.item}", ylabel=f"NDCG@{settings.k}")
    panel.set_ylim(bottom=min(lowest, (0.98 - settings.max_loss) * original), top=1.03 * table["ndcg"].max())
    panel.legend(loc="upper left", bbox_to_anchor=(0, -0.2) if narrow else (1.01, 1))
    return figure

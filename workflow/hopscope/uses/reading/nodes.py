"""Placement summarised by degree and by group."""

import numpy as np
import pandas as pd

from hopscope.data.labels import group_pairs
from hopscope.proximity.settings import ORDERS

PLACEMENTS = ["placement", *(f"placement_{order}" for order in ORDERS)]
_DEGREE_BANDS = 5


def summarise_nodes(nodes: pd.DataFrame) -> pd.DataFrame:
    """Mean placement per fifth of the nodes by degree, then per group, worst group first."""
    degree = nodes["degree"]
    cuts = degree.quantile(np.arange(1, _DEGREE_BANDS) / _DEGREE_BANDS)
    by_band = nodes.groupby(np.searchsorted(cuts, degree))
    bands = [
        f"{low}" if low == high else f"{low}–{high}"
        for low, high in by_band["degree"].agg(["min", "max"]).values
    ]
    by_degree = by_band[PLACEMENTS].mean().assign(by="degree", value=bands, nodes=by_band.size())
    groups = nodes.drop(columns="group").merge(group_pairs(nodes), on="id").groupby("group")
    by_group = groups[PLACEMENTS].mean().assign(by="group", nodes=groups.size()).sort_values("placement")
    summary = pd.concat([by_degree, by_group.assign(value=by_group.index)], ignore_index=True)
    return summary[["by", "value", "nodes", *PLACEMENTS]].astype({"value": "str"})

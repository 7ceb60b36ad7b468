"""The user's own rows and edges, as the files of a split give them back."""

import numpy as np
import pandas as pd

from hopscope.core.ids import places_among
from hopscope.core.network import Network


def edges_in(network: Network, table: pd.DataFrame) -> np.ndarray:
    """Which rows of a table of `source`, `target` and `weight` are edges, or arcs, of the network."""
    sources, targets = (places_among(table[end], network.ids) for end in ("source", "target"))
    linked = network.links[sources, targets] > 0
    return (sources >= 0) & (targets >= 0) & linked & (table["weight"].to_numpy() > 0)


def with_own_columns(rows: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """The `rows` as they were understood, and then the user's `own` columns that say anything else."""
    own, kept = own.reset_index(drop=True), {}
    for name, column in own.items():
        if name not in rows:
            kept[name] = column
        elif not _same(rows[name], column):
            kept[f"{name}_original"] = column
    return pd.concat([rows, pd.DataFrame(kept, rows.index)], axis=1)


def _same(understood: pd.Series, written: pd.Series) -> bool:
    if understood.dtype.kind == "f":
        return bool((pd.to_numeric(written, errors="coerce") == understood).all())
    return bool((understood.astype("str") == written.astype("str")).all())

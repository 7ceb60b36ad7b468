"""`hopscope.split`: training and test rows, for training elsewhere."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from hopscope.api.notes import warning_of_notes
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.validation import validated
from hopscope.data.edge_splits import split_edges
from hopscope.data.holdout import Holdout
from hopscope.data.splits import choose_parts
from hopscope.io.dated_edges import split_dated_edges
from hopscope.io.graphs.objects import as_network
from hopscope.io.interactions import as_interactions
from hopscope.io.store.exports import edge_table


class SplitTables(NamedTuple):
    """`given` is None where every test basket starts from its rows in `train`."""

    train: pd.DataFrame
    test: pd.DataFrame
    given: pd.DataFrame | None = None


def split(
    data: Any,
    *,
    by: Literal["random", "time"] = "random",
    share: float = 0.2,
    seed: int = 0,
    time: str | int | None = None,
    graph: bool = False,
) -> SplitTables:
    """Hold out rows for `evaluate`. The result is (train, test, given), each with all columns of `data`.

    Args:
        data: a DataFrame whose first two columns are the basket and the item, or a dict of baskets.
        by: "random" holds out half of the items of some baskets; "time" all that follows one cut-off.
        share: of the baskets, of the rows by time, or of a graph's edges.
        seed: seeds a random split.
        time: the column of times, by name or position.
        graph: `data` is a graph. The tables then have `source`, `target` and `weight`, with ids as text.

    Example:
        >>> import hopscope
        >>> train, test, given = hopscope.split({"ann": ["tea", "jam", "bun", "ale"]})
        >>> len(train), len(test), given
        (2, 2, None)
    """
    holdout = validated(Holdout, {"by": by, "share": share, "seed": seed})
    with warning_of_notes():
        if graph and (by == "random" or time is None):
            return split_graph(as_network(data), holdout)
        if graph:
            weight = "weight" if "weight" in getattr(data, "columns", ()) else None
            return split_graph(as_interactions(data, "`data`", {"time": time, "plays": weight}), holdout)
        frame = _one_item_a_row(data)
        # The rows' numbers travel as their plays, so that the user's own rows can be given back.
        numbered = frame.assign(**{"row number": np.arange(len(frame))})
        rows = as_interactions(numbered, "`data`", {"time": time, "plays": frame.shape[1]})
        return split_rows(rows, holdout, frame.iloc[rows.rows["plays"].to_numpy(int)])


def split_rows(data: Interactions, holdout: Holdout, table: pd.DataFrame) -> SplitTables:
    """`table` has a row for each row of `data`."""
    parts = choose_parts(data, holdout)
    given = table[parts.given] if (parts.given & ~parts.train).any() else None
    tell(*data.notes, *parts.notes)
    return SplitTables(table[parts.train], table[parts.wanted], given)


def split_graph(
    graph: Network | Interactions, holdout: Holdout, repeated: Literal["max", "sum"] = "max"
) -> SplitTables:
    """Interactions are edges with times."""
    if isinstance(graph, Network):
        parts = split_edges(graph, holdout)
    else:
        parts = split_dated_edges(graph, holdout.share, repeated)
    tell(*graph.notes, *parts.notes)
    return SplitTables(edge_table(parts.train), edge_table(parts.wanted))


def _one_item_a_row(data: Any) -> pd.DataFrame:
    if isinstance(data, Mapping):
        data = pd.DataFrame({"basket": list(data), "item": list(data.values())})
    if not isinstance(data, pd.DataFrame) or data.shape[1] < 2:
        raise InputError("`data` must be a DataFrame whose first two columns are the basket and the item.")
    return data.explode(data.columns[1]) if data.dtypes.iloc[1] == np.dtype(object) else data

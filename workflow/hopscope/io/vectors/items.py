"""Giving vectors to the items of a table of plays, where some may have none."""

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import is_numbering, listed
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.matching import align, positions, row_ids
from hopscope.io.vectors.sides import named_by_side
from hopscope.measures.retrieval.queries import Queries


def match_items(items: pd.Index, vectors: Vectors) -> np.ndarray:
    """One row per item, of NaN where it has no vector. Without ids, row i is the item named i."""
    tell(*vectors.notes)
    ids, own = items.to_numpy(object), vectors.ids
    values, rows, _ = align(ids, vectors)
    if own is None:
        if (rows < 0).any():
            raise InputError(
                f"{vectors.source}: the {len(vectors.values):,} rows have no ids, and some items are not row "
                f"numbers: {listed(ids[rows < 0])}.\nGive the ids (--ids FILE, or a DataFrame's index)."
            )
        if len(ids) < len(vectors.values):
            tell("The vectors have no ids, so row i was taken for the item named i.")
    elif (rows >= 0).sum() < min(2, len(ids)):  # one id can be on both sides by accident
        raise InputError(
            f"{vectors.source}: {'only one' if (rows >= 0).any() else 'no'} item has a vector.\n"
            f"Items: {listed(ids)}\nIds of vectors: {listed(own)}\n"
            "Check that the two belong together, the column of items (--item), and that of ids (--id-column)."
        )
    elif len(ids) == len(own) and any(
        is_numbering(one) and is_numbering(other, start=1) for one, other in ((ids, own), (own, ids))
    ):
        raise InputError(
            f"{vectors.source}: of its ids and the items, one side counts from 0 and the other from 1. "
            "Renumber one of them."
        )
    elif (rows < 0).any():
        missing = ids[rows < 0]
        tell(f"There is no vector for {len(missing):,} of the {len(ids):,} items: {listed(missing)}.")
    return values


def item_vectors(queries: Queries, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """Ids and vectors for `retrieve`. An item outside the catalogue needs no vector."""
    if queries.graph:
        vectors = named_by_side(Network(queries.catalogue, queries.train), vectors)
    others = queries.items[len(queries.counts) :]
    known = positions(others, row_ids(vectors)) >= 0 if len(others) else np.zeros(0, bool)
    ids = np.append(queries.catalogue, others[known])
    return ids, match_items(pd.Index(ids, dtype=object), vectors)

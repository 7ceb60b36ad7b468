"""Giving vectors to the items of a table of plays, where some may have none."""

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import is_numbering, listed, whole_numbers
from hopscope.core.near_ids import near_miss
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.io.changed_ids import TRUST_IDS
from hopscope.io.vectors.matching import align, positions, row_ids
from hopscope.io.vectors.sides import named_by_side
from hopscope.measures.retrieval.queries import Queries

_FEWEST = 5  # among fewer, two counts are often equal by chance


def match_items(items: pd.Index, vectors: Vectors, baskets: int = 0) -> np.ndarray:
    """One row per item, of NaN where it has no vector. Without ids, row i is the item named i.

    `baskets` is the number of baskets or users, which the number of vectors may turn out to fit.
    """
    tell(*vectors.notes)
    ids, own, count = items.to_numpy(object), vectors.ids, len(vectors.values)
    values, rows, extra = align(ids, vectors)
    missing, other_fit = ids[rows < 0], _other_fit(vectors, ids, baskets)
    spelling = ""
    if own is not None and len(missing) and not vectors.trusted:
        spelling = near_miss(missing, np.delete(own, rows[rows >= 0]), ("in the rows", "among the vectors"))
    if own is None:
        if len(missing):
            raise InputError(
                f"{vectors.source}: the {count:,} rows have no ids, and some items are not row numbers: "
                f"{listed(missing)}.{other_fit}\nGive the ids (--ids FILE, or a DataFrame's index)."
            )
        if extra and not other_fit:
            own_map = "" if "0" in ids else " If the model numbered them itself, give its map as `ids`."
            tell(f"The vectors have no ids, so row i was taken for the item named i.{own_map}")
    elif (rows >= 0).sum() < min(2, len(ids)):  # one id can be on both sides by accident
        fix = (
            "Check that the two belong together, the column of items (--item), and that of ids (--id-column)."
        )
        raise InputError(
            f"{vectors.source}: {'only one' if (rows >= 0).any() else 'no'} item has a vector.\n"
            f"Items: {listed(ids)}\nIds of vectors: {listed(own)}\n{spelling.strip() or fix}{other_fit}"
        )
    elif len(ids) == len(own) and any(
        is_numbering(one) and is_numbering(other, start=1) for one, other in ((ids, own), (own, ids))
    ):
        raise InputError(
            f"{vectors.source}: of its ids and the items, one side counts from 0 and the other from 1. "
            "Renumber one of them."
        )
    elif len(missing):
        tell(
            f"There is no vector for {len(missing):,} of the {len(ids):,} items: {listed(missing)}.{spelling}"
        )
    if other_fit and not vectors.trusted:
        raise InputError(f"{vectors.source}:{other_fit} {TRUST_IDS}")
    return values


def _other_fit(vectors: Vectors, items: np.ndarray, baskets: int) -> str:
    """A sentence to append, if the number of vectors fits something else than one for each item."""
    (count, dimensions), has_ids = vectors.values.shape, vectors.ids is not None
    if has_ids and whole_numbers(row_ids(vectors)) is None:  # only numbers meet the wrong ids by accident
        return ""
    if count == len(items):
        from_one = not has_ids and "0" not in items and is_numbering(items, start=1)
        return " If row 0 is item 1, and so on, set `first_id` (--first-id 1)." if from_one else ""
    if count == len(items) + 1 and not has_ids and "0" not in items:
        return ""  # row 0 is padding
    if baskets >= _FEWEST and count - baskets in (0, 1):
        return (
            f" There are {count:,} vectors and {baskets:,} users or baskets: check that these are the items'."
        )
    if baskets >= _FEWEST and count - baskets - len(items) in (0, 1, 2) and not has_ids:
        return (
            f" The {count:,} rows are as many as the {baskets:,} users or baskets and the {len(items):,} "
            "items together: if they hold both, give the items' rows alone."
        )
    if dimensions == len(items) >= _FEWEST and not has_ids:
        return " There are as many columns as items: if each column is an item, transpose the array."
    return ""


def vectors_of_users(queries: Queries, vectors: Vectors) -> np.ndarray | None:
    """A row for each query, if those are the users of a two-sided graph and the vectors cover them."""
    if not queries.two_sided:
        return None
    values, rows, _ = align(queries.keys, named_by_side(queries.two_sided, vectors))
    return values if (rows >= 0).any() else None


def item_weights(queries: Queries, vectors: Vectors) -> np.ndarray | None:
    """The weight of each of `queries.items` in a query, if the model gave any."""
    if vectors.weights is None or "baskets" not in queries.traits:
        return None
    named = named_by_side(queries.two_sided, vectors) if queries.two_sided else vectors
    return np.append(vectors.weights, 0).astype(np.float32)[positions(queries.items, row_ids(named))]


def item_vectors(queries: Queries, vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """Ids and vectors for `retrieve`. An item outside the catalogue needs no vector."""
    if graph := queries.two_sided or queries.network:
        vectors = named_by_side(graph, vectors)
    others = queries.items[len(queries.counts) :]
    known = positions(others, row_ids(vectors)) >= 0 if len(others) else np.zeros(0, bool)
    ids = np.append(queries.catalogue, others[known])
    return ids, match_items(
        pd.Index(ids, dtype=object), vectors, 0 if queries.graph else queries.train.shape[0]
    )

"""Parts of the held-out rows, in which a recommender may do better or worse than overall."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from hopscope.data.labels import group_members
from hopscope.measures.retrieval.queries import Queries

_LENGTHS = (0, 1, 2, 5, 10, 20, 50)  # where each band starts
_LARGEST_GROUPS = 20


def wanted_slices(
    queries: Queries, groups: pd.Series | None, common: np.ndarray
) -> Iterator[tuple[str, str, np.ndarray]]:
    """The kind of each slice, its name, and its entries of `queries.wanted`.

    `groups` is indexed by id. `common` says which items of the catalogue every model can offer. The
    slices of the kind `among` are measured by `ranks_among`.
    """
    items, size = queries.wanted.indices, len(queries.counts)
    counts = np.zeros(len(queries.items), int)
    counts[queries.train_places] = queries.train_counts
    yield from _bands("popularity", counts[items], (0, 1, *_quarters(queries.train_counts)))
    if groups is not None:
        labels = groups.rename("group").rename_axis("id").reset_index()
        members, names = group_members(queries.items, labels)
        wanted = members[items].tocsc()
        sizes = np.diff(wanted.indptr)
        for group in sorted(
            np.argsort(-sizes, kind="stable")[: min(_LARGEST_GROUPS, np.count_nonzero(sizes))]
        ):
            yield "group", names[group], wanted.indices[wanted.indptr[group] : wanted.indptr[group + 1]]
    yield from _bands("length", queries.lengths[queries.askers], _LENGTHS)
    if queries.new[:size].any():
        new, inside = queries.new[items], items < size
        yield from _named("catalogue", {"new": inside & new, "in train": inside & ~new})
    if queries.subsets["rare"][0] or queries.new[:size].any():  # or else all items are rare
        ranges = queries.subsets.items()
        yield from _named(
            "among", {name: (items >= first) & (items < stop) for name, (first, stop) in ranges}
        )
    if queries.repeats:
        again = queries.given[queries.askers, items] > 0
        yield from _named("repeat", {"repeated": again, "first time": ~again})
    if not common.all():
        yield from _named("coverage", {"common": np.isin(items, np.flatnonzero(common))})


def _named(kind: str, masks: dict[str, np.ndarray]) -> Iterator[tuple[str, str, np.ndarray]]:
    return ((kind, name, np.flatnonzero(mask)) for name, mask in masks.items() if mask.any())


def _quarters(counts: np.ndarray) -> np.ndarray:
    """The counts that start bands of items with about a quarter of the training rows each."""
    rising = counts[::-1]
    return rising[np.searchsorted(np.cumsum(rising), counts.sum() * np.array([0.25, 0.5, 0.75]))] + 1


def _bands(kind: str, values: np.ndarray, starts: tuple[int, ...]) -> Iterator[tuple[str, str, np.ndarray]]:
    bounds = sorted(set(starts))
    for low, stop in zip(bounds, [*bounds[1:], np.inf], strict=True):
        entries = np.flatnonzero((values >= low) & (values < stop))
        name = f"{low}+" if stop == np.inf else f"{low}" if stop == low + 1 else f"{low}–{stop - 1}"
        if entries.size:
            yield kind, name, entries

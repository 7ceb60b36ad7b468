"""A dataset's `holdout`: which split it asks for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.config import datasets
from hopscope.core.interactions import Interactions
from hopscope.data.edge_splits import EdgeSplit, own_edge_split, split_edges
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.holdout import Holdout
from hopscope.data.splits import (
    Split,
    choose_parts,
    own_split,
    pairs_among,
    rows_after_cut_off,
    split_baskets,
    unseen_baskets_split,
)
from hopscope.io.dated_edges import split_dated_edges
from hopscope.io.graphs.readers import read_dated_edges
from hopscope.io.graphs.whole import WholeEdges, read_whole_edges
from hopscope.io.interactions import read_whole_rows
from hopscope.io.split_tables import edges_in, with_own_columns
from hopscope.pipeline.inputs import columns_of, read_edges, read_interactions


def split_rows(
    data: Interactions, test: list[Path], dataset: datasets.DatasetEntry, holdout: Holdout, labels: Any
) -> Split:
    if not test:
        return split_baskets(data, holdout)
    # The keys of sessions and sentences are only numbers, so two files share none.
    numbered = isinstance(dataset, datasets.SessionsDataset | datasets.TextDataset)
    wanted = read_interactions(test, dataset, labels, Funnel())
    split = (unseen_baskets_split if numbered else own_split)(data, wanted, repeats=holdout.repeats)
    return replace(split, notes=(*wanted.notes, *split.notes))


def split_graph(
    files: list[Path], test: list[Path], dataset: datasets.EdgesDataset, holdout: Holdout
) -> EdgeSplit:
    if test:
        return own_edge_split(read_edges(files, dataset), read_edges(test, dataset))
    if holdout.by == "time":
        return split_dated_edges(
            read_dated_edges(files, dataset, **dict(dataset.columns)), holdout.share, dataset.repeated
        )
    return split_edges(read_edges(files, dataset), holdout)


def listed_edges(
    files: list[Path], test: list[Path], dataset: datasets.EdgesDataset, holdout: Holdout, split: EdgeSplit
) -> dict[str, pd.DataFrame]:
    """The edges of the split's two parts as the files list them, with their direction and other columns."""

    def read(paths: list[Path]) -> WholeEdges:
        return read_whole_edges(paths, dataset, repeated=dataset.repeated, **dict(dataset.columns))

    _, table, times = read(files)
    held = read(test).table if test else table
    early = ~rows_after_cut_off(times, holdout.share)[0] if holdout.by == "time" else True
    return {"train": table[edges_in(split.train, table) & early], "test": held[edges_in(split.wanted, held)]}


def listed_rows(
    files: list[Path], test: list[Path], dataset: Any, holdout: Holdout, split: Split
) -> dict[str, pd.DataFrame]:
    """The rows of the split's three parts, with the other columns of a table of baskets or playlists."""
    parts = {"train": split.train, "given": split.given, "test": split.wanted}
    if not isinstance(dataset, datasets.BasketsDataset | datasets.PlaylistsDataset):
        return {name: part.rows[["basket", "item"]] for name, part in parts.items()}

    def read(paths: list[Path]) -> tuple[Interactions, pd.DataFrame]:
        whole = read_whole_rows(paths, dataset, columns_of(dataset, None))
        data = group_rows(whole.rows, Funnel())
        return data, with_own_columns(data.rows[["basket", "item"]], whole.table)

    data, table = read(files)
    train, given = pairs_among(data, split.train), pairs_among(data, split.given)
    if test:
        held, own = read(test)
        return {"train": table[train], "given": table[given], "test": own[pairs_among(held, split.wanted)]}
    chosen = choose_parts(data, holdout)
    return {"train": table[train & chosen.train], "given": table[chosen.given], "test": table[chosen.wanted]}

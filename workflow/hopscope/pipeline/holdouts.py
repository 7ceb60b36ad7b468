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
    split_baskets,
    unseen_baskets_split,
)
from hopscope.io.graphs.edges import with_direction
from hopscope.io.graphs.whole import WholeEdges, read_whole_edges
from hopscope.io.interactions import read_whole_rows
from hopscope.io.split_tables import edges_in, split_listed_edges, training_edges, with_own_columns
from hopscope.io.time_column import AUTO
from hopscope.pipeline.inputs import columns_of, read_edges, read_interactions


def held_out_rows(
    data: Interactions, test: list[Path], dataset: datasets.DatasetEntry, holdout: Holdout, labels: Any
) -> Split:
    if not test:
        return split_baskets(data, holdout)
    # The keys of sessions and sentences are only numbers, so two files share none.
    numbered = isinstance(dataset, datasets.SessionsDataset | datasets.TextDataset)
    wanted = read_interactions(test, dataset, labels, Funnel())
    split = (unseen_baskets_split if numbered else own_split)(data, wanted, repeats=holdout.repeats)
    return replace(split, notes=(*wanted.notes, *split.notes))


def held_out_edges(
    files: list[Path], test: list[Path], dataset: datasets.EdgesDataset, holdout: Holdout
) -> EdgeSplit:
    if not test and holdout.by != "random":
        edges = _whole_edges(files, dataset)
        edges = edges._replace(network=with_direction(edges.network, dataset.directed))
        return split_listed_edges(edges, holdout, dataset.repeated)
    graph = with_direction(read_edges(files, dataset), dataset.directed)
    if not test:
        return split_edges(graph, holdout)
    return own_edge_split(graph, with_direction(read_edges(test, dataset), graph.arcs is not None))


def listed_edges(
    files: list[Path], test: list[Path], dataset: datasets.EdgesDataset, holdout: Holdout, split: EdgeSplit
) -> dict[str, pd.DataFrame]:
    """The edges of the split's two parts as the files list them, with their direction and other columns."""
    edges = _whole_edges(files, dataset)
    held = _whole_edges(test, dataset).table if test else edges.table
    train = training_edges(edges._replace(times=None) if test else edges, holdout, split.train)
    return {"train": train, "test": held[edges_in(split.wanted, held)]}


def _whole_edges(files: list[Path], dataset: datasets.EdgesDataset) -> WholeEdges:
    columns = dict(dataset.columns) | {"time": AUTO if dataset.columns.time is None else dataset.columns.time}
    return read_whole_edges(files, dataset, repeated=dataset.repeated, **columns)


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

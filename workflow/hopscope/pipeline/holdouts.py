"""A dataset's `holdout`: which split it asks for."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from hopscope.config import datasets
from hopscope.core.interactions import Interactions
from hopscope.data.edge_splits import EdgeSplit, own_edge_split, split_edges
from hopscope.data.funnel import Funnel
from hopscope.data.holdout import Holdout
from hopscope.data.splits import Split, own_split, split_baskets, unseen_baskets_split
from hopscope.io.dated_edges import split_dated_edges
from hopscope.io.graphs.readers import read_dated_edges
from hopscope.pipeline.inputs import read_edges, read_interactions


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

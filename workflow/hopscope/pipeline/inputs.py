"""A dataset's entry in the config, read."""

from pathlib import Path

import pandas as pd

from hopscope.config import datasets
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.labels import tidy_labels
from hopscope.data.sessions import group_sessions
from hopscope.data.text import group_sentences
from hopscope.io.graphs.readers import read_graph
from hopscope.io.interactions import read_rows
from hopscope.io.labels import labels_from_rows
from hopscope.io.lines import read_text
from hopscope.io.tables.readers import read_table


def read_interactions(
    files: list[Path], dataset: datasets.DatasetEntry, labels: pd.DataFrame | None, funnel: Funnel
) -> Interactions:
    match dataset:
        case datasets.TextDataset():
            return group_sentences(read_text(files, dataset.encoding), dataset, funnel)
        case datasets.SessionsDataset():
            named = None if labels is None else labels.dropna(subset="name")["id"]
            return group_sessions(read_rows(files, dataset, dict(dataset.columns)), dataset, funnel, named)
        case datasets.PlaylistsDataset() | datasets.BasketsDataset():
            return group_rows(read_rows(files, dataset, dict(dataset.columns)), funnel)
    raise TypeError(f"A dataset of kind {dataset.kind} has no interactions.")


def read_edges(files: list[Path], dataset: datasets.EdgesDataset) -> Network:
    return read_graph(files, dataset, repeated=dataset.repeated, **dict(dataset.columns))


def read_labels(files: list[Path], source: datasets.Labels | None) -> pd.DataFrame:
    if source is None:
        return tidy_labels()
    columns = source.columns.model_dump(exclude_none=True)
    return labels_from_rows(read_table(files, source, text=columns).rename(columns={"item": "id"}), source)

"""A dataset's entry in the config, read."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.config import datasets
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import listening
from hopscope.core.table_options import ColumnKey
from hopscope.data.build import filter_degrees, network_from, pairs_from_graph
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.labels import tidy_labels
from hopscope.data.sessions import group_sessions
from hopscope.data.text import group_sentences
from hopscope.io.columns import means_none
from hopscope.io.graphs.readers import read_graph
from hopscope.io.interactions import read_rows
from hopscope.io.lines import read_text
from hopscope.io.node_labels import read_node_labels
from hopscope.io.plays import column_names_of, with_plays
from hopscope.io.store.files import files_in
from hopscope.io.tables.where import refuse_where
from hopscope.pipeline.plan import Plan


def read_interactions(
    files: list[Path],
    dataset: datasets.DatasetEntry,
    labels: pd.DataFrame | None,
    funnel: Funnel,
    plays: ColumnKey | None = None,
) -> Interactions:
    """The dataset's interactions, which keep the notes on their reading for the report."""
    with listening() as notes:
        interactions = _grouped(files, dataset, labels, funnel, plays)
    return replace(interactions, notes=(*notes, *interactions.notes))


def _grouped(
    files: list[Path],
    dataset: datasets.DatasetEntry,
    labels: pd.DataFrame | None,
    funnel: Funnel,
    plays: ColumnKey | None,
) -> Interactions:
    match dataset:
        case datasets.TextDataset():
            refuse_where(dataset, files[0])
            return group_sentences(read_text(files, dataset.encoding), dataset, funnel)
        case datasets.SessionsDataset():
            named = None if labels is None else labels.dropna(subset="name")["id"]
            return group_sessions(
                read_rows(files, dataset, columns_of(dataset, plays)), dataset, funnel, named
            )
        case datasets.PlaylistsDataset() | datasets.BasketsDataset():
            return group_rows(read_rows(files, dataset, columns_of(dataset, plays)), funnel)
    raise TypeError(f"A dataset of kind {dataset.kind} has no interactions.")


def read_counted_plays(
    files: list[Path], dataset: datasets.DatasetEntry, labels: pd.DataFrame | None
) -> Interactions | None:
    """The rows with a count of plays that the entry does not name, as the command would read them."""
    named = dict(getattr(dataset, "columns", ()))
    if not named or named.get("plays") is not None:
        return None
    with listening(lambda note: None) as notes:
        column = with_plays(named, column_names_of(files, dataset)).get("plays")
    return (
        None
        if column is None
        else replace(read_interactions(files, dataset, labels, Funnel(), column), notes=tuple(notes))
    )


def columns_of(dataset: Any, plays: ColumnKey | None) -> dict[str, Any]:
    columns = dict(dataset.columns) | ({} if plays is None else {"plays": plays})
    return columns | {"plays": None} if means_none(columns.get("plays")) else columns


def read_edges(files: list[Path], dataset: datasets.EdgesDataset) -> Network:
    with listening() as notes:
        network = read_graph(files, dataset, repeated=dataset.repeated, **dict(dataset.columns))
    return replace(network, notes=(*notes, *network.notes))


def read_labels(files: list[Path], source: datasets.Labels | None) -> pd.DataFrame:
    if source is None:
        return tidy_labels()
    return read_node_labels(
        files, source, **(source.columns.model_dump(exclude_defaults=True) if source.columns else {})
    )


def network_of(plan: Plan, name: str) -> Network | None:
    """A dataset's network outside the jobs, or None where the job that reads it will give an error."""
    dataset: Any = plan.config.dataset(name)
    labels, funnel = None, Funnel()
    try:
        files = files_in(plan.files(dataset))
        if isinstance(dataset, datasets.EdgesDataset):
            return filter_degrees(pairs_from_graph(read_edges(files, dataset), funnel), dataset, funnel)[0]
        if plan.filters_by_name(name):
            labels = read_labels(files_in(plan.files(dataset.labels)), dataset.labels)
        return network_from(read_interactions(files, dataset, labels, funnel), dataset, funnel)
    except (InputError, FileNotFoundError):
        return None

"""The graph, vectors and labels that a command names."""

from argparse import Namespace
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.api.networks import network_of_baskets, table_nouns
from hopscope.cli.flags import given, refuse
from hopscope.cli.options import (
    GRAPH_KEYS,
    ROW_KEYS,
    TABLE_FLAGS,
    VECTOR_FLAGS,
    VECTOR_KEYS,
    DetailColumns,
    GraphColumns,
)
from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.interactions import Interactions
from hopscope.core.network import SIDES, Network, side_of
from hopscope.core.notes import tell
from hopscope.core.nouns import Nouns
from hopscope.core.table_options import GraphOptions, InteractionOptions, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.labels import unmatched_labels
from hopscope.data.settings import NetworkFilters
from hopscope.io.graphs.readers import read_graph
from hopscope.io.interactions import read_rows
from hopscope.io.labels import read_label_table
from hopscope.io.patterns import matching_files, short_names
from hopscope.io.plays import column_names_of
from hopscope.io.side_tables import DatasetOptions
from hopscope.io.store.files import load_record, load_table
from hopscope.io.vectors.readers import may_hold_several, read_vectors, with_ids_from


def load_network(arguments: Namespace) -> Network:
    """GRAPH as it is, or under --baskets built from it."""
    if arguments.baskets:
        refuse(arguments, GRAPH_KEYS, "is for a graph; baskets take --basket and --item")
        filters, funnel = network_filters(arguments), Funnel()
        rows, nouns = (
            load_interactions(arguments, arguments.graph, funnel),
            load_nouns(arguments, arguments.graph),
        )
        try:
            return network_of_baskets(rows, filters, funnel, nouns)
        except InputError as error:
            raise InputError(
                f"{error}\nHere each key is a flag, such as --min-count or --no-degree-filter."
            ) from None
    refuse(arguments, (*NetworkFilters.model_fields, *ROW_KEYS), "goes with --baskets")
    network = load_graph(arguments, arguments.graph)
    steps, pairs = (
        beside_run_network(arguments.graph, name) for name in ("funnel.parquet", "unfiltered.npz")
    )
    if not (steps and pairs):
        return network
    record = load_record(steps.with_name("network.json"))
    share = record.get("catalogue", {}).get("row_share", np.nan)
    items = np.load(pairs)["ids"].astype(object)
    return BuiltNetwork(
        **vars(network), funnel=load_table(steps), items=items, row_share=share, gamma=record["gamma"]
    )


def network_filters(arguments: Namespace) -> NetworkFilters:
    """The filters that are in effect under --baskets."""
    return given(NetworkFilters, arguments, degree_filter=arguments.filters_degrees)


def refuse_graph_flags(arguments: Namespace) -> None:
    refuse(arguments, GRAPH_KEYS, "is for a graph. Add --graph, or name the columns with --basket and --item")


def given_file(arguments: Namespace, test: str) -> str | None:
    beside = Path(test).parent / "given.csv"  # as `split` writes them
    return arguments.given or (str(beside) if Path(test).name == "test.csv" and beside.exists() else None)


def load_rows(arguments: Namespace, pattern: str, columns: dict[str, Any] | None = None) -> pd.DataFrame:
    """Rows for `group_rows` or `group_sessions`, from a file, a glob or a folder."""
    columns, options = (
        {"basket": None, "item": None} | (named_columns(arguments) if columns is None else columns),
        row_options(arguments),
    )
    if options.format == "lines" and any(place is not None for place in columns.values()):
        raise InputError("Basket lines have no columns. Leave out --lines, or the flags that name columns.")
    return read_rows(_parts_of(pattern), options, columns)


def named_columns(arguments: Namespace) -> dict[str, Any]:
    """The columns that the flags name, by their role."""
    basket = arguments.basket[0] if arguments.basket and len(arguments.basket) == 1 else arguments.basket
    return {"basket": basket, "item": arguments.item} | dict(given(DetailColumns, arguments))


def row_options(arguments: Namespace) -> InteractionOptions:
    if arguments.lines or arguments.first_field:
        if arguments.table_format != "lines":
            refuse(
                arguments, ["table_format"], "and --lines both say how the file is laid out. Leave one out"
            )
        return given(InteractionOptions, arguments, TABLE_FLAGS, format="lines")
    return given(InteractionOptions, arguments, TABLE_FLAGS)


def load_interactions(arguments: Namespace, pattern: str, funnel: Funnel | None = None) -> Interactions:
    return group_rows(load_rows(arguments, pattern), funnel or Funnel())


def load_nouns(arguments: Namespace, pattern: str) -> Nouns:
    return table_nouns(named_columns(arguments), column_names_of(files_of(pattern), row_options(arguments)))


def files_read(arguments: Namespace, *patterns: str) -> list[str]:
    """The files of `patterns`, and those that the reading options name."""
    named = [path for key in ("ids", "labels") if (path := vars(arguments).get(key))]
    return list(dict.fromkeys(file for pattern in (*patterns, *named) for file in files_of(pattern)))


def load_graph(arguments: Namespace, pattern: str) -> Network:
    network = read_graph(_parts_of(pattern), graph_options(arguments), **dict(given(GraphColumns, arguments)))
    tell(*network.notes)
    return network


def load_vectors(arguments: Namespace, files: dict[str, str]) -> dict[str, Vectors]:
    if not files:
        refuse(arguments, VECTOR_KEYS, "says how to read VECTORS, and none are given")
    keys = {"encoding", "decimal", *VECTOR_KEYS} - {"ids_column"}  # that is of the file of ids
    options, found = (
        given(VectorOptions, Namespace(**{key: vars(arguments)[key] for key in keys}), VECTOR_FLAGS),
        {},
    )
    if arguments.ids:
        refuse(arguments, ["first_id"], "and --ids both name the rows. Leave one out")
    else:
        refuse(arguments, ["ids_column"], "is a column of --ids FILE. Give that too")
    # Baskets give a network of items alone.
    has_sides = _reads_a_graph(arguments)
    if not has_sides and options.side in ("user", "both"):
        raise InputError("Only the items' vectors are used here. Give --side item, or leave it out.")
    if not any(may_hold_several(file, options) for file in files.values()):
        refuse(
            arguments, ["array"], "chooses among several arrays or columns in a file, and the input has none"
        )
    for name, file in files.items():
        vectors = read_vectors(file, options, id_column=arguments.id_column)
        if arguments.ids and (vectors.ids is None or len(files) == 1):
            vectors = with_ids_from(vectors, arguments.ids, options.encoding, arguments.ids_column)
        found[name] = vectors if has_sides else replace(vectors, side=None)
    return found


def load_one_embedding(arguments: Namespace, pattern: str) -> Vectors:
    if len(files := named_files([pattern])) > 1:
        raise InputError(f"{pattern} matches {len(files)} files. Name one.")
    (vectors,) = load_vectors(arguments, files).values()
    return vectors


def _reads_a_graph(arguments: Namespace) -> bool:
    flags = vars(arguments)
    return bool(flags.get("edges") or (flags.get("graph") and not flags.get("baskets")))


def load_labels(
    arguments: Namespace, network: Network | None = None, items: Collection[str] = ()
) -> pd.DataFrame | None:
    """The labels of the network's nodes or of the `items`, which show which column holds the ids."""
    if arguments.labels:
        one_side = vars(arguments).get("side") in SIDES and _reads_a_graph(arguments)
        known = items if network is None else network.ids
        if one_side:
            known = [*known, *(node.partition(":")[2] for node in known)]
        labels = read_label_table(arguments.labels, side_options(arguments), arguments.group_column, known)
        if one_side:
            labels["id"] = labels["id"].map(
                lambda text: text if side_of(text) else f"{arguments.side}:{text}"
            )
        tell(*(unmatched_labels(network.ids, labels) if network else ()))
        return labels
    refuse(arguments, ["group_column"], "names a column of --labels FILE. Give that too")
    stored = beside_run_network(vars(arguments).get("graph") or "", "labels.parquet")
    return load_table(stored) if stored else None


def side_options(arguments: Namespace) -> DatasetOptions:
    """The reading options for a table that describes the dataset's ids, such as --labels and --by."""
    return given(DatasetOptions, arguments, TABLE_FLAGS).model_copy(update={"where": ()})


def graph_options(arguments: Namespace) -> GraphOptions:
    return given(GraphOptions, arguments, TABLE_FLAGS)


def beside_run_network(graph: str, name: str) -> Path | None:
    """Another file of the dataset's folder, when `graph` is the network of a finished run."""
    path = Path(graph)
    is_run = path.name == "network.npz" and path.with_name("network.json").exists()
    return path.with_name(name) if is_run and path.with_name(name).exists() else None


def files_of(pattern: str) -> list[str]:
    return matching_files(pattern) or [pattern]  # the reader says what is wrong with the path


def _parts_of(pattern: str) -> list[str]:
    files = files_of(pattern)
    if Path(pattern).is_dir() and len(files) > 1 and not _is_one_table(pattern):
        tell(f"{pattern}: read {len(files):,} files as one table: {listed([Path(f).name for f in files])}.")
    return files


def _is_one_table(pattern: str) -> bool:
    """Whether the pattern names a folder as Spark, Dask and Arrow write them."""
    return Path(pattern).is_dir() and all(Path(file).name.startswith("part") for file in files_of(pattern))


def named_files(patterns: list[str]) -> dict[str, str]:
    """Name each embedding by its file's stem, or by as much of its path as tells it from the others."""
    files = list(
        dict.fromkeys(
            file
            for pattern in patterns
            for file in ([pattern] if _is_one_table(pattern) else files_of(pattern))
        )
    )
    return dict(zip(short_names(files), files, strict=True))

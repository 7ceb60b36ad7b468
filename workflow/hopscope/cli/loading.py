"""The graph, vectors and labels that a command names."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from pydantic import PositiveInt

from hopscope.api.session import matching_notes
from hopscope.cli.notes import tell
from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, listed
from hopscope.core.interactions import Interactions
from hopscope.core.network import SIDES, Network, side_of
from hopscope.core.table_options import GraphOptions, InteractionOptions, VectorOptions
from hopscope.core.validation import Model, validated
from hopscope.core.vectors import Vectors
from hopscope.data.build import network_from
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import DETAILS, group_rows
from hopscope.data.labels import unmatched_labels
from hopscope.data.settings import BasketFilters, DegreeFilter
from hopscope.io.graphs.readers import read_graph
from hopscope.io.interactions import blank_item_notes, read_rows
from hopscope.io.labels import read_label_table
from hopscope.io.patterns import matching_files, short_names
from hopscope.io.store.files import load_table
from hopscope.io.vectors.matching import Matched, match
from hopscope.io.vectors.readers import read_vectors, with_ids_from

_VECTOR_FLAGS = ("encoding", "decimal", "first_id", "array", "side", "raw_dimensions")
_BASKET_FLAGS = ("basket", "item", "item_separator", "lines", "first_field")


@dataclass(frozen=True, eq=False)
class Loaded:
    network: Network
    embeddings: dict[str, Matched]
    labels: pd.DataFrame | None
    vector_files: dict[str, str]  # by the embedding's name
    files: list[str]  # all that were read
    funnel: pd.DataFrame  # the steps that made the network; empty for a ready graph
    catalogue: np.ndarray | None  # the items before any filter, where they are known


class Built(NamedTuple):
    """A network with what is known of its making."""

    network: Network
    funnel: pd.DataFrame
    catalogue: np.ndarray | None = None


class _NetworkFilters(BasketFilters, DegreeFilter):
    min_count: PositiveInt = 2


def load(arguments: Namespace) -> Loaded:
    network, funnel, catalogue = load_network(arguments)
    vector_files = named_files(arguments.vectors)
    embeddings = {
        name: match(network, vectors, allow_missing=arguments.allow_missing, filtered=catalogue is not None)
        for name, vectors in load_vectors(arguments, vector_files).items()
    }
    tell(matching_notes(embeddings))
    labels = load_labels(arguments)
    if labels is not None:
        tell(unmatched_labels(network.ids, labels))
    files = files_read(arguments, arguments.graph, *arguments.vectors)
    return Loaded(network, embeddings, labels, vector_files, files, funnel, catalogue)


def load_network(arguments: Namespace) -> Built:
    """GRAPH as it is, or under --baskets built from it."""
    if vars(arguments).get("baskets"):
        return _built_from_baskets(arguments)
    _refuse_flags(arguments, (*_NetworkFilters.model_fields, *_BASKET_FLAGS), "goes with --baskets")
    network = load_graph(arguments, arguments.graph)
    funnel, pairs = (
        beside_run_network(arguments.graph, name) for name in ("funnel.parquet", "unfiltered.npz")
    )
    return Built(
        network, load_table(funnel) if funnel else Funnel().table(), _stored_ids(pairs) if pairs else None
    )


def network_filters(arguments: Namespace) -> _NetworkFilters:
    """Those in effect under --baskets."""
    return given(_NetworkFilters, Namespace(**{"degree_filter": arguments.filters_degrees} | vars(arguments)))


def _built_from_baskets(arguments: Namespace) -> Built:
    _refuse_flags(
        arguments,
        ("source", "target", "weight", "bipartite", "one_based"),
        "is for a graph; baskets take --basket and --item",
    )
    filters = network_filters(arguments)
    funnel = Funnel()
    interactions = load_interactions(arguments, arguments.graph, funnel)
    try:
        network = network_from(interactions, filters, funnel)
    except InputError as error:
        raise InputError(
            f"{error}\nHere each key is a flag, such as --min-count or --no-degree-filter."
        ) from None
    catalogue = interactions.ids("item")
    inside = are_among(catalogue, network.ids)
    covered = (
        f"The network has {inside.sum():,} of the {len(inside):,} items ({inside.mean():.0%}), which are in "
        f"{inside[interactions.codes('item')].mean():.0%} of the rows."
    )
    if not inside.all():
        wider = (["--no-degree-filter"] if filters.degree_filter else []) + (
            ["--min-count 1"] if filters.min_count > 1 else []
        )
        covered += " Nothing is measured of the rest." + (
            f" To keep more: {' '.join(wider)}." if wider else ""
        )
        tell([covered])
    return Built(network, funnel.table(), catalogue)


def _refuse_flags(arguments: Namespace, keys: Iterable[str], reason: str) -> None:
    for key in keys:
        if vars(arguments).get(key) is not None:
            raise InputError(f"--{key.replace('_', '-')} {reason}.")


def _stored_ids(path: Path) -> np.ndarray:
    with np.load(path) as stored:
        return stored["ids"].astype(object)


def load_rows(arguments: Namespace, pattern: str) -> pd.DataFrame:
    """Rows for `group_rows` or `group_sessions`, from a file, a glob or a folder."""
    flags = vars(arguments)
    basket = arguments.basket[0] if arguments.basket and len(arguments.basket) == 1 else arguments.basket
    columns = {"basket": basket} | {key: flags.get(key) for key in ("item", "duration", *DETAILS)}
    lines = arguments.lines or arguments.first_field
    if lines and any(place is not None for place in columns.values()):
        raise InputError("Basket lines have no columns. Leave out --lines, or the flags that name columns.")
    keys = {key: flags[key] for key in InteractionOptions.model_fields.keys() & flags.keys()}
    options = validated(InteractionOptions, keys | {"format": "lines" if lines else None})
    rows = read_rows(_parts_of(pattern), options, columns)
    tell(rows.attrs.pop("notes") + blank_item_notes(rows, pattern))
    return rows


def load_interactions(arguments: Namespace, pattern: str, funnel: Funnel | None = None) -> Interactions:
    return group_rows(
        load_rows(arguments, pattern).drop(columns="duration", errors="ignore"), funnel or Funnel()
    )


def files_read(arguments: Namespace, *patterns: str) -> list[str]:
    """The files of `patterns`, and those that the reading options name."""
    named = [path for key in ("ids", "labels") if (path := vars(arguments).get(key))]
    return list(dict.fromkeys(file for pattern in (*patterns, *named) for file in files_of(pattern)))


def load_graph(arguments: Namespace, pattern: str) -> Network:
    columns = {key: getattr(arguments, key) for key in ("source", "target", "weight", "repeated")}
    network = read_graph(_parts_of(pattern), table_options(arguments), **columns)
    tell(network.notes)
    return network


def load_vectors(arguments: Namespace, files: dict[str, str]) -> dict[str, Vectors]:
    keys = {key: getattr(arguments, key) for key in _VECTOR_FLAGS}
    keys |= {"separator": arguments.vector_separator, "header": arguments.vector_header}
    options, found = given(VectorOptions, Namespace(**keys)), {}
    if arguments.ids:
        _refuse_flags(arguments, ["first_id"], "and --ids both name the rows. Leave one out")
    else:
        _refuse_flags(arguments, ["ids_column"], "is a column of --ids FILE. Give that too")
    # Baskets give a network of items alone.
    has_sides = _reads_a_graph(arguments)
    if not has_sides and options.side in ("user", "both"):
        raise InputError("Only the items' vectors are used here. Give --side item, or leave it out.")
    for name, file in files.items():
        vectors = read_vectors(file, options, id_column=arguments.id_column)
        if arguments.ids and (vectors.ids is None or len(files) == 1):
            vectors = with_ids_from(vectors, arguments.ids, arguments.encoding, arguments.ids_column)
        found[name] = vectors if has_sides else replace(vectors, side=None)
    return found


def _reads_a_graph(arguments: Namespace) -> bool:
    return bool(vars(arguments).get("graph")) and not vars(arguments).get("baskets")


def load_labels(arguments: Namespace) -> pd.DataFrame | None:
    if arguments.labels:
        labels, notes = read_label_table(arguments.labels, arguments.encoding, arguments.group_column)
        tell(notes)
        if vars(arguments).get("side") in SIDES and _reads_a_graph(arguments):
            labels["id"] = labels["id"].map(
                lambda text: text if side_of(text) else f"{arguments.side}:{text}"
            )
        return labels
    if arguments.group_column is not None:
        raise InputError("--group-column names a column of --labels FILE. Give that too.")
    stored = beside_run_network(vars(arguments).get("graph") or "", "labels.parquet")
    return load_table(stored) if stored else None


def table_options(arguments: Namespace) -> GraphOptions:
    return given(GraphOptions, Namespace(**vars(arguments) | {"format": None}))


def given(settings: type[Model], arguments: Namespace) -> Model:
    """The flags that belong to `settings`. Those that were left out keep its defaults."""
    try:
        return validated(
            settings, {key: value for key, value in vars(arguments).items() if key in settings.model_fields}
        )
    except InputError as error:
        key, _, problem = str(error).partition(":")
        raise InputError(f"--{key.replace('_', '-')}:{problem}") from None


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
        tell([f"{pattern}: read {len(files):,} files as one table: {listed([Path(f).name for f in files])}."])
    return files


def _is_one_table(pattern: str) -> bool:
    """Whether it is a folder as Spark, Dask and Arrow write them."""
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

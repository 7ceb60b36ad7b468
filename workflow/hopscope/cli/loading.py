"""The graph, vectors and labels that a command names."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from hopscope.comparison.evaluation import matching_notes
from hopscope.config.messages import Model, validated
from hopscope.errors import InputError
from hopscope.graph import Network
from hopscope.inputs.matching import Matched, match
from hopscope.network.labels import tidy_labels, unmatched_labels
from hopscope.readers.graphs import read_graph
from hopscope.readers.options import TableOptions, matching_files
from hopscope.readers.tables import read_table
from hopscope.readers.vectors import read_vectors, with_ids_from
from hopscope.storage.files import load_table


@dataclass(frozen=True, eq=False)
class Loaded:
    network: Network
    embeddings: dict[str, Matched]
    labels: pd.DataFrame | None
    graph_files: list[str]
    vector_files: dict[str, str]  # by the embedding's name


def load(arguments: Namespace) -> Loaded:
    common = {"encoding": arguments.encoding, "decimal": arguments.decimal}
    layout = {"separator": arguments.vector_separator, "header": arguments.vector_header}
    vector_options = validated(TableOptions, common | layout)
    graph_keys = {key: getattr(arguments, key) for key in ("separator", "header", "quoting", "sheet")}
    columns = {key: getattr(arguments, key) for key in ("source", "target", "weight", "repeated")}

    graph_files = _files(arguments.graph)
    network = read_graph(graph_files, validated(TableOptions, common | graph_keys), **columns)
    tell(network.notes)
    vector_files = _named([file for pattern in arguments.vectors for file in _files(pattern)])
    embeddings = {}
    for name, file in vector_files.items():
        vectors = read_vectors(file, vector_options, id_column=arguments.id_column)
        if arguments.ids and (vectors.ids is None or len(vector_files) == 1):
            vectors = with_ids_from(vectors, arguments.ids, arguments.encoding)
        embeddings[name] = match(network, vectors, allow_missing=arguments.allow_missing)
    tell(matching_notes(embeddings))
    labels = _labels(arguments)
    if labels is not None:
        tell(unmatched_labels(network.ids, labels))
    return Loaded(network, embeddings, labels, graph_files, vector_files)


def given(settings: type[Model], arguments: Namespace) -> Model:
    """The flags that belong to `settings`. Those that were left out keep its defaults."""
    try:
        return validated(
            settings, {key: value for key, value in vars(arguments).items() if key in settings.model_fields}
        )
    except InputError as mistake:
        key, _, problem = str(mistake).partition(":")
        raise InputError(f"--{key.replace('_', '-')}:{problem}") from None


def beside_run_network(graph: str, name: str) -> Path | None:
    """Another file of the dataset's folder, when `graph` is the network of a finished run."""
    path = Path(graph)
    is_run = path.name == "network.npz" and path.with_name("network.json").exists()
    return path.with_name(name) if is_run and path.with_name(name).exists() else None


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def _files(pattern: str) -> list[str]:
    return matching_files(pattern) or [pattern]  # the reader says what is wrong with the path


def _named(files: list[str]) -> dict[str, str]:
    """Name each embedding by its file's stem, or by as much of its path as tells it from the others."""
    files = list(dict.fromkeys(files))
    paths = [Path(file) for file in files]
    for names in ([path.stem for path in paths], [path.name for path in paths]):
        if len(set(names)) == len(files):
            return dict(zip(names, files, strict=True))
    return dict(zip(files, files, strict=True))


def _labels(arguments: Namespace) -> pd.DataFrame | None:
    if arguments.labels:
        options = TableOptions(encoding=arguments.encoding, header=True)
        return tidy_labels(read_table([arguments.labels], options, text={"id": 0, "name": 1}))
    stored = beside_run_network(arguments.graph, "labels.parquet")
    return load_table(stored) if stored else None

"""A job's files as the values that a use's steps take, and the steps' results as files again."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.ids import are_among
from hopscope.core.interactions import Interactions
from hopscope.core.lazy import Lazy
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.nouns import Nouns
from hopscope.core.vectors import Vectors
from hopscope.data.build import Catalogue, Pairs, filter_degrees
from hopscope.data.funnel import Funnel
from hopscope.data.settings import DegreeFilter
from hopscope.io.sources import Files
from hopscope.io.store.classes import load_classes
from hopscope.io.store.embeddings import load_all_vectors
from hopscope.io.store.files import files_in, load_record, load_table, save_table
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_matrix, load_network, load_replicability
from hopscope.io.store.splits import load_queries
from hopscope.models.outside import with_every_item
from hopscope.pipeline.job import Job
from hopscope.proximity.classes import Proximities
from hopscope.uses import registry
from hopscope.uses.base import Use
from hopscope.uses.running import Noted
from hopscope.uses.values import Dataset, Key


def opened(job: Job) -> tuple[Use, Dataset, Any]:
    """The use, the dataset and the settings of a job that a `StageRule` describes."""
    use, files, about = registry.uses()[job.params.use], iter(job.input.supplied), job.params.about
    supplied = {
        name: Files(files_in(islice(files, count)), use.source(**options))
        for name, count, options in job.params.supplied
    }
    parts: dict[str, Any] = {
        name: partial(_LOADERS[name], *paths) for name, paths in job.input.items() if name in _LOADERS
    }
    data = Dataset(
        job.wildcards.dataset, **about | {"nouns": Nouns(*about["nouns"])}, supplied=supplied, **parts
    )
    return use, data, use.settings(**job.params.settings)


def save_noted(paths: Mapping[str, str], noted: Noted) -> None:
    tables = {**noted.parts, "notes": pd.DataFrame({"note": noted.notes}, dtype="str")}
    for name, path in paths.items():
        save_table(path, tables[name])


def load_noted(folder: Path, names: Iterable[str], borrowed: Sequence[Path] = ()) -> Noted:
    """A step's stored tables. Its `scores` get the columns of the `borrowed` files, each of one row."""

    def table(name: str) -> pd.DataFrame:
        lent = (load_table(path).iloc[0] for path in borrowed if name == "scores")
        return load_table(folder / f"{name}.parquet").assign(
            **{key: value for row in lent for key, value in row.items()}
        )

    return Noted(Lazy({name: partial(table, name) for name in names}), list(table("notes")["note"]))


def load_items(embedding: str | Path, method: str, baskets: Sequence[str]) -> Vectors:
    """A stored embedding with a vector for every item of the `baskets` file, if there is one."""
    vectors = replace(load_all_vectors(embedding), notes=())  # those are on how a file fits the network
    return with_every_item(vectors, load_baskets(baskets[0]), method) if baskets else vectors


def load_shared(embedding: str | Path, others: Sequence[str]) -> Vectors:
    """A stored embedding, less the ids that any of the `others` has no vector for."""
    vectors = load_all_vectors(embedding)
    for other in others:
        kept = are_among(np.asarray(vectors.ids), np.asarray(load_all_vectors(other).ids))
        vectors = Vectors(vectors.values[kept], np.asarray(vectors.ids)[kept], vectors.source, vectors.notes)
    return vectors


def selected(keys: Iterable[Key], grid: pd.DataFrame) -> list[Key]:
    """The candidates at a selected grid point. One without a distance goes by the first distance's choice."""
    chosen = grid[grid["selected"]].sort_values("distance")
    points = set(zip(chosen["model"], chosen["point"], chosen["distance"], strict=True))
    points |= {(row.model, row.point, None) for row in chosen.drop_duplicates("model").itertuples()}
    return [key for key in keys if (key.model, key.point, key.distance) in points]


def input_notes(record: str, *splits: str) -> list[str]:
    """The notes that reading a dataset and splitting it left in their files."""
    on_splits = (note for path in splits for note in np.load(path).get("notes", ()))
    return [*load_record(record)["catalogue"]["notes"].splitlines(), *map(str, on_splits)]


def _catalogue(path: str) -> Catalogue:
    record = load_record(path)
    items, row_share = (record["catalogue"][key] for key in ("catalogue_items", "row_share"))
    is_known = items > record["nodes"] or Path(path).with_name("baskets.json").exists()
    return Catalogue(record["nodes"], items, row_share) if is_known else Catalogue(record["nodes"])


def _fresh(*paths: str) -> Proximities | None:
    """The fresh half's classes, among the nodes that the trained half has too."""
    if not paths or not load_replicability(paths[0]).has_halves:
        return None
    classes = load_classes(paths[3], load_network(paths[2]))
    return classes.among(are_among(classes.network.ids, load_network(paths[1]).ids))


def _plays(rows: str, counted_rows: str) -> Interactions:
    """The second file is empty, unless the input has a count of plays that the config does not name."""
    if "item" not in np.load(counted_rows):
        return load_interactions(rows)
    plays = load_interactions(counted_rows)
    tell(*plays.notes)
    return plays


def _unfiltered(pairs: str, network: str) -> Network:
    weights, ids, _ = load_matrix(pairs)
    whole, _ = filter_degrees(Pairs(ids, weights), DegreeFilter(degree_filter=False), Funnel())
    return replace(whole, matrix_rows=load_network(network).matrix_rows)


_LOADERS: dict[str, Callable[..., Any]] = {
    "network": load_network,
    "unfiltered": _unfiltered,
    "classes": lambda network, classes: load_classes(classes, load_network(network)),
    "fresh": _fresh,
    "replicability": lambda *paths: load_replicability(*paths) if paths else None,
    "catalogue": _catalogue,
    "properties": lambda path: load_table(path).assign(
        network=f"datasets/{Path(path).parent.name}/network.npz"
    ),
    "funnel": load_table,
    "plays": _plays,
    "queries": lambda *paths: load_queries(paths),
    "labels": load_table,
    "training_size": load_record,
}

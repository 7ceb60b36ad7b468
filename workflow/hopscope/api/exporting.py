"""`hopscope.export`: vectors that any inner-product index serves with the ranking that was measured."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeVar

import pandas as pd

from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import item_vectors, only_one, user_vectors
from hopscope.api.held_out import catalogue, dated_rows, training_rows
from hopscope.api.options import as_flags, fields_of
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.core.words import one_line
from hopscope.io.store.files import load_record
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.readers import read_vectors
from hopscope.measures.retrieval.settings import Query, RetrievalSettings
from hopscope.measures.settings import Distance
from hopscope.uses.serving.exported import Exported
from hopscope.uses.serving.folder import item_frame, query_frame, save_export
from hopscope.uses.serving.settings import ExportSettings, ServingSettings
from hopscope.uses.serving.steps import Earlier, export_vectors, serving_queries
from hopscope.uses.serving.wording import export_text

Serving = TypeVar("Serving", bound=ServingSettings)


class Export:
    """What `hopscope.export` returns. `queries @ items.T` ranks the items as `evaluate` does.

    Attributes:
        items: the vectors to put in an inner-product index, by id. An item without a vector has no row.
        queries: the vectors to search it with, by basket.
        index: with a `recipe`, a faiss index whose rows are those of `items`; otherwise None.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, found: Exported, nouns: Nouns, door: Door) -> None:
        self._found, self._nouns, self._inputs = found, nouns, door.files
        self._folder: Path | None = None
        self.items, self.queries = item_frame(found), query_frame(found)
        self.index, self.notes = found.index, door.notes

    def top(self, k: int = 20) -> pd.DataFrame:
        """Each basket's k best items as `basket`, `item` and `rank`, which `evaluate` takes as `lists`."""
        return self._found.top(validated(RetrievalSettings, {"k": k}))

    def save(self, folder: str | Path, *, top: int | None = None) -> None:
        """Write the folder that `hopscope export` writes, with lists if `top` gives their length."""
        save_export(folder, self._found, None if top is None else self.top(top), self._inputs)
        self._folder = Path(folder)

    def __repr__(self) -> str:
        return export_text(self._found, self._nouns, self._folder)


@with_options("export")
def export(
    train: Any,
    vectors: Any,
    *,
    distance: Distance | None = None,
    prior: float = 0,
    half_life: float | Literal["none"] = "none",
    query: Query | None = None,
    users: Any = None,
    recipe: str | None = None,
    align_to: Any = None,
    given: Any = None,
    repeats: bool = False,
    graph: bool = False,
    **options: Any,
) -> Export:
    """Turn an embedding, a distance and a prior into vectors whose plain inner product ranks the same.

    Args:
        train: the rows that the embedding was trained on, as in `evaluate`. They give each item's count.
        vectors: the item vectors or a model, in a form that `score` takes.
        distance: "cosine", "euclidean" or "dot". By default dot for a model with user vectors or with
            weights, and else cosine.
        prior, half_life: the weight of popularity, and its half-life in days, from `evaluate`'s table.
        query: "mean" of a basket's items, its "last" item, or its "user" vector, the default if it has one.
        users: the baskets' vectors, by default the model's own.
        recipe: one of `shrink`'s recipes, or "float32", to get a faiss index too.
        align_to: yesterday's `Export`, its folder, or its model. The vectors are turned onto those, which
            changes no ranking, so that queries which were stored then still work.
        given: rows of baskets to make queries for, in the place of the training baskets.
        repeats, graph: as in `evaluate`.

    Example:
        >>> import hopscope
        >>> train = {"ann": ["tea", "jam"], "bob": ["tea", "jam", "bun"], "cy": ["ale", "pie"]}
        >>> vectors = {"tea": [1, 0], "jam": [1, 0.2], "bun": [1, 0.1], "ale": [0, 1], "pie": [0.1, 1]}
        >>> hopscope.export(train, vectors, prior=0.5).top(1).iloc[0].tolist()[:2]
        ['ann', 'bun']
    """
    ranking = {"distance": distance, "prior": prior, "half_life": half_life, "query": query}
    with Door("export", options, **ranking, recipe=recipe, repeats=repeats) as door:
        graph = door.is_graph(train, graph)
        rows = training_rows(door, train, graph)
        items, own, settings = one_model(door, ExportSettings, rows, vectors, users)
        starts = None if given is None else dated_rows(door, given, "given")
        queries = serving_queries(rows, starts, catalogue=catalogue(door), repeats=repeats)
        door.refuse_idle()
        found = export_vectors(queries, items, own, settings, recipe, _earlier(door, align_to, items))
        return Export(found, GRAPH_NOUNS if graph else door.nouns(train), door)


def _earlier(door: Door, align_to: Any, items: Vectors) -> Earlier | None:
    """Tonight's export may replace these, so they are not among the door's files."""
    if align_to is None:
        return None
    if isinstance(align_to, Export):
        return Earlier(as_vectors(align_to.items, source="`align_to`"), align_to._found.dimensions)
    if is_path(align_to):
        folder = Path(align_to).parent if Path(align_to).name == "items.parquet" else Path(align_to)
        if (record := folder / "query.json").is_file():
            return Earlier(read_vectors(folder / "items.parquet"), load_record(record)["dimensions"])
    own = Door("export", {}, **door.options)
    (vectors,) = item_vectors(own, only_one(align_to), two_sided=items.side is not None).values()
    return Earlier(vectors, None)


def one_model(
    door: Door, kind: type[Serving], train: Interactions | Network, vectors: Any, users: Any
) -> tuple[Vectors, Vectors | None, Serving]:
    """A model's item vectors, any user vectors that it is served by, and the settings that follow."""
    named, graph = only_one(vectors), train if isinstance(train, Network) else None
    undirected = graph is not None and graph.arcs is None
    (items,) = item_vectors(door, named, two_sided=undirected).values()
    own = served_users(door, None if users is None else [users], named, has_baskets=not undirected)
    settings = door.settings(kind).serving(bool(own), items.weights is not None, graph)
    return items, own[0] if own else None, settings


def served_users(
    door: Door, users: Sequence[Any] | None, models: Mapping[str, Any], *, has_baskets: bool
) -> list[Vectors]:
    """The user vectors of all the `models`, or of none. Their own serve, unless `query` names another way."""
    if users is None and not (has_baskets and door.options.get("query", "user") == "user"):
        door.refuse(["user_ids"], "names the rows of user vectors, and none are used. Leave it out")
        return []
    found = user_vectors(door, users, models)
    if lacking := found and [name for name in models if name not in found]:
        raise InputError(
            f"The {lacking[0]} has no user vectors, and another model has. Give `users` for each, or set "
            "`query` to mean."
        )
    return list(found.values())


def export_command(door: Door, train: Any, vectors: Any, users: Any, flags: Sequence[str]) -> str:
    """The command that exports these files as the door read them. Capitals stand for what is in memory."""
    if not (is_path(train) and is_path(vectors)):
        return shlex.join(["hopscope", "export", "TRAIN", "VECTORS", "serve", *flags])
    words = ["hopscope", "export", os.fspath(train), os.fspath(vectors), "serve", *flags]
    words += ["--users", os.fspath(users)] if is_path(users) else []
    keys = [key for key in fields_of("export") if key != "user_ids" or "--query" not in flags]
    words += as_flags({key: door.options.get(key) for key in keys})
    words += ["--repeats"] if door.options.get("repeats") else []
    return one_line(shlex.join(words))


def ranking_flags(door: Door, settings: ServingSettings, graph: bool) -> list[str]:
    """The flags for a way of ranking that `export` would not take by itself."""
    flags = [
        word
        for key in ("distance", "query")
        if key in door.options
        for word in (f"--{key}", door.options[key])
    ]
    flags += [f"--prior={settings.prior:g}"] if settings.prior else []
    flags += [f"--half-life={settings.days:g}"] if settings.days else []
    return [*flags, *["--graph"] * graph]

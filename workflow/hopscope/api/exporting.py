"""`hopscope.export`: vectors that any inner-product index serves with the ranking that was measured."""

from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.api.networks import table_nouns
from hopscope.api.notes import warning_of_notes
from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.io.catalogues import as_catalogue
from hopscope.io.graphs.objects import as_network
from hopscope.io.interactions import as_interactions
from hopscope.io.vectors.objects import as_vectors, with_ids
from hopscope.io.vectors.users import as_side
from hopscope.measures.retrieval.settings import Query, RetrievalSettings
from hopscope.measures.settings import Distance
from hopscope.uses.serving.exported import Exported
from hopscope.uses.serving.settings import ExportSettings
from hopscope.uses.serving.steps import export_vectors, item_frame, query_frame, save_export, serving_queries
from hopscope.uses.serving.wording import export_text


class Export:
    """What `hopscope.export` returns. `queries @ items.T` ranks the items as `evaluate` does.

    Attributes:
        items: the vectors to put in an inner-product index, by id. An item without a vector has no row.
        queries: the vectors to search it with, by basket.
        index: with a `recipe`, a faiss index whose rows are those of `items`; otherwise None.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, found: Exported, nouns: Nouns, notes: list[str]) -> None:
        self._found, self._nouns = found, nouns
        self.items, self.queries = item_frame(found), query_frame(found)
        self.index, self.notes = found.index, notes

    def top(self, k: int = 20) -> pd.DataFrame:
        """Each basket's k best items as `basket`, `item` and `rank`, which `evaluate` takes as `lists`."""
        return self._found.top(validated(RetrievalSettings, {"k": k}))

    def save(self, folder: str | Path, *, top: int | None = None) -> None:
        """Write the folder that `hopscope export` writes, with lists if `top` gives their length."""
        save_export(folder, self._found, None if top is None else self.top(top))

    def __repr__(self) -> str:
        return export_text(self._found, self._nouns)


def export(
    train: Any,
    vectors: Any,
    *,
    distance: Distance | None = None,
    prior: float = 0,
    query: Query | None = None,
    users: Any = None,
    recipe: str | None = None,
    given: Any = None,
    catalogue: Any = None,
    repeats: bool = False,
    graph: bool = False,
    ids: Any = None,
    user_ids: Any = None,
    where: Any = None,
    time: ColumnKey | None = None,
    bipartite: bool | None = None,
    side: str | None = None,
) -> Export:
    """Turn an embedding, a distance and a prior into vectors whose plain inner product ranks the same.

    Args:
        train: the rows that the embedding was trained on, as in `evaluate`. They give each item's count.
        vectors: the item vectors, in a form that `score` takes.
        distance: "cosine", "euclidean" or "dot". The default is "cosine", or with `users` "dot".
        prior: the weight of popularity, as `evaluate`'s table gives it.
        query: "mean" of a basket's items, its "last" item, or its "user" vector, the default with `users`.
        users, user_ids: the baskets' own vectors, and the ids of their rows if they have none.
        recipe: one of `shrink`'s recipes, or "float32", to get a faiss index too.
        given: rows of baskets to make queries for, in the place of the training baskets.
        catalogue, repeats, graph, ids, where, time, bipartite, side: as in `evaluate`.

    Example:
        >>> import hopscope
        >>> train = {"ann": ["tea", "jam"], "bob": ["tea", "jam", "bun"], "cy": ["ale", "pie"]}
        >>> vectors = {"tea": [1, 0], "jam": [1, 0.2], "bun": [1, 0.1], "ale": [0, 1], "pie": [0.1, 1]}
        >>> hopscope.export(train, vectors, prior=0.5).top(1).iloc[0].tolist()[:2]
        ['ann', 'bun']
    """
    options = chosen_keys(distance=distance, query=query, prior=prior, recipe=recipe)
    settings = validated(ExportSettings, options).serving(users is not None)
    with warning_of_notes() as notes:
        items, towers = two_towers(vectors, users, ids, user_ids, side)
        rows = (
            as_network(train, bipartite=bipartite, where=where)
            if graph
            else basket_rows(train, "`train`", time, where)
        )
        starts = None if given is None else basket_rows(given, "`given`", time, where)
        stock = None if catalogue is None else as_catalogue(catalogue)
        queries = serving_queries(rows, starts, catalogue=stock, repeats=repeats)
        found = export_vectors(queries, items, towers, settings, settings.recipe)
    return Export(found, GRAPH_NOUNS if graph else table_nouns_of(train), notes)


def chosen_keys(**keywords: Any) -> dict[str, Any]:
    """The keywords that were given, so that the settings know which defaults they may change."""
    return {key: value for key, value in keywords.items() if value is not None}


def two_towers(
    vectors: Any, users: Any, ids: Any, user_ids: Any, side: str | None
) -> tuple[Vectors, Vectors | None]:
    """One model's item vectors, and its user vectors if it has any."""
    items = as_vectors(vectors, side=side) if side else as_side(vectors, "item", "The vectors")
    items = items if ids is None else with_ids(items, ids, "`ids`")
    if users is None:
        if user_ids is not None:
            raise InputError("`user_ids` names the rows of `users`. Give those too.")
        return items, None
    towers = as_side(users, "user", "The user vectors")
    return items, towers if user_ids is None else with_ids(towers, user_ids, "`user_ids`")


def basket_rows(table: Any, source: str, time: ColumnKey | None, where: Any = None) -> Interactions:
    rows = as_interactions(table, source, {"time": time}, where=where)
    tell(*rows.notes)
    return rows


def table_nouns_of(table: Any) -> Nouns:
    return table_nouns({}, getattr(as_pandas(table), "columns", ()))

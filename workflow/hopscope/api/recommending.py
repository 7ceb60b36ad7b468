"""`hopscope.evaluate`: which embedding recommends best, on held-out rows."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from hopscope.api.networks import Conditions, table_nouns
from hopscope.api.notes import warning_of_notes
from hopscope.comparison.verdicts import Verdict
from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.progress import progress
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.edge_splits import own_edge_split
from hopscope.data.labels import tidy_labels
from hopscope.data.splits import own_split
from hopscope.io.catalogues import as_catalogue
from hopscope.io.graphs.objects import as_network
from hopscope.io.interactions import as_interactions
from hopscope.io.labels import ById, as_labels
from hopscope.io.provenance import provenance
from hopscope.io.ranked_lists import as_lists
from hopscope.io.store.owned import save_page
from hopscope.io.vectors.objects import as_vectors
from hopscope.io.vectors.row_ids import with_ids
from hopscope.io.vectors.users import as_side
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries
from hopscope.measures.retrieval.settings import BASELINES, Query
from hopscope.measures.settings import Distance
from hopscope.report.markup import as_terminal
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.recommending import USE, RecommendingSettings
from hopscope.uses.recommending.sections import retrieval_table
from hopscope.uses.recommending.steps import nouns_of
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key, Outcome


class Retrieval:
    """What `hopscope.evaluate` returns.

    Attributes:
        table: one row per model, query, distance and prior, and one per baseline.
        verdict: what to use. Its `sentence` says so in words.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, outcome: Outcome, notes: list[str], settings: RecommendingSettings) -> None:
        self._outcome, self._settings = outcome, settings
        self.table: pd.DataFrame = outcome.tables["table"].copy()
        self.verdict: Verdict = outcome.verdict
        self.notes = notes

    @property
    def differences(self) -> pd.DataFrame:
        """For each measure and pair of the table's rows: the difference, and better, worse or tied."""
        return self._outcome.tables["differences"]

    @property
    def slices(self) -> pd.DataFrame:
        """Recall and NDCG by the wanted item's popularity and group, and by the query's length."""
        return self._outcome.tables["slices"]

    @property
    def queries(self) -> pd.DataFrame:
        """Every query's own measures: a row for each `basket` and each row of the table."""
        return self._outcome.tables["queries"]

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_page(path, render_outcome(self._outcome, provenance([], self._settings, notes=self.notes)))

    def __repr__(self) -> str:
        table = retrieval_table(self._outcome.tables["table"], nouns_of(self._outcome))
        return f"{verdict_text(self.verdict)}\n\n{as_terminal(table)}"

    def _repr_html_(self) -> str:
        shown = self._outcome.tables["table"].loc[:, :"served"]
        table = shown.to_html(float_format="{:.3f}".format, na_rep="–", index=False)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self.verdict.sentence)}</p>{table}</div>'
        )


def evaluate(
    train: Any,
    test: Any,
    embeddings: Mapping[str, Any] | None = None,
    *,
    k: int = 20,
    distance: Distance | Sequence[Distance] | None = None,
    prior: Literal["auto"] | float = "auto",
    graph: bool = False,
    baselines: Mapping[str, Mapping[str, Any]] | None = None,
    given: Any = None,
    ids: Any = None,
    groups: ById = None,
    seed: int = 0,
    where: Conditions = None,
    missing: Conditions = None,
    bipartite: bool | None = None,
    side: Literal["user", "item", "both"] | None = None,
    users: Mapping[str, Any] | None = None,
    lists: Mapping[str, Any] | None = None,
    query: Query = "mean",
    time: ColumnKey | None = None,
    repeats: bool = False,
    catalogue: Any = None,
) -> Retrieval:
    """Rank the whole catalogue for each test basket, and compare embeddings with strong baselines.

    Args:
        train: the rows that the embeddings were trained on: a DataFrame whose first two columns are the
            basket and the item, a dict of each basket's items, or a sparse matrix of baskets × items.
        test: the held-out rows, in the same form.
        embeddings: item vectors by name, each in a form that `score` takes.
        k: how many items are offered to a query.
        distance: "cosine", "euclidean" or "dot", or a list of them. By default item vectors are searched by
            cosine, and user vectors by dot.
        prior: the weight of ln(count) beside the standardised nearness. "auto" gives a row for 0, and
            one that is tuned on one half of the queries and measured on the other.
        graph: `train` and `test` are graphs, and each node with a test edge is a query.
        baselines: parameters by name, such as {"popularity": {}, "ease": {"penalty": [100, 300]}}, where a
            list is tuned over. By default all that apply, tuned; {} for none.
        given: the rows that test baskets start from, where those are not their rows in `train`.
        ids: the ids of the rows of vectors that have none. Without any, row i is item i.
        groups: each item's group by its id, for the result's `slices`.
        seed: seeds the halves, the breaking of ties and the bootstrap.
        where: the conditions that a row must pass to count, such as "rating >= 4".
        missing: the values that stand for none, such as "guest". Rows with such an id are left out.
        bipartite, side: as in `score`, for a two-sided graph.
        users: each basket's own vector, by the name of its embedding, to test that model as it is served.
            Each is in any form of vectors, or is implicit's model. Without ids, row i is basket i.
        lists: ranked lists from any system, by name: a DataFrame of basket, item and a `rank` or a `score`
            column, or else in the rows' order, or a dict of each basket's items.
        query: what item vectors are searched with: the "mean" of a basket's items or its "last" item. "user"
            skips that search for the embeddings that have `users`.
        time: the column of `train` and `given` that says which item is the last.
        repeats: the items that a basket was given may be offered and wanted again.
        catalogue: the ids of the items that may be offered, new ones included. By default those of `train`.

    Example:
        >>> import hopscope
        >>> train = {"ann": ["tea", "jam"], "bob": ["tea", "jam", "bun"], "cy": ["ale", "pie"]}
        >>> vectors = {"tea": [1, 0], "jam": [1, 0.2], "bun": [1, 0.1], "ale": [0, 1], "pie": [0.1, 1]}
        >>> result = hopscope.evaluate(train, {"ann": ["bun"]}, {"mine": vectors}, k=1, prior=0, baselines={})
        >>> result.table["recall"].tolist()
        [1.0]
    """
    options = {
        "k": k,
        "prior": prior,
        "baselines": baselines,
        "seed": seed,
        "query": query,
        "repeats": repeats,
    }
    distances = {} if distance is None else {"distance": distance, "user_distance": distance}
    settings = validated(RecommendingSettings, options | distances)
    if not graph and (bipartite or side):
        raise InputError("`bipartite` and `side` are for a two-sided graph. Set `graph`, or leave them out.")
    if time is not None and query != "last":
        raise InputError('`time` says which item is the last, so it goes with `query="last"`.')
    nouns = GRAPH_NOUNS if graph else table_nouns({}, getattr(as_pandas(train), "columns", ()))
    with warning_of_notes() as notes:
        own = {
            name: as_side(one, "user", f"The users of {name!r}")
            for name, one in _by_name(users, "users").items()
        }
        named = _item_vectors(_by_name(embeddings, "embeddings"), own, ids, side, graph)
        ranked = {
            name: as_lists(one, f"The lists {name!r}") for name, one in _by_name(lists, "lists").items()
        }
        queries = as_queries(
            train,
            test,
            graph=graph,
            given=given,
            bipartite=bipartite,
            time=time,
            repeats=repeats,
            catalogue=None if catalogue is None else as_catalogue(catalogue),
            where=where,
            missing=missing,
        )
        settings = with_every_baseline(settings, queries)
        outcome = evaluate_embeddings(queries, named, settings, as_labels(group=groups), nouns, own, ranked)
    return Retrieval(outcome, notes, settings)


def as_queries(
    train: Any,
    test: Any,
    *,
    graph: bool = False,
    given: Any = None,
    bipartite: bool | None = None,
    time: ColumnKey | None = None,
    repeats: bool = False,
    catalogue: np.ndarray | None = None,
    **counting: Any,
) -> Queries:
    """The queries of a user's own split. `counting` has `where` and `missing`."""
    if graph:
        if given is not None or repeats:
            key = "repeats" if repeats else "given"
            raise InputError(
                f"In a graph each node is given its training neighbours. Leave out `{key}` (--{key})."
            )
        networks = {
            "train": as_network(train, bipartite=bipartite, **counting),
            "test": as_network(test, bipartite=bipartite, **counting),
        }
        edges = own_edge_split(*networks.values())
        tell(*(f"{name}: {note}" for name, part in networks.items() for note in part.notes), *edges.notes)
        return edge_queries(edges.train, edges.wanted, catalogue)
    inputs = {"train": train, "test": test} | ({} if given is None else {"given": given})
    parts = [
        _interactions(table, f"`{name}`", None if name == "test" else time, **counting)
        for name, table in inputs.items()
    ]
    split = own_split(*parts, repeats=repeats, new_items=catalogue is not None)
    tell(*(note for part in parts for note in part.notes), *split.notes)
    return basket_queries(split.train, split.given, split.wanted, repeats=repeats, catalogue=catalogue)


def with_every_baseline(settings: RecommendingSettings, queries: Queries) -> RecommendingSettings:
    """The settings with the default baselines and their grids written out, as a report should show them."""
    if settings.baselines is not None:
        return settings
    names = settings.baseline_grids(queries.traits)
    return settings.model_copy(update={"baselines": {name: BASELINES[name].grid for name in names}})


def evaluate_embeddings(
    queries: Queries,
    embeddings: Mapping[str, Vectors],
    settings: RecommendingSettings,
    labels: pd.DataFrame | None,
    nouns: Nouns,
    users: Mapping[str, Vectors],
    lists: Mapping[str, Interactions],
) -> Outcome:
    baselines = settings.baseline_grids(queries.traits)
    if not (embeddings or lists or baselines):
        raise InputError("There is nothing to evaluate. Give an embedding, lists or a baseline.")
    if clashes := sorted(baselines.keys() & {*embeddings, *lists}):
        raise InputError(f"The model {clashes[0]!r} has the name of a baseline. Rename it.")
    if clashes := sorted(lists.keys() & embeddings.keys()):
        raise InputError(f"The lists {clashes[0]!r} have the name of an embedding. Rename them.")
    if strays := sorted(users.keys() - embeddings.keys()):
        raise InputError(f"`users` has {strays[0]!r}, and no embedding has that name. Name the two alike.")
    if settings.query == "user" and not users:
        raise InputError("The query `user` needs user vectors. Give them with `users` (--users FILE).")
    if settings.query == "last" and (queries.graph or queries.two_sided):
        raise InputError("A graph has no last items. Leave out `query` (--query).")
    data = Dataset(
        nouns=nouns,
        supplied={f"lists.{name}": rows for name, rows in lists.items()},
        queries=queries,
        labels=tidy_labels() if labels is None else labels,
        training_size={},
    )
    candidates = [Candidate(Key(name), vectors, users.get(name)) for name, vectors in embeddings.items()]
    return run(USE, data, progress(candidates, "Measuring the embeddings"), settings)


def _by_name(values: Mapping[str, Any] | None, argument: str) -> dict[str, Any]:
    if not isinstance(values, Mapping | None):
        raise InputError(f'Give the {argument} by name, such as {{"als": first, "item2vec": second}}.')
    return {str(name): one for name, one in (values or {}).items()}


def _item_vectors(
    embeddings: Mapping[str, Any], users: Mapping[str, Vectors], ids: Any, side: str | None, graph: bool
) -> dict[str, Vectors]:
    named = {}
    for name, one in embeddings.items():
        source = f"The embedding {name!r}"
        vectors = as_vectors(one, source=source, side=side) if graph else as_side(one, "item", source)
        if not graph and hasattr(one, "user_factors") and name not in users:
            tell(f"{name} has user factors. To test {name} as it is served, give the model as `users` too.")
        needs_ids = ids is not None and (vectors.ids is None or len(embeddings) == 1)
        named[name] = with_ids(vectors, ids, "`ids`") if needs_ids else vectors
    return named


def _interactions(table: Any, source: str, time: ColumnKey | None, **counting: Any) -> Interactions:
    try:
        return as_interactions(table, source, {"time": time}, **counting)
    except InputError as error:
        raise InputError(error if source in str(error) else f"{source}: {error}") from None

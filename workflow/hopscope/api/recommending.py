"""`hopscope.evaluate`: which embedding recommends best, on held-out rows."""

from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from hopscope.api.networks import Conditions, table_nouns
from hopscope.api.notes import warning_of_notes
from hopscope.comparison.verdicts import Verdict
from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.edge_splits import own_edge_split
from hopscope.data.labels import tidy_labels
from hopscope.data.splits import own_split
from hopscope.io.graphs.objects import as_network
from hopscope.io.interactions import as_interactions
from hopscope.io.labels import ById, as_labels
from hopscope.io.provenance import provenance
from hopscope.io.store.files import save_text
from hopscope.io.vectors.objects import as_vectors, with_ids
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries
from hopscope.measures.settings import Distance
from hopscope.report.markup import as_terminal
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.recommending import USE, RecommendingSettings
from hopscope.uses.recommending.sections import retrieval_table
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key, Outcome


class Retrieval:
    """What `hopscope.evaluate` returns.

    Attributes:
        table: one row per model, distance and prior, and one per baseline.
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

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_text(path, render_outcome(self._outcome, provenance([], self._settings, notes=self.notes)))

    def __repr__(self) -> str:
        return (
            f"{verdict_text(self.verdict)}\n\n{as_terminal(retrieval_table(self._outcome.tables['table']))}"
        )

    def _repr_html_(self) -> str:
        table = (
            self._outcome.tables["table"]
            .iloc[:, :9]
            .to_html(float_format="{:.3f}".format, na_rep="–", index=False)
        )
        return (
            f'<div class="tex2jax_ignore mathjax_ignore">{table}<p>{escape(self.verdict.sentence)}</p></div>'
        )


def evaluate(
    train: Any,
    test: Any,
    embeddings: Mapping[str, Any] | None = None,
    *,
    k: int = 20,
    distance: Distance | Sequence[Distance] = "cosine",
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
) -> Retrieval:
    """Rank the whole catalogue for each test basket, and compare embeddings with strong baselines.

    Args:
        train: the rows that the embeddings were trained on: a DataFrame whose first two columns are the
            basket and the item, a dict of each basket's items, or a sparse matrix of baskets × items.
        test: the held-out rows, in the same form.
        embeddings: item vectors by name, each in a form that `score` takes.
        k: how many items are offered to a query.
        distance: "cosine", "euclidean" or "dot", or a list of them.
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

    Example:
        >>> import hopscope
        >>> train = {"ann": ["tea", "jam"], "bob": ["tea", "jam", "bun"], "cy": ["ale", "pie"]}
        >>> vectors = {"tea": [1, 0], "jam": [1, 0.2], "bun": [1, 0.1], "ale": [0, 1], "pie": [0.1, 1]}
        >>> result = hopscope.evaluate(train, {"ann": ["bun"]}, {"mine": vectors}, k=1, prior=0, baselines={})
        >>> result.table["recall"].tolist()
        [1.0]
    """
    settings = validated(
        RecommendingSettings,
        {"k": k, "distance": distance, "prior": prior, "baselines": baselines, "seed": seed},
    )
    if not graph and (bipartite or side):
        raise InputError("`bipartite` and `side` are for a two-sided graph. Set `graph`, or leave them out.")
    if not isinstance(embeddings, Mapping | None):
        raise InputError('Give the embeddings by name, such as {"als": first, "item2vec": second}.')
    named = {
        str(name): as_vectors(one, source=f"The embedding {name!r}", side=side)
        for name, one in (embeddings or {}).items()
    }
    if ids is not None:
        named |= {
            name: with_ids(one, ids, "`ids`")
            for name, one in named.items()
            if one.ids is None or len(named) == 1
        }
    nouns = GRAPH_NOUNS if graph else table_nouns({}, getattr(as_pandas(train), "columns", ()))
    with warning_of_notes() as notes:
        queries = as_queries(
            train, test, graph=graph, given=given, bipartite=bipartite, where=where, missing=missing
        )
        outcome = evaluate_embeddings(queries, named, settings, as_labels(group=groups), nouns)
    return Retrieval(outcome, notes, settings)


def as_queries(
    train: Any,
    test: Any,
    *,
    graph: bool = False,
    given: Any = None,
    bipartite: bool | None = None,
    **counting: Any,
) -> Queries:
    """The queries of a user's own split. `counting` has `where` and `missing`."""
    if graph:
        if given is not None:
            raise InputError(
                "In a graph each node is given its training neighbours. Leave out `given` (--given)."
            )
        networks = {
            "train": as_network(train, bipartite=bipartite, **counting),
            "test": as_network(test, bipartite=bipartite, **counting),
        }
        edges = own_edge_split(*networks.values())
        tell(*(f"{name}: {note}" for name, part in networks.items() for note in part.notes), *edges.notes)
        return edge_queries(edges.train, edges.wanted)
    inputs = {"train": train, "test": test} | ({} if given is None else {"given": given})
    parts = [_interactions(table, f"`{name}`", **counting) for name, table in inputs.items()]
    split = own_split(*parts)
    tell(*(note for part in parts for note in part.notes), *split.notes)
    return basket_queries(split.train, split.given, split.wanted)


def evaluate_embeddings(
    queries: Queries,
    embeddings: Mapping[str, Vectors],
    settings: RecommendingSettings,
    labels: pd.DataFrame | None,
    nouns: Nouns,
) -> Outcome:
    baselines = settings.baseline_grids(queries.graph)
    if not embeddings and not baselines:
        raise InputError("There is nothing to evaluate. Give an embedding or a baseline.")
    if clashes := sorted(baselines.keys() & embeddings.keys()):
        raise InputError(f"The embedding {clashes[0]!r} has the name of a baseline. Rename it.")
    data = Dataset(nouns=nouns, queries=queries, labels=tidy_labels() if labels is None else labels)
    return run(USE, data, [Candidate(Key(name), vectors) for name, vectors in embeddings.items()], settings)


def _interactions(table: Any, source: str, **counting: Any) -> Interactions:
    try:
        return as_interactions(table, source, None, **counting)
    except InputError as error:
        raise InputError(error if source in str(error) else f"{source}: {error}") from None

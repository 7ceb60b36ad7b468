"""`hopscope.evaluate`: which embedding recommends best, on held-out rows."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from scipy import sparse

from hopscope.comparison.verdicts import Verdict
from hopscope.core.errors import InputError
from hopscope.core.ids import counted
from hopscope.core.interactions import Interactions
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.edge_splits import own_edge_split
from hopscope.data.splits import own_split
from hopscope.io.graphs.objects import as_network
from hopscope.io.interactions import as_interactions
from hopscope.io.labels import ById, as_labels
from hopscope.io.provenance import Provenance, provenance
from hopscope.io.store.files import save_text
from hopscope.io.vectors.items import item_vectors
from hopscope.io.vectors.objects import as_vectors, with_ids
from hopscope.measures.retrieval.baselines import retrieve_baselines
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.measures.settings import Distance, OneOrSeveral
from hopscope.report.markup import as_terminal, wrapped
from hopscope.uses.recommending.comparison import Recommending, compare_recommenders
from hopscope.uses.recommending.sections import retrieval_table, sections


class Request(RetrievalSettings):
    distance: OneOrSeveral = ("cosine",)


class Retrieval:
    """What `hopscope.evaluate` returns.

    Attributes:
        table: one row per model, distance and prior, and one per baseline.
        verdict: what to use. Its `sentence` says so in words.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, found: Recommending, notes: list[str], request: Request) -> None:
        self._found, self._request = found, request
        self.table: pd.DataFrame = found.table.copy()
        self.verdict: Verdict = found.verdict
        self.notes = notes

    @property
    def differences(self) -> pd.DataFrame:
        """For each measure and pair of the table's rows: the difference, and better, worse or tied."""
        return self._found.differences

    @property
    def slices(self) -> pd.DataFrame:
        """Recall and NDCG by the wanted item's popularity and group, and by the query's length."""
        return self._found.slices

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_text(path, report_page(self._found, provenance([], self._request, notes=self.notes)))

    def __repr__(self) -> str:
        return f"{as_terminal(retrieval_table(self._found.table))}\n\n{wrapped(self.verdict.sentence)}"

    def _repr_html_(self) -> str:
        table = self._found.table.iloc[:, :9].to_html(float_format="{:.3f}".format, na_rep="–", index=False)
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

    Example:
        >>> import hopscope
        >>> train = {"ann": ["tea", "jam"], "bob": ["tea", "jam", "bun"], "cy": ["ale", "pie"]}
        >>> vectors = {"tea": [1, 0], "jam": [1, 0.2], "bun": [1, 0.1], "ale": [0, 1], "pie": [0.1, 1]}
        >>> result = hopscope.evaluate(train, {"ann": ["bun"]}, {"mine": vectors}, k=1, prior=0, baselines={})
        >>> result.table["recall"].tolist()
        [1.0]
    """
    request = validated(
        Request, {"k": k, "distance": distance, "prior": prior, "baselines": baselines, "seed": seed}
    )
    if not isinstance(embeddings, Mapping | None):
        raise InputError('Give the embeddings by name, such as {"als": first, "item2vec": second}.')
    named = {
        str(name): as_vectors(one, source=f"The embedding {name!r}")
        for name, one in (embeddings or {}).items()
    }
    if ids is not None:
        named |= {
            name: with_ids(one, ids, "`ids`")
            for name, one in named.items()
            if one.ids is None or len(named) == 1
        }
    queries, notes = as_queries(train, test, graph=graph, given=given)
    found = evaluate_queries(queries, named, request, as_labels(group=groups), notes.extend)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return Retrieval(found, notes, request)


def as_queries(train: Any, test: Any, *, graph: bool = False, given: Any = None) -> tuple[Queries, list[str]]:
    """The queries of a user's own split, and the notes on it."""
    if graph:
        if given is not None:
            raise InputError(
                "In a graph each node is given its training neighbours. Leave out `given` (--given)."
            )
        networks = [as_network(part) for part in (train, test)]
        edges = own_edge_split(*networks)
        notes = [
            f"{name}: {note}"
            for name, part in zip(("train", "test"), networks, strict=True)
            for note in part.notes
        ]
        return edge_queries(edges.train, edges.wanted), [*notes, *edges.notes]
    inputs = {"train": train, "test": test} | ({} if given is None else {"given": given})
    parts = [_interactions(table, f"`{name}`") for name, table in inputs.items()]
    split = own_split(*parts)
    queries = basket_queries(split.train, split.given, split.wanted)
    notes = [note for part in parts for note in part.notes] + list(split.notes)
    if cold := (queries.lengths == 0).sum():
        notes.append(
            f"{counted(cold, 'test basket has', 'test baskets have')} no rows in train, so every embedding "
            "scores 0 there. `given` (--given) says what such baskets start from."
        )
    return queries, notes


def evaluate_queries(
    queries: Queries,
    embeddings: Mapping[str, Vectors],
    request: Request,
    labels: pd.DataFrame | None,
    tell: Callable[[Sequence[str]], None],
) -> Recommending:
    """The workflow's jobs, one after another. `tell` is given the notes as they arise."""
    baselines = request.baseline_grids(queries.graph)
    if not embeddings and not baselines:
        raise InputError("There is nothing to evaluate. Give an embedding or a baseline.")
    if clashes := sorted(baselines.keys() & embeddings.keys()):
        raise InputError(f"The embedding {clashes[0]!r} has the name of a baseline. Rename it.")
    groups = None if labels is None else labels.set_index("id")["group"].dropna()
    if groups is not None and len(groups) and not groups.index.isin(queries.items).any():
        tell(["No group belongs to an item. Check that the ids are spelled alike."])
    results = []
    for name, vectors in embeddings.items():
        ids, values, notes = item_vectors(queries, vectors)
        tell([f"{name}: {note}" for note in notes])
        for distance in dict.fromkeys(request.distance):
            try:
                found = retrieve(queries, ids, values, distance, request)
            except InputError as error:
                raise InputError(f"{vectors.source}: {error}") from None
            results.append(found.assign(model=name))
    results.append(retrieve_baselines(queries, request))
    return compare_recommenders(queries, results, request, groups=groups)


def report_page(found: Recommending, made_from: Provenance) -> str:
    from hopscope.report.document import render_page

    parts = sections(found.table, found.slices)
    return render_page("Which embedding recommends best", [found.verdict], parts, made_from)


def _interactions(table: Any, source: str) -> Interactions:
    if sparse.issparse(table):
        table = pd.DataFrame(dict(zip(("basket", "item"), (table > 0).nonzero(), strict=True)))
    try:
        return as_interactions(table, source)
    except InputError as error:
        raise InputError(error if source in str(error) else f"{source}: {error}") from None

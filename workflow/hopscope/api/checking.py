"""`hopscope.check`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

from hopscope.api.notes import warning_of_notes
from hopscope.api.recommending import as_queries
from hopscope.comparison.checking import Findings, check_candidate
from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.core.network import Network
from hopscope.core.notes import listening, tell
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.data.labels import labels_of, tidy_labels, unmatched_labels
from hopscope.io.labels import ById, as_labels
from hopscope.io.naming import named_inputs
from hopscope.io.provenance import provenance
from hopscope.io.store.files import save_text
from hopscope.io.vectors.items import item_vectors
from hopscope.io.vectors.matching import align, match, vector_rows
from hopscope.io.vectors.row_order import better_order_notes
from hopscope.measures.guard_settings import CheckSettings
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import per_query
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.proximity.classify import classify
from hopscope.report import checking as words

if TYPE_CHECKING:
    from hopscope.api.scoring import Graph, Ids, Targets, VectorsLike


class Check:
    """A candidate against its baselines. It is true if it passed, so it can be asserted.

    Attributes:
        passed: whether nothing regressed.
        verdict: what regressed. Its `sentence` says so in words.
        table: one row per measure and slice, with its `status`: ok, regressed or unsure.
        worst_slice: the slice that the fall is concentrated in, if there is one.
        nodes: each compared node's placements and ten nearest neighbours, the most changed first.
        lost: the ids of the nodes that lost their vector.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, findings: Findings, settings: CheckSettings, notes: list[str]) -> None:
        self._findings, self._settings = findings, settings
        self.passed = findings.passed
        self.verdict = words.verdict(findings, settings)
        self.table, self.nodes = findings.table.copy(), findings.nodes.copy()
        self.worst_slice = findings.worst
        self.lost: list[str] = findings.lost["id"].tolist()
        self.notes = notes

    def to_markdown(self) -> str:
        """The result as a comment for a pull request."""
        return words.markdown_text(self._findings, self._settings, self.notes)

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_text(
            path, words.page(self._findings, self._settings, provenance([], self._settings, notes=self.notes))
        )

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return words.terminal_text(self._findings, self._settings)


def check(
    graph: Graph | Proximities,
    baseline: VectorsLike | Sequence[VectorsLike],
    candidate: VectorsLike,
    *,
    ids: Ids | None = None,
    groups: ById = None,
    names: ById = None,
    distance: Distance = "cosine",
    tolerance: float | None = None,
    max_lost: float = 0,
    test: Any = None,
    train: Any = None,
    given: Any = None,
    k: int = 20,
    bipartite: bool | None = None,
    side: Literal["user", "item", "both"] | None = None,
    targets: Targets = "auto",
    seed: int = 0,
) -> Check:
    """Check that a new embedding places a graph's nodes no worse than the last one did.

    The two may differ in dimension and rotation, and the candidate may have new nodes.

    Args:
        graph, ids, distance, bipartite, side, seed: as in `score`.
        baseline: the vectors in use, or a list of several seeds of them.
        candidate: the vectors that would replace them.
        groups, names: each node's group and display name, as a dict or a Series by id.
        tolerance: the fall in mean placement that never fails: 0.02, or 0.01 with several baselines.
            Several baselines raise it, slice by slice, to the noise between them.
        max_lost: the share of the nodes that may lose their vector.
        test: held-out edges of the graph, to check NDCG@k too; or held-out baskets, with `train`.
        train, given: the training baskets and the rows that the queries start from, as in `evaluate`.
        targets: as in `proximities`. It has no effect on classes that are already computed.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> rows = nx.to_numpy_array(graph)
        >>> hopscope.check(graph, rows, rows[::-1], ids=list(graph)).passed
        False
    """
    options = {"distance": distance, "tolerance": tolerance, "max_lost": max_lost, "k": k, "seed": seed}
    settings = validated(CheckSettings, options | {"targets": "auto" if targets is None else targets})
    if isinstance(baseline, list | tuple) and baseline and _is_embedding(baseline[0]):
        embeddings = {f"baseline {number}": vectors for number, vectors in enumerate(baseline, start=1)}
    else:
        embeddings = {"baseline": baseline}
    classes = graph if isinstance(graph, Proximities) else None
    network, named = named_inputs(
        classes.network if classes else graph, embeddings | {"candidate": candidate}, ids, bipartite, side
    )
    labels = as_labels(name=names, group=groups)
    if test is None and (train is not None or given is not None):
        raise InputError("`train` and `given` go with `test`, the held-out rows.")
    with warning_of_notes() as notes:
        tell(*network.notes, *unmatched_labels(network.ids, labels))
        trained_on = network if train is None else train
        queries = (
            None
            if test is None
            else as_queries(trained_on, test, graph=train is None, given=given, bipartite=bipartite)
        )
        findings = check_vectors(classes or network, list(named.values()), settings, labels, queries)
    return Check(findings, settings, notes)


def check_vectors(
    graph: Network | Proximities,
    embeddings: Sequence[Vectors],
    settings: CheckSettings,
    labels: pd.DataFrame | None,
    queries: Queries | None = None,
) -> Findings:
    """Check the last of the `embeddings`, the candidate, against the baselines before it."""
    network, (*baselines, candidate) = graph.network if isinstance(graph, Proximities) else graph, embeddings
    for vectors in baselines:
        match(network, vectors, allow_missing=True)  # refuses a baseline of another graph
    edgeless = pd.Index(network.items if isinstance(network, BuiltNetwork) else [], dtype=object).difference(
        network.ids
    )
    ids = np.concatenate([network.ids, edgeless])
    *before, after = (_lined_up(network, edgeless, vectors) for vectors in embeddings)
    for vectors in embeddings:
        tell(*(f"{vectors.source}: {note}" for note in vectors.notes))
        tell(*better_order_notes(network, vectors, vector_rows(network, vectors)))
    _tell_unmatched_ids(network, edgeless, baselines[0], candidate)
    ndcg = None if queries is None else _held_out_ndcg(queries, embeddings, settings)
    classes = graph if isinstance(graph, Proximities) else classify(network, settings)
    labels = labels_of(ids, tidy_labels() if labels is None else labels)
    return check_candidate(classes, before, after, labels, settings, ndcg)


def _is_embedding(first: Any) -> bool:
    """Whether the first entry of a list is a whole embedding, rather than one row."""
    if isinstance(first, list | tuple):
        return bool(first) and np.ndim(first[0]) > 0
    return getattr(first, "ndim", 2) == 2 and not np.isscalar(first)


def _lined_up(network: Network, edgeless: pd.Index, vectors: Vectors) -> np.ndarray:
    """A row per node, then per edgeless item, and NaN for those without a vector."""
    values = align(network, vectors).values
    if not len(edgeless):
        return values
    return np.vstack([values, align(edgeless.to_numpy(object), vectors).values])


def _tell_unmatched_ids(network: Network, edgeless: pd.Index, baseline: Vectors, candidate: Vectors) -> None:
    def outside(vectors: Vectors) -> pd.Index:
        if vectors.ids is None:
            return pd.Index([], dtype=object)
        rows = vector_rows(network, vectors)
        return pd.Index(vectors.ids, dtype=object).delete(rows[rows >= 0]).difference(edgeless, sort=False)

    old, new = outside(baseline), outside(candidate)
    if len(gone := old.difference(new, sort=False)):
        items = counted(len(gone), "item outside the graph is", "items outside the graph are")
        tell(f"{items} in the baseline only, which fails nothing: {listed(gone)}.")
    if len(new):
        ids = counted(len(new), "id of the candidate is", "ids of the candidate are")
        tell(f"{ids} not in the graph, and went unchecked: {listed(new)}.")


def _held_out_ndcg(queries: Queries, embeddings: Sequence[Vectors], settings: CheckSettings) -> np.ndarray:
    plain = RetrievalSettings(k=settings.k, prior=0, seed=settings.seed)
    rows: list[np.ndarray] = []
    for vectors in embeddings:
        try:
            with listening(lambda note: None):  # the check counts the missing vectors itself
                result = retrieve(queries, *item_vectors(queries, vectors), settings.distance, plain).iloc[0]
        except InputError as error:
            if vectors is not embeddings[-1]:
                raise
            tell(f"The candidate retrieves nothing. {error}")
            return np.array([*rows, 0 * rows[0]])
        rows.append(per_query(queries, result, "ndcg"))
        if result["strangers"]:
            tell(
                f"{vectors.source} has vectors for {result['strangers']:,} item(s) that only the held-out "
                "rows hold. If it was trained on those rows, its NDCG is too high."
            )
    return np.array(rows)

"""`hopscope.check`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from hopscope.api.exporting import basket_rows, chosen_keys, table_nouns_of
from hopscope.api.notes import warning_of_notes
from hopscope.api.recommending import as_queries
from hopscope.core.errors import InputError
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.data.build import network_from
from hopscope.data.funnel import Funnel
from hopscope.data.labels import unmatched_labels
from hopscope.data.settings import NetworkFilters
from hopscope.io.labels import ById, as_labels
from hopscope.io.naming import named_inputs
from hopscope.io.provenance import provenance
from hopscope.io.ranked_lists import as_lists
from hopscope.io.store.owned import save_page
from hopscope.io.vectors.objects import with_ids
from hopscope.io.vectors.users import as_side
from hopscope.measures.retrieval.settings import Query
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.uses.guarding.findings import Findings
from hopscope.uses.guarding.sections import CheckReport
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.guarding.steps import Entries, check_entries

if TYPE_CHECKING:
    from hopscope.api.scoring import Graph, Ids, Targets, VectorsLike


class Check:
    """A candidate against its baselines. It is true if it passed, so it can be asserted.

    Attributes:
        passed: whether nothing regressed, against baselines that are fit to judge by.
        outcome: "passed", "failed", or "undecided" where the baselines are too old.
        verdict: what to do and why. Its `sentence` says so in words.
        table: one row per measure and slice, with its `status`: ok, regressed or unsure.
        culprits: the slices that the fall in placement is concentrated in, worst first.
        worst_slice: the first of those, if there is one.
        nodes: each compared node's placements and ten nearest neighbours. The most changed come first or, if
            the check failed, those that fell most.
        lost: the ids of the items that lost their vector.
        missing: the ids of the items that should have a vector, and have none in any embedding.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, findings: Findings, settings: CheckSettings, nouns: Nouns, notes: list[str]) -> None:
        self._report = CheckReport(findings, settings, nouns)
        self.outcome = findings.outcome
        self.passed = self.outcome == "passed"
        self.verdict = self._report.verdict
        self.table, self.nodes = findings.table.copy(), findings.nodes.copy()
        self.culprits = [name for _, name in findings.culprits]
        self.worst_slice = next(iter(self.culprits), None)
        items = findings.lacking[findings.lacking["kind"] == "item"]
        self.lost: list[str] = sorted(items["id"][items["lost"].astype(bool)])
        self.missing: list[str] = sorted(items["id"][~items["lost"].astype(bool)])
        self.notes = notes

    def to_markdown(self) -> str:
        """The result as a comment for a pull request."""
        return self._report.markdown_text(self.notes)

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_page(path, self._report.page(provenance([], self._report.settings, notes=self.notes)))

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._report.terminal_text()


def check(
    graph: Graph | Proximities | None,
    baseline: VectorsLike | Sequence[VectorsLike] | None = None,
    candidate: VectorsLike | None = None,
    *,
    ids: Ids | None = None,
    groups: ById = None,
    names: ById = None,
    distance: Distance | None = None,
    prior: float = 0,
    query: Query | None = None,
    users: Sequence[Any] | Mapping[str, Any] | None = None,
    user_ids: Ids | None = None,
    lists: Sequence[Any] | Mapping[str, Any] | None = None,
    tolerance: float | None = None,
    max_lost: float = 0,
    max_new: float | None = None,
    test: Any = None,
    train: Any = None,
    given: Any = None,
    k: int = 20,
    time: ColumnKey | None = None,
    bipartite: bool | None = None,
    side: Literal["user", "item", "both"] | None = None,
    targets: Targets = "auto",
    seed: int = 0,
) -> Check:
    """Check that a new embedding is no worse than the last one, as you serve it.

    The two may differ in dimension and rotation, and the candidate may have new items.

    Args:
        graph: the candidate's graph, as in `score`. None builds it from `train`.
        baseline: the vectors in use, or a list of several seeds of them.
        candidate: the vectors that would replace them.
        ids, bipartite, side, seed: as in `score`.
        groups, names: each item's groups and display name, as a dict or a Series by id.
        distance, prior, query, time, user_ids: how you serve, as in `export`.
        users: the user vectors of each baseline and then of the candidate, as a list or a dict in that order.
        lists: their ranked lists, likewise. With lists, the vectors may be left out.
        tolerance: the fall that never fails: 0.02, or 0.01 with several baselines, which raise it to the
            noise between them.
        max_lost: the share of the items, and of the users, that may lack a vector.
        max_new: the share of the items that may be new before the baselines are too old to judge by: 0.03
            with `train`, and else 0.1.
        train: the baskets that the candidate was trained on, as in `evaluate`.
        test, given, k: held-out baskets, or without `train` held-out edges, to check NDCG@k too.
        targets: as in `proximities`. It has no effect on classes that are already computed.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> rows = nx.to_numpy_array(graph)
        >>> hopscope.check(graph, rows, rows[::-1], ids=list(graph)).passed
        False
    """
    options = chosen_keys(
        distance=distance, query=query, tolerance=tolerance, max_new=max_new, targets=targets
    )
    options |= {"prior": prior, "max_lost": max_lost, "k": k, "seed": seed}
    settings = validated(CheckSettings, options).serving(users is not None)
    if given is not None and test is None:
        raise InputError("`given` goes with `test`, the held-out rows.")
    if graph is None and train is None:
        raise InputError("Give a graph, or the training baskets as `train`.")
    if (baseline is None) != (candidate is None):
        raise InputError("Give the vectors of both the baseline and the candidate.")
    embeddings = {} if candidate is None else _by_role([*_several(baseline), candidate])
    with warning_of_notes() as notes:
        rows = None if train is None else basket_rows(train, "`train`", time)
        if graph is None and embeddings:
            assert rows is not None
            graph = network_from(rows, NetworkFilters(degree_filter=False), Funnel())
        classes, network = graph if isinstance(graph, Proximities) else None, None
        if rows is not None:
            embeddings = {
                name: as_side(one, "item", f"The embedding {name!r}") for name, one in embeddings.items()
            }
        if graph is not None:
            network, embeddings = named_inputs(
                classes.network if classes else graph, embeddings, ids, bipartite, side
            )
            tell(*network.notes)
        labels = as_labels(name=names, group=groups)
        tell(*(unmatched_labels(network.ids, labels) if network else ()))
        towers = _each(users, "users", lambda one, source: as_side(one, "user", source))
        if user_ids is not None:
            towers = {
                name: one if one.ids is not None else with_ids(one, user_ids, "`user_ids`")
                for name, one in towers.items()
            }
        held_out = None
        if test is not None:
            held_out = as_queries(
                rows or network, test, graph=rows is None, given=given, bipartite=bipartite, time=time
            )
        entries = Entries(
            list(embeddings.values()), list(towers.values()), list(_each(lists, "lists", as_lists).items())
        )
        findings = check_entries(entries, classes or network, rows, held_out, labels, settings)
    nouns = getattr(network, "nouns", GRAPH_NOUNS) if train is None else table_nouns_of(train)
    return Check(findings, settings, nouns, notes)


def _by_role(entries: Sequence[Any]) -> dict[str, Any]:
    numbered = [f"baseline {number}" for number in range(1, len(entries))]
    return dict(zip([*(["baseline"] if len(entries) == 2 else numbered), "candidate"], entries, strict=True))


def _each(entries: Any, keyword: str, read: Callable[[Any, str], Any]) -> dict[str, Any]:
    """What a keyword gives for each baseline and then for the candidate, by a name for messages."""
    if entries is None:
        return {}
    if isinstance(entries, Mapping):  # the one named candidate comes last, wherever it stands
        ordered = [entries[name] for name in sorted(entries, key=lambda name: name == "candidate")]
        entries = [*(one for own in ordered[:-1] for one in _several(own)), *ordered[-1:]]
    if not isinstance(entries, list | tuple) or len(entries) < 2:
        raise InputError(f"`{keyword}` must be a list with an entry for each baseline, then the candidate's.")
    sources = {f"The {keyword} of {name!r}": one for name, one in _by_role(entries).items()}
    return {source: read(one, source) for source, one in sources.items()}


def _several(baseline: Any) -> Sequence[Any]:
    """A list of whole embeddings as it is, and one embedding, which may be a list of rows, in a list."""
    if not (isinstance(baseline, list | tuple) and baseline):
        return [baseline]
    first = baseline[0]
    if isinstance(first, list | tuple):
        return baseline if first and np.ndim(first[0]) > 0 else [baseline]
    return baseline if getattr(first, "ndim", 2) == 2 and not np.isscalar(first) else [baseline]

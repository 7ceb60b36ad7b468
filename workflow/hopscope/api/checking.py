"""`hopscope.check`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from hopscope.api.answers import Answer
from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import (
    are_two_sided,
    by_name,
    by_seed,
    item_vectors,
    network_and_vectors,
    only_one,
)
from hopscope.api.exporting import export_command, ranking_flags, served_users
from hopscope.api.held_out import held_out_queries, ranked_lists, training_rows
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.vectors import Vectors
from hopscope.data.settings import NetworkFilters
from hopscope.io.graphs.edges import with_direction
from hopscope.io.labels import ById
from hopscope.io.provenance import Provenance
from hopscope.measures.retrieval.settings import Query
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.report.markup import Table
from hopscope.uses.guarding.sections import CheckReport
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.guarding.steps import Entries, check_entries


class Check(Answer):
    """A candidate against its baselines. It is true if it passed, so it can be asserted.

    Attributes:
        passed: whether nothing regressed, against baselines that are fit to judge by.
        outcome: "passed", "failed", or "undecided" where the baselines cannot tell.
        verdict: what to do and why. Its `sentence` says so in words.
        table: one row per measure and slice, with its `status`.
        culprits: the slices that the fall in placement is concentrated in, worst first.
        worst_slice: the first of those, if there is one.
        nodes: each compared node's placements and ten nearest neighbours. The most changed come first or, if
            the check failed, those that fell most.
        moved: whether the coordinates differ from every baseline's, so that what stored those is void.
        lost: the ids of the items that lost their vector.
        missing: the ids of the items that should have a vector, and have none in any embedding.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, report: CheckReport, door: Door) -> None:
        super().__init__(door, report.settings)
        self._report, self.verdict, findings = report, report.verdict, report.findings
        self.outcome = findings.outcome
        self.passed = findings.outcome == "passed"
        self.table, self.nodes = findings.table.copy(), findings.nodes.copy()
        self.culprits = [name for _, name in findings.culprits]
        self.moved = bool(findings.agreement and findings.agreement.has_moved)
        self.worst_slice = next(iter(self.culprits), None)
        items = findings.lacking[findings.lacking["kind"] == "item"]
        self.lost: list[str] = sorted(items["id"][items["lost"].astype(bool)])
        self.missing: list[str] = sorted(items["id"][~items["lost"].astype(bool)])

    def to_markdown(self) -> str:
        """The result as a comment for a pull request."""
        return self._report.markdown(self.notes)

    def __bool__(self) -> bool:
        return self.passed

    def _tables(self, verbose: bool) -> list[Table]:
        return self._report.tables(verbose=verbose)

    def _page(self, made_from: Provenance) -> str:
        return self._report.page(made_from)


@with_options("check")
def check(
    graph: Any,
    baseline: Any = None,
    candidate: Any = None,
    *,
    groups: ById = None,
    names: ById = None,
    distance: Distance | None = None,
    prior: float = 0,
    half_life: float | Literal["none"] = "none",
    query: Query | None = None,
    users: Sequence[Any] | Mapping[str, Any] | None = None,
    lists: Sequence[Any] | Mapping[str, Any] | None = None,
    tolerance: float | None = None,
    max_lost: float | None = None,
    max_new: float | None = None,
    test: Any = None,
    train: Any = None,
    given: Any = None,
    k: int | None = None,
    repeats: bool = False,
    **options: Any,
) -> Check:
    """Check that a new embedding is no worse than the last one, as you serve it.

    The two may differ in dimension and rotation, and the candidate may have new items.

    Args:
        graph: the candidate's graph, as in `score`. None builds it from `train`.
        baseline: the vectors in use, or a list of several seeds of them.
        candidate: the vectors that would replace them.
        groups, names: each item's groups and display name, as a dict or a Series by id.
        distance, prior, half_life, query: how you serve, as in `export`.
        users: the user vectors of each baseline and then of the candidate, as a list or a dict in that order.
            By default the models' own.
        lists: their ranked lists, likewise. With lists, the vectors may be left out.
        tolerance: the fall that never fails: 0.02, or 0.01 with several baselines, which raise it to the
            noise between them.
        max_lost: the share of the items, and of the users, that may lack a vector; by default none.
        max_new: the share of the items that may be new before the baselines are too old to judge by: 0.03
            with `train`, and else 0.1.
        train: the baskets that the candidate was trained on, as in `evaluate`.
        test, given, k, repeats: held-out baskets, or without `train` held-out edges, to check NDCG@k too.

    Example:
        >>> import networkx as nx, hopscope
        >>> graph = nx.les_miserables_graph()
        >>> rows = nx.to_numpy_array(graph)
        >>> hopscope.check(graph, rows, rows[::-1], ids=list(graph)).passed
        False
    """
    ranking = {"distance": distance, "prior": prior or None, "half_life": half_life, "query": query, "k": k}
    limits = {"tolerance": tolerance, "max_lost": max_lost, "max_new": max_new}
    with Door("check", options, **ranking, **limits, repeats=repeats or None) as door:
        door.options |= {} if given is None else {"given": given}
        if door.options.get("baskets") and train is None:
            graph, train = None, graph
        if graph is None and train is None:
            raise InputError("Give a graph, or the training baskets as `train`.")
        named, ranked = _models(baseline, candidate), _by_role(_in_order(lists, "lists") or [])
        _refuse_idle(door, has_rows=train is not None, has_test=test is not None, has_vectors=bool(named))
        rows = None if train is None else training_rows(door, train, graph=False)
        assert not isinstance(rows, Network)
        network, items = _network_and_items(door, graph, rows, named)
        if network and rows is None:  # placement needs no direction, but a test and a directed model do
            directed = door.direction(graph)
            asks = test is not None or directed is not None or are_two_sided(door, named, items)
            network = with_direction(network, directed, predicting=asks)
        has_baskets = rows is not None or bool(network and network.arcs is not None)
        own = served_users(door, _in_order(users, "users"), named, has_baskets=has_baskets)
        weighted = any(one.weights is not None for one in items)
        settings = door.settings(CheckSettings).serving(bool(own), weighted, None if rows else network)
        held_out = None
        if test is not None and (trained := rows or network):
            held_out = held_out_queries(door, trained, test, given, repeats=repeats)
        entries = Entries(items, own, [(name, ranked_lists(door, one, name)) for name, one in ranked.items()])
        labels = door.labels(network, name=names, group=groups)
        door.refuse_idle()
        classes = graph if isinstance(graph, Proximities) else None
        findings = check_entries(entries, network, classes, rows, held_out, labels, settings)
    nouns = getattr(network, "nouns", GRAPH_NOUNS) if train is None else door.nouns(train)
    shown = [os.fspath(one) if is_path(one) else f"the {role}" for role, one in (named or ranked).items()]
    flags, last = ranking_flags(door, settings, train is None), (_in_order(users, "users") or [None])[-1]
    command = export_command(door, graph if train is None else train, candidate, last, flags) if named else ""
    return Check(CheckReport(findings, settings, nouns, shown, command), door)


def _refuse_idle(door: Door, *, has_rows: bool, has_test: bool, has_vectors: bool) -> None:
    if not (has_test and has_rows):
        door.refuse(["given", "repeats"], "goes with `baskets` and `test`")
    if not has_test:
        door.refuse(["catalogue"], "goes with `test`")
    if not (has_test or has_rows or "prior" in door.options or door.options.get("distance") == "dot"):
        door.refuse(["k"], "goes with `test` or `baskets`")
    if not has_vectors:
        keys = ["labels", "distance", "prior", "query", "max_lost", "max_new", "targets", "exclusive"]
        door.refuse([*keys, *NetworkFilters.model_fields], "is for vectors, and none are given")


def _network_and_items(
    door: Door, graph: Any, rows: Interactions | None, named: Mapping[str, Any]
) -> tuple[Network | None, list[Vectors]]:
    """Lists of baskets need no network."""
    graph = graph.network if isinstance(graph, Proximities) else graph
    if rows is None:
        network, items = network_and_vectors(door, graph, named)
        return network, list(items.values())
    if not named:
        return None, []
    network = door.built(rows, degree_filter=False) if graph is None else door.graph(graph)
    return network, list(item_vectors(door, named).values())


def _models(baseline: Any, candidate: Any) -> dict[str, Any]:
    """The baselines and then the candidate, by their roles."""
    if baseline is None and candidate is None:
        return {}
    if baseline is None or candidate is None:
        raise InputError("Give the vectors of a baseline, and then those of the candidate.")
    baselines, (new,) = (
        _files(by_seed({"baseline": baseline}, "baseline")[0].values()),
        only_one(candidate).values(),
    )
    files = [Path(one).resolve() for one in baselines if is_path(one)]
    if len(baselines) > 1 and is_path(new) and Path(new).resolve() in files:
        raise InputError(
            f"{new} is among the baselines too, and would widen its own tolerance. Leave it out."
        )
    return _by_role([*baselines, new])


def _by_role(entries: Sequence[Any]) -> dict[str, Any]:
    numbered = [f"baseline {number}" for number in range(1, len(entries))]
    return dict(zip([*(["baseline"] if len(entries) == 2 else numbered), "candidate"], entries, strict=False))


def _in_order(entries: Any, keyword: str) -> list[Any] | None:
    """What a keyword gives for each baseline and then for the candidate."""
    if entries is None:
        return None
    if isinstance(entries, Mapping):  # the one named candidate comes last, wherever it stands
        ordered = {name: entries[name] for name in sorted(entries, key=lambda name: name == "candidate")}
        entries = list(by_seed(ordered, keyword)[0].values())
    if not isinstance(entries, list | tuple) or len(entries := _files(entries)) < 2:
        raise InputError(f"`{keyword}` needs an entry for each baseline, and then the candidate's.")
    return list(entries)


def _files(entries: Any) -> list[Any]:
    """The entries, with each glob's files in its place."""
    return [one for own in entries for one in (by_name(own, "files").values() if is_path(own) else [own])]

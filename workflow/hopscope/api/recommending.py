"""`hopscope.evaluate`: which embedding recommends best, on held-out rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from hopscope.api.answers import UseAnswer
from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import by_name, by_seed, item_vectors, user_vectors
from hopscope.api.exporting import export_command
from hopscope.api.held_out import held_out_queries, ranked_lists, training_rows
from hopscope.core.errors import InputError
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.progress import progress
from hopscope.io.labels import ById
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import BASELINES, HalfLife, Query
from hopscope.measures.settings import Distance
from hopscope.report.advice import verdict_lines
from hopscope.report.markup import Table
from hopscope.uses.recommending import USE, RecommendingSettings
from hopscope.uses.recommending.decision import row_to_export
from hopscope.uses.recommending.sections import further_tables, nouns_of, retrieval_table, slice_tables
from hopscope.uses.recommending.verdict import export_flags, next_step
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Outcome

_LINES_FOR_ROWS = 18  # of 25, beside the table's head and the next step. The verdict's come off these


class Retrieval(UseAnswer):
    """What `hopscope.evaluate` returns.

    Attributes:
        verdict: the `model` to use, if any, those `tied` with it, and the `sentence` that says why.
        notes: what was left out of the input, or changed in it.
    """

    @property
    def table(self) -> pd.DataFrame:
        """One row per model, query, distance and prior, and one per baseline."""
        return self._outcome.tables["table"].copy()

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

    def _tables(self, verbose: bool) -> list[Table]:
        table, nouns = self.table, nouns_of(self._outcome)
        if verbose:
            return [retrieval_table(table, nouns), *further_tables(table, nouns)]
        room = _LINES_FOR_ROWS - len(verdict_lines(self.verdict).splitlines())
        return [retrieval_table(table, nouns, most=max(room, 3))]

    def _slice_tables(self) -> list[Table]:
        return slice_tables(self.table, self.slices, nouns_of(self._outcome))


@with_options("evaluate")
def evaluate(
    train: Any,
    test: Any,
    embeddings: Any = None,
    *,
    k: int = 20,
    distance: Distance | Sequence[Distance] | None = None,
    prior: Literal["auto"] | float = "auto",
    half_life: HalfLife = "auto",
    graph: bool = False,
    baselines: Mapping[str, Mapping[str, Any]] | None = None,
    given: Any = None,
    groups: ById = None,
    seed: int = 0,
    users: Any = None,
    lists: Any = None,
    query: Query = "mean",
    repeats: bool = False,
    **options: Any,
) -> Retrieval:
    """Rank the whole catalogue for each test basket, and compare embeddings with strong baselines.

    Args:
        train: the rows that the embeddings were trained on: a path, a DataFrame whose first two columns are
            the basket and the item, a dict of each basket's items, or a sparse matrix of baskets × items.
        test: the held-out rows, in the same form.
        embeddings: item vectors by name, each in a form that `score` takes, or their files. A list under one
            name holds that model's seeds. Without ids, row i is item i.
        k: how many items are offered to a query.
        distance: "cosine", "euclidean" or "dot", or a list of them. By default item vectors are searched by
            cosine, and user vectors by dot.
        prior: the weight of ln(count) beside the standardised nearness. "auto" gives a row for 0, and
            one that is tuned on one half of the queries and measured on the other.
        half_life: the days after which a row counts half toward the prior, or "none". "auto" tunes it.
        graph: `train` and `test` are graphs, and each node with a test edge is a query.
        baselines: parameters by name, such as {"popularity": {}, "ease": {"penalty": [100, 300]}}, where a
            list is tuned over. By default all that apply, tuned; {} for none.
        given: the rows that test baskets start from, where those are not their rows in `train`.
        groups: each item's group by its id, for the result's `slices`.
        seed: seeds the halves, the breaking of ties and the bootstrap.
        users: each basket's own vector, by the name of its embedding, or None for none. By default a model's
            own, if it has any. Without ids, row i is basket i.
        lists: ranked lists from any system, by name or as files: basket, item and a `rank` or a `score`
            column, or else the rows' order, or a dict of each basket's items.
        query: what item vectors are searched with: the "mean" of a basket's items or its "last" item. Under
            "user", only user vectors, lists and baselines compete.
        repeats: the items that a basket was given may be offered and wanted again.

    Example:
        >>> import hopscope
        >>> train = {"ann": ["tea", "jam"], "bob": ["tea", "jam", "bun"], "cy": ["ale", "pie"]}
        >>> vectors = {"tea": [1, 0], "jam": [1, 0.2], "bun": [1, 0.1], "ale": [0, 1], "pie": [0.1, 1]}
        >>> result = hopscope.evaluate(train, {"ann": ["bun"]}, {"mine": vectors}, k=1, prior=0, baselines={})
        >>> result.table["recall"].tolist()
        [1.0]
    """
    ranking = {"k": k, "distance": distance, "prior": prior, "half_life": half_life, "baselines": baselines}
    with Door("evaluate", options, **ranking, seed=seed, query=query, repeats=repeats) as door:
        settings = door.settings(RecommendingSettings, {"user_distance": "distance"})
        graph = door.is_graph(train, graph)
        if not repeats:
            door.refuse(["plays"], "says how often an item was repeated, so it goes with `repeats`")
        if not graph:
            door.refuse(["bipartite"], "is for a two-sided graph. Set `graph`, or leave it out")
        (named, keys), ranked = by_seed(embeddings, "embeddings"), by_name(lists, "lists")
        queries = held_out_queries(door, training_rows(door, train, graph), test, given, repeats=repeats)
        settings = _with_every_baseline(settings, queries)
        _require_names_apart({key.model for key in keys.values()}, set(ranked), set(settings.baselines or ()))
        if graph and query == "last":
            raise InputError("A graph has no last items. Leave out `query`.")
        if graph and users and not queries.directed:
            raise InputError("In a graph each node is searched with its own vector. Leave out `users`.")
        own = user_vectors(door, users, named)
        if query == "user" and not own:
            raise InputError("The query user needs user vectors. Give them with `users`.")
        items = item_vectors(door, named, two_sided=graph and not queries.directed)
        data = Dataset(
            nouns=GRAPH_NOUNS if graph else door.nouns(train),
            supplied={f"lists.{name}": ranked_lists(door, one, name) for name, one in ranked.items()},
            queries=queries,
            labels=door.labels(items=queries.items, group=groups),
            training_size={},
        )
        door.refuse_idle()
        candidates = [Candidate(keys[name], vectors, own.get(name)) for name, vectors in items.items()]
        outcome = run(USE, data, progress(candidates, "Measuring the embeddings"), settings)
    others = (
        dict(zip(named, users, strict=True))
        if isinstance(users, list | tuple)
        else by_seed(users, "users")[0]
    )
    files = {key.model: (named[name], others.get(name)) for name, key in reversed(keys.items())}
    used = settings.model_dump(exclude={"user_factors"}) | _tried_priors(settings, queries)
    return Retrieval(_with_own_command(outcome, door, train, files, graph), door, used)


def _with_every_baseline(settings: RecommendingSettings, queries: Queries) -> RecommendingSettings:
    """The settings with the default baselines and their grids written out, as a report should show them."""
    names = settings.baseline_grids(queries.traits)
    every = {name: BASELINES[name].grid for name in names}
    return settings if settings.baselines is not None else settings.model_copy(update={"baselines": every})


def _tried_priors(settings: RecommendingSettings, queries: Queries) -> dict[str, list[float]]:
    weights, days = zip(*settings.prior_grid(settings.priors, queries.half_lives), strict=True)
    return {"prior": sorted(set(weights)), "half_life": sorted(set(days) - {None})}


def _require_names_apart(embeddings: set[str], lists: set[str], baselines: set[str]) -> None:
    if not (embeddings or lists or baselines):
        raise InputError("There is nothing to evaluate. Give an embedding, lists or a baseline.")
    if clashes := sorted(baselines & (embeddings | lists)):
        raise InputError(f"The model {clashes[0]!r} has the name of a baseline. Rename it.")
    if clashes := sorted(lists & embeddings):
        raise InputError(f"The lists {clashes[0]!r} have the name of an embedding. Rename them.")


def _with_own_command(
    outcome: Outcome, door: Door, train: Any, files: Mapping[str, tuple[Any, Any]], graph: bool
) -> Outcome:
    """Where the input came from files, the next step is the very command that exports the pick from them."""
    table = outcome.tables["table"]
    if (row := row_to_export(table)) is None or not (is_path(train) and is_path(files[row["model"]][0])):
        return outcome
    (vectors, users), by_user = files[row["model"]], row["query"] == "user"
    flags = [*export_flags(row, table), *["--graph"] * graph]
    step = next_step(table, export_command(door, train, vectors, users if by_user else None, flags))
    return replace(outcome, verdict=replace(outcome.verdict, next_step=step))

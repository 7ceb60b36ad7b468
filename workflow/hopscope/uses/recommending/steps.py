"""The steps of recommending."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from hopscope.core.ids import counted
from hopscope.core.lazy import Lazy
from hopscope.core.notes import tell
from hopscope.io.catalogues import read_catalogue
from hopscope.io.ranked_lists import read_lists
from hopscope.io.sources import Files
from hopscope.measures.retrieval.baselines import retrieve_baselines
from hopscope.measures.retrieval.lists import rank_lists
from hopscope.measures.retrieval.queries import Queries, with_catalogue
from hopscope.uses.recommending import USE, RecommendingSettings
from hopscope.uses.recommending.candidates import rank_candidate
from hopscope.uses.recommending.comparison import Comparison
from hopscope.uses.recommending.sections import sections as sections
from hopscope.uses.recommending.tuning import cross_fitted
from hopscope.uses.recommending.words import TWO_SIDED_NOUNS
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts

_RESULT = ["model", "point", "seed", "query", "distance", "prior", "half_life"]


def asked_queries(data: Dataset, settings: RecommendingSettings) -> Queries:
    """The dataset's queries, under the config's `catalogue` and `repeats`, which no stored split holds."""
    queries = data.queries
    if settings.repeats != queries.repeats:
        queries = replace(queries, repeats=settings.repeats)
    if files := data.supplied.get("catalogue_file"):
        queries = with_catalogue(queries, read_catalogue(files.paths, files.options, None))
    return queries


def prepare(data: Dataset, settings: RecommendingSettings) -> Parts:
    """Where each baseline ranks the held-out items."""
    queries = asked_queries(data, settings)
    basket, item = data.nouns.basket, data.nouns.item
    if not queries.graph and (cold := (queries.lengths == 0).sum()):
        tell(
            f"{counted(cold, f'test {basket} has', f'test {basket}s have')} no rows in train or in `given`, "
            "so item vectors score 0 there."
        )
    if settings.query == "last" and queries.given_rows and "time" not in queries.given_rows.rows:
        tell(f"The rows have no times, so each {basket}'s last {item} is that of its last row.")
    return {"baselines": retrieve_baselines(queries, settings)}


def measure(data: Dataset, candidate: Candidate, settings: RecommendingSettings) -> Parts:
    """Where one embedding ranks the held-out items, under one distance and as it is served."""
    queries = asked_queries(data, settings)
    ranks = rank_candidate(queries, candidate, settings)

    def scores() -> pd.DataFrame:
        """The figures that can select a grid point: those of the best way to search it."""
        rows = {name: cross_fitted(queries, [ranks.assign(model="")], settings, name) for name in USE.selects}
        return pd.DataFrame([{name: max(one.by_seed[name].mean() for one in rows[name]) for name in rows}])

    return Lazy({"ranks": lambda: ranks, "scores": scores})


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: RecommendingSettings
) -> Outcome:
    queries, groups = asked_queries(data, settings), data.labels.set_index("id")["group"].dropna()
    if len(groups) and not groups.index.isin(queries.items).any():
        tell("No group belongs to an item. Check that the ids are spelled alike.")
    ranks = [
        parts["ranks"].assign(model=key.model, point=key.point, params=key.params, seed=key.seed)
        for key, parts in measured.items()
    ]
    if ranks:  # a model's served row comes with each of its distances
        ranks = [pd.concat(ranks, ignore_index=True).drop_duplicates(_RESULT)]
    if settings.query == "user" and not any((part["query"] == "user").any() for part in ranks):
        tell("No model has user vectors, so each was searched from the mean of item vectors.")
    lists = list(_ranked_lists(data, queries, settings))
    leaks = [(key.model, _leak(key, parts)) for key, parts in measured.items()]
    leaks += [(one["model"][0], one["leak"][0]) for one in lists]
    found = Comparison(
        queries,
        [*ranks, *lists, prepared["baselines"]],
        settings,
        select_by=data.select_by if data.select_by in USE.selects else "ndcg",
        leaks={model: leak for model, leak in leaks if leak},
        random={key.model for key in measured if key.method == "random"},
        groups=groups,
        nouns=TWO_SIDED_NOUNS if queries.two_sided else data.nouns,
    )
    tables = {name: partial(getattr, found, name) for name in USE.tables}
    return Outcome(Lazy(tables | {"setup": partial(_setup, data, queries)}), found.verdict)


def _leak(key: Key, parts: Parts) -> str:
    return "trained_on_all" if key.seen else parts["ranks"]["leak"].iloc[0]


def _ranked_lists(data: Dataset, queries: Queries, settings: RecommendingSettings) -> Iterator[pd.DataFrame]:
    for key, lists in data.supplied.items():
        kind, _, name = key.partition(".")
        if kind == "lists":
            rows = read_lists(*lists) if isinstance(lists, Files) else lists
            yield rank_lists(queries, rows, settings, name).assign(model=name)


def _setup(data: Dataset, queries: Queries) -> pd.DataFrame:
    """The size of what was trained on, and of the test. An undirected graph holds each pair twice."""
    (baskets, items), each = queries.train.shape, 2 if queries.graph and not queries.directed else 1
    sizes = {"baskets": baskets, "items": items, "pairs": queries.train.nnz // each}
    sizes |= {"wanted": queries.wanted.nnz // each, "two_sided": queries.two_sided is not None}
    network = {f"network_{key}": float(data.training_size.get(key, "nan")) for key in ("nodes", "edges")}
    return pd.DataFrame([sizes | network])

"""Recommenders that need no embedding, and are hard to beat."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.compute import kernel, map_in_threads, slices
from hopscope.core.progress import progress
from hopscope.measures.retrieval.ease import ease
from hopscope.measures.retrieval.kernels import NEVER
from hopscope.measures.retrieval.links import roc_auc
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import Scorer, half_totals, rank_catalogue
from hopscope.measures.retrieval.settings import Baseline, ItemKnn, RetrievalSettings, Trending

_QUICK_EASE = 2000  # a matrix of this many rows is inverted in a fraction of a second
_TRIAL_SHARE = 1 / 3  # of the matrix's rows, which takes a 27th of the time to invert


def retrieve_baselines(queries: Queries, settings: RetrievalSettings) -> pd.DataFrame:
    """The results of `rank_catalogue` for each baseline and its parameters, with `model` and `params`."""
    results = []
    for name, grid in progress(settings.baseline_grids(queries.traits).items(), "Tuning the baselines"):
        if name == "trending" and grid == [Trending()]:
            tried = queries.half_lives if isinstance(settings.half_life, str) else [settings.half_life]
            grid = [Trending(half_life=days) for days in tried]
        rank = partial(_ranked, queries, settings, name)
        found = _ease_search(queries, settings, grid) if name == "ease" else list(map(rank, grid))
        for params, ranked in zip(grid, found, strict=True):
            labels = {"model": name, "params": params.model_dump_json(), "baseline": True}
            sees_one = settings.query == "last" and name != "history"
            results.append(ranked.assign(**labels, query="last" if sees_one else ""))
    return pd.concat(results, ignore_index=True) if results else pd.DataFrame()


def _ranked(queries: Queries, settings: RetrievalSettings, name: str, params: Baseline) -> pd.DataFrame:
    if name == "history":
        return rank_catalogue(queries, _history(queries), settings)
    askers = queries.every_node
    sources = askers.neighbours if queries.graph else askers.members(settings.query)
    scorer, lacking = _on_catalogue(
        queries, *_BUILDERS[name](queries, sources[:, queries.train_places], params)
    )
    ranked = rank_catalogue(queries, scorer, settings, lacking=lacking)
    if isinstance(params, Trending):
        ranked["half_life"] = params.half_life
    return ranked.assign(roc_auc=roc_auc(askers, scorer, lacking, settings.seed)) if queries.graph else ranked


def _ease_search(queries: Queries, settings: RetrievalSettings, grid: list[Any]) -> list[pd.DataFrame]:
    """Each setting's results, where only the best on each half of the queries are solved in full.

    All are tried on the most popular items. Each result has that trial's `merit` on the two halves, so that
    nothing is chosen by the queries that it is measured on.
    """
    rank = partial(_ranked, queries, settings, "ease")
    rows = [min(*queries.train.shape, params.max_items) for params in grid]
    if len(grid) <= 2 or max(rows) <= _QUICK_EASE:
        return list(map(rank, grid))
    trials = [
        rank(params.model_copy(update={"max_items": max(1, int(_TRIAL_SHARE * size))}))
        for params, size in zip(grid, rows, strict=True)
    ]
    merits = half_totals(queries, [trial["ranks"][0] for trial in trials], "ndcg", settings)
    chosen = merits.argmax(axis=0)
    solved = {number: rank(grid[number]) for number in set(chosen)}
    reach = solved[chosen[0]][["offerable", "can_offer"]]
    return [
        solved.get(number, trial.assign(**reach)).assign(merit=[merit])
        for number, (trial, merit) in enumerate(zip(trials, merits, strict=True))
    ]


def _on_catalogue(queries: Queries, scorer: Scorer, reach: int) -> tuple[Scorer, np.ndarray]:
    """A scorer of train's items as one of the catalogue, where new items score 0, and the items it lacks."""
    columns = queries.train_columns
    if columns is None:
        return scorer, np.arange(reach, len(queries.counts))
    known = columns >= 0
    return lambda block: scorer(block).take(columns, axis=1) * known, np.flatnonzero(columns >= reach)


def _history(queries: Queries) -> Scorer:
    history = queries.history()[:, : len(queries.counts)]

    def scores(block: slice) -> np.ndarray:
        often = history[block].toarray()
        return np.where(often > 0, often, NEVER)

    return scores


def _popularity(queries: Queries, given: sparse.csr_array, params: Baseline) -> tuple[Scorer, int]:
    days = getattr(params, "half_life", None)
    counts = (queries.train_counts if days is None else queries.recent_counts(days)).astype(np.float32)
    # In a graph it is the product of both degrees, so that one node's scores compare with another's.
    own = (given.sum(axis=1).clip(1) if queries.graph else np.ones(given.shape[0])).astype(np.float32)
    return lambda block: np.outer(own[block], counts), len(counts)


def _shared_neighbours(
    discount: Callable[[np.ndarray], np.ndarray], queries: Queries, neighbours: sparse.csr_array, _: object
) -> tuple[Scorer, int]:
    """The sum over paths of two steps, each discounted by the degree of the node between."""
    onward = queries.train[: queries.train.shape[1]]
    degrees = queries.train_counts + (np.diff(onward.indptr) if queries.directed else 0)
    shares = sparse.diags_array(1 / discount(degrees.clip(2)), dtype=np.float32) @ onward
    return _through(neighbours, shares), shares.shape[1]


def _item_knn(queries: Queries, given: sparse.csr_array, params: ItemKnn) -> tuple[Scorer, int]:
    size, roots = queries.train.shape[1], np.sqrt(queries.train_counts)
    holders = queries.train.T.tocsr()
    train = (holders.indptr, holders.indices), (queries.train.indptr, queries.train.indices)

    def nearest(block: slice) -> sparse.csr_array:
        kept = min(params.neighbours, size)
        parts = _nearest_items(block.start, block.stop, *train, roots, params.shrink, kept)
        return sparse.csr_array(parts, shape=(block.stop - block.start, size))

    similarities = sparse.vstack(list(map_in_threads(nearest, slices(size, 4096))), format="csr")
    return _through(given, similarities.T.tocsr()), size


def _through(sources: sparse.csr_array, weights: sparse.csr_array) -> Scorer:
    return lambda block: (sources[block] @ weights).toarray()


@kernel
def _nearest_items(
    start: int,
    stop: int,
    holders: tuple[np.ndarray, np.ndarray],
    contents: tuple[np.ndarray, np.ndarray],
    roots: np.ndarray,
    shrink: float,
    kept: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The CSR parts of these items' `kept` highest similarities to other items."""
    together, met = np.zeros(len(roots), np.int32), np.empty(len(roots), np.int32)
    values, items = np.empty((stop - start) * kept, np.float32), np.empty((stop - start) * kept, np.int32)
    ends, filled = np.zeros(stop - start + 1, np.int32), 0
    for item in range(start, stop):
        count = 0
        for basket in holders[1][holders[0][item] : holders[0][item + 1]]:
            for other in contents[1][contents[0][basket] : contents[0][basket + 1]]:
                if other != item:
                    if not together[other]:
                        met[count] = other
                        count += 1
                    together[other] += 1
        similarity = np.empty(count, np.float32)
        for place in range(count):
            similarity[place] = together[met[place]] / (roots[item] * roots[met[place]] + shrink)
            together[met[place]] = 0
        bits = similarity.view(np.int32)  # in the same order, since all are positive
        bar = 0  # becomes the lowest that is kept
        for bit in range(30 if count > kept else -1, -1, -1):
            if _count_from(bits, bar | 1 << bit) >= kept:
                bar |= 1 << bit
        ties = kept - _count_from(bits, bar + 1)
        for place in range(count):
            if bits[place] > bar or (bits[place] == bar and ties > 0):
                ties -= bits[place] == bar
                values[filled], items[filled] = similarity[place], met[place]
                filled += 1
        ends[item - start + 1] = filled
    return values[:filled].copy(), items[:filled].copy(), ends


@kernel
def _count_from(values: np.ndarray, lowest: int) -> int:
    count = 0
    for place in range(len(values)):
        count += values[place] >= lowest
    return count


# From the items that make each query, each gives a scorer of train's items, and how many of them it scores.
_BUILDERS: dict[str, Callable[[Queries, sparse.csr_array, Any], tuple[Scorer, int]]] = {
    "popularity": _popularity,
    "trending": _popularity,
    "item_knn": _item_knn,
    "ease": ease,
    "resource_allocation": partial(_shared_neighbours, np.asarray),
    "adamic_adar": partial(_shared_neighbours, np.log),
}

"""Ranking the whole catalogue for every query, a block of queries at a time.

The results are a table with a row for each prior, which can be stored as parquet:

- `k`, `prior`, its `half_life` or NaN, and `offerable`, the share of the catalogue that has a vector;
- `ranks`: for each entry of `queries.wanted`, its rank from 1, or 0 if it is not in the top k;
- `ranks_among`: likewise for a rare or a new item, among its own kind alone and with no prior;
- `matched_auc`: for each query, or NaN if no wanted item shares its band with another;
- `offered`: for each item of the catalogue, bit h is set if a query of half h was offered it;
- `can_offer`: for each item of the catalogue, whether it has a vector;
- `queries_without_vector`;
- `lists`, if they are kept: queries × k places in the catalogue, best first and padded with -1.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.compute import map_in_threads, slices
from hopscope.core.progress import progress
from hopscope.measures.retrieval.kernels import CHUNK, rank_block
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import RANKED, RetrievalSettings

Scorer = Callable[[slice], np.ndarray]  # those queries × the catalogue or more, in float32, to be overwritten

_BLOCK_BYTES = 2**27
_BLOCK_QUERIES = 256


def rank_catalogue(
    queries: Queries,
    scorer: Scorer,
    settings: RetrievalSettings,
    priors: Sequence[float] = (0.0,),
    *,
    lacking: np.ndarray | None = None,
    mute: np.ndarray | None = None,
    keep_lists: bool = False,
) -> pd.DataFrame:
    """The results of ranking by `scorer`.

    `lacking` items are never offered, and `scorer` gives them 0. `mute` queries are offered nothing.
    """
    size, count = len(queries.counts), len(queries.keys)
    lacking = np.zeros(0, np.int64) if lacking is None else lacking
    mute = np.zeros(count, bool) if mute is None else mute
    priors, half_lives = zip(*settings.prior_grid(priors, queries.half_lives), strict=True)
    subsets = np.array(list(queries.subsets.values()))
    ranks = np.zeros((len(priors) + len(subsets), queries.wanted.nnz), np.uint16)
    matched_auc = np.zeros((len(priors), count), np.float32)
    salts = np.random.default_rng([settings.seed, 1]).integers(0, 2**64, count, dtype=np.uint64)
    given, wanted = ((part.indptr, part.indices) for part in (queries.hidden, queries.wanted))
    popularity = *_prior_tables(queries, priors, half_lives), popularity_bands(queries.counts), subsets
    options = *popularity, min(settings.k, size), salts, mute

    def rank(block: slice) -> np.ndarray:
        return rank_block(scorer(block), block.start, lacking, given, wanted, *options, ranks, matched_auc)

    blocks = query_blocks(queries)
    halves = queries.halves(settings.seed)
    offered = np.zeros((len(priors), 2, size + 1), np.uint8)  # the spare place takes the padding
    ranked = progress(map_in_threads(rank, blocks), "Ranking blocks of queries", len(blocks))
    lists = []
    for block, items in zip(blocks, ranked, strict=True):
        if keep_lists:
            lists.append(items)
        offered[np.arange(len(priors))[:, None, None], halves[block, None], items] = 1
    can_offer = np.ones(size, bool)
    can_offer[lacking] = False
    kept = {"lists": list(np.concatenate(lists, axis=1))} if keep_lists else {}
    return pd.DataFrame(
        {
            "k": settings.k,
            "prior": priors,
            "half_life": np.array(half_lives, float),
            "offerable": 1 - len(lacking) / size,
            "queries_without_vector": np.count_nonzero(mute),
            "can_offer": [can_offer] * len(priors),
            "ranks": list(ranks[: len(priors)]),
            "ranks_among": [ranks[len(priors) :].max(axis=0)] * len(priors),
            "matched_auc": list(matched_auc),
            "offered": list(offered[:, 0, :size] + 2 * offered[:, 1, :size]),
            **kept,
        }
    )


def query_blocks(queries: Queries) -> list[slice]:
    return slices(
        len(queries.keys), int(np.clip(_BLOCK_BYTES // (4 * len(queries.counts)), 12, _BLOCK_QUERIES))
    )


def _prior_tables(
    queries: Queries, priors: Sequence[float], half_lives: Sequence[float | None]
) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray, np.ndarray]:
    """The `priors`, `log_counts` and `extremes` of `rank_block`."""
    distinct = list(dict.fromkeys([None, *half_lives]))
    logs = np.array([queries.log_counts(half_life) for half_life in distinct], np.float32)
    starts = np.arange(0, logs.shape[1], CHUNK)
    extremes = np.stack([extreme.reduceat(logs, starts, axis=1) for extreme in (np.minimum, np.maximum)], 1)
    return (np.array(priors, float), np.array([distinct.index(one) for one in half_lives])), logs, extremes


def gains(ranks: np.ndarray, measure: str) -> np.ndarray:
    """What each wanted item adds to its query's `recall` or `ndcg`, before `averaging`."""
    worth = 1 / np.log2(np.arange(2, int(ranks.max()) + 2))
    return np.append(0.0, worth if measure == "ndcg" else np.ones_like(worth)).take(ranks)


def averaging(queries: Queries, measure: str, k: int, entries: np.ndarray | None = None) -> sparse.csr_array:
    """The matrix that turns `gains` into each query's measure, if only the sorted `entries` are wanted."""
    entries = np.arange(queries.wanted.nnz) if entries is None else entries
    starts = np.searchsorted(entries, queries.wanted.indptr)
    ideal = sizes = np.diff(starts)
    if measure == "ndcg":
        ideal = np.cumsum(1 / np.log2(np.arange(2, k + 2)))[np.minimum(sizes, k) - 1]
    shares = np.repeat(1 / ideal.clip(1), sizes)
    return sparse.csr_array((shares, entries, starts), shape=(len(sizes), queries.wanted.nnz))


def half_totals(
    queries: Queries, ranks: Iterable[np.ndarray], measure: str, settings: RetrievalSettings
) -> np.ndarray:
    """For each of these `ranks`, the sum of the measure over each half of the queries."""
    halves = queries.halves(settings.seed)
    to_halves = np.stack([halves == 0, halves == 1]) @ averaging(queries, measure, settings.k)
    return np.array([to_halves @ gains(one, measure) for one in ranks])


def per_query(queries: Queries, result: Mapping[str, Any] | pd.Series, measure: str) -> np.ndarray:
    """Each query's `recall`, `ndcg`, `precision`, `hit_rate` or `mrr` under one row of results."""
    ranks, starts = result["ranks"], queries.wanted.indptr[:-1]
    if measure in RANKED:
        return averaging(queries, measure, result["k"]) @ gains(ranks, measure)
    if measure == "precision":
        return np.add.reduceat(ranks > 0, starts, dtype=float) / result["k"]
    first = np.minimum.reduceat(np.where(ranks > 0, ranks, np.inf), starts)
    return 1 / first if measure == "mrr" else np.isfinite(first).astype(float)


def popularity_bands(counts: np.ndarray) -> np.ndarray:
    """For each item, the first item of its band and the first of the next."""
    rising = -np.floor(4 * np.log2(counts))
    return np.stack([np.searchsorted(rising, rising, side) for side in ("left", "right")], axis=1)

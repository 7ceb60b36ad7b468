"""Choosing `graph_filter`'s parameters, one at a time, by the NDCG of rows that are hidden from it."""

import logging
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hopscope.data.recency import half_lives
from hopscope.models.baskets.filters import SEED, Setting, factorise, filtered

logger = logging.getLogger(__name__)

_HIDDEN_SHARE = 0.2
_QUERIES = 2000
_FEWEST_QUERIES = 20
_K = 20
_BLOCK_SCORES = 2**21
_LEAST_GAIN = 0.002
_LEAST_GAIN_BY_DIMENSION = 0.01 / 512
_STEPS: dict[str, Sequence[Any]] = {
    "knee": (0, 2, 8, 32, 128, 512),
    "popularity": (-0.3, -0.2, -0.1, 0.0, 0.1, 0.2, 0.3),
    "query_power": (0.0, 0.25, 0.5),
    "item_power": (0.1, 0.2, 0.35),
    "basket_power": (0.25, 0.35),
}


class Validation(NamedTuple):
    """What the filter is fitted on while it is tuned, and a row of `given` and `wanted` for each query."""

    contents: sparse.csr_array
    times: np.ndarray | None
    given: sparse.csr_array
    wanted: sparse.csr_array


def tuned(
    contents: sparse.csr_array, times: np.ndarray | None, fixed: Mapping[str, Any], widest: int
) -> Setting:
    """The best setting that a climb finds, with the `fixed` parameters as they are."""
    widest = min(widest, *contents.shape)
    setting = Setting(min(Setting().dimensions, widest))._replace(**fixed)
    hidden = _validation(contents, times)
    if hidden.given.shape[0] < _FEWEST_QUERIES:
        return setting
    steps = {"half_life": half_lives(times), **_STEPS}
    factors = lru_cache(2)(partial(factorise, hidden.contents))

    @cache
    def ndcg(tried: Setting) -> float:
        found = _ndcg(hidden, *filtered(hidden.contents, hidden.times, factors(*tried.factorisation), tried))
        logger.info("NDCG@%d of %.4f at %s", _K, found, tried)
        return found

    def climb(best: Setting, *names: str) -> Setting:
        for name in (name for name in names if name not in fixed):
            place = steps[name].index(start := getattr(best, name))
            for values in (steps[name][place + 1 :], steps[name][:place][::-1]):
                for value in values:
                    if ndcg(best) * (1 + _LEAST_GAIN) >= ndcg(tried := best._replace(**{name: value})):
                        break
                    best = tried
                if getattr(best, name) != start:
                    break
        return best

    setting = climb(setting, "knee", "half_life", *_STEPS)
    while "dimensions" not in fixed and setting.dimensions < widest:
        wider = climb(setting._replace(dimensions=min(2 * setting.dimensions, widest)), "knee")
        if ndcg(wider) <= ndcg(setting) * (1 + _LEAST_GAIN_BY_DIMENSION * setting.dimensions):
            break
        setting = wider
    return setting


def _validation(contents: sparse.csr_array, times: np.ndarray | None) -> Validation:
    """Hide the latest rows, or without times random rows of the queries' baskets alone."""
    random = np.random.default_rng(SEED)
    baskets = np.repeat(np.arange(contents.shape[0]), np.diff(contents.indptr))

    def any_in_basket(entries: np.ndarray) -> np.ndarray:
        return np.bincount(baskets[entries], minlength=contents.shape[0]) > 0

    def matrix(entries: np.ndarray) -> sparse.csr_array:
        places = baskets[entries].astype(np.int32), contents.indices[entries]
        return sparse.csr_array((contents.data[entries], places), shape=contents.shape)

    draws = random.random(contents.nnz)
    late = np.zeros(contents.nnz, bool) if times is None else times > np.quantile(times, 1 - _HIDDEN_SHARE)
    # A basket that starts after the cut-off gives half of its items.
    wanted = late & (any_in_basket(~late)[baskets] | (draws < 0.5)) if late.any() else draws < _HIDDEN_SHARE
    asking = random.permutation(np.flatnonzero(any_in_basket(wanted) & any_in_basket(~wanted)))[:_QUERIES]
    kept = ~(late | (wanted & np.isin(baskets, asking)))
    return Validation(
        matrix(kept), None if times is None else times[kept], matrix(~wanted)[asking], matrix(wanted)[asking]
    )


def _ndcg(hidden: Validation, vectors: np.ndarray, weights: np.ndarray) -> float:
    """The mean NDCG of the hidden rows. A wanted item ranks below those that it ties with."""
    queries, k = (hidden.given * weights) @ vectors, min(_K, len(vectors))
    discounts, total = np.append(1 / np.log2(np.arange(k) + 2), 0), 0.0
    rows = max(64, _BLOCK_SCORES // len(vectors))
    for start in range(0, len(queries), rows):
        block = slice(start, start + rows)
        scores = queries[block] @ vectors.T
        scores[hidden.given[block].nonzero()] = -np.inf
        askers, items = hidden.wanted[block].nonzero()
        own = scores[askers, items]
        scores.partition(-min(k + 1, len(vectors)), axis=1)
        places = (scores[askers, -k - 1 :] >= own[:, None]).sum(axis=1) - 1
        ideals = discounts.cumsum()[np.minimum(np.bincount(askers), k) - 1]
        total += (discounts[places] / ideals[askers]).sum()
    return total / len(queries)

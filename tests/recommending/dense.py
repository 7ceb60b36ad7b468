"""Retrieval from its definitions, one query at a time, and small data to try it on."""

import numpy as np
import pandas as pd

from tests.rows import as_interactions

TREC_NAMES = {
    "precision": "P_{k}",
    "recall": "recall_{k}",
    "ndcg": "ndcg_cut_{k}",
    "hit_rate": "success_{k}",
    "mrr": "recip_rank",
}


def rows(baskets):
    """From each basket's items, where a string is a list of letters."""
    return as_interactions({key: list(items) for key, items in baskets.items()}, "rows")


def contents(interactions):
    return interactions.rows.astype({"basket": str, "item": str}).groupby("basket")["item"].agg(set).to_dict()


def tastes(baskets=400, items=300, seed=0, skew=1.0):
    """Baskets of items that are popular or near on a ring, and the items' true places."""
    random = np.random.default_rng(seed)
    angles = random.uniform(0, 2 * np.pi, items)
    pairs = []
    for basket in range(baskets):
        odds = np.exp(6 * np.cos(angles - random.uniform(0, 2 * np.pi))) / np.arange(1, items + 1) ** skew
        chosen = random.choice(items, random.integers(2, 14), replace=False, p=odds / odds.sum())
        pairs += [(f"b{basket}", f"i{item}") for item in chosen]
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    return pd.DataFrame(pairs, columns=["basket", "item"]), pd.DataFrame(
        places, [f"i{i}" for i in range(items)]
    )


def nearness(vectors, given, catalogue, distance):
    """NaN for an item without a vector, and None for a query without one."""
    if distance == "cosine":
        vectors = vectors.div(np.linalg.norm(vectors, axis=1), axis=0)
    known = vectors.reindex(sorted(given)).dropna()
    if known.empty:
        return None
    query, points = known.mean().to_numpy(), vectors.reindex(catalogue).to_numpy()
    return -0.5 * ((points - query) ** 2).sum(axis=1) if distance == "euclidean" else points @ query


def measures(scores, counts, given, wanted, k):
    """Recall, NDCG, matched AUC and the offered items. `counts` is a Series over the catalogue."""
    items, bands = counts.index.to_numpy(), np.floor(4 * np.log2(counts.to_numpy()))
    mute, scores = (
        scores is None,
        np.nan_to_num(np.full(len(items), np.nan) if scores is None else scores, nan=-np.inf),
    )
    is_given, is_wanted = counts.index.isin(given), counts.index.isin(wanted)
    top = [items[i] for i in np.argsort(-scores) if not is_given[i] and scores[i] > -np.inf][:k]
    hits, worth = np.array([item in wanted for item in top], bool), 1 / np.log2(np.arange(2, k + 2))
    shares = []
    for item in np.flatnonzero(is_wanted):
        others = scores[(bands == bands[item]) & ~is_given & ~is_wanted]
        if len(others):
            shares.append(0 if mute else np.mean((others < scores[item]) + 0.5 * (others == scores[item])))
    ndcg = worth[: len(hits)][hits].sum() / worth[: len(wanted)].sum()
    return hits.sum() / len(wanted), ndcg, np.mean(shares) if shares else np.nan, top

"""Whether a threshold holds on baskets that nothing was fitted on."""

import warnings
from itertools import product

import numpy as np
import pandas as pd

import hopscope
from tests.datasets import SHARED


def _rows(name):
    folder, text = SHARED / "data" / name, {"dtype": str, "keep_default_na": False}
    if name == "radio":
        rows = pd.read_csv(folder / "playlists.csv.gz", **text)[["playlist", "artist"]]
    elif name == "movietweetings":
        rows = pd.read_csv(folder / "ratings.dat", sep="::", engine="python", header=None, **text)
    elif name == "movielens":
        rows = pd.read_csv(next(folder.glob("ratings.csv*")), **text)
    else:
        rows = pd.concat(pd.read_csv(folder / f"{part}.csv.gz", **text) for part in ("train", "test"))
    return rows.iloc[:, :2].set_axis(["basket", "item"], axis=1).query("item != ''")


def _reached(vectors, distance, third, relation):
    """The share of the pairs within the distance that the `third` network relates, counted densely."""
    units = vectors.to_numpy(np.float32) / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-30)
    near = np.triu(1 - units @ units.T <= distance, 1)
    rows = pd.Index(third.ids).get_indexer(vectors.index)
    linked = (third.adjacency[rows] > 0).astype(np.float32).multiply((rows >= 0)[:, None]).tocsr()
    related = linked[:, rows].multiply(rows >= 0).toarray() > 0
    if relation == "shared":
        related |= (linked @ linked.T).toarray() > 0
    return related[near].mean()


def _trials(name, seeds=range(2), log=lambda *figures: None):
    """The baskets are dealt into three parts: to train on, to give as `fresh`, and to count on.

    A gap is the precision that was reached there, less that asked for.
    """
    warnings.simplefilter("ignore")
    rows, gaps, tried = _rows(name), {"fresh": [], "own": []}, 0
    baskets, _ = pd.factorize(rows["basket"])
    for seed, filtered in product(seeds, (True, False)):
        part = np.random.default_rng(seed).permutation(baskets.max() + 1)[baskets] % 3
        own, fresh, third = (hopscope.network(rows[part == n], degree_filter=filtered) for n in range(3))
        vectors = hopscope.embed(own, "svd", graph=True, dimensions=32).items
        for relation, asked in product(("direct", "shared"), (0.3, 0.5, 0.9)):
            tried += 1
            for way, other in (("fresh", fresh), ("own", None)):
                found = hopscope.threshold(own, vectors, precision=asked, relation=relation, fresh=other)
                if found.distance is not None:
                    gaps[way].append(_reached(vectors, found.distance, third, relation) - asked)
                    log(seed, filtered, relation, asked, way, found.pairs, found.precision, gaps[way][-1])
    figures = {"asked": tried, "replicability": own.replicability}
    for way, found in gaps.items():
        figures |= {f"{way}_given": len(found), f"{way}_worst_gap": min(found, default=np.nan)}
    return figures


def threshold_fresh():
    names = ("radio", "movietweetings", "movielens", "citeulike")
    return {f"{name}_{key}": value for name in names for key, value in _trials(name).items()}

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
    """The share of the pairs within the distance that the `third` network relates, counted densely.

    An item that it lacks is related to none, unless its degree filter may have dropped that.
    """
    vectors = vectors[vectors.index.isin(third.ids)] if third.gamma else vectors
    units = vectors.to_numpy(np.float32) / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-30)
    near = np.triu(1 - units @ units.T <= distance, 1)
    rows = pd.Index(third.ids).get_indexer(vectors.index)
    linked = (third.adjacency[rows] > 0).astype(np.float32).multiply((rows >= 0)[:, None]).tocsr()
    related = linked[:, rows].multiply(rows >= 0).toarray() > 0
    if relation == "shared":
        related |= (linked @ linked.T).toarray() > 0
    return related[near].mean()


def _trials(name, seeds=2):
    """The baskets are dealt into three parts: to train on, to give as `fresh`, and to count on.

    Without `fresh`, a third is too little to be given many thresholds, so the baskets are halved too.
    A gap is the precision that was reached there, less that asked for.
    """
    warnings.simplefilter("ignore")
    rows, gaps = _rows(name), {"fresh": [], "own": []}
    baskets, _ = pd.factorize(rows["basket"])
    for seed, filtered in product(range(seeds), (True, False)):
        numbers = np.random.default_rng(seed).permutation(baskets.max() + 1)[baskets]
        for way, parts in (("fresh", 3), ("own", 3), ("own", 2)):
            own, *fresh, third = (
                hopscope.network(rows[numbers % parts == n], degree_filter=filtered) for n in range(parts)
            )
            vectors = hopscope.embed(own, "svd", graph=True, dimensions=(32, 128)[seed]).items
            for relation, asked in product(("direct", "shared"), (0.3, 0.5, 0.7, 0.9)):
                options = {"precision": asked, "relation": relation}
                found = hopscope.threshold(
                    own, vectors, fresh=fresh[0] if way == "fresh" else None, **options
                )
                gaps[way].append(found.pairs and _reached(vectors, found.distance, third, relation) - asked)
    figures = {}
    for way, found in gaps.items():
        given = [gap for gap in found if gap is not None]
        figures[f"{way}_given_of_{len(found)}"] = len(given)
        figures |= {f"{way}_worst_gap": min(given), f"{way}_median_gap": np.median(given)} if given else {}
    return figures


def threshold_fresh_radio():
    return _trials("radio")


def threshold_fresh_movietweetings():
    return _trials("movietweetings")


def threshold_fresh_movielens():
    return _trials("movielens")


def threshold_fresh_citeulike():
    return _trials("citeulike", seeds=1)

"""Held-out retrieval against the bare product of queries and items, at large sizes, and its intervals."""

import warnings

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope import evaluate, split
from hopscope.core.compute import map_in_threads, slices
from hopscope.io.graphs.objects import as_network
from tests.benchmarks.timing import best_seconds
from tests.datasets import SHARED
from tests.recommending.dense import tastes

warnings.filterwarnings("ignore", module=__name__)


def evaluate_speed():
    """20,000 queries over 100,000 items in 64 dimensions. `evaluate` starts from DataFrames."""
    train, test, vectors = _synthetic(20_000, 100_000, 64)
    centres = _matrix(train[train["basket"] < 20_000], (20_000, 100_000)) @ vectors

    def ours(prior):
        return evaluate(train, test, {"m": vectors}, distance="dot", prior=prior, baselines={}).table

    seconds = best_seconds(
        3,
        product=lambda: _product(centres, vectors),
        fixed_prior=lambda: ours(0.5),
        tuned_prior=lambda: ours("auto"),
    )
    return {f"{name}_seconds": value for name, value in seconds.items()} | {
        "fixed_prior_over_product": seconds["fixed_prior"] / seconds["product"],
        "tuned_over_fixed_prior": seconds["tuned_prior"] / seconds["fixed_prior"],
    }


def evaluate_large():
    """100,000 queries over 300,000 items in 128 dimensions, with a tuned prior. See `benchmark_peak_gb`."""
    train, test, vectors = _synthetic(100_000, 300_000, 128)
    table = evaluate(train, test, {"m": vectors}, baselines={"popularity": {}, "item_knn": {}}).table
    return {"queries": table["queries"][0], "ndcg": table["ndcg"][1]}


def evaluate_large_ease():
    """The same rows under EASE at its limit of 20,000 items, which is the largest matrix of any baseline."""
    train, test, _ = _synthetic(100_000, 300_000, 1)
    return evaluate(train, test, baselines={"ease": {}}).table.iloc[0][["queries", "offerable"]].to_dict()


def retrieval_intervals():
    """How often a paired 95% interval holds the mean difference over 60 splits, for two fixed embeddings."""
    folder, random = SHARED / "data", np.random.default_rng(0)
    edges = as_network(pd.read_csv(folder / "formats" / "politician_edges.csv"))
    nodes = pd.read_csv(folder / "formats" / "politician_embedding.csv").to_numpy()
    baskets, places = tastes(5000, 500)
    figures = {}
    for name, data, vectors in (("baskets", baskets, places), ("graph", edges, nodes)):
        noisy = vectors + random.normal(0, 0.5 * np.std(np.asarray(vectors)), vectors.shape)
        found, options = [], {"graph": name == "graph", "prior": 0, "baselines": {}}
        for seed in range(60):
            train, test, _ = split(data, share=0.1, seed=seed, graph=name == "graph")
            pairs = evaluate(train, test, {"clean": vectors, "noisy": noisy}, **options).differences
            found.append(pairs.query("measure == 'ndcg'").iloc[0][["difference", "margin"]].to_numpy(float))
        differences, margins = np.transpose(found)
        figures[f"{name}_coverage"] = np.mean(abs(differences - differences.mean()) <= margins)
        figures[f"{name}_margin_over_spread"] = margins.mean() / (1.96 * differences.std(ddof=1))
    return figures


def _synthetic(queries, items, dimensions):
    """Each query is given up to 16 items and wants up to 4, all from one of 200 topics, with Zipf's law
    inside it. Further baskets put every item in the catalogue."""
    random, topics = np.random.default_rng(0), 200
    basket = np.repeat(np.arange(queries), 20)
    item = basket % topics + topics * ((items // topics) ** random.random(len(basket)) - 1).astype(int)
    rows = pd.DataFrame({"basket": basket, "item": item}).drop_duplicates()
    held = rows.groupby("basket").cumcount() % 5 == 0
    rest = pd.DataFrame({"basket": queries + np.arange(items) // 10, "item": np.arange(items)})
    vectors = random.standard_normal((items, dimensions), np.float32)
    vectors += random.standard_normal((topics, dimensions), np.float32)[np.arange(items) % topics]
    return pd.concat([rows[~held], rest]), rows[held], vectors


def _matrix(rows, shape):
    return sparse.csr_matrix((np.ones(len(rows), np.float32), rows.T.to_numpy(np.int32)), shape)


def _product(queries, items):
    """In tiles that stay in the cache, which is faster than writing whole rows to memory."""

    def block(rows):
        out = np.empty((rows.stop - rows.start, 1000), np.float32)
        for columns in slices(len(items), 1000):
            np.matmul(queries[rows], items[columns].T, out=out)

    list(map_in_threads(block, slices(len(queries), 1000)))

"""Held-out retrieval on real data: its speed, the search for EASE's penalty, and time."""

import time
import warnings
from functools import partial
from itertools import product
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.linalg import lapack
from threadpoolctl import threadpool_limits

import hopscope
from hopscope.core.compute import thread_count
from hopscope.measures.retrieval import baselines
from hopscope.measures.retrieval.settings import Ease
from tests.benchmarks.timing import best_seconds
from tests.datasets import SHARED

warnings.filterwarnings("ignore", module=__name__)
DATA = SHARED / "data"


def evaluate_citeulike():
    """From DataFrames with text ids, in 128 dimensions. `implicit` gets matrices, and its best threads."""
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.evaluation import ranking_metrics_at_k

    train, test = (pd.read_csv(DATA / "citeulike" / f"{name}.csv.gz") for name in ("train", "test"))
    users, items = (pd.Index(train[column].unique()) for column in train)
    given, wanted = (_matrix(part[part["article"].isin(items)], users, items) for part in (train, test))
    with threadpool_limits(1, user_api="blas"):
        model = AlternatingLeastSquares(128, iterations=2, random_state=0)
        model.fit(given, show_progress=False)
    vectors = {"als": pd.DataFrame(model.item_factors, items)}

    def theirs(own_threads, blas_threads):
        model.num_threads = own_threads
        with threadpool_limits(blas_threads, user_api="blas"):
            ranking_metrics_at_k(model, given, wanted, 20, False, own_threads)

    def ours():
        return hopscope.evaluate(train, test, vectors, distance="dot", prior=0, baselines={}).table

    threads = product({1, thread_count()}, repeat=2)
    runs = {"ours": ours} | {str(pair): partial(theirs, *pair) for pair in threads}
    figures = {}
    for name, clock in (("wall", time.perf_counter), ("cpu", time.process_time)):
        seconds = best_seconds(5, clock, **runs)
        own = seconds.pop("ours")
        figures |= {f"{name}_seconds": own, f"{name}_speedup_over_best_implicit": min(seconds.values()) / own}
    return figures


def ease_tuning():
    """All of `evaluate` with a tuned EASE on MovieTweetings, against one Cholesky inversion in float32."""
    train, test, given = hopscope.split(_tweets())

    def tuned():
        start = time.process_time()
        row = hopscope.evaluate(train, test, given=given, baselines={"ease": Ease.grid}).table.iloc[0]
        return row, time.process_time() - start

    quick, seconds = tuned()
    with patch.object(baselines, "_QUICK_EASE", np.inf):
        exhaustive, exhaustive_seconds = tuned()
    rows = _matrix(train, pd.Index(train["user"].unique()), pd.Index(train["movie"].unique()))
    gram = (rows.T @ rows + 300 * sparse.eye(rows.shape[1], dtype=np.float32)).toarray(order="F")
    start = time.process_time()
    lapack.spotri(lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True)
    return {
        "cpu_seconds": seconds,
        "inversions": seconds / (time.process_time() - start),
        "speedup_over_exhaustive": exhaustive_seconds / seconds,
        "ndcg": quick["ndcg"],
        "exhaustive_ndcg": exhaustive["ndcg"],
        "margin": quick["ndcg_high"] - quick["ndcg"],
    }


def trending_windows():
    """Each of MovieTweetings's last four tenths is the test, and all before it is train."""
    rows, figures = _tweets().sort_values("timestamp"), {}
    for tenths in (7, 8, 9, 10):
        result = _by_time(rows.iloc[: len(rows) * tenths // 10], 1 / tenths)
        ndcg = result.table[result.table["entered"]].set_index("model")["ndcg"]
        figures |= {f"{name}_{tenths}": ndcg[name] for name in ("trending", "als", "graph_filter")}
        figures[f"pick_{tenths}"] = result.table.query("best")["ndcg"].item()
    return figures


def time_without_trend():
    """What tuning a half-life costs on MovieLens, with its own times and with those shuffled."""
    rows, figures = pd.read_csv(DATA / "movielens" / "ratings.csv").query("rating >= 4"), {}
    shuffled = rows.assign(timestamp=np.random.default_rng(0).permutation(rows["timestamp"]))
    for name, log in (("real", rows), ("shuffled", shuffled)):
        timed, timeless = (
            _by_time(log, 0.2, time=time).table.query("best").iloc[0] for time in (None, "none")
        )
        figures |= {f"{name}_ndcg": timed["ndcg"], f"{name}_without_time": timeless["ndcg"]}
        figures[f"{name}_margin"] = timeless["ndcg_high"] - timeless["ndcg"]
    return figures


def _by_time(rows, share, **options):
    train, test, given = hopscope.split(rows, share=share)
    models = {
        "als": hopscope.embed(train, "als", dimensions=32, **options),
        "graph_filter": hopscope.embed(train, "graph_filter", **options),
    }
    simple = {"popularity": {}} | ({} if options.get("time") else {"trending": {}})
    return hopscope.evaluate(train, test, models, given=given, baselines=simple, **options)


def _tweets():
    names = ["user", "movie", "rating", "timestamp"]
    return pd.read_csv(DATA / "movietweetings" / "ratings.dat", sep="::", engine="python", names=names)


def _matrix(rows, users, items):
    places = users.get_indexer(rows.iloc[:, 0]), items.get_indexer(rows.iloc[:, 1])
    return sparse.csr_matrix((np.ones(len(rows), np.float32), places), (len(users), len(items)))

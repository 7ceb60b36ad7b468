"""Recommending as it is served: user vectors against `implicit`, and ranked lists against trec_eval."""

import multiprocessing
import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import kendalltau
from threadpoolctl import threadpool_limits

from hopscope import evaluate, split
from hopscope.core.compute import thread_count
from tests.benchmarks.retrieval import _matrix, _synthetic
from tests.benchmarks.timing import best_seconds
from tests.datasets import SHARED
from tests.recommending.dense import TREC_NAMES

warnings.filterwarnings("ignore", module=__name__)


def user_vectors_speed():
    """20,000 users over 100,000 items in 64 dimensions. `implicit` tries each setting of its threads."""
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.evaluation import ranking_metrics_at_k

    count, threads = 20_000, thread_count()
    train, test, vectors = _synthetic(count, 100_000, 64)
    given, wanted = (_matrix(part[part["basket"] < count], (count, 100_000)) for part in (train, test))
    model = AlternatingLeastSquares(64)
    model.user_factors, model.item_factors = given @ vectors, vectors
    ndcg, cpu = {}, {}

    def ours():
        found = evaluate(train, test, {"m": model}, users={"m": model}, query="user", baselines={})
        return found.table["ndcg"].item()

    def theirs(own_threads, blas_threads):
        model.num_threads = own_threads
        with threadpool_limits(blas_threads, user_api="blas"):
            return ranking_metrics_at_k(model, given, wanted, 20, False, own_threads)["ndcg"]

    def recorded(name, function):
        start = time.process_time()
        ndcg[name] = function()
        cpu[name] = min(cpu.get(name, np.inf), time.process_time() - start)

    settings = {
        f"implicit_{own}_blas_{blas}": partial(theirs, own, blas)
        for own, blas in product({1, threads}, repeat=2)
    }
    runs = {
        name: partial(recorded, name, function) for name, function in ({"hopscope": ours} | settings).items()
    }
    seconds = best_seconds(3, **runs)
    fastest = min(settings, key=seconds.get)
    return {f"{name}_seconds": value for name, value in seconds.items()} | {
        "speedup_over_fastest_implicit": seconds[fastest] / seconds["hopscope"],
        "cpu_speedup_over_leanest_implicit": min(cpu[name] for name in settings) / cpu["hopscope"],
        "ndcg_difference_from_implicit": ndcg["hopscope"] - ndcg[fastest],
    }


def million_lists():
    """A million lists of 20 over 100,000 items, from DataFrames to the means. Each side has a process."""
    figures = {}
    for name, measure in (("hopscope", _by_hopscope), ("trec_eval", _by_trec_eval)):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            figures[name] = pool.submit(_timed_on_lists, measure).result()
    ours, theirs = figures.values()
    return {
        f"{name}_{key}": value
        for name, own in figures.items()
        for key, value in own.items()
        if key not in TREC_NAMES
    } | {
        "time_over_trec_eval": ours["seconds"] / theirs["seconds"],
        "cpu_over_trec_eval": ours["cpu_seconds"] / theirs["cpu_seconds"],
        "cpu_over_trec_eval_given_its_dicts": ours["cpu_seconds"] / theirs["evaluating_cpu_seconds"],
        "largest_difference_from_trec_eval": max(abs(ours[key] - theirs[key]) for key in TREC_NAMES),
    }


def served_movies():
    """Fourteen of `implicit`'s models on a time split of MovieTweetings: does the verdict pick the one that
    serves best by `implicit`'s own measure, and what does the mean of item vectors pick?"""
    from implicit.evaluation import ranking_metrics_at_k

    path = SHARED / "data" / "movietweetings" / "ratings.dat"
    rows = pd.read_csv(path, sep="::", engine="python", names=["user", "movie", "rating", "time"])
    train, test, _ = split(rows, by="time", time="time")
    test = test[test["user"].isin(train["user"]) & test["movie"].isin(train["movie"])]
    numbers = {key: pd.Index(train[key].unique()) for key in ("user", "movie")}
    train, test = (
        pd.DataFrame({key: ids.get_indexer(part[key]) for key, ids in numbers.items()})
        for part in (train, test)
    )
    shape = tuple(map(len, numbers.values()))
    given, wanted = (sparse.csr_matrix(_matrix(part, shape)) for part in (train, test))
    with threadpool_limits(1, user_api="blas"):
        models = _implicit_models()
        for model in models.values():
            model.fit(given, show_progress=False)
        served = pd.Series(
            {
                name: ranking_metrics_at_k(model, given, wanted, 20, False)["ndcg"]
                for name, model in models.items()
            }
        )

    items = {name: model.item_factors for name, model in models.items()}
    by_mean = evaluate(train, test, items, baselines={})
    by_users = evaluate(train, test, items, users=models, query="user", baselines={})
    ours = by_users.table.set_index("model")["ndcg"]
    of_means = by_mean.table.groupby("model")["ndcg"].last()
    return {
        "queries": by_users.table["queries"][0],
        "best_serves_at": served.max(),
        "pick_serves_at": served[by_users.verdict.model],
        "pick_by_mean_serves_at": served[by_mean.verdict.model],
        "tau_with_served": kendalltau(served, ours[served.index]).statistic,
        "tau_of_mean_with_served": kendalltau(served, of_means[served.index]).statistic,
        "largest_difference_from_implicit": (ours - served).abs().max(),
    }


def _implicit_models():
    from implicit.cpu.als import AlternatingLeastSquares
    from implicit.cpu.bpr import BayesianPersonalizedRanking
    from implicit.cpu.lmf import LogisticMatrixFactorization

    same = {"random_state": 0, "num_threads": 1}
    models = {
        f"als{size}_{penalty}_{alpha}": AlternatingLeastSquares(size, penalty, alpha, iterations=10, **same)
        for size, (penalty, alpha) in product((16, 64), ((0.1, 1), (10, 10), (100, 10), (30, 40)))
    }
    models |= {f"bpr{size}": BayesianPersonalizedRanking(size, **same) for size in (16, 64, 128)}
    return models | {
        f"lmf{size}": LogisticMatrixFactorization(size, iterations=15, **same) for size in (8, 16, 32)
    }


def _timed_on_lists(measure):
    count, size, random = 1_000_000, 100_000, np.random.default_rng(0)
    starts, steps = random.integers(0, size, (count, 1)), random.integers(1, size // 100, (count, 1))

    def rows(places):
        items = (starts + steps * places) % size
        return pd.DataFrame({"basket": np.repeat(np.arange(count), items.shape[1]), "item": items.ravel()})

    train, test = rows(np.arange(60, 65)), rows(random.integers(0, 20, (count, 1)) + np.array([0, 9, 25]))
    lists = rows(np.arange(20)).assign(rank=np.tile(np.arange(1, 21), count))
    evaluate(train[:500], test[:300], lists={"warm": lists[:2000]}, baselines={})  # compiles the kernel
    start, cpu = time.perf_counter(), time.process_time()
    figures = measure(train, test, lists)
    return figures | {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": time.process_time() - cpu,
        "peak_gb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9,
    }


def _by_hopscope(train, test, lists):
    return (
        evaluate(train, test, lists={"live": lists}, baselines={}).table.iloc[0][list(TREC_NAMES)].to_dict()
    )


def _by_trec_eval(_, test, lists):
    import pytrec_eval

    count, names = test["basket"].nunique(), np.arange(100_000).astype(str).astype(object)
    wanted, listed = (names[part["item"].to_numpy().reshape(count, -1)].tolist() for part in (test, lists))
    scores = np.arange(20.0, 0, -1).tolist()
    relevant = {str(key): dict.fromkeys(items, 1) for key, items in enumerate(wanted)}
    run = {str(key): dict(zip(items, scores, strict=True)) for key, items in enumerate(listed)}
    measures = {key: name.format(k=20) for key, name in TREC_NAMES.items()}
    start = time.process_time()
    found = pytrec_eval.RelevanceEvaluator(relevant, set(measures.values())).evaluate(run).values()
    means = {key: sum(one[name] for one in found) / count for key, name in measures.items()}
    return means | {"evaluating_cpu_seconds": time.process_time() - start}

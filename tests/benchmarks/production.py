"""From a verdict to production on real logs: two weeks of nightly checks, and the promise of `shrink`."""

import time
import warnings
from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse

import hopscope
from tests.datasets import SHARED

DAY, NIGHTS = 86_400, 14


def _ratings():
    path, names = SHARED / "data/movietweetings/ratings.dat", ["user", "film", "rating", "time"]
    return pd.read_csv(path, sep="::", engine="python", names=names, dtype={"user": str, "film": str})


def _playlists():
    rows = pd.read_csv(SHARED / "data/radio/playlists.csv.gz", dtype=str, keep_default_na=False)
    return rows.loc[rows["artist"] != "", ["playlist", "artist"]].drop_duplicates()


def _als(rows, seed, dimensions, epochs=10):
    """Item and user vectors, with the penalty and weight that `method: als` has."""
    from implicit.cpu.als import AlternatingLeastSquares
    from threadpoolctl import threadpool_limits

    (users, user_ids), (items, item_ids) = (pd.factorize(rows.iloc[:, n], sort=True) for n in (0, 1))
    with threadpool_limits(1, user_api="blas"):
        model = AlternatingLeastSquares(
            dimensions, 30, 10, iterations=epochs, num_threads=1, random_state=seed
        )
        model.fit(sparse.csr_matrix((np.ones(len(rows), np.float32), (users, items))), show_progress=False)
    return pd.DataFrame(model.item_factors, item_ids), pd.DataFrame(model.user_factors, user_ids)


def _faults(model, other_run, rows, known):
    items, users = model
    popular = items.index.isin(rows["film"].value_counts().index[:20])
    return {
        "popular_shortened": (items.mul(np.where(popular, 0.2, 1), axis=0), users),
        "new_zeroed": (items.mul(items.index.isin(known), axis=0), users),
        "towers_mixed": (items, other_run[1]),
        "unit_length": (items.div(np.linalg.norm(items, axis=1), axis=0), users),
    }


def check_replay():
    """MovieTweetings from four fifths of its rows on, with ALS trained every night on a new seed.

    Each check is made three ways: by user vectors, with the next three days as held-out rows too, and by
    the dot product of item vectors alone, which cannot see the users' tower.
    """
    warnings.simplefilter("ignore")
    ratings, figures = _ratings(), Counter()
    start = ratings["time"].quantile(0.8)

    def between(first, last):
        return ratings.loc[ratings["time"].between(first, last, "right"), ["user", "film"]]

    first_seeds = [_als(between(0, start), seed, 32) for seed in (100, 101, 102)]
    yesterday = first_seeds[0]
    for night in range(1, NIGHTS + 1):
        now = start + night * DAY
        rows, test = between(0, now), between(now, now + 3 * DAY)
        classes, model = (
            hopscope.proximities(hopscope.network(rows, degree_filter=False)),
            _als(rows, night, 32),
        )

        def checks(baselines, candidate, classes=classes, rows=rows, test=test):
            (*old, new), users = zip(*baselines, candidate, strict=True)
            ways = {
                "users": {"users": users},
                "test": {"users": users, "test": test},
                "items": {"distance": "dot"},
            }
            return {way: hopscope.check(classes, old, new, train=rows, **own) for way, own in ways.items()}

        for way, result in checks([yesterday], model).items():
            figures[f"healthy_pass_of_14_by_{way}"] += result.passed
        if night in (1, NIGHTS):
            other_run = _als(rows, 1000 + night, 32)
            against = {"the_night_before": [yesterday]} | ({"old_seeds": first_seeds} if night > 1 else {})
            for name, baselines in against.items():
                for fault, candidate in _faults(model, other_run, rows, baselines[0][0].index).items():
                    for way, result in checks(baselines, candidate).items():
                        if (fault, way) != ("towers_mixed", "items"):
                            figures[f"night_{night}_{name}_fail_of_11"] += result.outcome == "failed"
                            figures[f"night_{night}_{name}_pass_of_11"] += result.passed
        yesterday = model
    stale = checks(first_seeds, model)
    figures["healthy_undecided_of_3_against_old_seeds"] = sum(
        one.outcome == "undecided" for one in stale.values()
    )
    fit = stale["users"].table.query("measure == 'fit'").iloc[0]
    figures["lead_in_fit_over_old_seeds"] = fit["change"] / fit["baseline"]
    figures["share_of_items_new_in_two_weeks"] = 1 - len(first_seeds[0][0]) / len(model[0])
    return dict(figures)


def _ndcg(export, train, test, k=20):
    """NDCG@k of an export's own products, counted apart from the library's ranking."""
    items, queries = export.items, export.queries.reindex(test.iloc[:, 0].unique()).dropna()

    def marked(rows):
        places = queries.index.get_indexer(rows.iloc[:, 0]), items.index.get_indexer(rows.iloc[:, 1])
        marks = np.zeros((len(queries) + 1, len(items) + 1), bool)  # the spare places take the unknown
        marks[places] = True
        return marks[:-1, :-1]

    scores = np.where(marked(train), -np.inf, queries.to_numpy() @ items.to_numpy().T)
    top = np.argpartition(-scores, k)[:, :k]
    top = np.take_along_axis(top, np.argsort(-np.take_along_axis(scores, top, 1)), 1)
    worth, sizes = 1 / np.log2(np.arange(2, k + 2)), test.iloc[:, 0].value_counts()[queries.index]
    return np.mean(np.take_along_axis(marked(test), top, 1) @ worth / worth.cumsum()[sizes.clip(upper=k) - 1])


def _promise(rows, share, served):
    """Each split's held-out baskets are halved. `shrink` chooses on one half, and the other is fresh."""
    warnings.simplefilter("ignore")
    ratios, savings = [], []
    for seed in range(20):
        train, test, _ = hopscope.split(rows, share=share, seed=seed)
        baskets = test.iloc[:, 0].drop_duplicates().sample(frac=0.5, random_state=seed)
        fresh = test.iloc[:, 0].isin(baskets)
        items, users = _als(train, seed, 64, epochs=6)
        found = hopscope.shrink(train, test[~fresh], items, **served(users))
        exact = hopscope.export(train, items, **served(users))
        ratios.append(_ndcg(found.export, train, test[fresh]) / _ndcg(exact, train, test[fresh]))
        savings.append(found.table["bytes"][0] / found.table["bytes"][found.table["chosen"]].item())
    return {
        "kept_of_20": sum(ratio >= 0.98 for ratio in ratios),
        "worst_fresh_ratio": min(ratios),
        "median_fresh_ratio": np.median(ratios),
        "least_saving": min(savings),
        "median_saving": np.median(savings),
    }


def shrink_promise_radio():
    return _promise(_playlists(), 0.4, lambda users: {"users": users})


def shrink_promise_movies():
    return _promise(_ratings()[["user", "film"]], 0.6, lambda users: {"prior": 1.5})


def shrink_radio():
    """ALS in 128 dimensions, served by its user vectors."""
    warnings.simplefilter("ignore")
    train, test, _ = hopscope.split(_playlists())
    items, users = _als(train, 0, 128, epochs=15)
    start = time.process_time()
    table = hopscope.shrink(train, test, items, users=users).table.set_index("recipe")
    figures = {"cpu_seconds": time.process_time() - start}
    for recipe in ("SQ4", "PQ32x4", table["chosen"].idxmax()):
        figures |= {
            f"{recipe}_{key}": table[key][recipe] for key in ("bytes", "ratio", "ratio_low", "overlap")
        }
    return figures | {"saving": table["bytes"].iloc[0] / table["bytes"][table["chosen"]].item()}


def shrink_300k():
    """300,000 items in 128 dimensions under a prior, with 1,000 queries. The peak includes the input."""
    warnings.simplefilter("ignore")
    random, size = np.random.default_rng(0), 300_000
    # Each cluster of 30 items has four baskets, and the directions fade as those of a factorisation do.
    vectors = random.standard_normal((size, 128), np.float32)
    vectors += np.repeat(random.standard_normal((size // 30, 128), np.float32), 30, axis=0)
    vectors /= np.sqrt(np.arange(1, 129, dtype=np.float32))
    rows = pd.DataFrame({"item": np.tile(np.arange(size), 2)})
    rows.insert(0, "basket", rows["item"] // 30 * 4 + random.integers(0, 4, len(rows)))
    train, test, _ = hopscope.split(rows.drop_duplicates(), share=0.025)
    start = time.process_time()
    found = hopscope.shrink(train, test, vectors, prior=0.1, catalogue=np.arange(size))
    figures = {"items": found.export.index.ntotal, "recipes": len(found.table)}
    return figures | {"cpu_seconds": time.process_time() - start}

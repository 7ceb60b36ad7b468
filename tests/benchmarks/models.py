"""The models on real data: graph_filter beside irspack, texts and blends, direction, and seeds."""

import contextlib
import io
import logging
import time
import warnings
from functools import partial
from statistics import geometric_mean

import numpy as np
import pandas as pd
from scipy import sparse
from threadpoolctl import threadpool_limits

import hopscope
from hopscope.models import registry
from tests.datasets import SHARED

warnings.filterwarnings("ignore", module=__name__)
DATA = SHARED / "data"
LOGS = ("movielens", "radio", "movietweetings", "citeulike")
SPLIT_SEED = 31  # graph_filter was developed on other splits
# Three models' own training would take hours, and node2vec's defaults are DeepWalk.
OTHER_PARAMS = {
    "sdne": {"epochs": 5},
    "item2vec": {"epochs": 2},
    "ordinal": {"steps": 20},
    "node2vec": {"q": 4},
}
_LIKE_FOR_LIKE = (
    "measure == 'ndcg' and model != other_model and tuned == other_tuned and query == other_query "
    "and distance == other_distance"
)


def graph_filter_against_irspack():
    """NDCG@20 of a random fifth of the rows, and CPU seconds on one thread, with tuning on both sides."""
    found = {name: _beside_irspack(name) for name in LOGS}
    figures = {f"{name}_{key}": value for name, own in found.items() for key, value in own.items()}
    means = {key: geometric_mean(own[key] for own in found.values()) for key in ("ndcg_ratio", "speedup")}
    return figures | means


def graph_filter_ten_million():
    """10 million rows of 500,000 users and 100,000 items, with times, from a DataFrame."""
    random, size = np.random.default_rng(0), 10_000_000
    users = np.append(np.arange(500_000), 500_000 * random.random(size - 500_000) ** 2).astype(int)
    tastes = random.integers(2000, size=(500_000, 3))[users, random.integers(3, size=size)]
    rows = pd.DataFrame({"user": users, "item": 50 * tastes + (50 * random.random(size) ** 2).astype(int)})
    rows["timestamp"] = random.integers(1_600_000_000, 1_700_000_000, size)
    start = time.process_time()
    model = hopscope.embed(rows)
    seconds = time.process_time() - start
    return {"cpu_seconds": seconds, "items": len(model.items), "dimensions": model.params["dimensions"]}


def content_and_blend():
    """NDCG@20 by time, with every film on offer: among all films, and among the rare and the new alone."""
    figures = {}
    for name in ("movielens", "movietweetings"):
        train, test, given = hopscope.split(_log(name))
        films = _films(name)
        own, text = hopscope.embed(train), hopscope.embed(train, "content", labels=films)
        models = {
            "filter": own,
            "content": text,
            "blend": hopscope.embed(train, "blend", of={own: 0.7, text: 0.3}),
        }
        result = hopscope.evaluate(train, test, models, given=given, catalogue=films["film"], baselines={})
        for model, rows in result.table.groupby("model"):
            figures[f"{name}_{model}_all"] = rows["ndcg"].max()
        for (model, among), rows in result.slices.query("by == 'among'").groupby(["model", "slice"]):
            figures[f"{name}_{model}_{among}"] = rows["ndcg"].max()
    return figures


def directed_gnutella():
    """NDCG@20 of a fifth of the arcs, with no prior."""
    train, test, _ = hopscope.split(DATA / "formats/p2p-Gnutella08.edgelist", graph=True, directed=True)
    models = {
        name: hopscope.embed(train, name, directed=True) for name in ("svd", "deepwalk_mf", "graph_filter")
    }
    models["undirected_svd"] = hopscope.embed(train, "svd", graph=True, directed=False)
    table = hopscope.evaluate(
        train, test, models, graph=True, directed=True, prior=0, baselines={"popularity": {}}
    ).table
    return table.groupby("model")["ndcg"].max().to_dict()


def two_runs_of_a_model():
    """Of 100 comparisons between two runs with the default number of seeds, how many find a difference."""
    train, test, _ = hopscope.split(_log("radio"))
    genres = pd.read_csv(DATA / "radio/artists.csv").dropna().set_index("artist")["genre"]
    methods = sorted(set(registry.BUILT_IN) - {"blend", "content"})
    return {method: _called_different(method, train, test, genres) for method in methods}


def two_runs_on_a_large_graph():
    """The same on BlogCatalog, which has too many nodes for `prone` and `deepwalk_mf` to be exact."""
    blogs = DATA / "formats/blogcatalog.mat"
    train, test, _ = hopscope.split(blogs, graph=True)
    methods = ("deepwalk_mf", "fastrp", "prone", "spectral", "svd")
    return {method: _called_different(method, train, test, blogs, graph=True) for method in methods}


def _called_different(method, train, test, labels, runs=5, graph=False):
    """Per 100 pairs of runs, by merit in each order, by NDCG in each row, and by micro-F1."""
    seeds = np.arange(runs * (3 if registry.load(method).Params.varies else 1)).reshape(runs, -1)
    embed = partial(hopscope.embed, train, method, graph=graph, **OTHER_PARAMS.get(method, {}))
    models = {f"run {run}": [embed(seed=seed) for seed in own] for run, own in enumerate(seeds)}
    read = hopscope.compare(train if graph else hopscope.network(train), models, targets=2000).comparisons
    ranked = hopscope.evaluate(train, test, models, graph=graph, baselines={}).differences.query(
        _LIKE_FOR_LIKE
    )
    labelled = hopscope.classify(labels, models).differences.query("other != 'majority' != model")
    return 100 * (pd.concat([read["merit_verdict"], ranked["verdict"], labelled["result"]]) != "tied").mean()


def _beside_irspack(name):
    rows = _log(name).iloc[:, :2].drop_duplicates()
    train, test = _random_fifth(rows, SPLIT_SEED)
    test = test[test["user"].isin(train["user"])]
    with threadpool_limits(1):
        hopscope.embed(train.head(1000))  # so that neither side's imports count
        start = time.process_time()
        ours = hopscope.embed(train, "graph_filter")
        seconds = time.process_time() - start
        items, users, their_seconds = _irspack(train)
    models = {"ours": ours, "theirs": items}
    table = hopscope.evaluate(train, test, models, users={"theirs": users}, prior=0, baselines={}).table
    ndcg = table[table["served"]].set_index("model")["ndcg"]
    return {
        "dimensions": ours.params["dimensions"],
        "ndcg": ndcg["ours"],
        "irspack_ndcg": ndcg["theirs"],
        "ndcg_ratio": ndcg["ours"] / ndcg["theirs"],
        "cpu_seconds": seconds,
        "irspack_cpu_seconds": their_seconds,
        "speedup": their_seconds / seconds,
    }


def _irspack(train):
    import optuna
    from irspack import Evaluator, IALSRecommender

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    users, items = (pd.Index(train[column].unique(), name="id") for column in train)

    def matrix(rows):
        places = users.get_indexer(rows["user"]), items.get_indexer(rows["item"])
        return sparse.csr_matrix((np.ones(len(rows), np.float32), places), (len(users), len(items)))

    fitted, hidden, whole = map(matrix, (*_random_fifth(train, 0), train))
    start = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()):
        judge, quiet = Evaluator(hidden, cutoff=20, n_threads=1), logging.getLogger(__name__)
        best, _ = IALSRecommender.tune(
            fitted, judge, n_trials=20, tuning_random_seed=0, logger=quiet, n_threads=1
        )
        model = IALSRecommender(whole, **best | {"n_threads": 1}).learn()
    seconds = time.process_time() - start
    return (
        pd.DataFrame(model.get_item_embedding(), items),
        pd.DataFrame(model.get_user_embedding(), users),
        seconds,
    )


def _random_fifth(rows, seed):
    hidden = np.random.default_rng(seed).random(len(rows)) < 0.2
    return rows[~hidden], rows[hidden]


def _log(name):
    columns = ["user", "item", "rating", "timestamp"]
    if name == "movielens":
        rows = pd.read_csv(DATA / "movielens/ratings.csv", names=columns, header=0).query("rating >= 4")
    elif name == "movietweetings":
        rows = pd.read_csv(DATA / "movietweetings/ratings.dat", sep="::", engine="python", names=columns)
    elif name == "radio":
        rows = pd.read_csv(DATA / "radio/playlists.csv.gz", usecols=[0, 2]).dropna()
    else:
        rows = pd.concat(pd.read_csv(DATA / f"citeulike/{part}.csv.gz") for part in ("train", "test"))
    return rows.set_axis(columns[: rows.shape[1]], axis=1).drop(columns="rating", errors="ignore")


def _films(name):
    columns = ["film", "title", "genres"]
    if name == "movielens":
        return pd.read_csv(DATA / "movielens/movies.csv", names=columns, header=0)
    return pd.read_csv(DATA / "movietweetings/movies.dat", sep="::", engine="python", names=columns)

"""The compiled skip-gram trainer against gensim, on the same walks of real networks."""

import time

import numpy as np
import pandas as pd
from scipy import sparse

import hopscope
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.models.base import Training
from hopscope.models.walks import deepwalk
from hopscope.models.walks.sampling import make_walks
from tests.datasets import SHARED, golden_network


def skipgram_speed():
    """Tokens per second on `movies` at the default parameters: the best of three interleaved runs."""
    network = golden_network("movies")
    training = with_walks(network, deepwalk.Params(), seed=0)
    runs = {
        "gensim": deepwalk.Params(epochs=1, trainer="gensim"),
        "compiled": deepwalk.Params(epochs=4, trainer="compiled"),
        "compiled_two_threads": deepwalk.Params(epochs=4, trainer="compiled", threads=2),
    }
    speeds = dict.fromkeys(runs, 0.0)
    for _ in range(3):
        for name, params in runs.items():
            start = time.perf_counter()
            deepwalk.embed(training, params)
            speeds[name] = max(
                speeds[name], params.epochs * training.walks.size / (time.perf_counter() - start)
            )
    return {f"{name}_tokens_per_second": speed for name, speed in speeds.items()} | {
        "speedup_over_gensim": speeds["compiled"] / speeds["gensim"],
        "speedup_on_two_threads": speeds["compiled_two_threads"] / speeds["compiled"],
    }


def skipgram_quality():
    """I by each trainer, as the mean of three seeds, at walk_length 20, window 10 and 5 epochs."""
    figures = {}
    for dataset in ("movies", "radio"):
        network = golden_network(dataset)
        classes = hopscope.proximities(network.adjacency)
        means = {}
        for trainer in ("gensim", "compiled"):
            params = deepwalk.Params(walk_length=20, epochs=5, trainer=trainer)
            embeddings = (deepwalk.embed(with_walks(network, params, seed), params) for seed in range(3))
            means[trainer] = np.mean([scores(classes, embedding.vectors) for embedding in embeddings], axis=0)
            figures |= {
                f"{dataset}_{trainer}_I_{order}": float(value)
                for order, value in zip("SPH", means[trainer], strict=True)
            }
        figures[f"{dataset}_largest_I_difference"] = float(abs(means["gensim"] - means["compiled"]).max())
    return figures


def skipgram_long_training():
    """I by each trainer on `radio` at the paper's 100 epochs, where a slight bias has time to add up."""
    network = golden_network("radio")
    classes = hopscope.proximities(network.adjacency)
    training = with_walks(network, deepwalk.Params(), seed=0)
    figures = {}
    for trainer in ("gensim", "compiled"):
        values = scores(
            classes, deepwalk.embed(training, deepwalk.Params(epochs=100, trainer=trainer)).vectors
        )
        figures |= {f"{trainer}_I_{order}": float(value) for order, value in zip("SPH", values, strict=True)}
    return figures


def skipgram_epochs():
    """DeepWalk's mean I, its NDCG of held-out edges, and its micro-F1, by the number of epochs."""
    data = SHARED / "data"
    graphs = {
        "airports": (read_graph([data / "formats/europe-airports.edgelist"]), None),
        "radio": (golden_network("radio"), None),
        "ppi": (read_graph([data / "labelled/PPI.ungraph"]), data / "labelled/PPI.cmty"),
    }
    figures = {}
    for name, (network, labels) in graphs.items():
        upper = sparse.triu(network.adjacency, format="coo")
        edges = pd.DataFrame({"source": network.ids[upper.row], "target": network.ids[upper.col]})
        train, test, _ = hopscope.split(edges.assign(weight=upper.data), graph=True)
        part = as_network(train)
        training, classes = with_walks(part, deepwalk.Params(), seed=0), hopscope.proximities(part.adjacency)
        for epochs in (1, 2, 5, 10, 30):
            values = deepwalk.embed(training, deepwalk.Params(epochs=epochs, trainer="compiled")).vectors
            vectors = {"deepwalk": pd.DataFrame(values, pd.Index(part.ids, name="id"))}
            found = hopscope.evaluate(train, test, vectors, graph=True, baselines={}).table
            figures[f"{name}_{epochs}_I"] = scores(classes, values).mean()
            figures[f"{name}_{epochs}_ndcg"] = found["ndcg"].max()
            if labels:
                found = hopscope.classify(labels, vectors, table_format="lines").table.set_index("model")
                figures[f"{name}_{epochs}_micro_f1"] = found.loc["deepwalk", "micro_f1"]
    return figures


def with_walks(network, params, seed):
    return Training(network, seed, make_walks(network, params.walk_settings(), seed))


def scores(classes, vectors):
    table = hopscope.score(classes, vectors, permutations=0, bootstrap=0).table
    return table.set_index("order").loc[["S", "P", "H"], "I"].to_numpy(float)

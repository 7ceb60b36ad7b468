"""Whether the verdict for reading distances refuses junk, ignores bystanders, and sees damage."""

import time
import warnings
from functools import cache
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd

import hopscope
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.measures.interpretability.by_degree import knows_only_degree
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from hopscope.models.base import Training
from hopscope.models.walks import deepwalk
from hopscope.uses.reading.results import rank_models
from tests.bystanders import changed_pairs, degree_vectors, scored, smoothed_noise
from tests.datasets import SHARED, golden_network, svd_vectors

FILES = {
    "airports": "europe-airports.edgelist",
    "politician": "politician_edges.csv",
    "gnutella": "p2p-Gnutella08.edgelist",
    "facebook": "facebook_edges.csv",
}
DRAWS = {
    "radio": 100,
    "attachment": 100,
    "partition": 100,
    "politician": 100,
    "gnutella": 100,
    "facebook": 10,
}


@cache
def _network(name):
    if name in FILES:
        return read_graph([SHARED / "data" / "formats" / FILES[name]])
    if name == "attachment":
        return as_network(nx.barabasi_albert_graph(1500, 2, seed=0))
    if name == "partition":
        return as_network(nx.planted_partition_graph(15, 100, 0.04, 0.0005, seed=0))
    return golden_network(name)


def _classes(name):
    """A network's classes. The largest is measured from a sample, which takes a tenth of the time."""
    return hopscope.proximities(_network(name).adjacency, targets=2000 if name == "facebook" else "auto")


def _deepwalk(network):
    params = deepwalk.Params(trainer="compiled", epochs=1, walk_length=30, window=5)
    return deepwalk.embed(Training(network, 0), params).vectors


def _swapped(vectors, percent, random):
    rows, damaged = random.permutation(len(vectors))[: len(vectors) * percent // 100], vectors.copy()
    damaged[rows] = vectors[np.roll(rows, 1)]
    return damaged


def bystanders():
    """Random pairs within random sets of embeddings, each compared within its set and on its own."""
    figures = {}
    for name in ("airports", "radio", "politician", "gnutella"):
        network, random = _network(name), np.random.default_rng(0)
        svd = svd_vectors(network, 32)
        pool = {
            "svd": svd,
            "smoothed": smoothed_noise(network, seed=0),
            "damaged": _swapped(svd, 30, random),
            "noise": random.standard_normal(svd.shape),
            "degree": degree_vectors(network.degrees),
            "partial": np.where(random.random((len(svd), 1)) < 0.1, np.nan, svd),
            "collapsed": np.ones_like(svd),
        }
        scores, tried, changed = scored(_classes(name), pool), 0, 0
        for _ in range(10):
            members = random.permutation(list(pool))[: random.integers(3, len(pool) + 1)]
            pairs = list(combinations(members[:3], 2))
            tried += len(pairs)
            changed += len(changed_pairs(scores[scores["model"].isin(members)], pairs))
        figures |= {f"{name}_pairs": tried, f"{name}_pairs_changed": changed}
    return figures


def degree_only():
    """Vectors made from the degree, each as the only candidate; and real embeddings under every distance."""
    figures = {}
    for name in ("airports", "radio", "politician", "gnutella", "facebook"):
        network, classes, random = _network(name), _classes(name), np.random.default_rng(0)
        plain = degree_vectors(network.degrees)
        junk = {
            ("quarter circle", "cosine"): plain,
            ("quarter circle", "dot"): plain,
            ("half circle of summed weights", "cosine"): degree_vectors(network.adjacency.sum(axis=1), np.pi),
            ("noisy", "cosine"): np.hstack([plain, 0.03 * random.standard_normal((len(plain), 14))]),
            ("the degree itself", "euclidean"): np.log(network.degrees)[:, None],
        }
        verdicts = [
            rank_models(scored(classes, {kind: vectors}, distance, seed=seed)).decision.pick
            for seed, ((kind, distance), vectors) in enumerate(junk.items())
        ]
        figures |= {f"{name}_junk": len(junk), f"{name}_junk_chosen": sum(map(bool, verdicts))}
        if name in ("radio", "politician"):
            real = {"svd": svd_vectors(network), "deepwalk": _deepwalk(network)}
            scores = pd.concat(
                scored(classes, real, distance, seed=seed)
                for seed, distance in enumerate(["cosine", "euclidean", "dot"])
            )
            cautioned = scores[["degree_only" in codes for codes in scores["cautions"]]]
            figures[f"{name}_real"] = len(scores.drop_duplicates(["model", "distance"]))
            figures[f"{name}_real_cautioned"] = len(cautioned.drop_duplicates(["model", "distance"]))
            figures[f"{name}_share_of_scoring_time"] = _share_of_time(classes, real["svd"])
    return figures


def _share_of_time(classes, vectors):
    """The test for knowing only the degree, as a share of a whole score's CPU time."""
    start = time.process_time()
    _, subject = score_vectors(classes, vectors, "cosine", ScoreSettings())
    scored_at = time.process_time()
    knows_only_degree(subject)
    return (time.process_time() - scored_at) / (scored_at - start)


def noise_verdicts():
    """Half of the draws are standard normal, and half are SVD's rows in random order."""
    warnings.simplefilter("ignore")
    figures = {}
    for name, draws in DRAWS.items():
        classes, svd = hopscope.proximities(_network(name).adjacency), svd_vectors(_network(name), 32)
        recommended = passed = 0
        for seed in range(draws):
            random = np.random.default_rng(seed)
            vectors = random.permutation(svd) if seed % 2 else random.standard_normal(svd.shape)
            result = hopscope.score(classes, vectors, seed=seed)
            named = pd.notna(result.verdicts["model"].item())
            recommended += named
            passed += named or not all("at_chance" in codes for codes in result.table["cautions"])
        figures |= {
            f"{name}_draws": draws,
            f"{name}_recommended": recommended,
            f"{name}_passed_somewhere": passed,
        }
        print(f"  {name}: {passed} of {draws}", flush=True)
    return figures


def damage_ladder():
    warnings.simplefilter("ignore")
    figures = {}
    for name in DRAWS:
        network, random = _network(name), np.random.default_rng(0)
        classes, trained = _classes(name), {"svd": svd_vectors(network), "deepwalk": _deepwalk(network)}
        for model, intact in trained.items():
            ladder = {"two dimensions": intact[:, :2]}
            ladder |= {str(percent): _swapped(intact, percent, random) for percent in (60, 30, 10)}
            found = hopscope.compare(classes, ladder | {"intact": intact}).verdicts.iloc[0]
            figures[f"{name}_{model}_intact_first"] = found["model"] == "intact"
            figures[f"{name}_{model}_tied"] = len(found["tied"])
            print(f"  {name}, {model}: {found['sentence']}", flush=True)
    return figures

"""Whether the verdict for reading distances refuses noise, and tells an embedding from its damaged forms."""

import warnings
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd

import hopscope
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.models.base import Training
from hopscope.models.walks import deepwalk
from tests.datasets import SHARED, golden_network, svd_vectors

FILES = {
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
        classes = hopscope.proximities(network.adjacency)
        params = deepwalk.Params(trainer="compiled", epochs=1, walk_length=30, window=5)
        trained = {
            "svd": svd_vectors(network),
            "deepwalk": deepwalk.embed(Training(network, 0), params).vectors,
        }
        for model, intact in trained.items():
            ladder = {"two dimensions": intact[:, :2]}
            for percent in (60, 30, 10):
                rows = random.permutation(len(intact))[: len(intact) * percent // 100]
                ladder[str(percent)] = intact.copy()
                ladder[str(percent)][rows] = intact[np.roll(rows, 1)]
            found = hopscope.compare(classes, ladder | {"intact": intact}).verdicts.iloc[0]
            figures[f"{name}_{model}_intact_first"] = found["model"] == "intact"
            figures[f"{name}_{model}_tied"] = len(found["tied"])
            print(f"  {name}, {model}: {found['sentence']}", flush=True)
    return figures

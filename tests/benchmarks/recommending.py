"""Held-out quality on the real datasets: the published CiteULike recalls, and what predicts quality."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from hopscope.config.datasets import KINDS
from hopscope.data.baskets import filtered_baskets
from hopscope.data.build import filter_degrees, pairs_from_baskets
from hopscope.data.edge_splits import split_edges
from hopscope.data.funnel import Funnel
from hopscope.data.holdout import Holdout
from hopscope.data.splits import own_split, split_baskets
from hopscope.io.graphs.readers import read_graph
from hopscope.measures.retrieval.baselines import retrieve_baselines
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.queries import basket_queries, edge_queries
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from hopscope.models import registry
from hopscope.models.base import Training
from hopscope.models.walks.sampling import write_walks
from hopscope.pipeline.inputs import read_interactions
from hopscope.pipeline.training import train
from hopscope.proximity.passes import pair_classes
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.recommending.comparison import Comparison
from tests.datasets import ROOT, SHARED
from tests.workflows import Project

# Recall@50, from Dacrema, Boglio, Cremonesi and Jannach (TOIS 2021).
PUBLISHED = {"popularity": 0.0040, "pure_svd": 0.0715, "als": 0.0779, "ease": 0.0839}
WALKS = {"trainer": "compiled", "epochs": 2, "walk_length": 40}
MODELS = {
    "svd_16": ("svd", {"dimensions": 16}),
    "svd": ("svd", {}),
    "spectral": ("spectral", {}),
    "deepwalk": ("deepwalk", WALKS | {"window": 10}),
    "deepwalk_2": ("deepwalk", WALKS | {"window": 2}),
    "node2vec": ("node2vec", WALKS | {"window": 5, "p": 0.25, "q": 4}),
    "sdne": ("sdne", {"epochs": 10, "layers": [256], "device": "cpu"}),
    "ordinal": ("ordinal", {"steps": 100, "device": "cpu"}),
    "als": ("als", {"epochs": 10}),
    "item2vec": ("item2vec", {"epochs": 5, "window": 5}),
    "pure_svd": ("pure_svd", {}),
}
PREDICTORS, OUTCOMES = ["I", "placement", "MAP"], ["ndcg", "ndcg_with_prior", "matched_auc"]


def citeulike_recalls():
    folder = SHARED / "data" / "citeulike"
    holdout = {"path": str(folder / "test.csv.gz"), "k": 50, "prior": 0}
    dataset = {"kind": "baskets", "path": str(folder / "train.csv.gz"), "holdout": holdout}
    grid = {"regularization": [1, 10], "alpha": [30]}
    config = {
        "distances": ["dot"],
        "select_by": "recall",
        "datasets": {"citeulike": dataset | {"columns": {"basket": "user", "item": "article"}}},
        "models": {
            "pure_svd": {"method": "pure_svd", "dimensions": 350},
            "als": {"method": "als", "dimensions": 200, "regularization": 10, "alpha": 30, "grid": grid},
        },
    }
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        project.run(config)
        recalls = project.table("retrieval").set_index("model")["recall"]
    return recalls.to_dict() | {
        f"{name}_minus_published": recalls[name] - PUBLISHED[name] for name in PUBLISHED
    }


def predictors_radio():
    return _predictors("radio")


def predictors_movies():
    return _predictors("movies")


def predictors_movielens():
    return _predictors("movielens")


def predictors_politician():
    return _predictors("politician")


def predictors_citeulike():
    return _predictors("citeulike")


def _predictors(name):
    """Spearman's ρ across models, under cosine, between each score of the training network and each measure
    on a random held-out fifth. Every model's figures go to results/bench/predictors_NAME.csv."""
    network, baskets, queries = _training_part(name)
    classes, settings = pair_classes(network, ProximitySettings()), RetrievalSettings()
    untuned = RetrievalSettings(baselines={name: {} for name in settings.baseline_grids(queries.traits)})
    scores, results = {}, [retrieve_baselines(queries, untuned)]
    for model, (method, keys) in MODELS.items():
        params = registry.load(method).Params(**{"dimensions": 64} | keys)
        if baskets is None and "baskets" in params.needs:
            continue
        trained = train(method, params, Training(network, 0, _walks(network, params), baskets, classes))
        ids = network.ids if trained.ids is None else trained.ids
        nodes, plain = trained.vectors[: len(network.ids)], ScoreSettings(permutations=0, bootstrap=0)
        scores[model] = score_vectors(classes, nodes, "cosine", plain)[0][PREDICTORS].mean(skipna=False)
        results.append(retrieve(queries, ids, trained.vectors, "cosine", settings).assign(model=model))
    found = Comparison(queries, results, settings).table.set_index("model")
    table = found.loc[~found["tuned"], ["ndcg", "matched_auc", "offerable"]].join(pd.DataFrame(scores).T)
    table["ndcg_with_prior"] = found.loc[found["tuned"], "ndcg"]
    table.to_csv(Path("results/bench") / f"predictors_{name}.csv")

    figures = {"queries": len(queries.keys), "nodes": len(network.ids), "catalogue": len(queries.counts)}
    of_network = [model for model in scores if "baskets" not in registry.load(MODELS[model][0]).Params.needs]
    for group, models in (("all", list(scores)), ("network_models", of_network)):
        ranked = table.loc[models].corr(method="spearman")
        figures |= {f"{group}_{one}_{other}": ranked[one][other] for one in PREDICTORS for other in OUTCOMES}
    return figures


def _training_part(name):
    if name == "politician":
        split = split_edges(read_graph([SHARED / "data" / "formats" / "politician_edges.csv"]), Holdout())
        return split.train, None, edge_queries(split.train, split.wanted)
    funnel = Funnel()
    if name == "citeulike":  # with its own split, in which ten articles a reader make few pairs twice
        dataset = KINDS["baskets"](kind="baskets", path="-", columns={"basket": 0, "item": 1}, min_count=1)
        files = (SHARED / "data" / name / f"{part}.csv.gz" for part in ("train", "test"))
        split = own_split(*(read_interactions([file], dataset, None, funnel) for file in files))
    else:
        keys = yaml.safe_load((SHARED / "examples" / "golden.yaml").read_text())["datasets"][name]
        dataset = KINDS[keys["kind"]](**keys)
        split = split_baskets(
            read_interactions([ROOT / keys["path"]], dataset, None, funnel), Holdout(by="random")
        )
    baskets = filtered_baskets(split.train, dataset, funnel)
    network = filter_degrees(pairs_from_baskets(baskets, dataset.min_count, funnel), dataset, funnel)[0]
    return network, baskets, basket_queries(baskets, split.given, split.wanted)


def _walks(network, params):
    if (settings := params.walk_settings()) is None:
        return None
    walks = np.empty((len(network.ids) * settings.walks_per_node, settings.walk_length), np.uint32)
    write_walks(network, settings, 0, walks)
    return walks

"""Node classification on the real networks: the published figures, and how often luck gets a verdict."""

import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize

import hopscope
from tests.datasets import SHARED
from tests.workflows import Project

DATA = SHARED / "data"
PUBLISHED = {"deepwalk_mf": 0.425, "prone": 0.412}  # micro-F1 on BlogCatalog, from Cen et al. (WWW 2023)
SEEDS = 15  # they make 105 pairs


def blogcatalog_published():
    """Micro-F1 from the workflow, with each model at its defaults."""
    path = str(DATA / "formats" / "blogcatalog.mat")
    dataset = {"kind": "edges", "path": path, "labels": {"path": path}, "classification": True}
    models = {method: {"method": method} for method in (*PUBLISHED, "fastrp")}
    config = {"targets": 100, "seeds": [0], "datasets": {"blogcatalog": dataset}, "models": models}
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch))
        project.run(config, "--until", "summarise")
        micro = project.table("classification").set_index("model")["micro_f1"]
    return micro.to_dict() | {f"{name}_minus_published": micro[name] - PUBLISHED[name] for name in PUBLISHED}


def classifying_noise():
    """Of 100 sets of random vectors, how many are chosen when each is the only embedding."""
    figures = {}
    for name, labels in {
        "twitch": _labels("twitch"),
        "balanced_60": np.arange(60) % 2,
        "balanced_1000": np.arange(1000) % 2,
    }.items():
        nodes = len(labels) if isinstance(labels, np.ndarray) else 7126
        draws = (np.random.default_rng(seed).standard_normal((nodes, 32)) for seed in range(100))
        figures[f"{name}_chosen"] = sum(
            _classify(labels, {"noise": one}).verdict.model == "noise" for one in draws
        )
    return figures


def classifying_seeds():
    """Of the 105 pairs of 15 seeds of one model, how many are called different."""
    trials = {
        "twitch_deepwalk": ("twitch", "deepwalk", {"trainer": "compiled", "epochs": 1, "walk_length": 10}),
        "twitch_fastrp": ("twitch", "fastrp", {}),
        "twitch_fastrp_16_dimensions": ("twitch", "fastrp", {"dimensions": 16}),
        "lastfm_fastrp": ("lastfm", "fastrp", {}),
    }
    figures = {}
    for trial, (name, method, keys) in trials.items():
        edges = DATA / "labelled" / f"{name}_edges.csv"
        seeds = {
            str(seed): hopscope.embed(edges, method, graph=True, seed=seed, **keys) for seed in range(SEEDS)
        }
        pairs = _classify(_labels(name), seeds).differences
        pairs = pairs[pairs["model"].isin(seeds) & pairs["other"].isin(seeds)]
        figures[f"{trial}_different"] = (pairs["result"] == "better").sum()
    return figures


def classifying_many_labels():
    """CPU seconds for 10 and for 100 labels of 10,000 nodes, and micro-F1's distance from scikit-learn's.

    Its regressions are run to convergence, since its default tolerance stops short for a rare label.
    """
    figures = {}
    for count in (10, 100):
        random = np.random.default_rng(count)
        classes = random.choice(count, 10_000, p=random.dirichlet(np.full(count, 2)))
        vectors = random.standard_normal((10_000, 128)) + 0.3 * random.standard_normal((count, 128))[classes]
        seconds = []
        for _ in range(3):
            start = time.process_time()
            micro = _classify(classes, {"mine": vectors}).table.set_index("model")["micro_f1"]["mine"]
            seconds.append(time.process_time() - start)
        figures[f"{count}_labels_seconds"], start = min(seconds), time.process_time()
        figures[f"{count}_labels_minus_scikit_learn"] = micro - _scikit_learns_micro_f1(classes, vectors)
        figures[f"{count}_labels_scikit_learn_seconds"] = time.process_time() - start
    return figures | {"ratio": figures["100_labels_seconds"] / figures["10_labels_seconds"]}


def _scikit_learns_micro_f1(classes, vectors):
    order, right = np.argsort(np.arange(len(classes)).astype(str)), []
    features, classes = normalize(vectors - vectors.mean(axis=0))[order], classes[order]
    for split in range(10):
        known, tested = np.split(np.random.default_rng(split).permutation(len(classes)), 2)
        fitted = OneVsRestClassifier(LogisticRegression(tol=1e-7)).fit(features[known], classes[known])
        right.append(fitted.score(features[tested], classes[tested]))
    return np.mean(right)


def _labels(name):
    return DATA / "labelled" / f"{name}_target.csv"


def _classify(labels, embeddings):
    with warnings.catch_warnings(action="ignore"):
        return hopscope.classify(labels, embeddings)

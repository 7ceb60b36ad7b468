"""What a `python` model is given, and models that are made of texts or of other models."""

import json
import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.config.parsing import parse_config
from hopscope.core.errors import InputError
from hopscope.io.store.written import LISTING
from hopscope.pipeline.plan import Plan
from tests.datasets import ROOT
from tests.models.shoppers import shoppers, titles
from tests.models.test_directed import relay
from tests.workflows import Project

MODULE = """
import numpy as np


def pure_svd(baskets, dimensions):
    return np.linalg.svd(baskets.toarray(), full_matrices=False)[2][:dimensions].T


def two_sides(adjacency):
    sources, _, targets = np.linalg.svd(adjacency.toarray())
    return targets[:4].T, sources[:, :4]


def memorise(adjacency, ids, features, labels):
    assert (features[:, 0] == np.array(ids, float)).all()
    vectors = np.random.default_rng(0).normal(0, 0.1, (len(ids), 5))
    vectors[[ids.index(node) for node in labels["id"]], labels["label"].astype(int)] = 1
    return vectors
"""
ROWS = {"kind": "baskets", "path": "rows.csv", "columns": {"basket": "user", "item": "item"}}
TITLES = {"path": "titles.csv", "columns": {"item": "item", "name": "title"}}


def write_inputs(folder):
    shoppers(240).to_csv(folder / "rows.csv", index=False)
    titles().to_csv(folder / "titles.csv", index=False)
    relay().to_csv(folder / "arcs.csv", index=False)
    nodes = np.arange(90)
    parts = {"id": nodes, "label": nodes % 5, "split": np.where(nodes < 30, "train", "test")}
    pd.DataFrame(parts).to_csv(folder / "labels.csv", index=False)
    np.save(folder / "features.npy", np.column_stack([nodes, np.ones(90)]))
    (folder / "own_models.py").write_text(MODULE)
    (lightgcn,) = re.findall(
        r"```python\n(# lightgcn\.py.*?)```", (ROOT / "docs/models.md").read_text(), re.S
    )
    (folder / "lightgcn.py").write_text(lightgcn)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("own"))
    write_inputs(project.folder)
    of_rows = {
        "own_svd": {"method": "python", "function": "own_models:pure_svd", "dimensions": 6},
        "pure_svd": {"method": "pure_svd", "dimensions": 6},
        "lightgcn": {"method": "python", "function": "lightgcn:train", "dimensions": 8, "steps": 60},
        "text": {"method": "content", "columns": ["title", "shelf"]},
        "both": {"method": "blend", "of": {"filter": 0.7, "text": 0.3}},
    }
    of_arcs = {
        "svd": {"method": "svd", "dimensions": 4},
        "memory": {"method": "python", "function": "own_models:memorise"},
    }
    models = {"sides": {"method": "python", "function": "own_models:two_sides"}} | {
        name: model | {"datasets": [dataset]}
        for dataset, own in {"rows": of_rows, "arcs": of_arcs}.items()
        for name, model in own.items()
    }
    labels = {"path": "labels.csv", "columns": {"item": "id", "group": "label", "split": "split"}}
    arcs = {
        "kind": "edges",
        "path": "arcs.csv",
        "directed": True,
        "features": "features.npy",
        "labels": labels,
    }
    project.run(
        {
            "seeds": [0],
            "export": True,
            "datasets": {
                "rows": ROWS | {"holdout": True, "labels": TITLES, "degree_filter": False},
                "arcs": arcs | {"holdout": True, "classification": True},
            },
            "models": models | {"filter": {"method": "graph_filter", "dimensions": 8}},
        }
    )
    return project


def stored(project, dataset, model):
    (path,) = (project.folder / "results/embeddings" / dataset / model).glob("*/seed=0.npz")
    return path


def test_a_users_pure_svd_equals_the_built_in_one(project):
    table = project.table("retrieval").set_index("model")[["prior", "ndcg", "recall"]]
    np.testing.assert_allclose(table.loc["own_svd"], table.loc["pure_svd"], atol=1e-6)


def test_the_manuals_lightgcn_is_tested_with_its_users_and_beats_popularity(project):
    table = project.table("retrieval").query("dataset == 'rows'")
    (served,) = table.query("model == 'lightgcn' and query == 'user'")["ndcg"]
    assert served > 1.5 * table.query("model == 'popularity'")["ndcg"].item()
    assert not table["seen"].any()


def test_source_vectors_are_tested_on_arcs_and_taken_for_no_baskets(project):
    table = project.table("retrieval").query("model == 'sides' and query == 'user'")
    assert table["dataset"].tolist() == ["arcs"]


def test_a_model_that_memorises_the_training_labels_is_at_chance(project):
    scores = project.table("classification").set_index("model")["micro_f1"]
    assert scores["memory"] < 0.35 < 0.9 < scores["svd"]


def test_arcs_keep_their_direction_for_link_prediction_alone(project):
    assert "user_vectors" in np.load(stored(project, "arcs+train", "svd"))
    assert "user_vectors" not in np.load(stored(project, "arcs", "svd"))
    served = project.table("retrieval").query("dataset == 'arcs' and served").groupby("model")["recall"].max()
    assert served[["svd", "filter"]].min() > 0.95


def test_vectors_from_files_have_seeds(tmp_path):
    write_inputs(tmp_path)
    groups, random = np.eye(5)[np.arange(90) % 5], np.random.default_rng(0)
    runs = [groups + random.normal(0, noise, groups.shape) for noise in (0.1, 0.5, 2)]
    for seed, vectors in enumerate(runs):
        np.save(tmp_path / f"run{seed}.npy", vectors)
    labels = {"path": "labels.csv", "columns": {"item": "id", "group": "label", "split": "split"}}
    config = {
        "datasets": {"arcs": {"kind": "edges", "path": "arcs.csv", "labels": labels, "classification": True}},
        "models": {"theirs": {"method": "file", "path": "run{seed}.npy"}},
    }
    project = Project(tmp_path)
    assert "run3.npy" in project.run(config | {"seeds": [2, 3]}, succeeds=False).stderr
    project.run(config)
    found = project.table("classification").set_index("model").loc["theirs"]
    expected = (
        hopscope.classify(tmp_path / "labels.csv", {"theirs": runs}).table.set_index("model").loc["theirs"]
    )
    assert (found["seeds"], found["micro_f1"]) == (3, pytest.approx(expected["micro_f1"]))


def test_a_directed_pick_is_served_as_trained_on_all_arcs(tmp_path):
    project, arcs = Project(tmp_path), relay()
    arcs.to_csv(tmp_path / "arcs.csv", index=False)
    nx.to_pandas_edgelist(nx.ring_of_cliques(12, 12)).to_csv(tmp_path / "plain.csv", index=False)
    graph = {"kind": "edges", "holdout": {"baselines": {}}}
    datasets = {
        "arcs": graph | {"path": "arcs.csv", "directed": True},
        "plain": graph | {"path": "plain.csv"},
    }
    models = {"svd": {"method": "svd", "dimensions": 12}}
    targets = [f"results/serving/{name}/{LISTING}" for name in datasets]
    project.run({"export": True, "datasets": datasets, "models": models}, "--", *targets)

    records = {name: (tmp_path / "results/serving" / name / "query.json").read_text() for name in datasets}
    served = {
        name: np.load(tmp_path / "results" / json.loads(records[name])["embedding"]) for name in datasets
    }
    whole = hopscope.embed(arcs, "svd", directed=True, dimensions=12)
    expected = whole.users.loc[served["arcs"]["user_ids"]] @ whole.items.loc[served["arcs"]["ids"]].T
    np.testing.assert_allclose(
        served["arcs"]["user_vectors"] @ served["arcs"]["vectors"].T, expected, atol=1e-4
    )
    np.testing.assert_array_equal(
        served["plain"]["vectors"], np.load(stored(project, "plain", "svd"))["vectors"]
    )


def test_a_blend_is_tested_with_parts_that_never_saw_the_test(project):
    parts = {stored(project, "rows+train", "filter"): 0.7, stored(project, "rows", "text"): 0.3}
    expected = hopscope.embed(shoppers(240), "blend", of=parts).items
    found = np.load(stored(project, "rows+train", "both"))
    np.testing.assert_allclose(
        abs(found["vectors"]).sum(axis=1), expected.loc[found["ids"]].abs().sum(axis=1), rtol=1e-5
    )
    assert not (project.folder / "results/embeddings/rows+train/text").exists()
    assert json.loads(np.load(stored(project, "rows", "filter"))["chosen"].item())["dimensions"] == 8


def plan_of(folder, monkeypatch, models, top=None, **keys):
    write_inputs(folder)
    monkeypatch.chdir(folder)
    return Plan(parse_config({"datasets": {"rows": ROWS | keys}, "models": models} | (top or {})))


def test_only_a_model_that_varies_gets_three_seeds(tmp_path, monkeypatch):
    models = {method: {"method": method} for method in ("svd", "fastrp", "graph_filter")}
    models |= {"steady": {"method": "blend", "of": {"svd": 1, "graph_filter": 1}}}
    models |= {"mixed": {"method": "blend", "of": {"svd": 1, "fastrp": 1}}}
    plan = plan_of(tmp_path, monkeypatch, models)
    seeds = pd.DataFrame(plan.candidates("rows"))["model"].value_counts().to_dict()
    assert seeds == {"svd": 1, "graph_filter": 1, "steady": 1, "fastrp": 3, "mixed": 3}
    parts = plan.model_inputs("rows", "mixed", plan.candidates("rows")[4]["point"], "2")["parts"]
    assert [path[-10:] for path in parts] == ["seed=2.npz", "seed=0.npz"]
    chosen = plan_of(tmp_path, monkeypatch, models, {"seeds": [7]})
    assert {names["seed"] for names in chosen.candidates("rows")} == {7}


@pytest.mark.parametrize(("holdout", "half_life"), [(True, "auto"), ({"by": "random"}, "none")])
def test_the_filter_ignores_time_under_a_random_split(tmp_path, monkeypatch, holdout, half_life):
    plan = plan_of(tmp_path, monkeypatch, {"filter": {"method": "graph_filter"}}, holdout=holdout)
    assert plan.params("rows+train", "filter", "defaults").half_life == half_life


@pytest.mark.parametrize(
    ("model", "named"),
    [
        ({"method": "content"}, "`labels`"),
        ({"method": "python", "function": "own_models:memorise"}, "`features`"),
        ({"method": "blend", "of": {"svd": 1, "svdd": 1}}, "svdd"),
        ({"method": "blend", "of": {"svd": 1, "own": 1}}, "part own"),
        ({"method": "blend", "of": {"svd": 1, "grid": 1}}, "part grid"),
        ({"method": "blend", "of": {"svd": 1, "theirs": 1}}, "train_path"),
    ],
)
def test_what_a_model_lacks_is_refused_before_any_job(tmp_path, monkeypatch, model, named):
    others = {
        "svd": {"method": "svd"},
        "grid": {"method": "svd", "grid": {"dimensions": [2, 3]}},
        "theirs": {"method": "file", "path": "features.npy"},
    }
    with pytest.raises(InputError, match=named):
        plan_of(tmp_path, monkeypatch, others | {"own": model}, holdout=True)

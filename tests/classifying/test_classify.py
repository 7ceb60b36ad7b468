"""Node classification: its protocol, its verdict under attack, and its messages."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize

import hopscope
from hopscope.cli.main import main
from hopscope.io.node_labels import as_node_labels
from hopscope.io.vectors.objects import as_vectors
from hopscope.uses.classifying import USE
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key
from tests.models.graphs import grouped_network
from tests.workflows import Project, playlists_entry, write_playlists

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

NODES = 200
CLASSES = np.arange(NODES) % 2


def noise(seed, nodes=NODES, dimensions=8):
    return np.random.default_rng(seed).standard_normal((nodes, dimensions))


def telling(strength, seed=0):
    return noise(seed) + strength * (CLASSES[:, None] - 0.5)


def by_model(result):
    return result.table.set_index("model")


def test_the_figures_are_those_of_scikit_learn_under_the_published_protocol():
    vectors = noise(0, 120) * np.arange(1, 121)[:, None]
    truth = vectors[:, :3] + 40 * noise(1, 120, 3) > 10
    truth[~truth.any(axis=1), 0] = True
    order = np.argsort(np.arange(120).astype(str))
    features, labels, expected = normalize(vectors - vectors.mean(axis=0))[order], truth[order], []
    for split in range(10):
        known, tested = np.split(np.random.default_rng(split).permutation(120), [36])
        fitted = OneVsRestClassifier(LogisticRegression()).fit(features[known], labels[known])
        places = (-fitted.predict_proba(features[tested])).argsort(axis=1).argsort(axis=1)
        given = places < labels[tested].sum(axis=1, keepdims=True)
        expected.append([f1_score(labels[tested], given, average=way) for way in ("micro", "macro")])
    found = by_model(hopscope.classify(truth, {"mine": vectors}, share=0.3)).loc["mine"]
    assert [found["micro_f1"], found["macro_f1"]] == pytest.approx(np.mean(expected, axis=0), abs=0.002)


def test_a_clear_lead_is_named_and_neither_a_bystander_nor_the_order_of_rows_changes_it():
    pair = {"strong": telling(2), "weak": telling(0.7)}
    alone = hopscope.classify(CLASSES, pair)
    assert (alone.verdict.model, alone.verdict.tied) == ("strong", [])
    assert "label_counts" in alone.verdict.decision.codes
    crowded = hopscope.classify(pd.Series(CLASSES)[::-1], {"junk": noise(5), **pair, "twin": telling(2, 1)})
    pd.testing.assert_frame_equal(
        alone.differences, alone.differences[["model", "other"]].merge(crowded.differences)
    )
    assert {crowded.verdict.model, *crowded.verdict.tied} == {"strong", "twin"}
    assert [one.model for one in crowded.verdict.decision.ranked if one.caveat] == ["junk"]


def test_moving_every_vector_alike_changes_nothing():
    found = by_model(hopscope.classify(CLASSES, {"plain": telling(1), "moved": telling(1) + 50}))["micro_f1"]
    assert found["moved"] == pytest.approx(found["plain"], abs=0.002)


def test_vectors_that_know_nothing_are_never_chosen():
    useless = {f"noise {seed}": noise(seed) for seed in range(6)}
    useless |= {"constant": np.ones((NODES, 2)), "shuffled": np.random.default_rng(0).permutation(telling(3))}
    verdict = hopscope.classify(CLASSES, useless).verdict
    assert verdict.model is None
    assert "at_chance" in verdict.decision.codes
    assert "few_nodes" in hopscope.classify(CLASSES[:12], {"noise": noise(0, 12)}).verdict.decision.codes


def test_equally_good_vectors_are_rarely_called_different():
    pairs = hopscope.classify(CLASSES, {str(seed): telling(0.7, seed) for seed in range(15)}).differences
    pairs = pairs[(pairs["model"] < pairs["other"]) & (pairs["other"] != "majority")]
    assert len(pairs) == 105
    assert (pairs["result"] != "tied").sum() <= 10


def test_models_are_compared_on_the_nodes_that_all_have():
    vectors = {"all": telling(1), "few": dict(enumerate(telling(1)[:80]))}
    result = hopscope.classify(CLASSES, vectors)
    alone = hopscope.classify(CLASSES[:80], {"all": telling(1)[:80]})
    found = by_model(result).loc[["all", "few"]]
    assert found["micro_f1"].tolist() == [by_model(alone)["micro_f1"]["all"]] * 2
    assert found[["nodes", "left_out", "with_vector"]].to_numpy().tolist() == [[80, 120, 1], [80, 120, 0.4]]
    assert (result.verdict.decision.result, result.verdict.decision.reasons[0].code) == ("tied", "left_out")
    assert "120" in result.verdict.alert
    with pytest.raises(hopscope.InputError, match="Leave out few"):
        hopscope.classify(CLASSES, {"all": telling(1), "few": {0: [1, 0], 2: [0, 1]}})


def test_a_rare_class_is_judged_by_roc_auc():
    rare = np.arange(500) % 25 == 0
    vectors = {"good": noise(0, 500) + rare[:, None]} | {str(seed): noise(seed, 500) for seed in range(1, 9)}
    result = hopscope.classify(rare, vectors)
    assert (result.verdict.model, result.verdict.decision.measure) == ("good", "ROC-AUC")
    assert list(result.table["model"][result.table["above_chance"]]) == ["good"]
    order, expected = np.argsort(np.arange(500).astype(str)), []
    features, rare = normalize(vectors["good"] - vectors["good"].mean(axis=0))[order], rare[order]
    for split in range(10):
        known, tested = np.split(np.random.default_rng(split).permutation(500), [250])
        fitted = LogisticRegression().fit(features[known], rare[known])
        expected.append(roc_auc_score(rare[tested], fitted.decision_function(features[tested])))
    assert by_model(result)["roc_auc"]["good"] == pytest.approx(np.mean(expected), abs=0.002)


def classified_grid(points, labels=CLASSES):
    """The table's row for one model with these grid points."""
    data = Dataset(labels=as_node_labels(labels), unfiltered=None)
    candidates = [Candidate(Key("m", point=str(name)), as_vectors(own)) for name, own in points.items()]
    return run(USE, data, candidates, USE.settings()).tables["table"].set_index("model").loc["m"]


def test_a_grid_finds_its_best_point_and_gains_nothing_from_luck():
    found = classified_grid({"weak": telling(0.3), "strong": telling(1.5), "junk": noise(1)})
    assert (found["point"], found["micro_f1"]) == ("strong", classified_grid({"": telling(1.5)})["micro_f1"])
    lucky = {seed: noise(seed, 100) for seed in range(20)}
    best_alone = by_model(hopscope.classify(CLASSES[:100], lucky))["micro_f1"].max()
    found = classified_grid(lucky, CLASSES[:100])
    assert not found["above_chance"]
    assert found["micro_f1"] < best_alone - 0.03


def test_propagation_wins_where_the_edges_follow_the_labels():
    graph = grouped_network(NODES, groups=2).adjacency
    result = hopscope.classify(CLASSES, {"weak": telling(0.7)}, graph)
    assert by_model(result)["micro_f1"]["propagation"] > 0.95
    assert not by_model(result)["above_chance"]["degree"]
    assert result.verdict.model == "propagation"
    assert result.verdict.decision.pick.baseline


def test_vectors_that_know_only_the_degree_lose_to_the_degree():
    activity = np.where(CLASSES, 0.35, 0.2)
    upper = np.triu(np.random.default_rng(0).random((NODES, NODES)) < np.outer(activity, activity), 1)
    graph = sparse.csr_array((upper | upper.T).astype(float))
    angles = 2 * np.log(graph.sum(axis=1))
    assert (
        hopscope.classify(CLASSES, {"hubs": np.c_[np.cos(angles), np.sin(angles)]}, graph).verdict.model
        == "degree"
    )


@pytest.mark.parametrize(
    ("labels", "keys", "cause"),
    [
        ({f"x{node}": node % 2 for node in range(NODES)}, {}, "'mine': no item"),
        (dict(enumerate(CLASSES)), {"graph": pd.DataFrame({"from": ["x", "y"], "to": "z"})}, "graph's ids"),
        (pd.Series(CLASSES, np.arange(NODES) + 1), {}, "counts from 0"),
        (np.zeros(NODES), {}, "the same label"),
        ({}, {}, "no node"),
        (np.arange(NODES), {}, "200 of the 200"),
        (np.arange(NODES) == 0, {}, "1 of the 2"),
        (np.ones((NODES, 2)), {}, "every label"),
        (np.arange(4_200) // 2, {}, "2,100 labels"),
        (CLASSES, {"share": 0.005}, "too few"),
        (CLASSES, {"share": 50}, "share"),
    ],
)
def test_labels_that_cannot_be_classified_are_refused_with_the_cause(labels, keys, cause):
    with pytest.raises(hopscope.InputError, match=cause):
        hopscope.classify(labels, {"mine": dict(enumerate(telling(1)))}, **keys)


def test_a_class_of_one_is_named_once_and_a_baselines_name_is_refused():
    with pytest.warns(UserWarning, match="^1 class .*'7'"):
        assert len(hopscope.classify(np.append(CLASSES[1:], 7), {"a": noise(0), "b": noise(1)}).notes) == 1
    with pytest.raises(hopscope.InputError, match="name of a baseline"):
        hopscope.classify(CLASSES, {"majority": noise(0)})


def test_the_command_gives_what_python_gives(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    graph = grouped_network(NODES, groups=2).adjacency
    sparse.save_npz("graph.npz", graph)
    np.save("mine.npy", telling(1))
    np.savetxt("labels.txt", np.arange(NODES).reshape(-1, 2).T, "%d")
    words = ["classify", "labels.txt", "mine.npy", "--lines", "--share", "0.8"]
    assert main([*words, "--graph", "graph.npz", "--format", "csv", "--report", "page.html"]) == 0
    printed, expected = capsys.readouterr(), hopscope.classify(CLASSES, {"mine": telling(1)}, graph, 0.8)
    shown = ["model", "share", "micro_f1", "macro_f1", "best"]
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed.out))[shown], expected.table[shown])
    assert "".join(expected.verdict.answer.split()) in "".join(printed.err.split())
    assert "propagation (baseline)" in (tmp_path / "page.html").read_text()
    assert main([*words, "--source", "0"]) == 1
    assert "--source says how to read --graph" in capsys.readouterr().err


def test_several_vectors_under_one_name_are_seeds():
    seeds = {"a": telling(0.5), "b": telling(1, 1)}
    found = by_model(hopscope.classify(CLASSES, seeds | {"both": list(seeds.values())}))
    assert found.loc["both", ["micro_f1", "seeds"]].tolist() == [
        pytest.approx(found["micro_f1"][["a", "b"]].mean()),
        2,
    ]
    assert found["micro_f1_low"]["both"] < found["micro_f1_low"]["a"]


def test_the_workflows_baselines_reach_the_items_that_the_degree_filter_drops(tmp_path):
    write_playlists(tmp_path / "lists.csv")
    artists = [f"artist {number}" for number in range(96)]
    pd.DataFrame({"id": artists, "group": np.arange(96) // 32}).to_csv(tmp_path / "labels.csv", index=False)
    entry = playlists_entry(
        "lists.csv", degree_filter=True, labels={"path": "labels.csv"}, classification=True
    )
    config = {"datasets": {"lists": entry}, "models": {"svd": {"method": "svd", "dimensions": 8}}}
    Project(tmp_path).run(config, "--until", "compare_classifying")
    found = pd.read_parquet(tmp_path / "results/outcomes/lists/classifying/table.parquet").set_index("model")
    assert len(np.load(tmp_path / "results/datasets/lists/network.npz")["ids"]) < 60
    assert (found["nodes"]["svd"], found["micro_f1"]["propagation"] > 0.85) == (96, True)

"""Node classification: its protocol, its verdict under attack, and its messages."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import normalize

import hopscope
from hopscope.cli.main import main
from tests.models.graphs import grouped_network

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
    features, labels, expected = normalize(vectors)[order], truth[order], []
    for split in range(10):
        known, tested = np.split(np.random.default_rng(split).permutation(120), [36])
        fitted = OneVsRestClassifier(LogisticRegression()).fit(features[known], labels[known])
        places = (-fitted.predict_proba(features[tested])).argsort(axis=1).argsort(axis=1)
        given = places < labels[tested].sum(axis=1, keepdims=True)
        expected.append([f1_score(labels[tested], given, average=way) for way in ("micro", "macro")])
    found = by_model(hopscope.classify(truth, {"mine": vectors}, share=0.3)).loc["mine"]
    assert [found["micro_f1"], found["macro_f1"]] == pytest.approx(np.mean(expected, axis=0))


def test_a_clear_lead_is_named_and_neither_a_bystander_nor_the_order_of_rows_changes_it():
    pair = {"strong": telling(2), "weak": telling(0.7)}
    alone = hopscope.classify(CLASSES, pair)
    assert (alone.verdict.model, alone.verdict.tied) == ("strong", [])
    assert alone.verdict.answer.startswith("Use strong to predict the labels of the nodes.")
    crowded = hopscope.classify(pd.Series(CLASSES)[::-1], {"junk": noise(5), **pair, "twin": telling(2, 1)})
    pd.testing.assert_frame_equal(
        alone.differences, alone.differences[["model", "other"]].merge(crowded.differences)
    )
    assert {crowded.verdict.model, *crowded.verdict.tied} == {"strong", "twin"}
    assert "The vectors of junk do not clearly beat guessing." in crowded.verdict.certainty


def test_vectors_that_know_nothing_are_never_chosen():
    useless = {f"noise {seed}": noise(seed) for seed in range(6)}
    useless |= {"constant": np.ones((NODES, 2)), "shuffled": np.random.default_rng(0).permutation(telling(3))}
    verdict = hopscope.classify(CLASSES, useless).verdict
    assert verdict.model is None
    assert verdict.answer.startswith("Use none of these embeddings")
    assert "too few to tell" in hopscope.classify(CLASSES[:12], {"noise": noise(0, 12)}).verdict.answer


def test_equally_good_vectors_are_rarely_called_different():
    pairs = hopscope.classify(CLASSES, {str(seed): telling(0.7, seed) for seed in range(15)}).differences
    pairs = pairs[(pairs["model"] < pairs["other"]) & (pairs["other"] != "majority")]
    assert len(pairs) == 105
    assert (pairs["result"] != "tied").sum() <= 10


def test_a_node_without_a_vector_counts_as_wrong():
    result = hopscope.classify(CLASSES, {"all": telling(20), "most": dict(enumerate(telling(20)[:150]))})
    assert by_model(result)["micro_f1"][["all", "most"]].tolist() == pytest.approx([1, 0.75], abs=0.02)
    assert "most lacks 25%" in result.verdict.alert
    assert any("no vector for 50 of the 200" in note for note in result.notes)


def test_good_vectors_for_few_nodes_are_not_called_poor():
    good = hopscope.classify(CLASSES, {"few": dict(enumerate(telling(20)[:80]))}).verdict
    assert good.model is None
    assert good.answer.startswith("Get vectors for more of the nodes")
    poor = hopscope.classify(CLASSES, {"few": dict(enumerate(noise(0)[:80]))}).verdict
    assert poor.answer.startswith("Use none of these")


def test_a_tie_shows_in_the_advice():
    verdict = hopscope.classify(CLASSES, {"one": telling(2), "twin": telling(2, 1)}).verdict
    (other,) = verdict.tied
    assert f", though {other} may be as good." in verdict.answer


def test_propagation_wins_where_the_edges_follow_the_labels():
    graph = grouped_network(NODES, groups=2).adjacency
    result = hopscope.classify(CLASSES, {"weak": telling(0.7)}, graph)
    assert by_model(result)["micro_f1"]["propagation"] > 0.95
    assert not by_model(result)["above_chance"]["degree"]
    assert result.verdict.model == "propagation"
    assert result.verdict.answer.startswith("Use no embedding")


def test_vectors_that_know_only_the_degree_lose_to_the_degree():
    activity = np.where(CLASSES, 0.35, 0.2)
    upper = np.triu(np.random.default_rng(0).random((NODES, NODES)) < np.outer(activity, activity), 1)
    graph = sparse.csr_array((upper | upper.T).astype(float))
    angles = 2 * np.log(graph.sum(axis=1))
    assert (
        hopscope.classify(CLASSES, {"hubs": np.c_[np.cos(angles), np.sin(angles)]}, graph).verdict.model
        == "degree"
    )


def test_items_that_the_filters_dropped_are_not_classified():
    baskets = {number: [f"i{item}" for item in range(number % 2, 60, 2)] for number in range(6)}
    labels = {f"i{item}": item % 2 for item in range(NODES)}
    vectors = {f"i{item}": row for item, row in enumerate(telling(20)[:60])}
    result = hopscope.classify(labels, {"mine": vectors}, hopscope.network(baskets))
    assert by_model(result).loc["mine", ["nodes", "micro_f1"]].tolist() == [60, 1]
    assert any("lacks 140 of the 200 labelled items" in note for note in result.notes)


@pytest.mark.parametrize(
    ("labels", "keys", "cause"),
    [
        ({f"x{node}": node % 2 for node in range(NODES)}, {}, "^The embedding 'mine': no item has a vector"),
        (
            {"x": 0, "y": 0, "z": 1, "w": 1},
            {"graph": np.ones((3, 3))},
            "^The labels do not meet the graph's ids",
        ),
        (pd.Series(CLASSES, np.arange(NODES) + 1), {}, "counts from 0 and the other from 1"),
        (np.zeros(NODES), {}, "^Classifying takes at least two classes, but every node has the same label"),
        ({}, {}, "no node has a label"),
        (np.arange(NODES), {}, "200 of the 200 classes are too small to split"),
        (np.arange(NODES) == 0, {}, "1 of the 2 classes are too small to split"),
        (np.ones((NODES, 2)), {}, "Every node has every label"),
        (np.arange(4_200) // 2, {}, "2,100 labels, and classifying takes at most 2,000"),
        (CLASSES, {"share": 0.005}, "too few to learn from"),
        (CLASSES, {"share": 50}, "share"),
    ],
)
def test_labels_that_cannot_be_classified_are_refused_with_the_cause(labels, keys, cause):
    with pytest.raises(hopscope.InputError, match=cause):
        hopscope.classify(labels, {"mine": dict(enumerate(telling(1)))}, **keys)


def test_a_class_of_one_is_named_once_and_a_baselines_name_is_refused():
    with pytest.warns(UserWarning, match="^1 class is too small to split, with one node only: '7'"):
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

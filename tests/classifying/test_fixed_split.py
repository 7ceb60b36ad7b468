"""A split that is given, as Planetoid and OGB publish theirs."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

import hopscope
from hopscope.cli.main import main
from hopscope.data.labels import training_labels
from hopscope.io.node_labels import as_node_labels
from tests.classifying.test_classify import CLASSES, NODES, by_model, classified_grid, noise, telling
from tests.workflows import Project

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PARTS = np.repeat(["train", "valid", "test", ""], [80, 30, 80, 10])
MASKS = {"train_mask": PARTS == "train", "val_mask": PARTS == "valid", "test_mask": PARTS == "test"}
INDICES = {part: np.flatnonzero(part == PARTS) for part in ("train", "valid", "test")}
TABLE = pd.DataFrame({"id": range(NODES), "topic": CLASSES, "split": PARTS})


def expected(vectors):
    features, (train, _, test) = normalize(vectors - vectors.mean(axis=0)), INDICES.values()
    return LogisticRegression().fit(features[train], CLASSES[train]).score(features[test], CLASSES[test])


@pytest.mark.parametrize(
    ("labels", "keys"),
    [
        (CLASSES, {"split": PARTS}),
        (CLASSES, {"split": MASKS}),
        (CLASSES, {"split": INDICES}),
        (CLASSES, {"split": MASKS | {"test_mask": pd.Series(MASKS["test_mask"])[::-1]}}),
        (CLASSES, {"split": {part: set(nodes) for part, nodes in INDICES.items()}}),
        (CLASSES, {"split": {part: (part == PARTS).astype("float32") for part in INDICES}}),
        (CLASSES, {"split": dict(enumerate(np.char.upper(PARTS)))}),
        (CLASSES, {"split": TABLE[["id", "split"]][::-1]}),
        (TABLE, {}),
        (TABLE.set_index("id").rename(columns={"split": "fold"}), {"split": "fold"}),
        (TABLE.rename(columns={"split": "fold"}), {"split_column": "fold"}),
    ],
)
def test_every_form_learns_from_train_and_tests_on_test(labels, keys):
    result = hopscope.classify(labels, {"mine": telling(0.7)}, **keys)
    assert by_model(result).loc["mine", ["micro_f1", "share"]].tolist() == [expected(telling(0.7)), 0.4]
    assert "fixed_split" in result.verdict.decision.codes


@pytest.mark.parametrize(
    "words", ["table.csv", "y.npy --split parts.csv", "y.npy --split ogb", "y.npy --split m.npz"]
)
def test_the_command_reads_every_published_layout(words, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    TABLE.to_csv("table.csv", index=False)
    TABLE[["id", "split"]].to_csv("parts.csv", index=False)
    (tmp_path / "ogb").mkdir()
    for part, nodes in INDICES.items():
        np.savetxt(f"ogb/{part}.csv.gz", nodes, "%d")
    np.savez("m.npz", y=CLASSES, **MASKS)
    np.save("y.npy", CLASSES)
    np.save("mine.npy", telling(0.7))
    labels, *flags = words.split()
    assert main(["classify", labels, "mine.npy", *flags, "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)[0]["micro_f1"] == expected(telling(0.7))


def test_vectors_that_only_memorise_the_training_labels_are_at_chance():
    memorised = {
        str(seed): np.where(MASKS["train_mask"][:, None], telling(20, seed), noise(seed))
        for seed in range(10)
    }
    assert hopscope.classify(CLASSES, memorised).table.query("not baseline")["above_chance"].all()
    assert "at_chance" in hopscope.classify(CLASSES, memorised, split=PARTS).verdict.decision.codes


MEMORISER = """
import numpy as np

def embed(graph, ids, labels):
    known = labels.set_index("id")["label"].astype(int).reindex(ids).to_numpy()
    return np.random.default_rng(0).normal(size=(len(ids), 4)) + 20 * np.nan_to_num(known - 0.5)[:, None]
"""


def test_a_python_model_that_memorises_its_labels_gains_nothing_in_the_workflow(tmp_path):
    edges = np.random.default_rng(0).integers(NODES, size=(1500, 2))
    pd.DataFrame(edges, columns=["source", "target"]).to_csv(tmp_path / "edges.csv", index=False)
    TABLE.rename(columns={"split": "fold"}).to_csv(tmp_path / "labels.csv", index=False)
    (tmp_path / "memoriser.py").write_text(MEMORISER)
    labels = {"path": "labels.csv", "columns": {"split": "fold"}}
    dataset = {"kind": "edges", "path": "edges.csv", "labels": labels, "classification": True}
    config = {
        "datasets": {"g": dataset},
        "models": {"gnn": {"method": "python", "function": "memoriser:embed"}},
    }
    Project(tmp_path).run(config, "--until", "compare_classifying")
    found = pd.read_parquet(tmp_path / "results/outcomes/g/classifying/table.parquet").set_index("model")
    assert found.loc["gnn", ["share", "above_chance"]].tolist() == [0.4, False]


def test_equally_good_vectors_are_rarely_called_different_on_one_split():
    pairs = hopscope.classify(TABLE, {str(seed): telling(0.7, seed) for seed in range(15)}).differences
    assert (pairs.query("model < other and other != 'majority'")["result"] != "tied").sum() <= 10


def test_the_valid_nodes_choose_the_grid_point():
    def good_for(part):
        return np.where(np.isin(PARTS, ["train", part])[:, None], telling(5), noise(0))

    found = classified_grid({"test": good_for("test"), "valid": good_for("valid")}, TABLE)
    assert (found["point"], found["above_chance"]) == ("valid", False)


def test_a_model_is_given_the_training_labels_alone():
    assert set(training_labels(as_node_labels(TABLE))["id"].astype(int)) == set(INDICES["train"])
    with pytest.raises(hopscope.InputError, match="fixed split"):
        training_labels(as_node_labels(CLASSES))


@pytest.mark.parametrize(
    ("labels", "keys", "cause"),
    [
        (TABLE.assign(split=np.arange(NODES) % 3), {}, "'0', '1'"),
        (CLASSES, {"split": INDICES | {"test": np.arange(70, 150)}}, "more than one part"),
        (CLASSES, {"split": {"train": ["a", "b"], "test": ["c", "d"]}}, "0 `train`"),
        (CLASSES, {"split": {name: np.c_[mask, mask] for name, mask in MASKS.items()}}, "shape"),
        (CLASSES, {"split": PARTS[:150]}, "150"),
        (CLASSES, {"split": PARTS, "share": 0.3}, "`share`"),
        (CLASSES, {"split_column": "split"}, "`split_column`"),
    ],
)
def test_a_split_that_cannot_be_used_is_refused_with_the_cause(labels, keys, cause):
    with pytest.raises(hopscope.InputError, match=cause):
        hopscope.classify(labels, {"mine": telling(1)}, **keys)

"""Files that a run of format version 1 stored, from a small synthetic dataset."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import yaml

import hopscope
from hopscope.cli.main import main
from hopscope.config.parsing import parse_config
from hopscope.io.provenance import Provenance
from hopscope.io.store.classes import load_classes
from hopscope.io.store.files import load_arrays
from hopscope.io.store.networks import load_network
from hopscope.pipeline.plan import Plan
from hopscope.uses.page import render_report
from hopscope.uses.store import load_outcomes
from tests.compatibility.upgrading import old_project


@pytest.fixture
def study(monkeypatch):
    monkeypatch.chdir(Path(__file__).parent / "format1")
    return SimpleNamespace(**load_outcomes(Path())["ring"]["reading"].tables)


def test_the_config_still_names_the_same_embedding(study):
    (path,) = Plan(parse_config(yaml.safe_load(Path("config.yaml").read_text()))).embeddings("ring")
    assert str(Path(path)) == study.scores["embedding"][0]


@pytest.mark.filterwarnings("ignore:Reversed")
def test_the_network_classes_and_vectors_give_the_stored_scores(study):
    network = load_network(study.networks["network"][0])
    classes = load_classes("datasets/ring/classes.npz", network)
    table = hopscope.score(
        classes, load_arrays(study.scores["embedding"][0])["vectors"], ids=network.ids
    ).table
    np.testing.assert_allclose(table["I"], study.scores["I"], atol=1e-6)
    assert set(study.scores) - set(table) == {"method", "details", "warnings"}


def test_the_tables_still_make_a_report(study):
    assert f"{study.scores['I'][0]:.3f}" in render_report(load_outcomes(Path()), Provenance("", {}, {}))


def test_explain_still_reads_the_run(study, capsys):
    assert main(["explain", study.networks["network"][0], study.scores["embedding"][0], "000", "001"]) == 0
    assert "In the network they are directly linked" in capsys.readouterr().out


@pytest.fixture
def old_run(tmp_path):
    return old_project(Path(__file__).parent / "format1", tmp_path)


def test_the_folder_takes_a_new_model_without_training_the_old_one(old_run):
    project, config = old_run
    before = pd.read_parquet(project.folder / "scores.parquet")
    embedding = project.folder / before["embedding"][0]
    stored = embedding.read_bytes()
    # Without the old model at first: it is still known when it comes back.
    project.run(config | {"models": {"new": {"method": "random", "dimensions": 4}}}, "--until", "summarise")
    config["models"]["new"] = {"method": "random", "dimensions": 4}
    project.run(config, "--until", "summarise")
    after = pd.read_parquet(project.folder / "scores.parquet").query("model == 'svd'")
    assert embedding.read_bytes() == stored
    assert set(before) - set(after) == {"warnings"}
    same = ["I", "I_std", "I_low", "I_high", "monotonicity", "MAP", "targets_W4"]
    np.testing.assert_allclose(after[same], before[same], atol=1e-6)
    # The last bit of a weight orders (i, j) against (j, i), and that bit differs between processors.
    np.testing.assert_allclose(after["rank_correlation"], before["rank_correlation"], atol=1e-4)


@pytest.mark.parametrize("change", ["nothing", "method", "filter", "input"])
def test_old_vectors_pass_for_the_same_method_and_network_only(old_run, change):
    project, config = old_run
    if change == "method":
        config["models"]["svd"]["method"] = "spectral"
    if change == "filter":
        config["datasets"]["ring"]["min_count"] = 1
    if change == "input":
        with (project.folder / "baskets.csv").open("a") as file:
            file.write("extra,000\nextra,001\n")
    assert project.planned(config)["embed"] == (change != "nothing")

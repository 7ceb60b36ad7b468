"""A results folder of format version 2, with every use, from a small synthetic dataset."""

import shutil
from pathlib import Path

import yaml

from hopscope.io.provenance import provenance
from hopscope.io.store.embeddings import load_all_vectors
from hopscope.io.store.interactions import load_interactions
from hopscope.uses.page import render_report
from hopscope.uses.store import load_outcomes
from tests.workflows import Project

FOLDER = Path(__file__).parent / "format2"
STORED = FOLDER / "stored"


def test_its_records_still_spare_the_training(tmp_path):
    project = Project(shutil.copytree(FOLDER, tmp_path / "copy"))
    planned = project.planned(yaml.safe_load((FOLDER / "config.yaml").read_text()))
    assert planned["html_report"] == 1
    assert not {"interactions", "split", "baskets", "network", "embed"} & set(planned)


def test_its_files_still_open_and_make_a_report():
    outcomes = load_outcomes(STORED)
    assert all(outcome.tables for outcome in outcomes["ring"].values())
    assert "too few queries, 40" in render_report(outcomes, provenance([]))
    items = load_interactions(STORED / "datasets/ring/interactions.npz").ids("item")
    assert sorted(
        load_all_vectors(STORED / outcomes["ring"]["reading"].tables["scores"]["embedding"][0]).ids
    ) == list(items)

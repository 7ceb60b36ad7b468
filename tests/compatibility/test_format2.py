"""A results folder of format version 2, with every use, from a small synthetic dataset."""

from pathlib import Path

import pandas as pd

from hopscope.io.provenance import provenance
from hopscope.io.store.embeddings import load_all_vectors
from hopscope.io.store.interactions import load_interactions
from hopscope.uses.page import render_report
from hopscope.uses.store import load_outcomes
from tests.compatibility.upgrading import TRAINING, old_project

FOLDER = Path(__file__).parent / "format2"
STORED = FOLDER / "stored"


def test_its_records_still_spare_the_training(tmp_path):
    project, config = old_project(FOLDER, tmp_path)
    planned = project.planned(config)
    assert planned["html_report"] == 1
    assert not TRAINING & set(planned)


def test_its_files_still_open_and_make_a_report():
    outcomes = load_outcomes(STORED)
    assert all(outcome.tables for outcome in outcomes["ring"].values())
    assert "too few queries, 40" in render_report(outcomes, provenance([]))
    items = load_interactions(STORED / "datasets/ring/interactions.npz").ids("item")
    assert sorted(
        load_all_vectors(STORED / outcomes["ring"]["reading"].tables["scores"]["embedding"][0]).ids
    ) == list(items)


def test_a_run_upgrades_it_with_the_same_vectors_and_figures(tmp_path):
    project, config = old_project(FOLDER, tmp_path)
    done = project.run(config, "--until", "summarise")
    assert "rule embed:" not in done.stderr
    for path in STORED.glob("embeddings/**/*.npz"):
        assert (project.folder / path.relative_to(FOLDER)).read_bytes() == path.read_bytes()
    for path in set(STORED.glob("*.parquet")) - {STORED / "diversity_findings.parquet"}:
        assert set(pd.read_parquet(path)) - {"warnings"} <= set(
            pd.read_parquet(project.folder / "stored" / path.name)
        )
    for name, columns in {"scores": ["I"], "retrieval": ["ndcg"], "diversity": ["gs", "spread"]}.items():
        before, after = (
            pd.read_parquet(folder / f"stored/{name}.parquet")[columns] for folder in (FOLDER, project.folder)
        )
        pd.testing.assert_frame_equal(after, before, atol=1e-6)

"""A results folder of format version 3, with all four uses, user factors and an exported pick."""

from pathlib import Path

import pandas as pd

from hopscope.io.provenance import provenance
from hopscope.io.store.files import load_record
from hopscope.uses.page import render_report
from hopscope.uses.store import load_outcomes
from tests.compatibility.upgrading import TRAINING, old_project

FOLDER = Path(__file__).parent / "format3"
STORED = FOLDER / "stored"


def test_its_records_still_spare_the_training(tmp_path):
    project, config = old_project(FOLDER, tmp_path)
    planned = project.planned(config)
    assert planned["html_report"] == 1
    assert not TRAINING & set(planned)


def test_its_files_still_open_and_make_a_report():
    outcomes = load_outcomes(STORED)
    assert list(outcomes["ring"]) == ["reading", "recommending", "diversity", "classifying"]
    assert all(outcome.tables for outcome in outcomes["ring"].values())
    assert "als beats popularity" in render_report(outcomes, provenance([]))


def test_its_export_still_opens():
    items, queries = (
        pd.read_parquet(STORED / f"serving/ring/{name}.parquet") for name in ("items", "queries")
    )
    assert list(items) == list(queries)
    assert load_record(STORED / "serving/ring/query.json")["distance"] == "dot"

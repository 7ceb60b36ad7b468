"""A results folder of format version 3, with all four uses, user factors and an exported pick."""

import shutil
from pathlib import Path

import pandas as pd
import yaml

from hopscope.io.provenance import provenance
from hopscope.io.store.files import load_record
from hopscope.uses.page import render_report
from hopscope.uses.store import load_outcomes
from tests.workflows import Project

FOLDER = Path(__file__).parent / "format3"
STORED = FOLDER / "stored"


def test_its_records_still_spare_the_training(tmp_path):
    project = Project(shutil.copytree(FOLDER, tmp_path / "copy"))
    planned = project.planned(yaml.safe_load((FOLDER / "config.yaml").read_text()))
    assert planned["html_report"] == 1
    assert not {"interactions", "split", "baskets", "network", "embed"} & set(planned)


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

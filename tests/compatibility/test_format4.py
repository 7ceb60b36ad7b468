"""A results folder of format version 4, with all four uses, fresh halves and the exports."""

import shutil
from pathlib import Path

import yaml

from hopscope.io.provenance import provenance
from hopscope.uses.page import render_report
from hopscope.uses.store import load_outcomes
from tests.compatibility.upgrading import TRAINING
from tests.workflows import Project

FOLDER = Path(__file__).parent / "format4"


def test_its_records_still_spare_the_training(tmp_path):
    project = Project(shutil.copytree(FOLDER, tmp_path / "copy"))
    planned = project.planned(yaml.safe_load((FOLDER / "config.yaml").read_text()))
    assert planned["html_report"] == 1
    assert not TRAINING & set(planned)


def test_its_files_still_open_and_make_a_report():
    outcomes = load_outcomes(FOLDER / "stored")
    assert list(outcomes["ring"]) == ["reading", "recommending", "diversity", "classifying"]
    assert all(outcome.tables for outcome in outcomes["ring"].values())
    assert outcomes["ring"]["recommending"].verdict.model == "als"
    assert "0.680" in render_report(outcomes, provenance([]))

"""The training of a format 3 folder, whose config leaves filters, splits and models at the old defaults."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from snakemake.utils import update_config

from hopscope.config.parsing import parse_config
from hopscope.io.store.old_defaults import OLD_DEFAULTS, missing_lines
from hopscope.models import registry
from tests.compatibility.upgrading import TRAINING, old_project
from tests.datasets import ROOT
from tests.workflows import Project, contents

FOLDER = Path(__file__).parent / "format3_defaults"
STORED, ASIDE = FOLDER / "stored", "stored/before-0.4"


def test_new_defaults_keep_the_folder_whole_and_the_printed_lines_bring_it_back(tmp_path):
    project = Project(shutil.copytree(FOLDER, tmp_path / "copy"))
    config = yaml.safe_load((FOLDER / "config.yaml").read_text())
    assert (
        project.planned(config)["embed"] >= 8
    )  # no old walk-based vectors pass for those of the new defaults
    assert contents(project.folder / "stored") == contents(STORED)

    said = project.run(config, "stored/embeddings/lists/svd/dimensions=4/seed=0.npz").stderr
    lines = (project.folder / ASIDE / "old_defaults.yaml").read_text()
    assert lines in said
    assert contents(project.folder / ASIDE) == contents(STORED) | {"old_defaults.yaml": lines.encode()}
    assert contents(project.folder / "stored/datasets/lists") != contents(STORED / "datasets/lists")

    update_config(config, yaml.safe_load(lines))
    again = project.run(config, "--until", "score").stderr
    assert ASIDE not in again
    assert not [rule for rule in TRAINING if f"rule {rule}:" in again]
    before = pd.read_parquet(STORED / "scores.parquet").query("order == 'S'")
    after = [pd.read_parquet(path)["I"][0] for path in project.folder.glob("stored/scores/**/scores.parquet")]
    np.testing.assert_allclose(sorted(after), sorted(before["I"]), atol=1e-6)
    assert set(contents(STORED / "embeddings").values()) <= set(contents(project.folder / "stored").values())


def test_a_dry_run_with_the_old_defaults_plans_no_training(tmp_path):
    project, config = old_project(FOLDER, tmp_path)
    assert not TRAINING & set(project.planned(config))


@pytest.mark.parametrize("row", OLD_DEFAULTS)
def test_each_old_default_names_a_key_and_is_a_value_that_it_takes(row, monkeypatch):
    monkeypatch.chdir(FOLDER)
    monkeypatch.setattr("hopscope.io.store.old_defaults.OLD_DEFAULTS", {row: OLD_DEFAULTS[row]})
    section, kind, *blocks = [*row.split(".")[:-1], "", ""]
    dataset = {"kind": kind if section == "datasets" and kind != "*" else "baskets", "path": "edges.csv"}
    dataset |= {block: {} for block in blocks if block and block != "columns"}
    method = kind if section == "models" and kind in registry.MODULES else "svd"
    config = {"datasets": {"one": dataset}, "models": {"model": {"method": method}}}
    lines = missing_lines(parse_config(config))
    assert lines
    update_config(config, lines)
    assert not missing_lines(parse_config(config))


def test_the_papers_config_spells_out_every_old_default():
    assert not missing_lines(parse_config(yaml.safe_load((ROOT / "config/paper.yaml").read_text())))

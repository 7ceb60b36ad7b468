"""The workflow as a module of a user's own, as the manual shows it."""

import re
import shutil
import subprocess

import pandas as pd
import pytest

from tests.datasets import ROOT
from tests.workflows import Project, contents, write_playlists

(EXAMPLE,) = re.findall(r"```python\n(import hopscope\n.*?)```", (ROOT / "docs/reruns.md").read_text(), re.S)
EMBEDDING = "hop/results/embeddings/shop/svd/dimensions=8/seed=0.npz"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("importer")
    (folder / "Snakefile").write_text(EXAMPLE)
    write_log(folder, seed=0)
    Project(folder, folder / "Snakefile").run({})
    return folder


@pytest.fixture
def project(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "copy", symlinks=True)
    return Project(folder, folder / "Snakefile")


def write_log(folder, seed):
    write_playlists(folder / "log.csv", seed)
    rows = pd.read_csv(folder / "log.csv", keep_default_na=False).set_axis(["basket", "item"], axis=1)
    rows.to_csv(folder / "log.csv", index=False)
    subprocess.run(["gzip", "--force", "log.csv"], cwd=folder, check=True)


def test_one_run_writes_the_dataset_and_the_results_under_the_prefix(project):
    assert (project.folder / "hop/results/report.html").exists()
    assert not (project.folder / "results").exists()
    assert project.planned({}) == {}


def test_what_reruns_follows_the_content_that_the_users_rule_writes(project):
    before = contents(project.folder / "hop/results/embeddings")
    same = project.run({}, "--forcerun", "baskets").stderr
    assert "rule baskets:" in same
    assert "hop_embed" not in same
    write_log(project.folder, seed=1)
    project.run({}, EMBEDDING)
    assert contents(project.folder / "hop/results/embeddings") != before


def test_a_renamed_rule_can_be_forced_and_overridden(project):
    with project.snakefile.open("a") as file:
        file.write("\nuse rule score from hop as hop_score with:\n    retries: 1\n")
    planned = project.planned({}, "--forcerun", "hop_classes")
    assert {"hop_classes", "hop_score"} <= set(planned)
    assert not planned["hop_embed"]


def test_a_file_that_no_rule_writes_is_an_error_of_the_config(project):
    project.snakefile.write_text(EXAMPLE.replace('"path": "data/baskets.csv"', '"path": "absent.csv"'))
    assert "datasets.shop.path" in project.run({}, succeeds=False).stderr


def test_a_users_rule_trains_on_what_hopscope_wrote_and_hopscope_scores_it(project):
    own = """
rule train:
    input: "hop/results/datasets/shop/network.npz"
    output: "own.csv"
    run:
        import numpy, pandas
        ids = numpy.load(input[0])["ids"]
        pandas.DataFrame(numpy.random.rand(len(ids), 4), ids).to_csv(output[0], index_label="id")
"""
    model = '"models": {"own": {"method": "file", "path": "own.csv"}, '
    project.snakefile.write_text(EXAMPLE.replace('"models": {', model) + own)
    write_log(project.folder, seed=1)
    project.run({}, "hop/results/scores.parquet")
    assert set(pd.read_parquet(project.folder / "hop/results/scores.parquet")["model"]) == {"own", "svd"}

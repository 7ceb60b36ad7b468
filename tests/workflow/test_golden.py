"""The reference config, run unchanged, against values from a separate dense implementation."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from tests.datasets import ROOT, golden_values

CASES = [(dataset, order) for dataset in ("movies", "radio", "movielens") for order in "SPH"]


@pytest.fixture(scope="module")
def results(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("golden") / "project"
    folder.mkdir()
    (folder.parent / "shared").symlink_to(shared)
    flags = [
        "--snakefile",
        ROOT / "Snakefile",
        "--cores",
        "2",
        "--configfile",
        "../shared/examples/golden.yaml",
    ]
    done = subprocess.run(
        [sys.executable, "-m", "snakemake", *flags], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return folder / "results" / "golden"


def rows(results, name, dataset, order):
    table = pd.read_parquet(results / f"{name}.parquet")
    return table[(table["dataset"] == dataset) & (table["order"] == order)]


@pytest.mark.parametrize(("dataset", "order"), CASES)
def test_networks(results, dataset, order):
    (found,), expected = (
        rows(results, "networks", dataset, order).to_dict("records"),
        golden_values()[dataset],
    )
    assert [found[key] for key in ("nodes", "gamma", "components")] == [
        expected[key] for key in ("nodes", "gamma", "components")
    ]
    assert found["edges"] == expected["orders"][order]["edges"]
    means = [found[f"W{strength}"] for strength in range(1, 5)]
    assert means == pytest.approx(expected["orders"][order]["class_means"], abs=0.005)
    for key in ("mean_shortest_path", "S_P_correlation", *["Q", "Q_gamma"] * (order == "S")):
        assert found[key] == pytest.approx(expected.get(key, np.nan), abs=0.01, nan_ok=True)
    assert sparse.load_npz(results / found["network"]).sum() / 2 == pytest.approx(
        expected["weight_sum"], abs=1e-3
    )
    funnel = pd.read_parquet(results / "funnel.parquet").query("dataset == @dataset")
    assert funnel["baskets"].dropna().iloc[-1] == expected["baskets"]


@pytest.mark.parametrize(("dataset", "order"), CASES)
def test_scores(results, dataset, order):
    (found,) = rows(results, "scores", dataset, order).to_dict("records")
    expected = golden_values()[dataset]["svd"][order]
    for key in ("I", "I_std", "monotonicity"):
        assert found[key] == pytest.approx(expected[key], abs=0.01)
    assert found["significant"] == expected["significant"]
    assert [found[f"targets_W{strength}"] for strength in range(5)] == pytest.approx(
        expected["targets"], rel=0.02
    )
    means = rows(results, "attraction", dataset, order).groupby("class")["attraction"].mean()
    assert list(means) == pytest.approx(expected["mean_attraction"], abs=0.01)


def test_ids_keep_their_leading_zeros(results):
    embedding = np.load(results / rows(results, "scores", "movies", "S")["embedding"].item())
    assert "0104257" in embedding["ids"]
    assert embedding["vectors"].shape == (2263, 128)

"""`--baskets` builds the workflow's network, and says what it leaves out."""

import json

import numpy as np
import pandas as pd
import pytest

from hopscope.cli.main import main
from hopscope.io.store import files, networks
from tests.commands import load

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(
    [(basket, f"i{(basket + step) % 80}") for basket in range(400) for step in RANDOM.choice(12, 5, False)]
    + [(0, "rare")],
    columns=["basket", "item"],
)
ANGLES = np.arange(81) * np.pi / 40
QUICK = ("--permutations", "0", "--bootstrap", "0", "--format", "json")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("baskets.csv", index=False)
    np.savez(
        "v.npz", ids=[*(f"i{i}" for i in range(80)), "rare"], vectors=np.c_[np.cos(ANGLES), np.sin(ANGLES)]
    )
    (tmp_path / "labels.csv").write_text("id,name\nrare,Rare Bird\ni1,rare bird\n")

    def command(*words, status=0):
        assert main(list(words)) == status
        return capsys.readouterr()

    return command


def loaded(*flags):
    return load("--baskets", "baskets.csv", "v.npz", *flags)


def positive_pmi(min_count):
    held = pd.crosstab(ROWS["basket"], ROWS["item"])
    counts = (held.T @ held).mask(np.eye(held.shape[1], dtype=bool), 0)
    counts = counts.where(counts >= min_count)
    pmi = np.log2(counts * counts.sum().sum() / np.outer(counts.sum(), counts.sum()))
    return pmi.where(pmi > 0, 0)


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("flags", "min_count", "filtered"),
    [([], 2, True), (["--no-degree-filter"], 2, False), (["--no-degree-filter", "--min-count=1"], 1, False)],
)
def test_the_network_is_the_positive_pmi_of_the_baskets(flags, min_count, filtered):
    expected = positive_pmi(min_count)
    degrees = (expected > 0).sum()
    kept = degrees.index[degrees >= (degrees[degrees > 0].quantile(0.5, "higher") if filtered else 1)]
    found = loaded(*flags)
    assert found.network.ids.tolist() == kept.tolist()
    np.testing.assert_allclose(found.network.adjacency.toarray(), expected.loc[kept, kept], atol=1e-9)
    assert found.network.funnel["items"].iloc[-1] == len(kept)


def test_score_says_how_much_of_the_catalogue_it_covers(run):
    nodes = loaded().network.ids
    printed = run("score", "--baskets", "baskets.csv", "v.npz", "--verbose", *QUICK)
    assert [record["order"] for record in json.loads(printed.out)] == ["S", "P", "H"]
    assert f"{len(nodes)} of the 81" in " ".join(printed.err.split())


@pytest.mark.usefixtures("run")
def test_every_file_that_was_read_is_known():
    assert loaded("--labels", "labels.csv").files == ["baskets.csv", "v.npz", "labels.csv"]


@pytest.mark.parametrize("asked", ["rare", "Rare Bird"])
def test_explain_says_that_a_dropped_item_is_outside_the_network(run, asked):
    flags = ("v.npz", asked, "--labels", "labels.csv")
    assert "filters left" in run("explain", "--baskets", "baskets.csv", *flags, status=1).err
    wider = ("--no-degree-filter", "--min-count", "1")
    assert "Nearest to Rare Bird" in run("explain", "--baskets", "baskets.csv", *flags, *wider).out

    found = loaded()
    networks.save_network("network.npz", found.network)
    files.save_arrays("unfiltered.npz", ids=found.network.items.astype(str))
    files.save_table("funnel.parquet", found.network.funnel)
    files.save_record("network.json", {"gamma": None})
    assert "filters left" in run("explain", "network.npz", *flags, status=1).err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--min-count", "3"], "--min-count goes with --baskets"),
        (["--item", "1"], "--item goes with --baskets"),
        (["--baskets", "--weight", "none"], "--weight is for a graph"),
        (["--baskets", "--min-count", "0"], "--min-count: got 0"),
        (["--baskets", "--min-count", "99"], "Lower --min-count"),
    ],
)
def test_flags_that_cannot_apply_are_refused(run, flags, message):
    assert message in run("score", "baskets.csv", "v.npz", *flags, status=1).err

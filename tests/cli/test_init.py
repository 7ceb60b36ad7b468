"""`hopscope init FILE` writes a config that reads the file as the commands do."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from hopscope.cli.main import main
from hopscope.config.parsing import parse_config
from hopscope.data.funnel import Funnel
from hopscope.pipeline.inputs import read_edges, read_interactions, read_labels
from tests.workflows import Project

RANDOM = np.random.default_rng(0)
LOG = pd.DataFrame(
    [
        (user, 1000 + (user * 7 + step) % 90)
        for user in range(150)
        for step in RANDOM.choice(14, 8, replace=False)
    ],
    columns=["user", "movie"],
).assign(rating=RANDOM.integers(1, 6, 1200), timestamp=RANDOM.integers(10**9, 2 * 10**9, 1200))


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(*words):
    assert main(["init", *words]) == 0
    values = yaml.safe_load(Path("config.yaml").read_text())
    Path("config.yaml").unlink()
    return values, *parse_config(values).datasets.values()


def test_a_log_ends_as_an_exported_index_with_no_edit(tmp_path, capsys):
    LOG.to_csv("log.csv", index=False)
    config, _ = written("log.csv")
    assert "'timestamp': time" in capsys.readouterr().out
    Project(tmp_path).run(config)
    assert len(pd.read_parquet("results/serving/log/items.parquet")) == 90


def test_flags_and_awkward_names_reach_the_config():
    path, columns = Path("2024: my #log.csv"), {"user": "no: 1", "movie": "null"}
    LOG.rename(columns=columns).iloc[:, ::-1].to_csv(path, index=False, sep="^")
    Path("films.dat").write_text("".join(f"{1000 + n}::Film {n}::{'ab'[n % 2]}|c\n" for n in range(90)))
    flags = ["--separator=^", "--basket=no: 1", "--item=null", "--where=rating >= 4", "--labels=films.dat"]
    _, entry = written(str(path), *flags)
    rows = read_interactions([path], entry, None, Funnel()).rows
    liked = LOG[LOG["rating"] >= 4]
    assert rows.astype(int).to_numpy().tolist() == liked.drop(columns="rating").to_numpy().tolist()
    assert read_labels([Path("films.dat")], entry.labels).iloc[0].tolist() == ["1000", "Film 0", "a|c"]
    assert entry.classification is not None


def test_two_columns_of_the_same_ids_need_a_flag(capsys):
    Path("pairs.txt").write_text("".join(f"{n} {(n + step) % 30}\n" for n in range(30) for step in (1, 2)))
    assert main(["init", "pairs.txt"]) == 1
    assert "--graph" in capsys.readouterr().err
    assert written("pairs.txt", "--basket", "0")[1].kind == "baskets"
    assert read_edges([Path("pairs.txt")], written("pairs.txt", "--graph")[1]).adjacency.nnz == 120


def test_a_graph_of_few_nodes_gets_models_that_fit_it():
    Path("ring.csv").write_text("source,target\n" + "".join(f"{n},{(n + 1) % 12}\n" for n in range(12)))
    assert main(["init", "ring.csv"]) == 0
    models = yaml.safe_load(Path("config.yaml").read_text())["models"]
    assert {name: model["dimensions"] for name, model in models.items()} == {
        "fastrp": 6,
        "prone": 2,
        "svd": 2,
    }


def test_the_times_of_a_graph_are_not_called_ignored(capsys):
    edges = pd.DataFrame({"source": range(12), "target": np.roll(range(12), 1), "kind": "friend"})
    edges.assign(timestamp=LOG["timestamp"]).to_csv("ring.csv", index=False)
    assert written("ring.csv")[1].columns.time == "timestamp"
    notes = capsys.readouterr().err
    assert "'kind'" in notes
    assert "'timestamp'" not in notes


def test_nothing_is_written_over_or_after_a_refusal(tmp_path):
    LOG.assign(label=LOG["rating"] % 2).to_csv("log.csv", index=False)
    assert main(["init", "log.csv"]) == main(["init", "absent.csv"]) == 1
    assert [path.name for path in tmp_path.iterdir()] == ["log.csv"]
    Path("config.yaml").write_text("mine")
    assert main(["init", "log.csv", "--where", "label == 1"]) == 1
    assert Path("config.yaml").read_text() == "mine"

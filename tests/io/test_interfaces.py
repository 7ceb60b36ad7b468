"""The readers' options reach the clean result from Python, the commands and the workflow."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.io.tables import readers
from tests.workflows import Project

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(
    [(user, (user + step) % 40) for user in range(60) for step in range(6)], columns=["basket", "item"]
)
TRAIN, TEST = ROWS[ROWS.index % 6 < 4], ROWS[ROWS.index % 6 >= 4]
LISTS = pd.DataFrame(
    [(user, (user + step) % 40, step / 7) for user in range(60) for step in (9, 4, 12)[::-1]],
    columns=["basket", "item", "score"],
).sort_values(["basket", "score"])
TWO_DAYS = pd.concat([LISTS.assign(day=1), LISTS.assign(day=2, item=39 - LISTS["item"])])
GRAPH = nx.planted_partition_graph(4, 30, 0.4, 0.01, seed=0)
POINTS = np.linalg.svd(nx.to_numpy_array(GRAPH, range(120)))[0][:, :8]
GENRES = np.repeat(["Horror", "Comedy", "Drama", "War"], 30)


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_order_and_the_day_of_lists_can_be_chosen(tmp_path, capsys):
    for name, table in {"train": TRAIN, "test": TEST, "live": TWO_DAYS}.items():
        table.to_csv(f"{name}.csv", index=False)
    first_of_two = 1 / (1 + 1 / np.log2(3))  # each list starts with one of the two hidden items
    options = {"rank_column": "score", "lists_where": "day == 1"}
    with pytest.raises(hopscope.InputError, match="`lists_where`"):
        hopscope.evaluate(TRAIN, TEST, lists={"live": TWO_DAYS}, baselines={})
    found = [hopscope.evaluate(TRAIN, TEST, lists={"live": TWO_DAYS}, baselines={}, **options).table]

    words = [
        "evaluate",
        "train.csv",
        "test.csv",
        "--lists",
        "live.csv",
        "--baseline",
        "none",
        "--format",
        "json",
    ]
    assert main([*words, "--rank-column", "score", "--lists-where", "day == 1"]) == 0
    found.append(pd.DataFrame(json.loads(capsys.readouterr().out)))

    live = {"path": "live.csv", "rank_column": "score", "where": "day == 1"}
    holdout = {"path": "test.csv", "lists": {"live": live}, "baselines": {}}
    entry = {"kind": "baskets", "path": "train.csv", "holdout": holdout, "fresh": False}
    Project(tmp_path).run(
        {"datasets": {"shop": entry}, "models": {"noise": {"method": "random", "dimensions": 2}}}
    )
    found.append(pd.read_parquet("results/retrieval.parquet"))
    assert [table.set_index("model")["ndcg"]["live"] for table in found] == pytest.approx([first_of_two] * 3)


def test_noise_in_one_genre_is_blamed_on_it_with_no_option():
    pd.DataFrame({"movieId": range(120), "title": "A film", "genres": GENRES}).to_csv(
        "movies.csv", index=False
    )
    broken = np.where((GENRES == "Horror")[:, None], RANDOM.normal(0, 0.1, POINTS.shape), POINTS)
    result = hopscope.check(GRAPH, POINTS, broken, labels="movies.csv")
    assert ["Horror" in culprit for culprit in result.culprits] == [True]


def test_labels_under_a_mask_are_refused_beside_the_whole_graph():
    mask = np.arange(120) % 3 > 0
    with pytest.raises(hopscope.InputError, match=r"80 rows.*120 nodes"):
        hopscope.classify(GENRES[mask], {"svd": POINTS[mask]}, graph=GRAPH)
    with pytest.raises(hopscope.InputError, match=r"80 rows.*120 vectors"):
        hopscope.classify(GENRES[mask], {"svd": POINTS})
    by_id = pd.Series(GENRES)[mask]
    assert hopscope.classify(by_id, {"svd": POINTS}, graph=GRAPH).table["nodes"].tolist() == [80] * 4


def test_the_options_of_labels_and_codes_reach_objects():
    cells = [f"{genre};Short" if node % 2 else genre for node, genre in enumerate(GENRES)][:-2]
    codes = np.packbits(np.repeat(POINTS > 0, 2, axis=1), axis=1)
    options = {"group_separator": ";", "missing": -1, "packed_bits": True}
    table = hopscope.classify([*cells, -1, -1], {"codes": codes}, **options).table
    assert table[["nodes", "labels"]].iloc[0].tolist() == [118, 5]


def test_check_finds_each_files_layout_once(monkeypatch):
    tables = {"train": TRAIN, "test": TEST, "stock": pd.DataFrame({"item": range(40)})}
    tables["films"] = pd.DataFrame({"movieId": range(40), "genres": GENRES[::3]})
    for name in ("old", "new"):
        vectors = pd.DataFrame(POINTS).rename_axis("id").reset_index()
        tables |= {name: vectors[:40], f"{name}_users": vectors[:60], f"{name}_lists": LISTS.iloc[:, :2]}
    for name, table in tables.items():
        table.to_csv(f"{name}.csv", index=False)
    opened, find_layout = [], readers.open_delimited
    monkeypatch.setattr(
        readers, "open_delimited", lambda path, *more: opened.append(path.stem) or find_layout(path, *more)
    )
    line = (
        "check --baskets train.csv old.csv new.csv --test test.csv --labels films.csv --catalogue stock.csv"
    )
    line += " --users old_users.csv --users new_users.csv --lists old_lists.csv --lists new_lists.csv"
    assert main(line.split()) == 0
    assert sorted(opened) == sorted(tables)

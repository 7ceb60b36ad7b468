"""Ranked lists and judgements, in every form that other tools write them."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.table_options import ListOptions, TableOptions, VectorOptions
from hopscope.io.catalogues import read_catalogue
from hopscope.io.interactions import FIRST_TWO, as_rows, read_rows
from hopscope.io.ranked_lists import as_lists, read_lists
from hopscope.io.vectors.readers import read_vectors

RANDOM = np.random.default_rng(0)
TOP = np.array([RANDOM.permutation(30)[:5] for _ in range(8)])
LONG = pd.DataFrame({"user": np.repeat(range(8), 5), "item": TOP.ravel(), "rank": np.tile(range(1, 6), 8)})
LONG = LONG.assign(score=1 / LONG["rank"])
MIXED = LONG.sample(frac=1, random_state=0)
BY_USER = dict(list(MIXED.groupby("user")))
SCORES = {user: dict(zip(rows["item"], rows["score"], strict=True)) for user, rows in BY_USER.items()}
NESTED = pd.DataFrame(
    {"user_id": list(BY_USER), "items": [rows.iloc[:, 1:].to_dict("records") for rows in BY_USER.values()]}
)
WIDE = pd.DataFrame(TOP, columns=[f"rec{place}" for place in range(1, 6)]).rename_axis("user")


def assert_clean(lists):
    rows = lists.rows.astype({"basket": int, "item": int})
    assert rows.groupby("basket")["item"].agg(list).tolist() == TOP.tolist()
    assert "tied" not in rows


@pytest.mark.parametrize(
    "lists",
    [
        MIXED.drop(columns="score").rename(columns={"rank": "position"}),
        MIXED.drop(columns="score").rename(columns={"rank": "distance"}),
        MIXED.drop(columns="rank").rename(columns={"score": "prediction"}),
        MIXED[["score", "item", "user"]].assign(day="Monday"),
        LONG.drop(columns="rank").rename(columns={"score": "logit"}),
        LONG[["user", "item"]].assign(release_date=LONG["item"]),
        WIDE,
        WIDE.reset_index().iloc[:, [0, 5, 4, 3, 2, 1]].assign(score1=0.5, score2=0.4),
        pd.DataFrame(TOP)[::-1],
        SCORES,
        {user: list(scores.items()) for user, scores in SCORES.items()},
        {user: pd.Series(scores) for user, scores in SCORES.items()},
        {user: (rows["item"].to_numpy(), rows["score"].to_numpy()) for user, rows in BY_USER.items()},
        MIXED.set_index(["user", "item"])["score"],
        LONG.groupby("user")["item"].agg(list),
        sparse.coo_array((LONG["score"] - 2, (LONG["user"], LONG["item"]))),
        NESTED,
        pl.from_pandas(NESTED),
    ],
)
def test_objects_give_the_same_lists(lists):
    assert_clean(as_lists(lists, "lists"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("run.json", json.dumps(SCORES)),
        ("lists.json", json.dumps(dict(enumerate(TOP.tolist())))),
        ("run.txt", "".join(f"{u} Q0 {i} 0 {s} mine\n" for u, i, _, s in MIXED.itertuples(index=False))),
        ("wide.csv", WIDE.to_csv()),
        ("bare.csv", WIDE.to_csv(header=False)),
        ("bare.csv", LONG.drop(columns="score").to_csv(header=False, index=False)),
        ("bare.csv", LONG.drop(columns="rank").to_csv(header=False, index=False)),
        ("lenskit.parquet", NESTED.to_parquet()),
        ("nested.jsonl", NESTED.to_json(orient="records", lines=True)),
    ],
    ids=range(9),
)
def test_files_give_the_same_lists(write, name, content):
    assert_clean(read_lists([write(content, name)], TableOptions()))


TWO_DAYS = pd.concat([LONG.assign(day=1), LONG.assign(day=2, item=LONG["item"] + 30)])


@pytest.mark.parametrize(
    ("table", "cause", "options"),
    [
        (LONG.drop(columns="rank").assign(score=LONG["rank"] / 7), "distance", {"rank_column": "score"}),
        (LONG.drop(columns="rank")[::-1], "distance", {"score_column": "score"}),
        (MIXED.drop(columns="rank").rename(columns={"score": "y"}), "'y'", {"score_column": "y"}),
        (LONG[["user", "item"]].assign(price=MIXED["score"].array), "'price'", {"rank_column": "none"}),
        (TWO_DAYS, "`lists_where`", {"where": "day == 1"}),
        (TWO_DAYS.drop(columns="rank"), "`lists_where`", {"where": "day == 1"}),
        (TWO_DAYS.rename(columns={"day": "arm"}), "ranks repeat", {"where": "arm == 1"}),
        (NESTED.assign(system="mine"), "`records`", {"records": "items"}),
    ],
)
def test_doubtful_lists_are_refused_until_an_option_settles_them(write, table, cause, options):
    path = write(table.to_parquet(index=False), "lists.parquet")
    with pytest.raises(InputError, match=cause):
        read_lists([path], ListOptions())
    assert_clean(read_lists([path], ListOptions(**options)))


def test_equal_scores_are_marked_and_a_set_is_refused():
    lists = as_lists({"u": {"a": 1, "b": 2, "c": 1}, "v": {"a": 1}}, "lists")
    assert lists.rows["tied"].tolist() == [False, False, True, False]
    with pytest.raises(InputError, match="no order"):
        as_lists({"u": {"a", "b"}}, "lists")


def test_judgements_of_zero_are_not_wanted(write):
    judged = {"u1": {"a": 1, "b": 0}, "u2": {"b": 2, "c": 0}}
    qrels = "".join(f"{user} 0 {item} {grade}\n" for user in judged for item, grade in judged[user].items())
    found = [
        as_rows(judged, "test"),
        as_rows({user: list(own.items()) for user, own in judged.items()}, "test"),
    ]
    for path in (write(qrels, "qrels.txt"), write(json.dumps(judged), "qrels.json")):
        found.append(read_rows([path], TableOptions(), FIRST_TWO))
    assert all(rows.to_numpy().tolist() == [["u1", "a"], ["u2", "b"]] for rows in found)


def test_values_may_be_truths_or_absent():
    for table in (sparse.csr_array([[False, True]]), {0: {0: False, 1: True}}, {0: dict.fromkeys([1])}):
        assert as_rows(table, "test").to_numpy().tolist() == [["0", "1"]]


def test_a_basket_may_be_a_tuple():
    for table in ({(1, 2): ["a"]}, pd.DataFrame({"visit": [(1, 2)], "item": "a"})):
        assert as_rows(table, "train")["basket"].tolist() == ["(1, 2)"]


def test_lines_of_the_same_ids_are_not_taken_for_a_table(write):
    path = write("".join(f"{n % 3} {n % 7} 3 4 {n % 6}\n" for n in range(20)))
    with pytest.raises(InputError, match="--lines"):
        read_rows([path], TableOptions(), FIRST_TWO)


@pytest.mark.parametrize("name", [None, "item_id", "code"])
@pytest.mark.parametrize("items", [[70, 30, 50], ["x", "y", "z"]])
def test_a_catalogue_is_not_read_by_pandas_index(write, items, name):
    column = pd.Series(items, [4, 0, 2], name=name)
    for path in (write(column.to_csv()), write(column.to_frame(str(name)).to_parquet(), "stock.parquet")):
        assert sorted(read_catalogue([path], TableOptions(), None)) == sorted(map(str, items))


POINTS = [{"id": name, "vector": [place + 0.5, 1.5]} for place, name in enumerate("ab")]


@pytest.mark.parametrize(
    ("name", "content", "records"),
    [
        ("v.json", json.dumps({"result": {"points": POINTS}, "status": "ok"}), None),
        ("v.json", json.dumps({"old": POINTS[:1], "new": POINTS}), "new"),
        ("v.json", json.dumps({"v": {one["id"]: one["vector"] for one in POINTS}, "model": "m"}), "v"),
        ("v.json", json.dumps({"ids": ["a", "b"], "embeddings": [one["vector"] for one in POINTS]}), None),
        (
            "v.parquet",
            pd.DataFrame({"model": ["m"], "day": ["x"], "points": [POINTS]}).to_parquet(),
            "points",
        ),
    ],
    ids=range(5),
)
def test_nested_vectors(write, name, content, records):
    vectors = read_vectors(write(content, name), VectorOptions(records=records))
    assert (vectors.ids.tolist(), vectors.values.tolist()) == (["a", "b"], [[0.5, 1.5], [1.5, 1.5]])


def test_parts_beside_a_file_of_their_header(write, tmp_path):
    write(":ID,embedding:float[]\n", "nodes_Person_header.csv")
    write("7,0.5;1.5;2.5;3.5\n", "nodes_Person_0.csv")
    write("3,1.5;1.5;2.5;3.5\n5,2.5;1.5;2.5;3.5\n", "nodes_Person_1.csv")
    vectors = read_vectors(tmp_path)
    assert (vectors.ids.tolist(), vectors.values[:, 0].tolist()) == (["7", "3", "5"], [0.5, 1.5, 2.5])
    write(":START_ID,:END_ID\n", "relationships_KNOWS_header.csv")
    with pytest.raises(InputError, match="several tables"):
        read_vectors(tmp_path)

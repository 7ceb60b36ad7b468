"""Choosing rows, in every kind of table; other libraries' frames; and rows with all their columns."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

from hopscope.config.datasets import KINDS
from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.core.table_options import InteractionOptions, TableOptions
from hopscope.core.validation import validated
from hopscope.io.graphs.objects import as_network
from hopscope.io.graphs.readers import read_graph
from hopscope.io.graphs.whole import as_whole_edges, read_whole_edges
from hopscope.io.interactions import as_rows, as_whole_rows, read_rows, read_whole_rows
from hopscope.io.vectors.objects import as_vectors
from hopscope.pipeline.plan import chosen

FIRST_TWO = {"basket": None, "item": None}
LOG = pd.DataFrame(
    {
        "user": ["u1", "u1", "u2", "u2", "u3"],
        "item": list("abcde"),
        "rating": [5, 2.5, 4, None, 10],
        "event type": ["buy", "view", "add to cart", "view", None],
        "clicked": [True, False, True, False, False],
        "code": ["007", "7", "9007199254740993", "9007199254740992", "x"],
        "day": pd.to_datetime([f"2024-01-0{day}" for day in range(1, 6)]),
    }
)
SAVE = {
    "log.csv": lambda path: LOG.to_csv(path, index=False),
    "german.csv": lambda path: LOG.to_csv(path, index=False, sep=";", decimal=","),
    "log.parquet": LOG.to_parquet,
    "log.jsonl": lambda path: LOG.to_json(path, orient="records", lines=True, date_format="iso"),
    "log.xlsx": lambda path: LOG.to_excel(path, index=False),
}
PASSING = {
    ("rating >= 4",): "ace",
    ("rating<4",): "b",
    ("Rating = 4",): "c",
    ("rating == 2.5",): "b",
    ("2 > 4.5",): "ae",
    ("rating != ''",): "abce",
    ("event type != view",): "ace",
    ("event type in buy, add to cart",): "ac",
    ("`event type` not in ['buy', 'view']",): "ce",
    ("clicked == true",): "ac",
    ("clicked == 0",): "bde",
    ("code == 007",): "a",
    ("code == 7",): "b",
    ("code == 9007199254740993",): "c",
    ("day < 2024-01-03",): "ab",
    ("rating >= 4", "user != u1"): "ce",
}


def items(rows):
    return "".join(rows["item"])


@pytest.mark.parametrize("name", SAVE)
def test_where_keeps_the_same_rows_of_every_format(tmp_path, name):
    SAVE[name](tmp_path / name)
    for where, passing in PASSING.items():
        assert items(read_rows([tmp_path / name], TableOptions(where=where), FIRST_TWO)) == passing, where


@pytest.mark.parametrize("convert", [pd.DataFrame, pa.table, pl.from_pandas])
def test_where_keeps_the_same_rows_in_memory(convert):
    for where, passing in PASSING.items():
        assert items(as_rows(convert(LOG), "`log`", where=where)) == passing, where


@pytest.mark.parametrize(
    "text", ["rating", "rating => 4", "rating >= 4 and user == 1", "rating >", "== 4", "__import__('os')"]
)
def test_what_is_not_one_condition_is_refused(text):
    with pytest.raises(InputError, match="not one column"):
        validated(TableOptions, {"where": text})


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("event type == Buy", "no row has event type == Buy.*\n.*holds 'buy', 'view'"),
        ("stars > 3", "no column 'stars'"),
        ("code > 3", "row 4, column 'code': 'x'"),
        ("rating > high", "'high'"),
    ],
)
def test_a_condition_that_cannot_hold_names_the_cause(where, message):
    with pytest.raises(InputError, match=message):
        as_rows(LOG, "`log`", where=where)


def test_where_counts_over_all_files_and_may_use_their_folders(write, tmp_path):
    for part in ("early", "late"):
        (tmp_path / f"period={part}").mkdir()
        write(f"user,item\nu,{part}\nv,{part}\n", f"period={part}/part.csv")
    with listening() as notes:
        rows = read_rows([tmp_path], TableOptions(where="period == late"), FIRST_TWO)
    assert rows["item"].tolist() == ["late", "late"]
    assert ["2 of 4" in note for note in notes] == [True]


def test_where_chooses_edges_and_is_refused_where_it_would_do_nothing(write):
    edges = pd.DataFrame({"source": list("abc"), "target": list("bcd"), "label": [1, 1, 0]})
    options = InteractionOptions(where="label == 1")
    assert list(read_graph([write(edges.to_csv(index=False))], options).ids) == list("abc")
    assert list(as_network(pl.from_pandas(edges), where="label == 1").ids) == list("abc")
    with pytest.raises(InputError, match="`where`"):
        as_network(np.eye(3), where="label == 1")
    with pytest.raises(InputError, match="`where`"):
        read_rows([write("a b\n")], options.model_copy(update={"format": "lines"}), FIRST_TWO)


def test_where_is_no_part_of_the_key_of_a_config_without_it():
    keys = {"kind": "baskets", "path": "log.csv"}
    assert chosen(KINDS["baskets"](**keys)) == {"kind": "baskets", "path": "-"}
    assert chosen(KINDS["baskets"](**keys, where="rating > 3"))["where"] == ["rating > 3"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("user,item,rating\nu,a,4\nu,b,4.5\nv,a,5\n", None),
        ("user,item,Event_Type\nu,a,buy\nu,b,view\n", "Event_Type == buy"),
        ("1::22::5::1426541449\n1::62::3::1429994090\n2::22::10::1429994091\n", "2 >= 10"),
        ("user,item,rating\n" + "".join(f"u,i{n},{n * 4}\n" for n in range(24)), "rating >= 72"),
        ("user,item,rating\nu,a,5\nu,b,5\n", None),
        ("user,item,quantity\nu,a,1\nu,b,2\n", None),
    ],
)
def test_an_unused_rating_gets_a_note_whose_advice_works(write, text, advice):
    with listening() as notes:
        every = read_rows([write(text)], TableOptions(), FIRST_TWO)
    assert [f'"{advice}"' in note for note in notes if "`where`" in note] == ([True] if advice else [])
    with listening() as notes:
        fewer = read_rows([write(text)], TableOptions(where=advice), FIRST_TWO)
    assert (len(fewer) < len(every)) == bool(advice)
    assert not any("`where`" in note for note in notes)


@pytest.mark.parametrize(
    ("header", "values"),
    [("label", "1 0"), ("label", "1 -1"), ("is_click", "True False"), ("rel", "2 0"), (None, "1 0")],
)
def test_negative_examples_are_refused_until_where_settles_them(write, header, values):
    yes, no = values.split()
    path = write((f"user,item,{header}\n" if header else "") + f"1,a,{yes}\n1,b,{no}\n2,c,{yes}\n")
    with pytest.raises(InputError, match="`where`") as refusal:
        read_rows([path], TableOptions(), FIRST_TWO)
    advice = re.findall('"(.*?)"', str(refusal.value))
    assert [items(read_rows([path], TableOptions(where=one), FIRST_TWO)) for one in advice] == ["ac", "abc"]


def test_rows_without_a_column_of_labels_pass_a_condition_on_it(write):
    assert items(read_rows([write("1,a\n2,b\n")], TableOptions(where="label == 1"), FIRST_TWO)) == "ab"


def test_rows_that_one_outcome_chose_may_lack_another():
    log = pd.DataFrame({"user": 1, "item": list("abc"), "is_click": [1, 1, 0], "is_like": [1, 0, 0]})
    assert items(as_rows(log, "log", where="is_click == 1")) == items(as_rows(log[:2], "log")) == "ab"


def test_columns_that_are_not_used_may_be_of_any_type():
    odd = {
        "codes": pl.Series([["a", "b"]], dtype=pl.Array(pl.String, 2)),
        "huge": pl.Series([2**100], dtype=pl.Int128),
        "blobs": pl.Series([[b"x"]]),
    }
    frame = pl.DataFrame({"user": [1], "item": ["a"], **odd})
    assert items(as_rows(frame, "log")) == items(as_whole_rows(frame, "log").rows) == "a"
    assert as_rows(frame, "log", {"basket": "huge", "item": "item"})["basket"].tolist() == [str(2**100)]
    assert as_vectors(frame.drop("user", "huge").with_columns(x=0.5)).ids.tolist() == ["a"]


def test_blank_baskets_are_refused_until_missing_names_the_blank(write):
    path = write("invoice,item,customer\n1,a,\n2,b,7.0\n2,c,7.0\n")
    columns = {"basket": "customer", "item": "item"}
    with pytest.raises(InputError, match=r"(?s)data.csv: 1 row has .* 'customer'.*--missing \"\""):
        read_rows([path], TableOptions(), columns)
    for rows in (
        read_rows([path], TableOptions(missing=""), columns),
        as_rows(pd.read_csv(path), "`log`", columns, missing=np.nan),
    ):
        assert rows.to_dict("list") == {"basket": ["7", "7"], "item": ["b", "c"]}
    assert list(read_graph([write("source,target\na,b\n,c\n")], TableOptions(missing="")).ids) == ["a", "b"]


def test_a_sparse_matrix_is_rows_in_a_file_as_in_memory(tmp_path):
    matrix = sparse.csr_array([[0, 5, 1], [4, 0, -1]])
    sparse.save_npz(tmp_path / "train.npz", matrix)
    for rows in (as_rows(matrix, "`train`"), read_rows([tmp_path / "train.npz"], TableOptions(), FIRST_TWO)):
        assert rows.to_dict("list") == {"basket": ["0", "0", "1"], "item": ["1", "2", "0"]}
    assert items(read_rows([tmp_path / "train.npz"], TableOptions(where="value >= 4"), FIRST_TWO)) == "10"


def test_other_libraries_frames_give_the_vectors_that_pandas_does():
    frame = pd.DataFrame({"item_id": [7, 3], "x": [0.5, 1.5], "y": [2.5, 3.5]})
    whole = pl.DataFrame({"item_id": ["7", "3"], "vector": [[0.5, 2.5], [1.5, 3.5]]})
    typed = whole.cast({"item_id": pl.Categorical, "vector": pl.Array(pl.Float32, 2)})
    for table in (pa.table(frame), pa.record_batch(frame), pl.from_pandas(frame), whole, typed):
        vectors = as_vectors(table)
        assert (vectors.ids.tolist(), vectors.values.tolist()) == (["7", "3"], [[0.5, 2.5], [1.5, 3.5]])
    for ids in (pa.array([7, 3]), pa.chunked_array([[7], [3]]), pl.Series([7, 3]), typed["item_id"]):
        assert as_vectors(np.eye(2), ids=ids).ids.tolist() == ["7", "3"]
    lists = pl.DataFrame({"user": ["u"], "items": [["a", "b"]]})
    for kind in (pl.String, pl.Categorical, pl.Enum(["b", "a"])):
        assert items(as_rows(lists.cast({"items": pl.List(kind)}), "`log`")) == "ab"
    long_ids = pl.DataFrame({"user": [2**60 + 1, None], "item": ["a", "b"]})
    assert as_rows(long_ids, "`log`", missing="")["basket"].tolist() == [str(2**60 + 1)]


def test_whole_rows_keep_every_column_as_it_was_written(write):
    first = write("user;item;price;ok\nu;a|b;1,50;1\nNA;c;2;1\nv;;3;1\nv;d;4;0\n", "1.csv")
    second = write("ok;item;user;note\n1;e;w;007\n", "2.csv")
    options = InteractionOptions(item_separator="|", missing="NA", where="ok == 1")
    rows, table, roles = read_whole_rows([first, second], options, FIRST_TWO)
    assert table.to_dict("list") == {
        "user": ["u", "u", "w"],
        "item": ["a", "b", "e"],
        "price": ["1,50", "1,50", ""],
        "ok": ["1", "1", "1"],
        "note": ["", "", "007"],
    }
    assert (rows["basket"].tolist(), items(rows)) == (["u", "u", "w"], "abe")
    assert roles == {"basket": "user", "item": "item"}
    headerless = read_whole_rows([write("1::2::4.50\n1::3::3\n")], TableOptions(), FIRST_TWO)
    assert headerless.table["column_2"].tolist() == ["4.50", "3"]
    assert headerless.roles["item"] == "column_1"
    lines = read_whole_rows([write("a b\nc\n")], TableOptions(format="lines"), FIRST_TWO)
    assert items(lines.table) == items(lines.rows) == "abc"


def test_whole_rows_in_memory_keep_their_types_and_index():
    frame = pd.DataFrame({"user": [1, 2, 3], "items": [[7, 8], [9], []], "n": [1, 0, 1]}, index=[10, 20, 30])
    rows, table, _ = as_whole_rows(frame, "`data`", where="n > 0")
    assert (items(rows), table["items"].tolist(), table.index.tolist()) == ("78", [7, 8], [10, 10])


def test_the_columns_that_split_writes_raise_no_doubt(write):
    path = write("basket,item,userId,movieId\n1,22,1,22\n1,62,1,62\n")
    with listening() as notes:
        read_rows([path], TableOptions(), FIRST_TWO)
    assert not notes


def test_whole_edges_keep_their_direction_and_their_other_columns(write):
    path = write(
        "day,to,from,weight,note\n2024-01-02,a,b,2,007\n2024-01-03,NA,b,1,x\n,a,c,1,y\n2024-01-01,c,a,3,\n"
    )
    network, table, times = read_whole_edges([path], TableOptions(missing="NA"), time="day")
    assert table.to_dict("list") == {
        "source": ["b", "a"],
        "target": ["a", "c"],
        "weight": [2, 3],
        "day": ["2024-01-02", "2024-01-01"],
        "note": ["007", ""],
    }
    assert (times.tolist(), network.adjacency.nnz) == ([1704153600, 1704067200], 4)
    frame = pd.read_csv(path, dtype=str, parse_dates=["day"])
    in_memory = as_whole_edges(frame, time="day", missing="")
    assert in_memory.table.iloc[:, :3].equals(table.iloc[:, :3])
    assert in_memory.times.tolist() == times.tolist()


def test_whole_edges_of_graphs_that_are_no_tables():
    def listed(graph, **options):
        return sorted(as_whole_edges(graph, **options).table.itertuples(index=False, name=None))

    matrix = np.array([[0, 0, 0, 0], [0, 9, 0, 2], [0, 4, 0, 0], [0, 5, 0, 0]], float)
    arcs = [("1", "3", 2), ("2", "1", 4), ("3", "1", 5)]
    assert listed(matrix) == listed(nx.DiGraph(matrix)) == arcs
    assert listed(nx.Graph([(2, 1)])) == [("1", "2", 1)]
    assert listed(np.array([[0, 2.0]]), bipartite=True) == [("user:0", "item:1", 2)]


def test_negative_edges_are_refused(write):
    with pytest.raises(InputError, match='"label != 0"'):
        read_graph([write("source,target,label\na,b,1\nb,c,0\n")])

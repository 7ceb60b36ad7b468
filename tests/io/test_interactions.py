"""Each awkward table of baskets or plays gives the rows of its clean twin, from every interface."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from hopscope.api.door import Door
from hopscope.api.options import fields_of
from hopscope.cli.calling import keywords
from hopscope.cli.parser import parse_command
from hopscope.config.datasets import KINDS
from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.data.funnel import Funnel
from hopscope.io.labels import read_label_table
from hopscope.pipeline.inputs import read_interactions
from tests.rows import as_interactions

RANDOM = np.random.default_rng(0)
BASKETS = {str(key): list(map(str, RANDOM.permutation(40)[: RANDOM.integers(1, 7)])) for key in range(60)}
NAMED = {key: [f"O'Band {item}" for item in items] for key, items in BASKETS.items()}


@pytest.fixture(autouse=True)
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def from_flags(path, *flags):
    options = keywords(parse_command("split", str(path), "parts", *flags))
    door = Door("split", {key: options[key] for key in options.keys() & fields_of("split")})
    return noted(door.interactions, path, "rows")


def noted(read, *arguments):
    with listening() as notes:
        return replace(read(*arguments), notes=tuple(notes))


def from_config(path, kind="baskets", **keys):
    dataset = KINDS[kind](kind=kind, path=str(path), **keys)
    return read_interactions(list(map(Path, dataset.local_files())), dataset, None, Funnel())


def contents(interactions):
    rows = interactions.rows.astype({"basket": str, "item": str})
    return rows.groupby("basket")["item"].agg(list).to_dict()


def table(baskets):
    return pd.DataFrame(
        [(key, item) for key in baskets for item in baskets[key]], columns=["order", "product"]
    )


@pytest.mark.parametrize(("after_key", "joint"), [(" ", " "), (",", ","), ("\t", "\t")])
@pytest.mark.parametrize("shuffled", [False, True])
def test_lines_that_start_with_a_key(write, after_key, joint, shuffled):
    keys = RANDOM.permutation(list(BASKETS)) if shuffled else BASKETS
    path = write("".join(f"{key}{after_key}{joint.join(BASKETS[key])}\n" for key in keys), "train.txt")
    assert contents(from_flags(path, "--first-field", "key")) == BASKETS
    assert contents(from_config(path, format="lines", first_field="key")) == BASKETS
    with pytest.raises(InputError, match=r"`first_field`.*key"):
        from_config(path, format="lines")


@pytest.mark.parametrize(("after_key", "flags"), [(": ", []), ("\t", ["--item-separator", "whitespace"])])
def test_keys_that_are_set_apart(write, after_key, flags):
    path = write("".join(f"{key}{after_key}{' '.join(items)}\n" for key, items in BASKETS.items()))
    assert contents(from_flags(path, "--first-field", "key", *flags)) == BASKETS


def test_lines_of_one_length_are_not_taken_for_a_table(write):
    path = write("".join(f"{key} {key + 7} 3 4 5\n" for key in range(20)))
    with pytest.raises(InputError, match="--first-field key"):
        from_flags(path)
    assert len(from_flags(path, "--basket", "0", "--item", "1").rows) == 20


def test_keys_that_are_no_items_are_refused_too(write):
    path = write("".join(f"u{key} {' '.join(items)}\n" for key, items in BASKETS.items()))
    with pytest.raises(InputError, match="`first_field`"):
        from_config(path, format="lines")
    assert "u0" in from_config(path, format="lines", first_field="item").ids("item")


def test_lines_that_start_with_a_count(write):
    path = write("Item(s),1,2\n" + "".join(f"{len(items)},{','.join(items)},,\n" for items in NAMED.values()))
    with pytest.raises(InputError, match=r"`first_field`.*skip"):
        from_flags(path, "--lines", "--header")
    for found in (
        from_flags(path, "--first-field", "skip", "--header"),
        from_config(path, format="lines", header=True, first_field="skip"),
    ):
        assert sorted(contents(found).values()) == sorted(NAMED.values())


@pytest.mark.parametrize(
    "baskets",
    [
        list(BASKETS.values()),
        sorted(sorted(map(int, items)) for items in BASKETS.values()),
        [[(start + step) % 50 for step in range(4)] for start in range(50)],
    ],
)
def test_lines_of_items_alone_are_read_without_a_word(write, baskets):
    found = from_config(write("".join(" ".join(map(str, row)) + "\n" for row in baskets)), format="lines")
    assert (len(found.rows), found.notes) == (sum(map(len, baskets)), ())


@pytest.mark.parametrize(
    ("baskets", "spelled", "separator"),
    [
        (NAMED, str, "list"),
        ({key: [f"é, 🎵 {item}" for item in items] for key, items in BASKETS.items()}, json.dumps, "list"),
        (NAMED, lambda items: str(np.array(items)), "list"),
        (NAMED, lambda items: str(list(np.array(items))), "list"),
        (BASKETS, lambda items: str(np.array(items, int)), "list"),
        (BASKETS, lambda items: "{" + ",".join(items) + "}", "list"),
        (NAMED, "|".join, "|"),
        (NAMED, ", ".join, ","),
        (BASKETS, " ".join, "whitespace"),
    ],
)
def test_one_row_for_each_basket(baskets, spelled, separator):
    pd.DataFrame({"basket": list(baskets), "item": map(spelled, baskets.values())}).to_csv(
        "b.csv", index=False
    )
    with pytest.raises(InputError, match="`item_separator`"):
        from_flags("b.csv")
    assert contents(from_flags("b.csv", "--item-separator", separator)) == baskets
    assert contents(from_config("b.csv", item_separator=separator)) == baskets
    assert len(from_config("b.csv", item_separator="none").rows) == len(baskets)


def test_a_list_that_was_cut_short_is_refused(write):
    path = write(f'basket,item\n1,"{np.arange(2000)}"\n')
    with pytest.raises(InputError, match="cut short"):
        from_config(path, item_separator="list")


def test_stored_lists_need_no_option():
    frame = pd.DataFrame({"basket": [*NAMED, "empty"], "item": [*NAMED.values(), []]})
    frame.to_parquet("b.parquet")
    frame.to_json("b.jsonl", orient="records", lines=True)
    for found in (
        from_flags("b.parquet"),
        from_config("b.jsonl"),
        *(as_interactions(t, "t") for t in (frame, NAMED)),
    ):
        assert contents(found) == NAMED


def test_some_cells_with_several_artists():
    rows = table(NAMED)
    pd.concat([rows, pd.DataFrame([["60", "O'Band 1;Guest"]], columns=rows.columns)]).to_csv(
        "p.csv", index=False
    )
    columns = {"basket": "order", "item": "product"}
    with pytest.raises(InputError, match='`item_separator` to ";"'):
        from_config("p.csv", columns=columns)
    found = from_config("p.csv", columns=columns, item_separator=";")
    assert contents(found) == NAMED | {"60": ["O'Band 1", "Guest"]}


def test_names_with_commas_are_single_items():
    baskets = NAMED | {"60": ["Earth, Wind & Fire", "Earth", "Matrix, The", "[unknown]"]}
    found = as_interactions(table(baskets), "t")
    assert (contents(found), found.notes) == (baskets, ())


def test_each_file_of_a_folder_is_a_basket():
    Path("exports").mkdir()
    for name in (".DS_Store", "README.md", "~$0.xlsx"):
        Path("exports", name).write_text("not data")
    for key, items in NAMED.items():
        pd.DataFrame({"Track": "t", "Artist": items}).to_csv(f"exports/{key}.csv", index=False)
    with pytest.raises(InputError, match="`file`"):
        from_config("exports", "playlists", columns={"item": "Artist"})
    assert (
        contents(from_config("exports", "playlists", columns={"playlist": "file", "item": "Artist"})) == NAMED
    )
    assert contents(from_flags("exports", "--basket", "file", "--item", "Artist")) == NAMED


def test_a_column_in_the_names_of_folders():
    table(NAMED).to_parquet("orders", partition_cols=["order"], index=False)
    assert contents(from_flags("orders", "--basket", "order", "--item", "product")) == NAMED


@pytest.mark.parametrize("name", ["orders.csv", "orders.xlsx"])
def test_placeholders_among_ids(name):
    rows = table(NAMED | {"#REF!": ["O'Band 1"], "60": ["#N/A", "NA", "-1"]})
    (rows.to_csv if name.endswith("csv") else rows.to_excel)(name, index=False)
    columns = {"basket": "order", "item": "product"}
    for found in (from_config(name, columns=columns), noted(as_interactions, rows, name)):
        assert contents(found) == NAMED | {"60": ["NA", "-1"]}
        assert ["2 rows" in note and "'#N/A', '#REF!'" in note for note in found.notes] == [True]
    assert contents(from_config(name, columns=columns, missing=["NA", -1])) == NAMED
    assert contents(from_flags(name, "--missing", "NA", "--missing=-1")) == NAMED


@pytest.mark.parametrize(
    ("times", "unknown"),
    [
        (["2022-04-28 15:47", "2022-04-28 15:50"], ["01 Jan 1970 00:00", "1970-01-01 01:00", "", "#N/A"]),
        ([1651160820, 1651161000], [0, 1, -1, ""]),
        ([1651160820000, 1651161000000], [0, 1, 2, ""]),
        (["2022-04-28 15:47", "2022-04-28 15:50"], ["1900-01-01", "9999-12-31", "1899-12-30", ""]),
    ],
)
def test_plays_with_no_real_time(write, times, unknown):
    path = write("time,item\n" + "".join(f"{time},x{row}\n" for row, time in enumerate([*unknown, *times])))
    found = from_config(path, "sessions", columns={"time": "time", "item": "item"})
    assert contents(found) == {"0": ["x4", "x5"]}
    assert found.rows["time"].tolist() == [1651160820, 1651161000]
    assert sum(int(note.split(": ")[1].split()[0]) for note in found.notes) == 4


def test_times_that_count_from_zero_are_real(write):
    path = write("time,item\n0,a\n60,b\n40000000,c\n")
    assert len(from_config(path, "sessions", columns={"time": "time", "item": "item"}).rows) == 3


def test_the_first_two_columns_are_the_default_and_others_can_be_named():
    rows = table(BASKETS).assign(n=2, at=pd.Timestamp("2024-01-31"))
    rows.astype({"product": float}).to_csv("index.csv")
    assert contents(from_flags("index.csv")) == BASKETS
    rows.iloc[:, ::-1].to_csv("reversed.csv", index=False)
    columns = {"basket": "order", "item": "product", "time": "at", "plays": "n"}
    for found in (
        from_flags("reversed.csv", *(f"--{key}={name}" for key, name in columns.items())),
        from_config("reversed.csv", columns=columns),
        as_interactions(rows.iloc[:, ::-1], "t", columns),
    ):
        assert contents(found) == BASKETS
        assert found.rows[["time", "plays"]].drop_duplicates().to_numpy().tolist() == [[1706659200, 2]]


@pytest.mark.parametrize(
    ("text", "column", "name", "group"),
    [
        ("id,title,genres\n1,Up,kids\n", None, "Up", "kids"),
        ("id,title,year\n1,Up,2009\n", None, "Up", ""),
        ("1::Up::kids|comedy\n2::Big::comedy\n", None, "Up", "kids|comedy"),
        ("id,country\n" + "".join(f"{n},Peru\n" for n in range(1, 9)), None, "", "Peru"),
        ("id,title,genre\n1,Up,kids\n", "genre", "Up", "kids"),
        ("id,title,Group\n1,Up,kids\n", None, "Up", "kids"),
        ("id,title,group\n1,Up,kids\n", "none", "Up", ""),
        ("id,title,group\n1,Up,kids\n1,Up,comedy\n", None, "Up", "kids|comedy"),
        ("id,genre\n1,kids\n", 1, "", "kids"),
        ("id,group\n1,kids\n2,kids\n", None, "", "kids"),
        ("id,group\n1,ABBA\n2,Queen\n", None, "ABBA", ""),
        (",movie_id,title\n0,1.0,#N/A\n", None, "", ""),
    ],
)
def test_labels_give_names_and_groups(write, text, column, name, group):
    labels = read_label_table(write(text), group_column=column)
    assert labels.fillna("").iloc[0].tolist() == ["1", name, group]


@pytest.mark.parametrize(
    ("text", "basket", "item"),
    [
        ("product,order\nx,7\ny,7\n", "order", "product"),
        ("id,user,item\n1,7,x\n2,7,y\n", "user", "item"),
        ("visitorid,event,itemid\n7,view,x\n7,buy,y\n", "visitorid", "itemid"),
        ("7,view,x\n7,addtocart,y\n", "0", "2"),
    ],
)
def test_first_columns_that_do_not_fit_their_roles_are_refused(write, text, basket, item):
    with pytest.raises(InputError, match="`item`"):
        from_flags(write(text))
    assert contents(from_flags(write(text), "--basket", basket, "--item", item)) == {"7": ["x", "y"]}


@pytest.mark.parametrize("guest", ["NULL", "-1", "unknown"])
def test_a_placeholder_that_is_the_commonest_id_is_asked_about(guest):
    baskets = BASKETS | {guest: list(map(str, range(30)))}
    with pytest.raises(InputError, match="`missing`"):
        as_interactions(baskets, "t")
    assert contents(as_interactions(baskets, "t", missing=guest)) == BASKETS
    assert contents(as_interactions(baskets, "t", missing="")) == baskets


@pytest.mark.parametrize(
    ("items", "cause"),
    [
        (["1.23457E+12"], "rounded"),
        (["1.2345679e+08"], "rounded"),
        ([str(int(np.float32(20_000_001 + 3 * n))) for n in range(20)], "float32"),
        (["1,234"], "thousands"),
        (["7.0"], "as integers"),
    ],
)
def test_damaged_ids_are_refused_until_they_are_trusted(items, cause):
    with pytest.raises(InputError, match=cause):
        as_interactions(BASKETS | {"60": items}, "t")
    assert len(contents(as_interactions(BASKETS | {"60": items}, "t", trust_ids=True))["60"]) == len(items)


@pytest.mark.parametrize("step", [1, 100])
def test_large_ids_are_not_taken_for_rounded_ones(step):
    assert len(as_interactions({"u": range(20_000_000, 20_000_000 + 50 * step, step)}, "t").rows) == 50


@pytest.mark.parametrize(("spelling", "told"), [("7\u200b", "look alike"), ("", "no item")])
def test_odd_ids_get_a_note(spelling, told):
    assert told in noted(as_interactions, BASKETS | {"60": [spelling]}, "t").notes[0]


def test_plays_with_a_point_between_thousands(write):
    path = write("user;item;n\nu;a;675\nu;b;1.234\n")
    with pytest.raises(InputError, match=r"line 3.*the point in '1\.234'"):
        from_flags(path, "--plays", "n")
    assert from_flags(path, "--plays", "n", "--decimal", ",").rows["plays"].tolist() == [675, 1234]


@pytest.mark.parametrize("header", ["user,article", "customer_id,sku", "Reader,Book"])
def test_headers_of_owners_and_things_above_text(write, header):
    assert contents(from_flags(write(f"{header}\nann,x\nann,y\nbob,x\n"))) == {
        "ann": ["x", "y"],
        "bob": ["x"],
    }


@pytest.mark.parametrize("ids", [["ann", "bob", "cy"], ["user_01", "user_02", "user_03"]])
def test_a_first_row_that_starts_with_a_known_id_is_data(write, ids):
    path = write("".join(f"{name},{title}\n" for name, title in zip(ids, "ABC", strict=True)))
    assert read_label_table(path, known_ids=ids)["name"].tolist() == list("ABC")


def test_a_header_that_is_also_an_id_stays_the_header(write):
    path = write("lemma,gloss\ntea,a drink\nlemma,a word\n")
    assert read_label_table(path, known_ids=["tea", "lemma"])["name"].tolist() == ["a word", "a drink"]

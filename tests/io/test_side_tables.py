"""Labels and attributes, which come beside a dataset, and ids that do not meet the dataset's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest

import hopscope
from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.core.table_options import TableOptions
from hopscope.io.attributes import read_attributes
from hopscope.io.graphs.objects import as_network
from hopscope.io.labels import as_labels, read_label_table
from hopscope.io.side_tables import DatasetOptions
from hopscope.io.vectors.items import match_items
from hopscope.io.vectors.matching import match
from hopscope.io.vectors.objects import as_vectors
from tests.commands import load

OWNERS = pd.Index(["1", "2", "3"])
USERS = "1::F::18\n2::M::25\n3::F::35\n"


def attributes(path, options):
    return read_attributes([path], options, OWNERS).to_dict("list")


def test_attributes_without_a_header_keep_their_first_row(write):
    found = attributes(write(USERS), TableOptions())
    assert found == {"column_1": ["F", "M", "F"], "column_2": [18, 25, 35]}
    assert attributes(write(USERS), DatasetOptions(header=False)) == found
    assert list(attributes(write("0::sex::1\n" + USERS), DatasetOptions(header=True))) == ["sex", "1"]
    assert list(attributes(write("listener::sex::2024\n" + USERS), TableOptions())) == ["sex", "2024"]


def test_a_datasets_layout_settles_only_what_the_file_does_not(write):
    options = DatasetOptions(separator="^", header=False)
    assert attributes(write("user,sex\n1,F\n2,M\n3,F\n"), options) == {"sex": ["F", "M", "F"]}
    assert attributes(write("1^F\n2^M\n3^F\n"), options) == {"column_1": ["F", "M", "F"]}


def test_a_commands_options_reach_its_labels(write):
    edges, vectors = write("a^b^1\nb^c^1\nc^d^0\n"), write("3 1\na 1\nb 2\nc 3\n", "v.emb")
    labels = write("a^Ann^x\nb^Bob^y\n", "labels.txt")
    flags = ["--separator", "^", "--no-header", "--where", "2 > 0", "--group-column", "2"]
    found = load(str(edges), str(vectors), "--labels", str(labels), *flags).labels
    assert found.to_numpy().tolist() == [["a", "Ann", "x"], ["b", "Bob", "y"]]


@pytest.mark.parametrize("columns", ["title movie group", "group title movie", "title group movie"])
def test_labels_whose_ids_are_not_first(write, columns):
    table = pd.DataFrame({"movie": [1, 2, 3], "title": ["Up", "Big", "It"], "group": ["a", "a", "b"]})
    labels = read_label_table(write(table[columns.split()].to_csv(index=False)), known_ids=OWNERS)
    assert labels.to_numpy().tolist() == [["1", "Up", "a"], ["2", "Big", "a"], ["3", "It", "b"]]


def test_a_column_of_counts_is_not_taken_for_the_ids(write):
    path = write("id,stars\n" + "".join(f"tt{number},{number % 3 + 1}\n" for number in range(9)))
    assert read_label_table(path, known_ids=OWNERS)["id"][0] == "tt0"


def test_labels_from_a_table_of_two_columns():
    labels = as_labels(group=pl.DataFrame({"id": [1, 2], "genres": [["a", "b"], ["b"]]}))
    assert labels[["id", "group"]].to_numpy().tolist() == [["1", "a|b"], ["2", "b"]]


def test_lost_zeros_are_named_for_items_and_for_nodes():
    vectors = as_vectors(np.eye(3), ids=[71, 72, 173])
    with pytest.raises(InputError, match=r"zeros.*'071'.*'71'"):
        match_items(pd.Index(["071", "072"]), vectors)
    with pytest.raises(InputError, match=r"leading zeros"):
        match(as_network(pd.DataFrame({"source": ["071", "072"], "target": "173"})), vectors)
    with listening() as notes:
        match_items(pd.Index(["071", "72", "173"]), vectors)
    assert "leading zeros" in notes[0]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_zeros_that_some_ids_lost_are_refused_in_vectors_lists_and_the_test():
    films = ["071", "072", "073", "174", "175"]
    train, numbers = {"u": films[3:], "v": films, "w": films[:1]}, list(map(int, films))
    vectors = dict(zip(numbers, np.eye(5) + 1, strict=True))
    for keywords in (
        {"test": {"u": films[:3]}, "embeddings": {"m": vectors}},
        {"test": {"u": films[:3]}, "lists": {"m": {"u": numbers}}},
        {"test": {"w": numbers}, "baselines": {"popularity": {}}},
    ):
        with pytest.raises(InputError, match="leading zeros"):
            hopscope.evaluate(train, **keywords)
    trusted = replace(as_vectors(vectors), trusted=True)
    assert np.isnan(match_items(pd.Index(films), trusted)[:, 0]).tolist() == [True] * 3 + [False] * 2


@pytest.mark.parametrize(
    ("shape", "ids", "told"),
    [
        ((9, 2), None, "9 users"),
        ((9, 2), range(1, 10), "9 users"),
        ((14, 2), None, "5 items together"),
        ((5, 2), None, "--first-id 1"),
        ((2, 5), None, "transpose"),
    ],
)
def test_a_number_of_vectors_that_fits_something_else_is_refused(shape, ids, told):
    with pytest.raises(InputError, match=told):
        match_items(pd.Index(list("12345")), as_vectors(np.ones(shape), ids=ids), baskets=9)


def test_array_is_refused_for_a_file_of_one_set_of_vectors(write):
    with pytest.raises(InputError, match="`array`"):
        load(str(write("source target\na b\n")), str(write("2 1\na 1\nb 2\n", "v.emb")), "--array", "x")


def test_attributes_whose_first_row_starts_with_an_owner_have_no_header(write):
    found = read_attributes([write("ann,F\nbob,M\ncy,X\n")], TableOptions(), pd.Index(["ann", "bob", "cy"]))
    assert found["column_1"].tolist() == list("FMX")


def test_attributes_whose_owners_are_not_first(write):
    assert attributes(write("sex,user\nF,3\nM,2\nF,1\n"), TableOptions()) == {"sex": ["F", "M", "F"]}

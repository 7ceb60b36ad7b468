"""Labels that put an item in several groups."""

import numpy as np
import pandas as pd
import pytest

from hopscope.config.datasets import Labels
from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.core.table_options import LabelOptions
from hopscope.data.labels import group_members, group_numbers, group_pairs
from hopscope.io.labels import as_labels, read_label_table
from hopscope.io.node_labels import read_node_labels
from hopscope.pipeline.inputs import read_labels

PAIRS = [["1", "Action"], ["1", "Comedy"], ["2", "Comedy"]]


def pairs(labels):
    assert labels["id"].is_unique
    return sorted(group_pairs(labels).to_numpy().tolist())


@pytest.mark.parametrize(
    "text",
    [
        "id,title,group\n1,Up,Action|Comedy\n2,Big,Comedy\n3,It,\n",
        "id,title,group\n1,Up, Action | Comedy|\n2,Big,Comedy|Comedy\n",
        "id,title,group\n1,Up,Action\n2,Big,Comedy\n1,,Comedy\n1,Up,Action|Comedy\n",
        "id,group\n1,Action\n1,Comedy\n2,Comedy\n",
        "id,group\n1,Action|Comedy\n2,Comedy\n",
    ],
)
def test_groups_in_one_cell_or_in_several_rows(tmp_path, text):
    (tmp_path / "labels.csv").write_text(text)
    with listening() as notes:
        labels = read_label_table(tmp_path / "labels.csv")
    assert (pairs(labels), notes) == (PAIRS, [])


def test_groups_in_a_stored_list(tmp_path):
    pd.DataFrame({"id": [1, 2], "tags": [["Action", "Comedy"], ["Comedy"]]}).to_parquet(
        tmp_path / "l.parquet"
    )
    assert pairs(read_label_table(tmp_path / "l.parquet", group_column="tags")) == PAIRS


@pytest.mark.parametrize(
    "groups",
    [
        {1: ["Action", "Comedy"], 2: "Comedy", 3: []},
        {1: {"Action", "Comedy"}, 2: ("Comedy",)},
        {1: "Action|Comedy", 2: "Comedy"},
        pd.Series(["Action", "Comedy", "Comedy"], [1, 1, 2]),
    ],
)
def test_groups_from_python(groups):
    assert pairs(as_labels(name={1: "Up"}, group=groups)) == PAIRS


def test_members_and_the_partition_for_modularity():
    labels, ids = (
        as_labels(group={1: "Action|Comedy", 2: "Comedy", 9: "War"}),
        np.array(["2", "3", "1"], object),
    )
    members, names = group_members(ids, labels)
    assert (members.toarray().tolist(), list(names)) == ([[0, 1], [0, 0], [1, 1]], ["Action", "Comedy"])
    assert group_numbers(ids, labels).tolist() == [1, -1, -1]
    assert group_numbers(ids, as_labels()).tolist() == [-1, -1, -1]


@pytest.mark.parametrize(
    ("both", "one", "separator"),
    [
        ("Action;Comedy", "Comedy", ";"),
        ("Action, Comedy", "Comedy", ","),
        ("['Action', 'Comedy']", "['Comedy']", "list"),
    ],
)
def test_groups_that_are_joined_otherwise_are_refused_until_the_separator_is_set(write, both, one, separator):
    cells = {"1": both, "2": one, "3": one.replace("Comedy", "Action")}
    path = write(pd.Series(cells, name="genres").rename_axis("id").to_csv())
    for read in (
        lambda separator: read_label_table(path, group_separator=separator),
        lambda separator: read_node_labels([path], LabelOptions(group_separator=separator)),
        lambda separator: as_labels(LabelOptions(group_separator=separator), group=cells),
    ):
        with pytest.raises(InputError, match="`group_separator`"):
            read(None)
        assert pairs(read(separator)) == [*PAIRS, ["3", "Action"]]
        assert pairs(read("none")) == [list(pair) for pair in cells.items()]


def test_spellings_of_one_group_count_as_the_commonest():
    groups = {1: "Action|comedy", 2: "Comedy", 3: "Comedy", 4: "A", 5: "a"}
    assert pairs(as_labels(group=groups)) == [*PAIRS, ["3", "Comedy"], ["4", "A"], ["5", "a"]]
    assert ["1", "comedy"] in pairs(as_labels(LabelOptions(trust_ids=True), group=groups))


@pytest.mark.parametrize(
    ("name", "genres"), [("movielens/movies.csv", 19), ("movietweetings/movies.dat", 25)]
)
def test_films_have_titles_and_genres_as_they_are_shipped(shared, name, genres):
    path = shared / "data" / name
    labels = read_label_table(path)
    assert (group_pairs(labels)["group"].nunique(), labels["name"].hasnans) == (genres, False)
    assert read_labels([path], Labels(path=str(path))).equals(labels)  # as the workflow does
    assert read_label_table(path, group_column="none")["group"].isna().all()

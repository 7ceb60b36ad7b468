"""Labels that put an item in several groups."""

import numpy as np
import pandas as pd
import pytest

from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.data.labels import group_members, group_numbers, group_pairs
from hopscope.io.labels import as_labels, read_label_table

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


def test_groups_taken_for_names_are_pointed_out(tmp_path):
    (tmp_path / "labels.csv").write_text("id,genre\n1,Action\n1,Comedy\n")
    with pytest.raises(InputError, match="--group-column"):
        read_label_table(tmp_path / "labels.csv")


def test_movielens_genres_are_pointed_out_and_then_split(shared):
    path = shared / "data/movielens/movies.csv"
    with listening() as notes:
        read_label_table(path, group_column="none")
        assert not notes
        read_label_table(path)
    assert "ignored: 'genres'" in notes[0]
    assert group_pairs(read_label_table(path, group_column="genres"))["group"].nunique() == 20

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from hopscope.core.errors import InputError
from hopscope.io.graphs.objects import as_network
from hopscope.io.vectors.matching import match
from hopscope.io.vectors.objects import as_vectors

FIRST_ROW_EMPTY = np.array([[0, 0, 0], [0, 0, 1], [0, 1, 0]])


def path_through(*nodes):
    return as_network(pd.DataFrame(pairwise(nodes), columns=["source", "target"]), trust_ids=True)


def numbered(ids):
    """Vectors whose one value is their row number. An integer stands for that many rows with no ids."""
    count = ids if isinstance(ids, int) else len(ids)
    return as_vectors(np.arange(count)[:, None], ids=None if isinstance(ids, int) else ids)


def rows(network, ids):
    return dict(zip(network.ids, match(network, numbered(ids)).values[:, 0], strict=True))


def test_vectors_are_matched_by_id_and_extra_ones_noted():
    network, ids = path_through("a", "007", "7"), ["7", "extra", "a", "007"]
    assert rows(network, ids) == {"7": 0, "a": 2, "007": 3}
    assert match(network, numbered(ids)).notes[0].startswith("1 extra")


def test_float_spellings_meet_their_integers():
    assert rows(path_through("7", "12", "3.0"), ["1.200000000000000000e+01", "3", "7.0"]) == {
        "12": 0,
        "3.0": 1,
        "7": 2,
    }
    assert rows(path_through("7", "7.0", "a"), ["7.0", "a", "7"]) == {"7.0": 0, "a": 1, "7": 2}


@pytest.mark.parametrize(
    ("nodes", "ids"),
    [
        (["007", "a"], ["7", "a"]),
        (["007", "a"], ["7.0", "a"]),
        (["100000", "a"], ["1e5", "a"]),
        (["a", "7", "7.0", "b"], ["7", "a", "b"]),
        (["7", "a"], ["7.0", "7.00", "a"]),
    ],
)
def test_distinct_ids_are_never_merged(nodes, ids):
    with pytest.raises(InputError, match="1 of the graph's"):
        rows(path_through(*nodes), ids)


def test_missing_vectors_are_counted_and_shown_from_both_sides():
    network, vectors = path_through("a", "b", "c"), numbered(["c", "A", "B"])
    with pytest.raises(InputError, match=r"(?s)2 of the graph's 3.*'a', 'b'.*'A', 'B'.*--allow-missing"):
        match(network, vectors)
    matched = match(network, vectors, allow_missing=True)
    np.testing.assert_array_equal(matched.values[:, 0], [np.nan, np.nan, 0])
    assert "2 of" in matched.notes[0]
    assert vectors.values[:, 0].tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("network", "ids", "message"),
    [
        (path_through("a", "b"), ["x", "y"], "`id_column`"),
        (path_through(0, 1, 2), [1, 2, 3], "counts from 0"),
        (path_through(1, 2, 3), [0, 1, 2], "counts from 0"),
    ],
)
def test_allowing_missing_vectors_does_not_hide_a_mismatch(network, ids, message):
    with pytest.raises(InputError, match=message):
        match(network, numbered(ids), allow_missing=True)


def test_row_i_is_node_i_when_the_nodes_are_numbered_from_zero():
    assert rows(path_through(*range(12)), 12) == {str(i): i for i in range(12)}
    assert rows(path_through(0, 0, 2, 1), 3) == {"0": 0, "1": 1, "2": 2}


def test_rows_of_nodes_that_were_left_out_are_skipped():
    self_loop = as_network(pd.DataFrame({"source": [0, 1], "target": [0, 2]}))
    assert rows(self_loop, 3) == rows(as_network(FIRST_ROW_EMPTY), 3) == {"1": 1, "2": 2}
    assert rows(as_network(FIRST_ROW_EMPTY, ids=["x", "z", "y"]), 3) == {"z": 1, "y": 2}


@pytest.mark.parametrize(
    ("network", "count"),
    [
        (path_through("a", "b", "c"), 3),
        (path_through(1, 2, 3), 3),
        (path_through(1, 2, 3), 4),
        (path_through("00", "01"), 2),
        (path_through(0, 1, 2), 4),
        (as_network(FIRST_ROW_EMPTY), 2),
        (as_network(np.ones((3, 3)), ids=[2, 0, 1]), 3),
    ],
)
def test_otherwise_ids_are_asked_for(network, count):
    with pytest.raises(InputError, match="--ids"):
        rows(network, count)

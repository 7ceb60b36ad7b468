"""The labels to predict, in each form that they ship in."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from hopscope import InputError
from hopscope.core.table_options import LabelOptions
from hopscope.data.labels import group_pairs, require_a_row_each
from hopscope.io.node_labels import as_node_labels, read_node_labels

MATRIX = np.array([[0, 1, 0], [0, 1, 1], [0, 0, 1], [0, 0, 0]])
PAIRS = {("0", "1"), ("1", "1"), ("1", "2"), ("2", "2")}


def pairs_of(labels):
    return set(group_pairs(labels).itertuples(index=False, name=None))


def read(path, group=None, **options):
    return pairs_of(read_node_labels([path], LabelOptions(**options), group=group))


@pytest.mark.parametrize(
    ("name", "text", "keys"),
    [
        ("a.csv", "id,target\n0,1\n1,1\n1,2\n2,2\n3,\n", {}),
        ("a.txt", "0 1\n1 1\n1 2\n2 2\n", {}),
        ("a.csv", "label,node\n1,0\n1|2,1\n2,2\n", {}),
        ("a.csv", ",id,label\n0,2,2\n1,0,1\n2,1,1|2\n", {}),
        ("a.csv", "title,kind,movieId\nx,1,0\ny,1|2,1\nz,2,2\n", {"group": "kind"}),
        ("a.csv", "id,label\n0,1\n1,1\n1,2\n2,2\n3,-1\n", {"missing": [-1]}),
        ("a.csv", "id,label\n0,1.0\n1,1\n1,2.0\n2,2.0\n3,-1.0\n", {"missing": [-1]}),
        ("a.cmty", "0\t1\n1\t2\n", {}),
        ("a.txt", "2: 1 2\n1: 0 1\n", {"format": "lines", "first_field": "key"}),
    ],
)
def test_text_files_give_the_same_labels(tmp_path, name, text, keys):
    (tmp_path / name).write_text(text)
    assert read(tmp_path / name, **keys) == PAIRS


def test_a_matlab_file_has_a_row_for_each_node(tmp_path):
    path = tmp_path / "a.mat"
    scipy.io.savemat(path, {"network": np.eye(4), "group": sparse.csc_array(MATRIX), "kind": [[7], [8]]})
    assert read(path) == PAIRS
    assert read(path, "kind", one_based=True) == {("1", "7"), ("2", "8")}
    with pytest.raises(InputError, match="'network', 'group', 'kind'"):
        read(path, "absent")


@pytest.mark.parametrize(
    "labels",
    [
        {0: 1, 1: [1, 2], 2: {2}},
        pd.Series([1, 1, 2, 2], [0, 1, 1, 2]),
        pd.DataFrame({"node": [0, 1, 1, 2], "label": [1, 1, 2, 2]}),
        pd.DataFrame({"label": [1, 1, 2, 2], "title": "x", "node": [0, 1, 1, 2]}).set_index("node"),
        pd.DataFrame({"kind": [[1], [1, 2], [2]]}),
        MATRIX,
        sparse.csr_array(MATRIX),
    ],
)
def test_objects_give_the_same_labels(labels):
    assert pairs_of(as_node_labels(labels)) == PAIRS


@pytest.mark.parametrize(
    ("text", "keys", "cause"),
    [
        ("id,country,age\n0,a,3\n1,b,4\n", {}, "'country', 'age'"),
        ("id\n0\n1\n2\n", {}, "read as one column"),
        ("1 2 3 4\n5 6 7 8\n", {}, "format: lines"),
        ("id,label\n0,1\n", {"one_based": True}, "is for a matrix"),
        ("0 1\n", {"format": "lines", "group": 1}, "no columns"),
    ],
)
def test_an_unclear_file_is_refused_with_its_cause(tmp_path, text, keys, cause):
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=cause):
        read(tmp_path / "a.txt", **keys)


def test_objects_that_could_be_misread_are_refused():
    with pytest.raises(InputError, match="only 0 and 1"):
        as_node_labels(np.array([[0, 3], [1, 4]]))
    with pytest.raises(InputError, match="column of ids"):
        as_node_labels(pd.DataFrame({"label": ["a", "b"], "age": [3, 4]}, index=[7, 5]))


def test_labels_by_row_number_come_from_any_file_or_object(tmp_path, write):
    classes, expected = np.array([2, 0, 2, 0, 2]), {(str(node), "20"[node % 2]) for node in range(5)}
    np.save(tmp_path / "y.npy", classes[:, None].astype(float))
    np.savez(tmp_path / "data.npz", x=np.eye(5), y=classes)
    files = [tmp_path / "y.npy", tmp_path / "data.npz", write("2\n0\n2\n0\n2\n", "node-label.csv")]
    files.append(write("label\n2\n0\n2\n0\n2\n"))
    found = [read_node_labels([path], LabelOptions()) for path in files]
    found += map(as_node_labels, (classes, classes.tolist(), pd.Series(classes), pd.DataFrame(classes)))
    for labels in found:
        assert pairs_of(labels) == expected
        require_a_row_each(labels, 5, "nodes")
        with pytest.raises(InputError, match=r"5 rows.*6 nodes"):
            require_a_row_each(labels, 6, "nodes")
    require_a_row_each(as_node_labels(classes, options=LabelOptions(trust_ids=True)), 6, "nodes")


@pytest.mark.parametrize("mark", [-1, -100, "unknown", "NA", "?"])
def test_a_placeholder_among_the_classes_is_asked_about(write, mark):
    classes = dict(enumerate([0, 1, mark]))
    path = write("id,label\n" + "".join(f"{node},{label}\n" for node, label in classes.items()))
    for read_with in (partial(read_node_labels, [path]), partial(as_node_labels, classes)):
        with pytest.raises(InputError, match="`missing`"):
            read_with(options=LabelOptions())
        assert pairs_of(read_with(options=LabelOptions(missing=mark))) == {("0", "0"), ("1", "1")}
        assert ("2", str(mark)) in pairs_of(read_with(options=LabelOptions(missing="")))


def test_minus_one_beside_one_alone_is_a_class():
    assert pairs_of(as_node_labels({"a": -1, "b": 1})) == {("a", "-1"), ("b", "1")}


def test_the_published_files_are_read_whole(shared):
    for name, nodes, labels, rows in [
        ("labelled/PPI.cmty", 3890, 50, 6640),
        ("formats/blogcatalog.mat", 10312, 39, 14476),
        ("labelled/twitch_target.csv", 7126, 2, 7126),
    ]:
        pairs = group_pairs(read_node_labels([shared / "data" / name], LabelOptions()))
        assert (pairs["id"].nunique(), pairs["group"].nunique(), len(pairs)) == (nodes, labels, rows)

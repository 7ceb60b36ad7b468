import gzip
import io
import json
import pickle

import numpy as np
import pandas as pd
import pytest

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.graphs.readers import read_graph
from hopscope.io.vectors.matching import match
from hopscope.io.vectors.readers import read_vectors

VALUES = [[0.5, -1.25], [1.5, 0.25], [0.125, 3.0]]
IDS = ["007", "NA", "東京"]


def read(path, header=None, **keywords):
    vectors = read_vectors(path, TableOptions(header=header), **keywords)
    return None if vectors.ids is None else vectors.ids.tolist(), vectors.values.tolist()


def rows(ids, separator=","):
    return "".join(
        separator.join([name, *map(str, row)]) + "\n" for name, row in zip(ids, VALUES, strict=True)
    )


def binary(ids, ending=b""):
    body = (name.encode() + b" " + np.float32(row).tobytes() for name, row in zip(ids, VALUES, strict=True))
    return b"3 2\n" + b"".join(entry + ending for entry in body)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("v.emb", "3 2\n" + rows(IDS, " ")),
        ("v.emb", "\ufeff3 2\r\n" + rows(IDS, " ").replace("\n", " \r\n\r\n")),
        ("v.emb", "# trained today\n3 2\n" + rows(IDS, "\t")),
        ("text.bin", "3 2\n" + rows(IDS, " ")),
        ("glove.txt", rows(IDS, " ")),
        ("v.bin", binary(IDS)),
        ("binary.emb", binary(IDS, b"\n")),
        ("v.bin.gz", gzip.compress(binary(IDS))),
        ("v.csv", rows(IDS)),
        ("v.csv", "Node,x,y\n" + rows(IDS)),
        ("v.csv", ",0,1\n" + rows(IDS)),
        ("v.csv", "id,0,1\n" + rows(IDS)),
        ("v.csv", rows(IDS, ";").replace(".", ",")),
        ("v.csv", ",x,y,name\n0,0.5,-1.25,007\n1,1.5,0.25,NA\n2,0.125,3,東京\n"),
        ("v.csv", "id,x,y,cluster\n" + rows(IDS).replace("\n", ",1\n")),
        ("v.json", json.dumps(dict(zip(IDS, VALUES, strict=True)))),
        ("v.jsonl", "\n".join(json.dumps({"id": i, "vector": v}) for i, v in zip(IDS, VALUES, strict=True))),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_vectors_with_ids(write, name, content):
    assert read(write(content, name)) == (IDS, VALUES)


@pytest.mark.parametrize("ids", [["Jon Snow", "Blink 182", "a, b"], ["#", '"', "# 1"]])
def test_word2vec_ids_may_hold_anything(write, ids):
    assert read(write("3 2\n" + rows(ids, " "), "v.emb")) == (ids, VALUES)


@pytest.mark.parametrize("header", ["", "0,1\n", "x,y\n", "dim_0,dim_1\n"])
@pytest.mark.parametrize("separator", [",", "\t"])
def test_tables_without_ids(write, header, separator):
    content = header + "".join(f"{x},{y}\n" for x, y in VALUES)
    assert read(write(content.replace(",", separator))) == (None, VALUES)


@pytest.mark.parametrize("header", ["", "0,1,2\n", "id,x,y\n", "v,x,y\n"])
def test_a_first_column_of_integers_is_ids(write, header):
    assert read(write(header + rows(["5", "0", "12"]))) == (["5", "0", "12"], VALUES)


def test_ids_saved_as_floats_find_their_nodes(write, tmp_path):
    np.savetxt(tmp_path / "v.txt", np.column_stack([[30, 7, 12], VALUES]))
    matched = match(read_graph([write("7 12\n12 30\n")]), read_vectors(tmp_path / "v.txt"))
    assert matched.values.tolist() == [VALUES[2], VALUES[0], VALUES[1]]


def test_unclear_ids_are_settled_by_the_option(write):
    path = write("5,1,0\n6,0,1\n7,1,1\n")
    with pytest.raises(InputError, match="--id-column"):
        read(path)
    assert read(path, id_column=0) == (["5", "6", "7"], [[1, 0], [0, 1], [1, 1]])
    assert read(path, id_column="none") == (None, [[5, 1, 0], [6, 0, 1], [7, 1, 1]])
    last = write("0.5,0.1,7\n0.2,0.3,9\n")
    with pytest.raises(InputError, match="column 2"):
        read(last)
    assert read(last, id_column=2) == (["7", "9"], [[0.5, 0.1], [0.2, 0.3]])


def test_a_dead_first_dimension_is_not_ids(write):
    assert read(write("0.0,0.5\n0.0,0.25\n0.0,1.5\n")) == (None, [[0, 0.5], [0, 0.25], [0, 1.5]])


@pytest.mark.parametrize(
    ("frame", "ids"),
    [
        (pd.DataFrame(VALUES, columns=["x", "y"]), None),
        (pd.DataFrame(VALUES, columns=["x", "y"], index=IDS), IDS),
        (pd.DataFrame(VALUES, columns=["x", "y"], index=range(1, 4)), ["1", "2", "3"]),
        (pd.DataFrame(VALUES, columns=["x", "y"]).assign(node_id=[9, 8, 7]), ["9", "8", "7"]),
        (pd.DataFrame({"word": IDS, "embedding": VALUES}), IDS),
    ],
)
def test_parquet(tmp_path, frame, ids):
    frame.to_parquet(tmp_path / "v.parquet")
    assert read(tmp_path / "v.parquet") == (ids, VALUES)


def test_xlsx(tmp_path):
    pd.DataFrame(VALUES, index=IDS).to_excel(tmp_path / "v.xlsx")
    assert read(tmp_path / "v.xlsx") == (IDS, VALUES)


def test_numpy_files(tmp_path, write):
    np.save(tmp_path / "v.npy", VALUES)
    assert read(tmp_path / "v.npy") == (None, VALUES)
    np.save(tmp_path / "ids.npy", IDS)
    for ids in (write("\r\n".join(IDS), "ids.txt"), write('id\n"007"\nNA\n東京\n'), tmp_path / "ids.npy"):
        assert read(tmp_path / "v.npy", ids_path=ids) == (IDS, VALUES)
    with pytest.raises(InputError, match=r"2 ids.*3 vectors"):
        read(tmp_path / "v.npy", ids_path=write("a\nb\n"))
    np.savez(tmp_path / "v.npz", VALUES, nodes=[9, 8, 7], labels=[0, 0, 1])
    assert read(tmp_path / "v.npz") == (["9", "8", "7"], VALUES)


def test_only_our_own_files_may_mark_a_node_as_having_no_vector(tmp_path):
    path, arrays = tmp_path / "v.npz", {"ids": [*IDS, "gone"], "vectors": [*VALUES, [np.nan, np.nan]]}
    np.savez(path, **arrays, format_version=1, losses=[3.0, 2.0])
    assert read(path) == (IDS, VALUES)
    np.savez(path, **arrays)
    with pytest.raises(InputError, match=r"NaN.*'gone'"):
        read(path)
    np.savez(path, **arrays, format_version=99)
    with pytest.raises(InputError, match="Upgrade"):
        read(path)


def test_a_stored_embedding_keeps_its_items_outside_the_network(tmp_path):
    path, inside = tmp_path / "als.npz", {"ids": ["a", "b"], "vectors": [[1.0, 2.0], [np.nan, np.nan]]}
    np.savez(path, **inside, extra_ids=["rare"], extra_vectors=[[3.0, 4.0]], format_version=2)
    found = read_vectors(path)
    assert (found.ids.tolist(), found.values.tolist()) == (["a", "rare"], [[1, 2], [3, 4]])


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_nothing_is_unpickled(write, tmp_path):
    trap, npy, npz = Trap(tmp_path / "sprung"), io.BytesIO(), io.BytesIO()
    np.save(npy, np.array([trap], dtype=object))
    np.savez(npz, vectors=VALUES, ids=np.array([trap] * 3, dtype=object))
    contents = {"a.npy": npy.getvalue(), "a.npz": npz.getvalue(), "b.npy": pickle.dumps(trap)}
    for name, content in (contents | {"a.kv": pickle.dumps(trap)}).items():
        for reader in (read_vectors, lambda path: read_graph([path])):
            with pytest.raises(InputError, match="pickle"):
                reader(write(content, name))
    assert not trap.path.exists()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.emb", "3 2\n" + rows(["a", "b", "a"], " "), "repeated: 'a'"),
        ("v.bin", binary(["a", "b", "a"]), "repeated: 'a'"),
        ("v.csv", rows(["1", "2", "1"]), "repeated: '1'"),
        ("v.json", '{"a": [1, 2], "a": [3, 4]}', "repeated: 'a'"),
        ("v.emb", "4 2\n" + rows(IDS, " "), "declares 4 vectors.*holds 3"),
        ("v.emb", "2 2\na 1 2\nb 1\n", "line 3.*2 numbers"),
        ("v.emb", "2 2\na 1 2\nb nan 1\n", "line 3, id 'b': 'nan'"),
        ("v.csv", "id,x,y\na,1.5,2\nb,0.5,inf\n", "line 3, id 'b', column 'y': 'inf'"),
        ("v.csv", "id,x,y\na,1.5,2\nb,0.5,\n", "line 3, id 'b', column 'y'.*missing"),
        ("v.csv", "0.5,1.5\noops,2.5\n0.1,0.2\n", "line 2, column 0: 'oops'"),
        ("v.csv", "id,x,y\na,1.5,2\n,0.5,1\n", "blank id"),
        ("v.csv", "id,dim1,dim2\n", "no vectors"),
        ("v.bin", binary(IDS)[:-3], "is complete"),
        ("v.bin", binary(["Jon Snow", "a", "b"]), "ids with spaces"),
        ("v.npy", b"\x93NUMPY broken", "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_vectors_are_explained(write, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read(write(content, name))
    assert name in str(caught.value)


def test_karate_is_matched_by_id(shared):
    folder = shared / "data/formats"
    network = read_graph([folder / "karate.edgelist"])
    by_id = {str(int(row[0])): row[1:] for row in np.loadtxt(folder / "karate.emb", skiprows=1)}
    matched = match(network, read_vectors(folder / "karate.emb"))
    np.testing.assert_array_equal(matched.values, [by_id[node] for node in network.ids])


def test_politicians_are_matched_by_row(shared):
    folder = shared / "data/formats"
    network = read_graph([folder / "politician_edges.csv"])
    expected = np.loadtxt(folder / "politician_embedding.csv", skiprows=1, delimiter=",")
    matched = match(network, read_vectors(folder / "politician_embedding.csv"))
    np.testing.assert_array_equal(matched.values, expected[network.ids.astype(int)])

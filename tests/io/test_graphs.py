import gzip

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.graphs.readers import read_graph

WEIGHTED = {("1", "2"): 0.5, ("2", "3"): 2.0}
PLAIN = dict.fromkeys(WEIGHTED, 1.0)
MATRIX = np.array([[0, 0, 0, 0], [0, 0, 0.5, 0], [0, 0.5, 0, 2], [0, 0, 2, 0]])


def edges_of(network):
    entries = sparse.triu(network.adjacency).tocoo()
    return {
        (network.ids[i], network.ids[j]): w for i, j, w in zip(*entries.coords, entries.data, strict=True)
    }


def edges(path, header=None, **keywords):
    return edges_of(read_graph([path], TableOptions(header=header), **keywords))


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 3\n",
        "1\t2\r\n  2   3 \r\n",
        "# Nodes: 3\n# FromNodeId\tToNodeId\n1\t2\n# half way\n2\t3\n",
        "% sym unweighted\n1 2\n2 3\n",
        "1 2 {}\n2 3 {}\n",
        "a,b\n1,2\n2,3\n",
        "My graph\nx y\n1 2\n2 3\n",
        ",0,1\n0,1,2\n1,2,3\n",
        ",source,target\n0,1,2\n1,2,3\n",
        "from,to,timestamp\n1,2,1700000000\n2,3,1700000001\n",
        "1.0,2\n2.0,3\n",
        f"{1:.18e} {2:.18e}\n{2:.18e} {3:.18e}\n",
    ],
)
def test_edge_lists_without_weights(write, content):
    assert edges(write(content)) == PLAIN


@pytest.mark.parametrize(
    "content",
    [
        "1 2 0.5\n2 3 2\n",
        "1 2 0,5\n2 3 2,0\n",
        "1;2;0,5\n2;3;2\n",
        "1 2 {'weight': 0.5, 'colour': 'dark red'}\n2 3 {'weight': np.float64(2.0)}\n",
        "1,2,{'weight': 0.5}\n2,3,{'weight': 2}\n",
        "Id,Weight,Target,Type,Source\r7,0.5,2,Undirected,1\r8,2,3,Undirected,2\r",
        "# weight source target\n0.5 1 2\n2 2 3\n",
        "Ties,,\nExported,today,noon\nsource,target,weight\n1,2,0.5\n2,3,2\n",
        '"a" "b" "plays"\n"1" "2" 0.5\n"2" "3" 2\n',
    ],
)
def test_edge_lists_with_weights(write, content):
    assert edges(write(content)) == WEIGHTED


def test_ids_stay_as_they_are(write):
    content = 'source,target\n007,7\nNA,"Snow, Jon"\n#1 Dads,東京\n1.0,1.10\n'
    assert set(edges(write(content))) == {
        ("007", "7"),
        ("NA", "Snow, Jon"),
        ("#1 Dads", "東京"),
        ("1.0", "1.10"),
    }


def test_a_number_in_rs_spelling_is_the_same_node(write):
    assert set(edges(write("1 1e+05\n100000 2\n3 2\n"))) == {("1", "100000"), ("100000", "2"), ("2", "3")}


def test_a_comment_with_a_number_is_no_edge(write):
    assert edges(write("# Nodes: 3\na b 1\n# Part 2\nb c 2\n")) == {("a", "b"): 1, ("b", "c"): 2}


@pytest.mark.parametrize(
    "header", ["", "source,target\n", "Node 1,Node 2\n", "# source,target\n", "# from,to\nfrom,to\n", "0,1\n"]
)
def test_a_header_is_no_edge_and_a_first_edge_no_header(write, header):
    assert set(edges(write(header + "Ann,Bob\nBob,Cid\n"))) == {("Ann", "Bob"), ("Bob", "Cid")}


@pytest.mark.parametrize("first", ["left,right", "artist,similar"])
def test_an_unclear_first_row_is_refused(write, first):
    path = write(f"{first}\nAnn,Bob\nBob,Cid\n")
    with pytest.raises(InputError, match=r"(?s)header or data.*--no-header"):
        edges(path)
    assert len(edges(path, header=True)) == 2
    assert len(edges(path, header=False)) == 3


def test_nodes_named_like_columns_are_not_dropped_as_a_header(write):
    with pytest.raises(InputError, match="header or data"):
        edges(write("source,target\ntarget,sink\n"))
    path = write("dog,cat\nuser,name\ncat,mouse\n")
    with pytest.raises(InputError, match=r"row 2.*header"):
        edges(path)
    assert len(edges(path, header=False)) == 3


def test_a_header_below_a_title_that_looks_like_an_edge_is_no_edge(write):
    with pytest.raises(InputError, match=r"row 2.*header"):
        edges(write("Graph 1\nsource target\n1 2\n2 3\n"))


def test_repeated_edges(write):
    path = write("1 2 0.5\n2 1 3\n1 2 1\n2 3 2\n")
    assert edges(path) == {("1", "2"): 3, ("2", "3"): 2}
    assert edges(path, repeated="sum") == {("1", "2"): 4.5, ("2", "3"): 2}
    assert any("2 repeated edges" in note for note in read_graph([path]).notes)


def test_what_is_left_out_is_noted(write):
    network = read_graph([write("# Directed graph\n0 0 1\n1 2 0.5\n2 3 2\n3 4 0\n")])
    assert edges_of(network) == WEIGHTED
    assert network.matrix_rows == 5
    for note, told in zip(network.notes, ["directed", "1 self-loop", "1 edge", "2 nodes"], strict=True):
        assert told in note


@pytest.mark.parametrize("weight", ["-1", "heavy", "", "NaN", "inf"])
@pytest.mark.parametrize("line", [1, 3])
def test_a_bad_weight_names_its_line(write, weight, line):
    rows = ["1,2,1", "2,3,1"]
    rows.insert(line - 1, f"3,4,{weight}")
    with pytest.raises(InputError, match=rf"data\.csv, line {line}"):
        edges(write("\n".join(rows)))


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        ("1 2 1700000000\n2 3 1700000001\n", None, "timestamp"),
        ("1 2 0.5 9\n2 3 2 9\n", 2, "which of the columns 2, 3"),
        ("a,b,calls,mails\n1,2,9,0.5\n2,3,9,2\n", "mails", "'calls', 'mails'"),
        ("1 2 {'calls': 0.5}\n2 3 {'calls': 2}\n", "calls", "no attribute 'weight'"),
    ],
)
def test_an_unclear_weight_is_settled_by_the_option(write, content, column, message):
    with pytest.raises(InputError, match=rf"(?s){message}.*--weight"):
        edges(write(content))
    assert edges(write(content), weight="none") == PLAIN
    assert column is None or edges(write(content), weight=column) == WEIGHTED


def test_unclear_ends_are_settled_by_the_options(write):
    path = write("id,caller,callee\n7,1,2\n8,2,3\n")
    with pytest.raises(InputError, match="--source, --target"):
        edges(path)
    assert edges(path, source="caller", target="2") == PLAIN


def test_several_edge_lists_make_one_graph(write, tmp_path):
    pd.DataFrame({"source": [2], "target": [3], "weight": [2]}).to_parquet(tmp_path / "b.parquet")
    first = write(gzip.compress(b"1 2 0.5\n"), "a.txt.gz")
    assert edges_of(read_graph([first, tmp_path / "b.parquet"])) == WEIGHTED


@pytest.mark.parametrize(("name", "save"), [("g.graphml", nx.write_graphml), ("g.gml.gz", nx.write_gml)])
def test_markup_formats(tmp_path, name, save):
    graph = nx.MultiDiGraph()
    graph.add_weighted_edges_from(
        [("007", "Björk & Co", 0.5), ("007", "Björk & Co", 3.0), ("NA", "007", 2.0)]
    )
    graph.add_node("alone")
    save(graph, tmp_path / name)
    network = read_graph([tmp_path / name])
    assert edges_of(network) == {("007", "Björk & Co"): 3, ("007", "NA"): 2}
    assert "directed" in network.notes[0]
    assert set(edges(tmp_path / name, weight="none").values()) == {1}


def test_gml_without_labels_and_with_a_repeated_edge(write):
    nodes = "".join(f"node [ id {i} ]\n" for i in (1, 2, 3))
    links = "".join(
        f"edge [ source {a} target {b} value {w} ]\n" for a, b, w in [(1, 2, 0.5), (2, 3, 2), (3, 2, 1)]
    )
    assert edges(write(f"graph\n[\n{nodes}{links}]", "g.gml")) == WEIGHTED


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("g.mtx", lambda path: scipy.io.mmwrite(path, sparse.coo_array(MATRIX))),
        ("general.mtx", lambda path: scipy.io.mmwrite(path, sparse.coo_array(MATRIX), symmetry="general")),
        ("dense.mtx", lambda path: scipy.io.mmwrite(path, MATRIX)),
        ("g.mat", lambda path: scipy.io.savemat(path, {"network": sparse.csc_array(MATRIX), "x": np.eye(4)})),
        (
            "suite.mat",
            lambda path: scipy.io.savemat(path, {"Problem": {"A": sparse.csc_array(MATRIX), "id": 1}}),
        ),
        ("g.npz", lambda path: sparse.save_npz(path, sparse.csr_array(MATRIX))),
        ("coo.npz", lambda path: sparse.save_npz(path, sparse.coo_matrix(MATRIX))),
        ("g.npy", lambda path: np.save(path, MATRIX)),
    ],
)
def test_matrix_formats(tmp_path, name, save):
    save(tmp_path / name)
    network = read_graph([tmp_path / name], repeated="sum")
    assert edges_of(network) == WEIGHTED
    assert network.matrix_rows == 4


def test_matrix_market_is_known_by_its_banner(write):
    assert (
        edges(write("%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n3 2\n4 3", "g.txt")) == PLAIN
    )


def test_our_own_network_keeps_its_ids_and_order(tmp_path):
    path, matrix = tmp_path / "network.npz", sparse.csr_array(MATRIX[1:, 1:])
    parts = {"data": matrix.data, "indices": matrix.indices, "indptr": matrix.indptr, "shape": matrix.shape}
    np.savez(path, **parts, format="csr", ids=["z", "007", "a"], format_version=1)
    assert edges(path) == {("z", "007"): 0.5, ("007", "a"): 2}
    np.savez(path, **parts, format="csr", ids=["z", "007", "a"], format_version=99)
    with pytest.raises(InputError, match="Upgrade"):
        edges(path)
    np.savez(path, **parts | {"indices": matrix.indices + 1000}, format="csr")
    with pytest.raises(InputError, match="cannot be read"):
        edges(path)


BANNER = "%%MatrixMarket matrix coordinate real general\n"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("g.csv", "source,target\n", "no edges"),
        ("g.csv", "1,1\n2,2\n", "no edges, once self-loops"),
        ("g.csv", "source,target\n1,2\n3,\n", "line 3.*blank"),
        ("g.csv", "1\n2\n", "source.*target"),
        ("g.csv", ",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n", "adjacency matrix"),
        ("g.txt", "1 2\n2 3\nJon Snow 3\n", "line 3: expected 2"),
        ("g.mtx", BANNER + "2000000000000 2000000000000 1\n1 2 1\n", "GB of memory"),
        ("g.mtx", BANNER + "3 3 9000000000000\n1 2 1\n", "GB of memory"),
        ("g.mtx", BANNER + "2 3 1\n1 2 1\n", "square"),
        ("g.mtx", BANNER + "3 3 2\n1 2 1\n", "cannot be read"),
        ("g.mtx", BANNER + "3 3 1\n1 2 1,5\n", "line 3"),
        (
            "g.mtx",
            BANNER.replace("real", "integer") + "% by hand\n3 3 1\n1 2 1.5\n",
            "line 4",
        ),
        ("g.mtx", BANNER + "3 3 1\n1 2 -1\n", "row 0, column 1.*-1"),
        ("g.graphml", "<graphml", "cannot be read"),
        ("g.gml", "graph [ node [", "cannot be read"),
        ("g.mat", "1 2\n", "cannot be read"),
        ("g.npz", "1 2\n", "not a NumPy file"),
        ("g.gexf", "<gexf/>", "not a graph format"),
    ],
)
def test_bad_graphs_are_explained(write, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        edges(write(content, name))
    assert name in str(caught.value)


@pytest.mark.parametrize(
    ("name", "nodes", "edge_count", "total_weight", "note"),
    [
        ("karate.edgelist", 34, 77, 77, "1 repeated edge"),
        ("asoiaf-all-edges.csv", 796, 2823, 32629, "'Type', 'id'"),
        ("politician_edges.csv", 5908, 41706, 41706, "23 self-loops"),
        ("p2p-Gnutella08.edgelist", 6301, 20777, 20777, "seems to be directed"),
        ("blogcatalog.mat", 10312, 333983, 333983, ""),
        ("got-network.graphml", 107, 352, 4324, ""),
        ("facebook_edges.csv", 22470, 170823, 170823, "179 self-loops"),
    ],
)
def test_real_graphs(shared, name, nodes, edge_count, total_weight, note):
    network = read_graph([shared / "data/formats" / name])
    assert len(network.ids) == nodes
    assert (network.adjacency.nnz, network.adjacency.sum()) == (2 * edge_count, 2 * total_weight)
    assert note in " ".join(network.notes) if note else not network.notes

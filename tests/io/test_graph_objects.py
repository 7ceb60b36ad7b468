import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from hopscope.core import memory
from hopscope.core.errors import InputError
from hopscope.io.graphs.objects import as_network

PATH = [[0, 0.5, 0], [0.5, 0, 2], [0, 2, 0]]
TRIPLES = [("b", "c", 2.0), ("a", "b", 0.5)]
COLUMNS = ["source", "target", "weight"]


def dense(graph, **keywords):
    return as_network(graph, **keywords).adjacency.toarray().tolist()


@pytest.mark.parametrize(
    "kind",
    [np.array, sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix, sparse.dok_array],
)
@pytest.mark.parametrize("repeated", ["max", "sum"])
def test_a_symmetric_matrix_is_taken_as_it_is(kind, repeated):
    network = as_network(kind(np.array(PATH)), repeated=repeated)
    assert network.adjacency.toarray().tolist() == PATH
    assert (network.ids.tolist(), network.notes) == (["0", "1", "2"], ())


def test_a_directed_matrix_is_made_undirected():
    matrix = np.array([[0, 1], [3, 0]])
    assert dense(matrix) == [[0, 3], [3, 0]]
    assert dense(matrix, repeated="sum") == [[0, 4], [4, 0]]
    assert "directed" in as_network(matrix).notes[0]


def test_ids_name_the_rows_in_their_order():
    assert as_network(np.array(PATH), ids=["z", 7, "007"]).ids.tolist() == ["z", "7", "007"]


def test_the_callers_matrix_is_unchanged():
    matrix = sparse.csr_array(([1.0, 2.0, 5.0, 0.0], [1, 1, 0, 1], [0, 3, 4]), shape=(2, 2))
    assert dense(matrix) == [[0, 3], [3, 0]]
    assert (matrix.data.tolist(), matrix.indices.tolist()) == ([1, 2, 5, 0], [1, 1, 0, 1])


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx_graphs(kind):
    graph = kind()
    graph.add_weighted_edges_from([*TRIPLES, ("a", "a", 9)])
    graph.add_node("alone")
    network = as_network(graph)
    assert (network.ids.tolist(), network.adjacency.toarray().tolist()) == (["a", "b", "c"], PATH)
    assert len(network.notes) == 2 + graph.is_directed()
    assert (len(graph), graph.number_of_edges()) == (4, 3)


def test_an_edge_without_a_weight_gets_one_with_a_note():
    network = as_network(nx.Graph([(0, 1, {"weight": 3}), (1, 2)]))
    assert network.adjacency.data.tolist() == [3, 3, 1, 1]
    assert ["'weight'" in note for note in network.notes] == [True]


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(TRIPLES),
        pd.DataFrame(TRIPLES, columns=["Source", "Target", "Weight"]).iloc[:, ::-1],
        pd.DataFrame(TRIPLES, columns=["left", "right", "plays"]).astype({"left": "category"}),
        pd.DataFrame(TRIPLES, columns=COLUMNS).assign(year=2020).set_index(["source", "target"]),
        pd.DataFrame(PATH, index=list("abc"), columns=list("abc"))[["c", "a", "b"]],
    ],
)
def test_frames(frame):
    before = frame.copy()
    network = as_network(frame)
    assert (network.ids.tolist(), network.adjacency.toarray().tolist()) == (["a", "b", "c"], PATH)
    pd.testing.assert_frame_equal(frame, before)


def test_float_and_integer_columns_name_the_same_nodes():
    assert as_network(pd.DataFrame({"u": [1, 2], "v": [2.0, 10.0]})).ids.tolist() == ["1", "10", "2"]


@given(
    st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12), st.sampled_from([0, 0.1, 0.7, 3]))),
    st.sampled_from(["max", "sum"]),
)
def test_any_listing_gives_the_network_worked_out_densely(triples, repeated):
    triples = [(0, 1, 1.0), *triples]
    expected = np.zeros((13, 13))
    for a, b, weight in triples:
        merged = expected[a, b] + weight if repeated == "sum" else max(expected[a, b], weight)
        expected[a, b] = expected[b, a] = merged * (a != b)
    kept = sorted(np.flatnonzero(expected.any(axis=1)), key=str)
    network = as_network(pd.DataFrame(triples, columns=COLUMNS), repeated=repeated)
    assert network.ids.tolist() == list(map(str, kept))
    assert network.adjacency.has_canonical_format
    np.testing.assert_allclose(network.adjacency.toarray(), expected[np.ix_(kept, kept)])
    backwards = pd.DataFrame(triples[::-1], columns=["target", "source", "weight"])
    assert dense(backwards, repeated=repeated) == network.adjacency.toarray().tolist()


@pytest.mark.parametrize(
    ("graph", "keywords", "message"),
    [
        (np.ones((4, 2)), {}, "square"),
        (np.eye(3), {}, "no edges"),
        (nx.Graph(), {}, "no edges"),
        (np.array([[0, np.nan], [1, 0]]), {}, "row 0, column 1.*missing"),
        (np.array(PATH) * 1j, {}, "real numbers"),
        (np.array(PATH), {"ids": ["a", "b"]}, "3 rows.*2"),
        (np.array(PATH), {"ids": ["a", "b", "a"]}, "repeated: 'a'"),
        (np.array(PATH), {"repeated": "mean"}, "`repeated`"),
        (nx.path_graph(3), {"ids": [1, 2, 3]}, "its own ids"),
        (nx.Graph([(1, "1")]), {}, "repeated: '1'"),
        (nx.Graph([("a", "b", {"weight": -2})]), {}, "'a' to 'b'.*-2"),
        (nx.Graph([("a", "b", {"weight": "heavy"})]), {}, "'heavy'"),
        (pd.DataFrame({"source": ["a", None], "target": ["b", "c"]}), {}, "row 1.*blank"),
        (pd.DataFrame([[0, 1, 1], [1, 2, 1], [2, 0, 1]]), {}, "adjacency matrix"),
        (sparse.coo_array((10**13, 10**13)), {}, "GB of memory"),
        ({"a": ["b"]}, {}, "A dict cannot"),
    ],
)
def test_bad_graphs_are_explained(graph, keywords, message):
    with pytest.raises(InputError, match=message):
        as_network(graph, **keywords)


def test_too_many_edges_for_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "total_memory", lambda: 100)
    with pytest.raises(InputError, match="2 edges"):
        as_network(pd.DataFrame(TRIPLES))

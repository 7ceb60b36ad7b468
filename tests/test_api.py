import doctest

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from gensim.models import KeyedVectors
from scipy import sparse

import hopscope
from hopscope.api import scoring as api
from tests.graphs import ring_world

GRAPH, VECTORS = ring_world()
NAMES = [f"node {number}" for number in range(80)]
EXPECTED = hopscope.score(GRAPH, VECTORS).table["I"]


def named_graph():
    return nx.relabel_nodes(nx.from_numpy_array(GRAPH), dict(enumerate(NAMES)))


def keyed_vectors():
    keyed = KeyedVectors(7)
    keyed.add_vectors(NAMES[::-1], VECTORS[::-1])
    return keyed


@pytest.mark.parametrize(
    ("graph", "vectors", "ids"),
    [
        (sparse.coo_matrix(GRAPH), torch.tensor(VECTORS, requires_grad=True), None),
        (named_graph(), pd.DataFrame(VECTORS, NAMES)[::-1], None),
        (nx.to_pandas_edgelist(named_graph()), keyed_vectors(), None),
        (named_graph(), VECTORS[::-1], NAMES[::-1]),
        (GRAPH[::-1, ::-1], dict(enumerate(VECTORS)), range(80)[::-1]),
        (GRAPH, VECTORS, NAMES),
        (GRAPH, keyed_vectors(), NAMES),
        (hopscope.proximities(GRAPH, ids=NAMES), keyed_vectors(), None),
    ],
)
def test_every_kind_of_input_gives_the_same_score(graph, vectors, ids):
    np.testing.assert_allclose(hopscope.score(graph, vectors, ids=ids).table["I"], EXPECTED, atol=1e-6)


@pytest.mark.parametrize("ids", [sorted(map(str, range(80))), range(80, 0, -1)])
def test_ids_that_may_or_may_not_be_a_matrixs_row_numbers_are_refused(ids):
    with pytest.raises(hopscope.InputError, match="proximities"):
        hopscope.score(GRAPH, VECTORS, ids=ids)


def test_row_numbers_beside_a_matrix_say_how_they_were_read():
    with pytest.warns(UserWarning, match="matrix row that each vector is for"):
        table = hopscope.score(GRAPH, VECTORS[::-1], ids=range(80)[::-1]).table
    np.testing.assert_allclose(table["I"], EXPECTED, atol=1e-6)


def test_ids_never_replace_an_embeddings_own():
    graph, own, ids = nx.from_numpy_array(GRAPH), dict(enumerate(VECTORS)), range(80)[::-1]
    table = hopscope.compare(graph, {"array": VECTORS[::-1], "keyed": own}, ids=ids).table
    np.testing.assert_allclose(table["I"], [*EXPECTED, *EXPECTED], atol=1e-6)
    with pytest.raises(hopscope.InputError, match="already have ids"):
        hopscope.score(graph, own, ids=ids)


def test_inputs_are_left_unchanged():
    graph, vectors = sparse.csr_array(np.triu(GRAPH) + np.eye(80)), VECTORS.copy()
    with pytest.warns(UserWarning, match="self-loop|directed"):
        hopscope.score(graph, vectors)
    np.testing.assert_array_equal(graph.toarray(), np.triu(GRAPH) + np.eye(80))
    np.testing.assert_array_equal(vectors, VECTORS)


def test_missing_vectors_are_an_error_unless_allowed():
    some = pd.DataFrame(VECTORS, NAMES)[3:]
    with pytest.raises(hopscope.InputError, match="3 of the graph's 80 nodes"):
        hopscope.score(named_graph(), some)
    with pytest.warns(UserWarning, match="went unscored"):
        result = hopscope.score(named_graph(), some, allow_missing=True)
    assert list(result.table["missing_vectors"]) == [3] * 3
    assert sorted(result.nodes["id"]) == sorted(NAMES[3:])
    np.testing.assert_allclose(result.table["I"], EXPECTED, atol=0.03)


@pytest.mark.filterwarnings("ignore:Reversed")
def test_compare_tells_better_from_tied_and_displays_names_as_text():
    noise = np.random.default_rng(0).standard_normal(VECTORS.shape)
    result = hopscope.compare(GRAPH, {"<b>": VECTORS, "twin": 2 * VECTORS, "noise": noise})
    verdicts = result.comparisons.query("order == 'P' and model == '<b>'").set_index("other_model")["verdict"]
    assert dict(verdicts) == {"noise": "better", "twin": "tied"}
    assert "&lt;b&gt;" in result._repr_html_()
    assert "<b>" not in result._repr_html_()
    assert result.verdict.tied == ["twin"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distance": "manhattan"}, "distance: got 'manhattan'"),
        ({"targets": 0}, "targets"),
        ({"bootstrap": -1}, "bootstrap"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(hopscope.InputError, match=message):
        hopscope.score(GRAPH, VECTORS, **options)


def test_the_docstrings_example_runs():
    outcome = doctest.testmod(api)
    assert (outcome.failed, outcome.attempted) == (0, 4)

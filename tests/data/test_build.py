import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from hopscope import InputError
from hopscope.core import memory
from hopscope.core.notes import listening
from hopscope.data import cooccurrence, paths
from hopscope.data.baskets import Baskets, filtered_baskets
from hopscope.data.build import filter_degrees, pairs_from_baskets, pairs_from_graph
from hopscope.data.funnel import Funnel
from hopscope.data.labels import labels_of, tidy_labels
from hopscope.data.modularity import edge_modularity
from hopscope.data.settings import BasketFilters, DegreeFilter
from tests import reference
from tests.graphs import from_edges, network_of, ring_world
from tests.rows import as_interactions


def baskets_of(counts, weights=None):
    counts = np.array(counts)
    items = np.arange(counts.shape[1]).astype(str).astype(object)
    return Baskets(
        items,
        sparse.csr_array(counts),
        np.ones(len(counts)) if weights is None else weights,
        np.arange(len(counts)),
    )


def filtered(dense, **filters):
    return filter_degrees(pairs_from_graph(network_of(dense), Funnel()), DegreeFilter(**filters), Funnel())


def test_ppmi_by_hand():
    # C01 = 3, C23 = 2, and C02 = 1 is dropped. So r = (3, 3, 2, 2) and N = 10.
    baskets = baskets_of([[5, 1, 0, 0], [1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1], [1, 0, 1, 0]])
    weights = pairs_from_baskets(baskets, 2, Funnel()).weights
    assert dict(weights.todok()) == pytest.approx({(0, 1): np.log2(30 / 9), (2, 3): np.log2(20 / 4)})


def test_min_count_counts_baskets_and_not_their_weights():
    baskets = baskets_of([[1, 1, 0], [1, 1, 0], [0, 1, 1]], np.array([0.1, 0.2, 5]))
    assert dict(cooccurrence.count_pairs(baskets, 2).todok()) == pytest.approx({(0, 1): 0.3})


@given(st.integers(0, 1000), st.integers(1, 3))
def test_ppmi_equals_the_dense_formula_in_any_block_size(seed, min_count):
    random = np.random.default_rng(seed)
    held, weights = (random.random((60, 25)) < 0.2).astype(int), random.random(60)
    counts = (held.T * weights) @ held * (held.T @ held >= min_count) * ~np.eye(25, dtype=bool)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "_ITEMS_PER_BLOCK", 1 + seed % 30)
        found = pairs_from_baskets(baskets_of(held, weights), min_count, Funnel()).weights
    np.testing.assert_allclose(found.toarray(), np.triu(reference.ppmi(counts)), atol=1e-12)


def test_no_repeated_pair_names_min_count():
    with pytest.raises(InputError, match="min_count"):
        pairs_from_baskets(baskets_of([[1, 1, 0], [0, 1, 1]]), 2, Funnel())


def test_pairs_past_the_memory_are_refused(monkeypatch):
    monkeypatch.setattr(memory, "total_memory", lambda: 10**6)
    with pytest.raises(InputError, match=r"124,750 pairs.*min_count"):
        pairs_from_baskets(baskets_of([[1] * 500]), 1, Funnel())


def log_with_bots(shared_items):
    people = {f"p{number}": [number % 7, number % 5 + 7, number % 3 + 12] for number in range(200)}
    return as_interactions(people | dict.fromkeys(["bot1", "bot2"], range(shared_items)), "the log")


def test_bots_are_refused_by_name_with_the_option_that_leaves_them_out():
    log = log_with_bots(20_000)
    with pytest.raises(InputError, match=r"2 baskets have up to 20,000 .*'bot1', 'bot2'\. .*--max-items 3\)"):
        cooccurrence.count_pairs(filtered_baskets(log, BasketFilters(), Funnel()), 2)
    assert cooccurrence.count_pairs(filtered_baskets(log, BasketFilters(max_items=3), Funnel()), 2).nnz < 100


def test_smaller_bots_get_a_note(monkeypatch):
    monkeypatch.setattr(cooccurrence, "_MANY_PAIRS", 1000)
    with listening() as notes:
        cooccurrence.count_pairs(filtered_baskets(log_with_bots(200), BasketFilters(), Funnel()), 2)
    assert [("2 baskets" in note, "bot1" in note) for note in notes] == [(True, False)]


def test_the_degree_filter_makes_one_pass_and_drops_the_nodes_it_strands():
    # Sorted degrees are 1 1 1 2 2 2 3, so γ = 2. Node 4 passes, and then has no neighbour left.
    network, gamma = filtered(from_edges((0, 1, 7), (1, 2), (0, 2), (2, 3), (4, 5), (4, 6)))
    assert (gamma, list(network.ids)) == (2, ["0", "1", "2"])
    np.testing.assert_array_equal(network.adjacency.toarray(), from_edges((0, 1, 7), (1, 2), (0, 2)))


def test_the_degree_filter_can_be_off_or_fixed():
    path = from_edges((0, 1), (1, 2), (2, 3))
    assert filtered(path, degree_filter=False)[1] is None
    assert list(filtered(path, degree_filter=False, min_degree=2)[0].ids) == ["1", "2"]
    with pytest.raises(InputError, match="min_degree"):
        filtered(path, min_degree=3)


def test_modularity_is_newmans_over_the_labelled_nodes():
    dense, groups = ring_world()[0], np.where(np.arange(80) % 7 == 0, -1, np.arange(80) // 20)
    labelled = nx.from_numpy_array(dense).subgraph(np.flatnonzero(groups >= 0))
    expected = nx.community.modularity(labelled, [set(np.flatnonzero(groups == g)) for g in range(4)])
    assert edge_modularity(sparse.csr_array(dense), groups) == pytest.approx(expected)
    assert edge_modularity(sparse.csr_array(np.triu(dense)), groups) == pytest.approx(expected)


def test_hops_are_counted_in_the_largest_component():
    found = paths.connectivity(sparse.csr_array(from_edges((0, 1), (2, 3, 9), (3, 4), (4, 5))), 0)
    assert (found.components, found.largest_component, found.mean_shortest_path) == (
        2,
        4,
        pytest.approx(10 / 6),
    )


def test_hops_from_sampled_sources_say_so(monkeypatch):
    adjacency = sparse.csr_array(ring_world(300)[0])
    exact = paths.connectivity(adjacency, 0)
    monkeypatch.setattr(paths, "_EDGE_VISITS", 1)
    sampled = paths.connectivity(adjacency, 0)
    assert (exact.path_sources, sampled.path_sources) == (300, 100)
    assert sampled.mean_shortest_path == pytest.approx(exact.mean_shortest_path, abs=0.02)


def test_labels_fall_back_to_the_id_and_refuse_a_conflict():
    labels = tidy_labels(pd.DataFrame({"id": ["007", "007", "NA"], "name": ["Bond", "Bond", None]}))
    assert list(labels_of(np.array(["NA", "007", "7"], object), labels)["name"]) == ["NA", "Bond", "7"]
    with pytest.raises(InputError, match="'a'"):
        tidy_labels(pd.DataFrame({"id": ["a", "a"], "name": ["pop", "rock"]}))

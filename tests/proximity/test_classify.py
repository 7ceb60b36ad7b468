from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hopscope import InputError
from hopscope.core import memory
from hopscope.proximity import weights
from hopscope.proximity.codes import class_table
from hopscope.proximity.kmeans import optimal_means
from hopscope.proximity.passes import classifier, codes_of, pair_classes
from hopscope.proximity.settings import ProximitySettings
from tests import reference
from tests.graphs import from_edges, network_of, ring_world


def classified(dense, groups=None, **settings):
    return pair_classes(network_of(dense), ProximitySettings(**settings), groups)


def pairs_of(classes, order):
    labels = class_table()["SPH".index(order)][classes.codes]
    return {(int(i), int(j)) for i, j in np.argwhere(np.triu(labels) > 0)}


def test_masks_on_a_path_by_hand():
    classes = classified(from_edges((0, 1), (1, 2), (2, 3), (3, 4)))
    assert (pairs_of(classes, "P"), pairs_of(classes, "H")) == ({(0, 2), (1, 3), (2, 4)}, {(0, 4)})
    # P̂02 = P̂24 = 1/√2, P̂13 = 1/2, and rows 0 and 4 of P̂ are parallel.
    expected = [[1, np.nan], [0.5, 0.5**0.5], [1, np.nan]]
    np.testing.assert_allclose(classes.class_means[:, :2], expected, atol=1e-6)
    assert list(classes.edges) == [4, 3, 1]


def test_h_holds_the_pairs_of_s_unless_exclusive():
    triangle = from_edges((0, 1), (1, 2), (0, 2))
    assert list(classified(triangle).edges) == [3, 0, 3]
    assert list(classified(triangle, exclusive=True).edges) == [3, 0, 0]


@given(st.integers(0, 1000), st.booleans(), st.booleans())
def test_classes_equal_the_dense_reference(seed, exclusive, unconnected):
    dense = ring_world(40, seed)[0]
    found = class_table(unconnected_control=unconnected)[:, classified(dense, exclusive=exclusive).codes]
    np.testing.assert_array_equal(found, list(reference.classes(dense, exclusive, unconnected).values()))


@given(st.integers(0, 1000))
def test_each_orders_classes_partition_the_pairs(seed):
    classes = classified(ring_world(40, seed)[0])
    for labels, edges in zip(class_table()[:, classes.codes], classes.edges, strict=True):
        np.testing.assert_array_equal(labels, labels.T)
        np.testing.assert_array_equal(labels < 0, np.eye(40, dtype=bool))
        assert np.count_nonzero(labels > 0) == 2 * edges


@given(st.lists(st.integers(1, 10_000), min_size=4, max_size=10, unique=True), st.integers(0, 99))
def test_kmeans_finds_the_best_of_all_splits(numbers, seed):
    values = np.sort(numbers) / 7
    counts = np.random.default_rng(seed).integers(1, 50, len(values))

    def error(means):
        return counts @ np.min((values[:, None] - means) ** 2, axis=1)

    splits = (np.split(np.arange(len(values)), cuts) for cuts in combinations(range(1, len(values)), 3))
    best = min(error([np.average(values[part], weights=counts[part]) for part in split]) for split in splits)
    assert error(optimal_means(values, counts, 4, rounding=1e-12)) == pytest.approx(best, abs=1e-9)


def test_rounding_alone_makes_no_class():
    classes = classified(nx.to_numpy_array(nx.hypercube_graph(6)) * 0.3)
    assert list(np.isfinite(classes.class_means).sum(axis=1)) == [1, 1, 1]


def test_one_huge_weight_does_not_merge_the_others():
    dense = from_edges((0, 1, 1), (1, 2, 2), (2, 3, 3), (3, 4, 1e6))
    np.testing.assert_allclose(classified(dense).class_means[0], [1, 2, 3, 1e6])


def test_properties_equal_the_dense_ones():
    dense, groups = ring_world()[0], np.arange(80) // 20
    classes = classified(dense, groups)
    communities = [set(np.flatnonzero(groups == group)) for group in range(4)]
    matrices = reference.orders(dense).values()
    expected = [nx.community.modularity(nx.from_numpy_array(matrix), communities) for matrix in matrices]
    np.testing.assert_allclose(classes.modularity, expected, atol=1e-6)
    correlations = [np.corrcoef(s, p)[0, 1] for s, p in zip(dense, reference.row_cosines(dense), strict=True)]
    assert classes.correlation == pytest.approx(np.mean(correlations), abs=1e-6)


def test_block_size_and_threads_change_nothing(monkeypatch):
    dense, found = ring_world(300)[0], []
    for rows, threads in ((32, 1), (96, 3)):
        monkeypatch.setattr(weights, "BLOCK_ROWS", rows)
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        found.append(classified(dense))
    np.testing.assert_array_equal(found[0].codes, found[1].codes)
    np.testing.assert_allclose(found[0].class_means, found[1].class_means, rtol=1e-7)


def test_sampled_targets_are_rows_of_nearly_the_same_classes():
    dense = ring_world(300)[0]
    exact, sampled = classified(dense), classified(dense, targets=100)
    assert (sampled.codes.shape, sampled.sampled, exact.sampled) == ((100, 300), True, False)
    assert (sampled.codes == exact.codes[sampled.targets]).mean() > 0.97
    np.testing.assert_allclose(sampled.edges, exact.edges, rtol=0.02)
    outsider = int(np.setdiff1d(np.arange(300), sampled.targets)[0])
    assert (codes_of(sampled, outsider, 0) == exact.codes[outsider]).mean() > 0.95


@pytest.mark.parametrize("affordable", [True, False])
def test_a_sample_has_the_true_classes_of_p_where_the_norms_are_exact(affordable, monkeypatch):
    dense = ring_world(300)[0]
    exact = classified(dense)
    if not affordable:
        monkeypatch.setattr(weights, "_EXACT_NORM_STEPS", 0)
    error = np.abs(classified(dense, targets=10).class_means[1] - exact.class_means[1]).max()
    assert error < 1e-7 if affordable else 1e-4 < error < 0.05


@pytest.mark.parametrize("targets", ["all", 100])
def test_the_classifier_repeats_the_stored_codes(targets):
    classes = classified(ring_world(300)[0], targets=targets)
    np.testing.assert_array_equal(classifier(classes, 0)(classes.targets[::-2]), classes.codes[::-2])


def test_sampling_takes_over_past_the_documented_size():
    assert [ProximitySettings().target_count(nodes) for nodes in (65_000, 65_001)] == [65_000, 2000]
    assert ProximitySettings(targets="all").target_count(10**6) == 10**6


def test_projected_norms_are_close_to_the_exact_ones(monkeypatch):
    dense = ring_world(300)[0]
    monkeypatch.setattr(weights, "_EXACT_NORM_STEPS", 0)
    estimate = weights.similarity_of(network_of(dense).adjacency, may_estimate=True, seed=0).inverse_norms
    errors = estimate * np.linalg.norm(reference.row_cosines(dense), axis=1) - 1
    assert 1e-3 < np.sqrt(np.mean(errors**2)) < 0.05


def test_a_graph_past_the_memory_is_refused_with_the_option(monkeypatch):
    monkeypatch.setattr(memory, "total_memory", lambda: 1000)
    with pytest.raises(InputError, match=r"80 targets against 80 nodes would need about .* GB.*--targets 20"):
        classified(ring_world()[0])

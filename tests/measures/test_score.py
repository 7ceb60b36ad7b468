import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ks_2samp, ortho_group, spearmanr
from sklearn.metrics import average_precision_score

import hopscope
from hopscope.measures import bootstrap, distances
from hopscope.measures.interpretability import ranks
from hopscope.measures.interpretability.separation import class_distances
from hopscope.measures.settings import CEILING
from tests import reference
from tests.graphs import from_edges, ring_world

GRAPH, VECTORS = ring_world()
PLAIN = {"permutations": 0, "bootstrap": 0}


def plain(graph, vectors, **options):
    return hopscope.score(graph, vectors, **PLAIN, **options).table


@pytest.mark.parametrize(
    ("options", "of_classes", "of_reference"),
    [
        ({}, {}, {}),
        ({"distance": "euclidean"}, {}, {"distance": "euclidean"}),
        ({"distance": "dot"}, {}, {"distance": "dot"}),
        ({"min_neighbours": 4}, {}, {"min_neighbours": 4}),
        ({"null_model": "per-node"}, {}, {"per_node_null": True}),
        ({"control": "unconnected"}, {"unconnected_control": True}, {}),
        ({}, {"exclusive": True}, {}),
    ],
)
def test_scores_equal_the_dense_reference(options, of_classes, of_reference):
    classes = hopscope.proximities(GRAPH, exclusive=of_classes.get("exclusive", False))
    expected = reference.score(reference.classes(GRAPH, **of_classes), VECTORS, **of_reference)
    for row in plain(classes, VECTORS, **options).to_dict("records"):
        assert {key: row[key] for key in expected["S"]} == pytest.approx(expected[row["order"]], abs=0.003)


def test_attraction_per_node_and_class_equals_the_reference():
    expected = reference.attraction(reference.classes(GRAPH), VECTORS)
    found = hopscope.score(GRAPH, VECTORS, **PLAIN).attraction
    assert len(found) == np.isfinite(list(expected.values())).sum()
    errors = [
        abs(value - expected[order][int(node), int(strength[1])])
        for node, order, strength, value in found[["id", "order", "class", "attraction"]].to_numpy()
    ]
    assert np.quantile(errors, 0.99) < 1e-3


@settings(max_examples=8)
@given(
    st.integers(0, 1000), st.sampled_from(["cosine", "euclidean", "dot"]), st.sampled_from([1e-20, 3.7, 1e25])
)
def test_relabelling_rotating_and_scaling_leave_the_score_unchanged(seed, distance, scale):
    expected = plain(GRAPH, VECTORS, distance=distance)["I"]
    order = np.random.default_rng(seed).permutation(len(GRAPH))
    rotated = VECTORS @ ortho_group.rvs(VECTORS.shape[1], random_state=seed)
    for graph, vectors in (
        (GRAPH[order][:, order], VECTORS[order]),
        (GRAPH, rotated),
        (GRAPH * scale, VECTORS * scale),
    ):
        np.testing.assert_allclose(plain(graph, vectors, distance=distance)["I"], expected, atol=1e-6)


def test_block_size_and_threads_change_nothing(monkeypatch):
    graph, vectors = ring_world(300)
    classes, tables = hopscope.proximities(graph), []
    for rows, threads in ((256, 1), (256, 3), (13, 2)):
        monkeypatch.setattr(distances, "BLOCK_ROWS", (rows, rows))
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        tables.append(hopscope.score(classes, vectors).table)
    pd.testing.assert_frame_equal(tables[0], tables[1], check_exact=True)
    pd.testing.assert_frame_equal(tables[0], tables[2], atol=1e-6)


@pytest.mark.parametrize("distance", ["cosine", "euclidean", "dot"])
def test_distances_equal_the_formula_with_a_zero_vector(distance):
    vectors = np.vstack([VECTORS, np.zeros((2, 7))])
    fast, others = distances.distances_of(vectors, distance), ~np.eye(82, dtype=bool)
    found = fast.from_rows(np.arange(82)) * fast.unit
    np.testing.assert_allclose(found[others], reference.distances(vectors, distance)[others], atol=2e-5)


def test_vectors_that_nearly_coincide_keep_their_precision():
    vectors = VECTORS + 1e4
    expected = reference.score(reference.classes(GRAPH), vectors)
    np.testing.assert_allclose(
        plain(GRAPH, vectors)["I"], [expected[order]["I"] for order in "SPH"], atol=0.003
    )


@pytest.mark.parametrize(
    ("vectors", "message"),
    [
        (np.ones((80, 3)), "all the same"),
        (np.outer(np.arange(1.0, 81), [1, 2, 3.5]), "same distance"),
        (np.eye(80), "same distance"),
    ],
)
def test_vectors_that_tell_nothing_apart_get_a_message(vectors, message):
    with pytest.raises(hopscope.InputError, match=message):
        hopscope.score(GRAPH, vectors)


def test_an_order_without_pairs_is_missing_and_the_others_score():
    cliques = np.kron(np.eye(4), np.ones((5, 5))) - np.eye(20)
    vectors = np.repeat(np.eye(4), 5, axis=0) + 0.01 * np.random.default_rng(0).random((20, 4))
    table = hopscope.score(cliques, vectors).table.set_index("order")
    assert table.loc["P", ["I", "I_low", "I_adjusted"]].isna().all()
    assert "no pairs" in table.loc["P", "reason"]
    assert table.loc["S", "I"] == pytest.approx(CEILING)


def test_a_single_edge_has_nothing_to_score():
    with pytest.raises(hopscope.InputError, match="same distance"):
        hopscope.score(from_edges((0, 1)), np.eye(2))


def test_classes_emptied_by_the_threshold_have_a_reason():
    table = plain(GRAPH, VECTORS, min_neighbours=30).set_index("order")
    assert np.isnan(table.loc["S", "I"])
    assert "30" in table.loc["S", "reason"]
    assert "few_targets" in plain(GRAPH, VECTORS, min_neighbours=3)["cautions"][0]


def test_separation_by_hand():
    apart = np.array([[0.0, 1], [0, 1]])
    assert class_distances(apart) == pytest.approx([CEILING])
    # Class 0 is all at 0, and class 1 is half at 0: JS² = (ln(4/3) + ½ ln(2/3) + ½ ln 2) / 2.
    expected = np.sqrt((np.log(4 / 3) + np.log(2 / 3) / 2 + np.log(2) / 2) / 2)
    assert class_distances(np.array([[0.0, 0], [0, 1]])) == pytest.approx([expected])
    assert class_distances(np.array([[0.0, 0], [1, 1]])) == pytest.approx([0])
    assert len(class_distances(np.array([[0.0, np.nan]]))) == 0


@given(st.integers(0, 1000), st.integers(3, 200), st.floats(0, 1.5))
def test_significance_is_scipys(seed, size, shift):
    random = np.random.default_rng(seed)
    first, second = np.sort(random.normal(0, 1, size)), np.sort(random.normal(shift, 1, 150))
    assert ranks.all_differ([ranks.Sample(one, np.ones(len(one))) for one in (first, second)]) == (
        ks_2samp(first, second).pvalue < 0.05
    )


def test_reversed_distances_score_high_but_warn():
    # With the signs of the eigenvalues, nodes that are linked strongly have the least dot product.
    values, basis = np.linalg.eigh(-GRAPH)
    with pytest.warns(UserWarning, match="Reversed") as caught:
        first = hopscope.score(GRAPH, basis * np.sqrt(values - values.min())).table.iloc[0]
    assert str(caught[0].message).startswith("Reversed")
    assert first["monotonicity"] < -0.9
    assert first["I"] > 0.7


def test_the_trust_columns_are_seeded_and_consistent():
    table = hopscope.score(GRAPH, VECTORS).table
    pd.testing.assert_frame_equal(table, hopscope.score(GRAPH, VECTORS).table)
    assert (table["I_chance"] != hopscope.score(GRAPH, VECTORS, seed=1).table["I_chance"]).all()
    assert ((table["I_low"] < table["I"]) & (table["I"] < table["I_high"])).all()
    np.testing.assert_allclose(
        table["I_adjusted"], (table["I"] - table["I_chance"]) / (CEILING - table["I_chance"])
    )
    np.testing.assert_array_equal(table["I"], plain(GRAPH, VECTORS)["I"])


def test_resamples_are_poisson_and_follow_the_id():
    ids = np.arange(2000).astype(str).astype(object)
    draws = bootstrap.resamples(ids, 50, seed=0)
    assert (draws.mean(), draws.var()) == pytest.approx((1, 1), abs=0.02)
    assert np.abs(np.corrcoef(draws) - np.eye(50)).max() < 0.1
    np.testing.assert_array_equal(bootstrap.resamples(ids[::-3], 50, seed=0), draws[:, ::-3])


def test_cross_checks_equal_scikit_learn_and_scipy():
    table, closeness = hopscope.score(GRAPH, VECTORS).table, -reference.distances(VECTORS, "cosine")
    precisions = [
        average_precision_score(np.delete(GRAPH[i], i) > 0, np.delete(closeness[i], i)) for i in range(80)
    ]
    np.testing.assert_allclose(table["MAP"], np.mean(precisions), atol=1e-6)
    expected = [spearmanr(w[w > 0], closeness[w > 0])[0] for w in reference.orders(GRAPH).values()]
    np.testing.assert_allclose(table["rank_correlation"], expected, atol=1e-4)


def test_placement_is_cliffs_delta_over_a_nodes_classes():
    labels, matrix = reference.classes(GRAPH)["P"], reference.distances(VECTORS, "cosine")
    others = matrix[~np.eye(80, dtype=bool)]
    window = np.floor((matrix - others.min()) / np.ptp(others) * 80 + 1e-9)
    nodes = hopscope.score(GRAPH, VECTORS, **PLAIN).nodes
    for node in range(80):
        found = [window[node, labels[node] == w] for w in range(1, 5) if w in labels[node]]
        deltas = [np.sign(a[:, None] - b).mean() for i, a in enumerate(found) for b in found[i + 1 :]]
        assert nodes["placement_P"][node] == pytest.approx(np.mean(deltas), abs=1e-9)

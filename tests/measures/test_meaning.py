import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import hopscope
from hopscope.uses.reading.decoder import _calibration
from hopscope.uses.reading.details import PLACEMENTS, summarise_nodes
from hopscope.uses.reading.explain import carriers, find_node
from tests import reference
from tests.graphs import from_edges, ring_world

GRAPH, VECTORS = ring_world(300)
RELATIONS = ["direct", "shared", "higher", "unrelated"]
CLASSES = reference.classes(GRAPH)
RELATION = np.select([CLASSES[order] > 0 for order in "SPH"], RELATIONS[:3], "unrelated")
DISTANCES = reference.distances(VECTORS, "cosine")


def test_the_decoder_counts_each_pair_once_in_its_first_order():
    bands = hopscope.score(GRAPH, VECTORS, permutations=0, bootstrap=0).decoder
    upper = np.triu_indices(300, 1)
    band = np.searchsorted(bands["distance_from"][1:], DISTANCES[upper], side="right")
    assert bands["pairs"].sum() == len(band)
    assert bands["held_out_pairs"][0] == pytest.approx(len(band) / 2, rel=0.02)
    for relation in RELATIONS:
        true_shares = pd.Series(RELATION[upper] == relation).groupby(band).mean()
        assert np.average(np.abs(bands[f"p_{relation}"] - true_shares), weights=bands["pairs"]) < 0.01
    np.testing.assert_allclose(bands.filter(regex="^p_S_").sum(axis=1), bands["p_direct"])
    np.testing.assert_allclose(bands[[f"p_{relation}" for relation in RELATIONS]].sum(axis=1), 1)


def test_calibration_by_hand():
    predicted = np.array([[0.9, 0.1, 0, 0], [0.2, 0.8, 0, 0]])
    found = _calibration(predicted, np.array([0.5, 0.5, 0, 0]), np.array([[6.0, 4, 0, 0], [2, 8, 0, 0]]))
    assert found["decoder_ece"] == pytest.approx(0.3 / 2)
    assert found["decoder_log_loss"] == pytest.approx(-np.log(0.9**6 * 0.1**4 * 0.2**2 * 0.8**8) / 20)
    assert found["base_log_loss"] == pytest.approx(np.log(2))


@pytest.mark.parametrize("distance", ["cosine", "euclidean"])
def test_readings_equal_the_dense_ones(distance):
    matrix = reference.distances(VECTORS, distance)
    found = hopscope.explain(GRAPH, VECTORS, 5, top=299, distance=distance).table
    others = found["id"].astype(int).to_numpy()
    assert list(others[:20]) == list(np.argsort(matrix[5])[1:21])
    assert set(found["relation"]) == set(RELATIONS)
    np.testing.assert_allclose(found["distance"], matrix[5, others], atol=1e-4)
    assert list(found["relation"]) == list(RELATION[5, others])
    strengths = [next((c[5, other] for c in CLASSES.values() if c[5, other]), 0) for other in others]
    assert list(found["strength"]) == strengths
    bands = hopscope.score(GRAPH, VECTORS, distance=distance, permutations=0, bootstrap=0).decoder
    usual = bands[bands["distance_from"] <= found["distance"][40]].iloc[-1]
    assert found["p_shared"][40] == usual["p_shared"]
    closer = (matrix[~np.eye(300, dtype=bool)] < matrix[5, others[40]]).mean()
    assert found["percentile"][40] == pytest.approx(100 * closer, abs=0.01)


def test_carriers_by_hand():
    square = sparse.csr_array(from_edges((0, 2, 1), (2, 1, 1), (0, 3, 1), (3, 1, 3)))
    assert dict(carriers(square, 0, 1, higher_order=False)) == {3: 0.75, 2: 0.25}
    path = sparse.csr_array(from_edges((0, 1), (1, 2), (2, 3), (3, 4)))
    assert dict(carriers(path, 0, 4, higher_order=True)) == {2: 1}


def test_nodes_are_found_by_id_or_name_with_suggestions():
    labels = pd.DataFrame({"id": ["007", "7", "x", "y"], "name": ["Madonna", "007", "Low", "Low"]})
    assert [find_node(wanted, labels) for wanted in ("007", "7", "madonna")] == [0, 1, 0]
    with pytest.raises(hopscope.InputError, match="Did you mean 'Madonna'"):
        find_node("Madona", labels)
    with pytest.raises(hopscope.InputError, match=r"several.*'x', 'y'"):
        find_node("Low", labels)


def test_placement_is_summarised_by_degree_and_by_group():
    nodes = pd.DataFrame(
        {"degree": [1, 1, 1, 9], "group": ["pop", "jazz", None, "pop|jazz"], "id": list("abcd")}
    )
    summary = summarise_nodes(nodes.assign(**dict.fromkeys(PLACEMENTS, np.array([0.25, 0, 0.5, 0.75]))))
    assert summary[["by", "value", "nodes", "placement"]].to_numpy().tolist() == [
        ["degree", "1", 3, 0.25],
        ["degree", "9", 1, 0.75],
        ["group", "jazz", 2, 0.375],
        ["group", "pop", 2, 0.5],
    ]

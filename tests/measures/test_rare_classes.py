"""Sampled targets on a network whose only nodes with many neighbours are a few hubs."""

from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp

from hopscope.measures.interpretability import ranks
from hopscope.measures.interpretability.separation import class_distances
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from hopscope.proximity.passes import pair_classes
from hopscope.proximity.rare import inclusion_chances
from hopscope.proximity.settings import ProximitySettings
from hopscope.uses.reading.details import detail_table
from tests.graphs import network_of

NODES, HUBS, TARGETS = 1200, 30, 400
QUICK = {"permutations": 0, "bootstrap": 0}


@cache
def hub_world():
    random = np.random.default_rng(0)
    dense = nx.to_numpy_array(nx.cycle_graph(NODES))
    for hub in range(HUBS):
        others = random.choice(np.arange(HUBS, NODES), 25, replace=False)
        dense[hub, others] = dense[others, hub] = 1
    vectors = random.standard_normal((NODES, 8))
    return network_of(dense), vectors + dense @ vectors


@cache
def classes_of(targets, seed=0):
    return pair_classes(hub_world()[0], ProximitySettings(targets=targets, seed=seed))


def scored(classes, vectors=None, **settings):
    vectors = hub_world()[1] if vectors is None else vectors
    return score_vectors(classes, vectors, "cosine", ScoreSettings(**QUICK | settings))


def without_rare(classes):
    return replace(classes, rare_targets=classes.rare_targets[:0], rare_codes=classes.rare_codes[:0])


def test_a_rare_class_gets_more_targets_within_the_allowance():
    classes = classes_of(TARGETS)
    assert scored(classes_of("all"))[0]["targets_W1"][0] == HUBS
    uniform = scored(without_rare(classes))[0]["targets_W1"][0]
    assert scored(classes, permutations=3, bootstrap=20)[0]["targets_W1"][0] > 1.5 * uniform
    assert not set(classes.rare_targets) & set(classes.targets)
    assert inclusion_chances(classes.codes).sum() <= ProximitySettings(targets=TARGETS).row_count(NODES)
    assert len(classes_of("all").rare_targets) == 0


def test_weights_count_the_nodes_and_the_hubs_without_bias():
    totals = []
    for seed in range(20):
        classes = classes_of(TARGETS, seed)
        nodes = np.concatenate([classes.targets, classes.rare_targets])
        totals.append([classes.weights.sum(), classes.weights[nodes < HUBS].sum()])
    standard_errors = np.std(totals, axis=0) / np.sqrt(len(totals))
    assert (abs(np.mean(totals, axis=0) - [NODES, HUBS]) < 3 * standard_errors).all()
    assert (standard_errors < [0.01 * NODES, 0.05 * HUBS]).all()
    assert scored(classes)[0]["node_share"][0] == pytest.approx(totals[-1][1] / totals[-1][0])


def test_other_measures_and_other_thresholds_see_the_uniform_targets_only():
    classes = classes_of(TARGETS)
    (table, subject), (plain, plain_subject) = scored(classes), scored(without_rare(classes))
    pd.testing.assert_series_equal(table["MAP"], plain["MAP"])
    labels = pd.DataFrame({"id": ["0"], "name": ["first"], "group": ["a"]})
    for name in ("nodes", "decoder"):
        pd.testing.assert_frame_equal(*(detail_table(one, name, labels) for one in (subject, plain_subject)))
    pd.testing.assert_frame_equal(
        *(scored(one, min_neighbours=2)[0] for one in (classes, without_rare(classes)))
    )


def test_nodes_without_a_vector_leave_the_rare_targets_too():
    classes, vectors = classes_of(TARGETS), hub_world()[1].copy()
    vectors[: HUBS // 2] = np.nan
    kept = np.isin(np.arange(HUBS // 2, HUBS), [*classes.targets, *classes.rare_targets])
    assert scored(classes, vectors)[0]["targets_W1"][0] == kept.sum()


def test_a_whole_weight_acts_as_copies_of_a_target():
    random = np.random.default_rng(0)
    values, weights = random.normal([0, 0.5, 2], 1, (50, 3)), random.integers(1, 5, 50)
    copies = np.repeat(values, weights, axis=0)
    np.testing.assert_allclose(class_distances(values, weights.astype(float)), class_distances(copies))
    weighted = ranks.monotonicity([ranks.Sample(column, weights) for column in values.T])
    assert weighted == pytest.approx(ranks.monotonicity([ranks.Sample(c, np.ones(len(c))) for c in copies.T]))


def test_weights_add_no_significance():
    random = np.random.default_rng(0)
    values, weights = random.normal(0, 1, (200, 60, 2)), np.tile([1, 15], 30)
    found = [ranks.all_differ([ranks.Sample(column, weights) for column in pair.T]) for pair in values]
    assert np.mean(found) < 0.08
    assert (
        np.mean([ks_2samp(*np.repeat(pair, weights, axis=0).T).pvalue < 0.05 for pair in values[:20]]) > 0.5
    )
    assert ranks.all_differ(
        [ranks.Sample(values[0, :, 0], weights), ranks.Sample(values[0, :, 1] + 1.2, weights)]
    )

import networkx as nx
import numpy as np
import pytest
from scipy import stats

import hopscope
from hopscope.comparison.margins import Seeds, judged, with_seeds
from hopscope.models.matrices import prone_stages


def test_the_margin_over_seeds_is_welchs():
    one, other = [0.30, 0.34], [0.20, 0.23]
    interval = stats.ttest_ind(one, other, equal_var=False).confidence_interval()
    sides = (Seeds(np.std(scores, ddof=1), 2) for scores in (one, other))
    assert with_seeds(0.0, *sides) == pytest.approx((interval.high - interval.low) / 2)


def test_one_seed_adds_nothing_and_an_unknown_margin_is_a_tie():
    assert with_seeds(0.02, Seeds(np.nan, 1), Seeds(np.nan, 1)) == 0.02
    assert list(judged(np.array([0.03, 0.02, -0.03, 1]), np.array([0.02, 0.02, 0.02, np.nan]))) == [
        *("better", "tied", "worse", "tied")
    ]


def test_two_seeds_of_a_randomised_solver_are_tied_by_merit(monkeypatch):
    monkeypatch.setattr(prone_stages, "EXACT_NODES", 0)
    graph = nx.powerlaw_cluster_graph(1500, 20, 0.5, seed=0)
    runs = {str(seed): hopscope.embed(graph, "prone", graph=True, seed=seed) for seed in range(4)}
    pairs = hopscope.compare(graph, runs).comparisons
    close = pairs[pairs["merit_difference"].abs() < 0.01]
    assert close["merit_difference"].any()
    assert set(close["merit_verdict"]) == {"tied"}

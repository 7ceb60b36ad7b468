import numpy as np
import pandas as pd
import pytest

from hopscope.comparison.decision import Reason
from hopscope.measures import registry
from hopscope.uses.reading.results import rank_models
from tests.report.examples import run

NOISE = np.random.default_rng(0).normal(0, 0.02, (2, 200))


def scores(*runs):
    """Each run is (model, point, seed, I per order), and optionally further columns."""
    rows = []
    for model, point, seed, values, *further in runs:
        for row in run(model, values, chance=0, point=point, params=point, seed=seed):
            rows.append(row | {"I_replicates": row["I"] + NOISE[0]} | (further[0] if further else {}))
    return pd.DataFrame(rows)


def selected(table, by="I"):
    return set(rank_models(table, registry.columns()[by]).scores.query("selected")["point"])


def verdict(*runs):
    return rank_models(scores(*runs)).comparisons.query("model == 'a' and order == 'S'")["verdict"].item()


def test_the_lowest_mean_rank_wins_over_the_highest_mean():
    assert selected(scores(("m", "steady", 0, [0.51, 0.51, 0.1]), ("m", "spiky", 0, [0.5, 0.5, 0.8]))) == {
        "steady"
    }


def test_the_higher_mean_breaks_a_tie():
    assert selected(scores(("m", "a", 0, [0.6, 0.5, 0.5]), ("m", "b", 0, [0.5, 0.7, 0.5]))) == {"b"}


def test_points_are_ranked_by_their_mean_over_seeds():
    runs = [("m", "lucky", 0, 0.8), ("m", "lucky", 1, 0.2), ("m", "even", 0, 0.6), ("m", "even", 1, 0.6)]
    assert selected(scores(*runs)) == {"even"}


def test_selection_can_use_the_adjusted_score():
    table = scores(("m", "raw", 0, 0.6, {"I_adjusted": 0.1}), ("m", "adjusted", 0, 0.5, {"I_adjusted": 0.4}))
    assert (selected(table), selected(table, "I_adjusted")) == ({"raw"}, {"adjusted"})


def test_a_missing_order_does_not_stop_selection():
    assert selected(scores(("m", "a", 0, [0.5, np.nan, 0.5]), ("m", "b", 0, [0.6, np.nan, 0.6]))) == {"b"}


def test_pairing_resolves_a_difference_that_separate_noise_hides():
    assert verdict(("a", "", 0, 0.61), ("b", "", 0, 0.6)) == "better"
    assert verdict(("a", "", 0, 0.61), ("b", "", 0, 0.6, {"I_replicates": 0.6 + NOISE[1]})) == "tied"


def test_the_seeds_spread_can_undo_a_difference():
    other = [("b", "", seed, 0.6) for seed in range(3)]
    assert (
        verdict(*[("a", "", seed, value) for seed, value in enumerate([0.64, 0.65, 0.66])], *other)
        == "better"
    )
    assert (
        verdict(*[("a", "", seed, value) for seed, value in enumerate([0.55, 0.65, 0.75])], *other) == "tied"
    )


def test_without_a_bootstrap_nothing_is_better():
    none = {f"{name}_replicates": np.empty(0) for name in ("I", "placement", "MAP")}
    assert verdict(("a", "", 0, 0.8, none), ("b", "", 0, 0.1, none)) == "tied"


def test_the_summary_has_the_mean_the_spread_and_the_marks():
    runs = [("a", "", 0, 0.6), ("a", "", 1, 0.7), ("b", "", 0, 0.64), ("b", "", 1, 0.64)]
    summary = rank_models(scores(*runs)).summary.query("order == 'S'").set_index("model")
    assert list(summary.loc["a", ["I", "I_seed_std", "seeds"]]) == pytest.approx([0.65, 0.1 / 2**0.5, 2])
    assert (list(summary["best"]), list(summary["tied"])) == ([True, False], [False, True])


def test_a_score_of_fewer_nodes_is_not_compared():
    ranking = rank_models(scores(("part", "", 0, 0.8, {"nodes": 4, "node_set": "4"}), ("whole", "", 0, 0.6)))
    assert set(ranking.summary.query("best")["model"]) == {"whole"}
    assert ranking.comparisons.empty
    assert Reason("fewer_nodes", "voids", {"models": ["part"]}) in ranking.decision.reasons


def test_as_many_nodes_are_not_the_same_nodes():
    runs = [
        (name, "", 0, score, {"node_set": name[0]})
        for name, score in {"a1": 0.8, "a2": 0.7, "b": 0.5}.items()
    ]
    ranking = rank_models(scores(*runs))
    assert set(ranking.comparisons["model"]) == {"a1", "a2"}
    assert (ranking.decision.pick, ranking.decision.codes) == (None, ["different_nodes"])
    assert not ranking.summary["best"].any()


def test_merit_selects_the_point_that_the_verdict_prefers():
    table = scores(("m", "steady", 0, [0.51, 0.51, 0.1]), ("m", "spiky", 0, [0.5, 0.5, 0.8]))
    assert (selected(table), selected(table, "merit")) == ({"steady"}, {"spiky"})
    assert rank_models(table).decision.pick.point == "spiky"

"""The verdict for reading distances, from chosen scores and from real ones."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hopscope
from hopscope.comparison.decision import Reason
from hopscope.report.bars import chart_of
from hopscope.report.markup import Strong
from hopscope.uses.reading.embedding_tables import distance_table
from hopscope.uses.reading.score_tables import brief, overview
from hopscope.uses.reading.verdict import reading_verdict
from tests.graphs import ring_world
from tests.report.examples import ranked, run

pytestmark = pytest.mark.filterwarnings("ignore:Reversed")
NOISY = 0.712 + np.random.default_rng(1).normal(0, 0.01, 200)
SPARSE = nx.barabasi_albert_graph(600, 2, seed=0)


def decided(*runs):
    return ranked(*runs).decision


def leads(decision):
    return {one.model: one.lead for one in decision.ranked}


def figures_of(decision, code):
    return [reason.figures for reason in decision.reasons if reason.code == code]


def smoothed(graph, steps=2):
    """Random vectors averaged over neighbourhoods: a sound embedding of any sparse graph."""
    near = nx.to_numpy_array(graph) + np.eye(len(graph))
    vectors = np.random.default_rng(0).standard_normal((len(graph), 64))
    return np.linalg.matrix_power(near / near.sum(axis=1, keepdims=True), steps) @ vectors


def test_a_clear_winner_is_named_with_its_lead():
    found = decided(run("a", 0.5), run("b", 0.7, point="window=2"), run("c", 0.4))
    assert (found.result, found.pick.model, found.pick.point) == ("clear", "b", "window=2")
    assert (found.pick.value, found.runner_up.value, found.margin) == pytest.approx(
        (0.79, 0.47, 0.02), abs=0.01
    )
    assert found.codes == ["one_seed"]


def test_a_lead_within_the_margin_or_the_spread_over_seeds_is_a_tie():
    assert leads(decided(run("a", 0.700), run("b", 0.702))) == {"b": "best", "a": "tied"}
    runs = run("a", 0.6), run("a", 0.6, seed=1), run("b", 0.55), run("b", 0.75, seed=1)
    assert decided(*runs).result == "tied"


def test_two_distances_of_one_model_each_have_a_bar_and_can_tie():
    found = decided(run("a", 0.707), run("a", 0.712, distance="euclidean", I_replicates=NOISY))
    assert [(bar.name, bar.role) for bar in chart_of(found).bars] == [
        ("euclidean distance", "pick"),
        ("cosine distance", "tied"),
    ]


def test_an_order_with_another_leader_is_named():
    found = decided(run("a", [0.7, 0.5, 0.5]), run("b", 0.6))
    assert found.pick.model == "b"
    assert figures_of(found, "better_in_orders") == [{"name": "a", "orders": ["S"]}]


def test_reversed_chance_and_partial_scores_are_never_best():
    runs = run("backwards", 0.8, monotonicity=-0.9), run("lucky", 0.7, chance=0.7), run("part", 0.8, nodes=9)
    ranking = ranked(*runs, run("sound", 0.5))
    assert set(ranking.summary.query("best or tied")["model"]) == {ranking.decision.pick.model} == {"sound"}
    assert {one.model for one in ranking.decision.ranked if one.caveat} == {"backwards", "lucky", "part"}


def test_one_that_is_reversed_somewhere_is_not_offered_for_that_order():
    found = decided(run("a", 0.7, monotonicity=[1, 1, -1]), run("b", 0.6, monotonicity=[-1, 1, 1]))
    assert found.pick.model == "a"
    assert Reason("faulty_orders", "voids", {"orders": ["H"], "faults": "reversed"}) in found.reasons


@pytest.mark.parametrize(
    ("runs", "code"),
    [
        ((run("a", 0.21), run("b", 0.7, monotonicity=-0.5)), "all_faulty"),
        ((run("a", 0.21, nodes=20),), "too_small"),
        ((run("a", np.nan, MAP=np.nan),), "nothing_scored"),
        ((run("a", 0.7, chance=np.nan),), "untested"),
        ((run("a", 0.7, resamples=0), run("b", 0.4, resamples=0)), "untested"),
        ((run("a", 0.7, method="ordinal"),), "only_fitted"),
    ],
)
def test_without_evidence_no_model_is_named(runs, code):
    found = reading_verdict(decided(*runs), "artist")
    assert (found.model, found.decision.codes) == (None, [code])
    assert "node" not in found.sentence


@pytest.mark.parametrize(
    "cause", [{"node_share": 0.1}, {"I": 0.83}, dict.fromkeys(["targets_W2", "targets_W3", "targets_W4"], 0)]
)
def test_where_the_score_is_inconclusive_placement_decides(cause):
    found = decided(run("a", 0.8, placement=0.3, **cause), run("b", 0.7, placement=0.6, **cause))
    assert leads(found) == {"b": "best", "a": "worse"}


def test_a_high_score_without_direction_does_not_lead():
    assert decided(run("shapeless", 0.8, placement=0.001), run("ordered", 0.5)).pick.model == "ordered"


def test_placement_overrules_a_direction_that_comes_from_pooling_the_nodes():
    found = decided(run("a", 0.5, monotonicity=-0.3, placement=0.6), run("b", 0.7, placement=0.2))
    assert (found.pick.model, "faulty_orders" in found.codes) == ("a", False)


def test_a_score_just_short_of_clear_loses_only_by_what_it_lacks():
    assert decided(run("a", 0.27, placement=0.5), run("b", 0.26, placement=0.5)).result == "tied"


def test_a_model_fitted_to_the_classes_is_set_aside():
    ranking = ranked(run("fitted", 0.8, method="ordinal"), run("plain", 0.6, method="svd"))
    assert set(ranking.summary.query("best or tied")["model"]) == {"plain"}
    assert leads(ranking.decision) == {"plain": "best", "fitted": ""}


@settings(max_examples=8, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([0.2, 0.5, 0.502, 0.7]), min_size=2, max_size=4))
def test_table_2_the_terminal_and_the_chart_agree(scores):
    ranking = ranked(*(run(f"m{place}", score) for place, score in enumerate(scores)))
    bars = chart_of(ranking.decision).bars
    leading = {bar.name for bar in bars if bar.role}
    for table in (overview(ranking.summary), brief(ranking.summary)):
        words = {row[0]: row[-1] for row in table.rows}
        assert list(words) == [bar.name for bar in bars]
        assert {name for name, word in words.items() if word in ("best", "tied")} == leading
        assert {row[0] for row in table.rows if any(isinstance(cell, Strong) for cell in row)} == leading
        assert ("best" in words.values()) == (len(leading) == 1)


def test_each_model_gets_the_distance_that_suits_it():
    ranking = ranked(
        run("a", [0.7, 0.5, 0.6]),
        run("a", [0.8, 0.6, 0.6], distance="dot", monotonicity=[-1, 1, 1]),
        run("b", 0.2),
        run("b", 0.2, distance="dot"),
    )
    assert distance_table(ranking.summary).rows == [
        ("a", "cosine", "dot", "cosine, tied with dot"),
        ("b", *["none"] * 3),
    ]


def test_on_a_sparse_graph_the_intact_embedding_beats_its_damaged_forms():
    intact = smoothed(SPARSE)
    swapped = np.vstack([intact[:-60], np.roll(intact[-60:], 1, axis=0)])
    result = hopscope.compare(SPARSE, {"two": intact[:, :2], "swapped": swapped, "intact": intact})
    assert result.verdicts[["model", "tied"]].to_numpy().tolist() == [["intact", []]]
    first = result.table.query("model == 'intact' and order == 'S'").iloc[0]
    assert first["node_share"] == np.mean([degree > 3 for _, degree in SPARSE.degree])
    assert {"few_nodes", "saturated"} <= set(first["cautions"])
    assert first["placement_low"] < first["placement"] < first["placement_high"]
    assert first["placement"] == pytest.approx(result.nodes.query("model == 'intact'")["placement_S"].mean())


def test_noise_on_a_sparse_graph_is_at_chance_and_gets_more_permutations():
    noise = {str(seed): np.random.default_rng(seed).standard_normal((600, 16)) for seed in range(5)}
    result = hopscope.compare(SPARSE, noise)
    assert all("at_chance" in codes for codes in result.table["cautions"])
    assert pd.isna(result.verdicts["model"].item())
    assert result.table.query("order == 'S'")["permutations"].mean() > 6
    assert result.table["MAP"].mean() == pytest.approx(result.table["MAP_chance"].mean(), rel=0.15)


def test_odd_vectors_are_named():
    graph, vectors = ring_world()
    vectors[[3, 5]], vectors[7] = 0, 300 * vectors[7]
    result = hopscope.score(graph, vectors, distance="euclidean")
    figures = json.loads(result.table["caution_figures"][0])
    assert (figures["zero_vectors"]["ids"], figures["huge_vectors"]["ids"]) == (["3", "5"], ["7"])
    assert result.verdict.model is None
    assert "huge_vectors" not in hopscope.score(graph, vectors).table["cautions"][0]


def test_embeddings_that_lack_different_nodes_are_compared_on_those_that_all_have():
    graph, vectors = ring_world()
    noise = np.random.default_rng(0).normal(size=vectors.shape)
    embeddings = {"ring": dict(enumerate(vectors[:70])), "noise": dict(list(enumerate(noise))[5:])}
    with pytest.warns(UserWarning, match="no vector"):
        result = hopscope.compare(nx.from_numpy_array(graph), embeddings, allow_missing=True)
    assert (result.verdict.model, set(result.table["nodes"])) == ("ring", {65})
    assert figures_of(result.verdict.decision, "incomplete") == [{"missing": 15, "nodes": 80}]

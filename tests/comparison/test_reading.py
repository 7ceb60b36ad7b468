"""The verdict for reading distances, from chosen scores and from real ones."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.core.nouns import Nouns
from hopscope.models import registry
from hopscope.uses.reading.embedding_tables import distance_table
from hopscope.uses.reading.orders import order_cards
from hopscope.uses.reading.remarks import warnings_of
from hopscope.uses.reading.results import rank_models
from hopscope.uses.reading.sections import reading_sections
from hopscope.uses.reading.steps import results_of
from tests.graphs import ring_world
from tests.report.examples import ranked, run

pytestmark = pytest.mark.filterwarnings("ignore:Reversed")
PURPOSE = "to tell how closely two nodes are related"
SPARSE = nx.barabasi_albert_graph(600, 2, seed=0)


def verdict(*runs):
    return ranked(*runs).verdicts.iloc[0]


def smoothed(graph, steps=2):
    """Random vectors averaged over neighbourhoods: a sound embedding of any sparse graph."""
    near = nx.to_numpy_array(graph) + np.eye(len(graph))
    vectors = np.random.default_rng(0).standard_normal((len(graph), 64))
    return np.linalg.matrix_power(near / near.sum(axis=1, keepdims=True), steps) @ vectors


def test_a_clear_winner_is_named_with_its_lead():
    ranking = ranked(run("a", 0.5), run("b", 0.7, point="window=2"), run("c", 0.4))
    found = ranking.verdicts.iloc[0]
    assert (found["use"], found["model"], found["distance"], found["tied"]) == ("reading", "b", "cosine", [])
    assert found["answer"] == f"Use b at window=2 with cosine distance {PURPOSE}."
    assert "reaches 0.79, and leads a by 0.316 ± 0.02" in found["certainty"]
    assert "each model has one seed" in found["certainty"]
    lead, score = order_cards(ranking.summary)[0].reasons
    assert score.startswith("The score I of b at window=2 is 0.700 (95% interval 0.69")
    assert lead == "Here b is better than a and c."


def test_a_lead_within_the_margin_or_the_spread_over_seeds_is_a_tie():
    assert verdict(run("a", 0.700), run("b", 0.702))["tied"] == ["a"]
    assert verdict(run("a", 0.6), run("a", 0.6, seed=1), run("b", 0.55), run("b", 0.75, seed=1))["tied"] == [
        "a"
    ]


def test_an_order_with_another_leader_is_named():
    assert verdict(run("a", [0.7, 0.5, 0.5]), run("b", 0.6))["answer"] == (
        f"Use b with cosine distance {PURPOSE}. For direct links alone, a is better."
    )


def test_reversed_chance_and_partial_scores_are_never_best():
    runs = run("backwards", 0.8, monotonicity=-0.9), run("lucky", 0.7, chance=0.7), run("part", 0.8, nodes=9)
    ranking = ranked(*runs, run("sound", 0.5))
    assert (
        set(ranking.summary.query("best or tied")["model"]) == {ranking.verdicts["model"].item()} == {"sound"}
    )
    assert order_cards(ranking.summary)[0].reasons[:-1] == [
        "The model part scores higher, but is scored on other nodes."
    ]
    assert [warning.partition(":")[0] for warning in warnings_of(ranking.summary)] == [
        "Reversed for backwards",
        "At chance for lucky",
    ]


def test_one_that_is_reversed_somewhere_is_not_offered_for_that_order():
    found = verdict(run("a", 0.7, monotonicity=[1, 1, -1]), run("b", 0.6, monotonicity=[-1, 1, 1]))
    assert found["answer"] == (
        f"Use a with cosine distance {PURPOSE}, but only for direct links and shared neighbours. "
        "For higher-order ties, a is reversed. For higher-order ties alone, b is better."
    )


@pytest.mark.parametrize(
    ("runs", "words"),
    [
        ((run("a", 0.21), run("b", 0.7, monotonicity=-0.5)), "None of these .* at chance or reversed"),
        ((run("a", 0.21, nodes=20),), "cannot tell .* only 20 nodes"),
        ((run("a", np.nan, MAP=np.nan),), "cannot tell .* nothing could be scored"),
        ((run("a", 0.7, chance=np.nan),), "`permutations`.* cannot tell"),
        ((run("a", 0.7, resamples=0), run("b", 0.4, resamples=0)), "`bootstrap`.* cannot tell"),
    ],
)
def test_without_evidence_no_model_is_named(runs, words):
    found = ranked(*runs).verdicts
    assert found["model"].isna().all()
    assert found["sentence"].str.contains(words).all()


@pytest.mark.parametrize(
    "cause", [{"node_share": 0.1}, {"I": 0.83}, dict.fromkeys(["targets_W2", "targets_W3", "targets_W4"], 0)]
)
def test_where_the_score_is_inconclusive_placement_decides(cause):
    found = verdict(run("a", 0.8, placement=0.3, **cause), run("b", 0.7, placement=0.6, **cause))
    assert (found["model"], found["tied"]) == ("b", [])
    assert ("too few nodes have many such ties" in found["certainty"]) == ("node_share" in cause)
    assert ("those ties are all equally strong" in found["certainty"]) == ("targets_W2" in cause)


def test_a_high_score_without_direction_does_not_lead():
    assert verdict(run("shapeless", 0.8, placement=0.001), run("ordered", 0.5))["model"] == "ordered"


def test_placement_overrules_a_direction_that_comes_from_pooling_the_nodes():
    found = verdict(run("a", 0.5, monotonicity=-0.3, placement=0.6), run("b", 0.7, placement=0.2))
    assert found["answer"] == f"Use a with cosine distance {PURPOSE}."


def test_a_score_just_short_of_clear_loses_only_by_what_it_lacks():
    found = verdict(run("a", 0.27, placement=0.5), run("b", 0.26, placement=0.5))
    assert {found["model"], *found["tied"]} == {"a", "b"}


def test_a_model_fitted_to_the_classes_is_named_apart(monkeypatch):
    monkeypatch.setattr(registry.load("random").Params, "fitted_to_classes", True)
    ranking = ranked(run("fitted", 0.8, method="random"), run("plain", 0.6, method="svd"))
    assert set(ranking.summary.query("best or tied")["model"]) == {"plain"}
    assert "fitted reaches 0.95, but does not compete" in ranking.verdicts["certainty"].item()
    assert "The test for shared neighbours favours plain" in ranking.verdicts["certainty"].item()


def test_each_model_gets_the_distance_that_suits_it():
    ranking = ranked(
        run("a", [0.7, 0.5, 0.6]),
        run("a", [0.8, 0.6, 0.6], distance="dot", monotonicity=[-1, 1, 1]),
        run("b", 0.2),
        run("b", 0.2, distance="dot"),
    )
    assert distance_table(ranking.summary).rows == [
        ("a", "cosine", "dot", "cosine, tied with dot"),
        ("b", *["none: at chance"] * 3),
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
    assert "2 node(s) ('3', '5') are all zeros" in result.table["warnings"][0]
    assert "1 node(s) ('7') are" in result.verdicts["sentence"].item()
    assert "huge_vectors" not in hopscope.score(graph, vectors).table["cautions"][0]


def test_the_words_use_the_datasets_noun_and_explain_a_degree_under_the_filters():
    scores = pd.DataFrame([*run("a", 0.7, node_share=0.1), *run("b", 0.2)])
    sentence = rank_models(scores, nouns=Nouns(item="artist")).verdicts["sentence"].item()
    assert "two artists are related" in sentence
    assert "node" not in sentence
    results = results_of(hopscope.score(*ring_world())._outcome)
    first, _ = reading_sections(replace(results, networks=results.networks.assign(gamma=6)), "artist")
    assert first.parts[-1].title == "The worst-placed artists"
    assert "the artists that were kept, so it can be under 6." in first.parts[-1].parts[0]


def test_the_verdict_counts_the_vectors_that_were_never_looked_at():
    graph, vectors = ring_world()
    with pytest.warns(UserWarning, match="extra vector"):
        result = hopscope.score(nx.from_numpy_array(graph), dict(enumerate([*vectors, *vectors[:30]])))
    assert "another 30 vectors were never looked at" in result.verdicts["sentence"].item()

"""No embedding changes how two others compare, and none that knows only the degree is chosen."""

import re

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hopscope
from hopscope.data.labels import tidy_labels
from hopscope.io.graphs.readers import read_graph
from hopscope.measures.score import score_vectors
from hopscope.measures.settings import ScoreSettings
from hopscope.uses.reading.attraction_figure import attraction_figure
from hopscope.uses.reading.details import detail_table
from hopscope.uses.reading.orders import order_cards
from hopscope.uses.reading.results import rank_models
from tests.bystanders import changed_pairs, degree_vectors, scored, smoothed_noise
from tests.datasets import svd_vectors
from tests.graphs import network_of, ring_world
from tests.report.examples import ranked, run


@pytest.fixture(scope="module")
def airports(shared):
    network = read_graph([shared / "data" / "formats" / "europe-airports.edgelist"])
    embeddings = {
        "svd": svd_vectors(network, 32),
        "smoothed": smoothed_noise(network, seed=0),
        "junk": degree_vectors(network.degrees),
    }
    return scored(hopscope.proximities(network.adjacency), embeddings)


@settings(max_examples=4)
@given(st.integers(0, 1000))
def test_no_pair_depends_on_the_other_embeddings(seed):
    random, rows = np.random.default_rng(seed), []
    faults = [{"monotonicity": -0.5}, {"placement": 0.001}, {"I": 0.83}, {"nodes": 2500}, {"nodes": 1500}]
    for number, fault in enumerate([{}, {}, *random.choice(faults, 2, replace=False)]):
        rows += run(f"m{number}", random.uniform(0.4, 0.8, 3), chance=random.uniform(0.1, 0.4), **fault)
    assert changed_pairs(pd.DataFrame(rows), [("m0", "m1"), ("m0", "m2")]) == []


def test_vectors_that_know_only_the_degree_change_nothing_and_are_never_chosen(airports):
    junk = airports[airports["model"] == "junk"]
    assert junk["I"].iloc[1] == pytest.approx(0.51, abs=0.01)
    assert ["degree_only" in codes for codes in airports["cautions"]] == [False] * 6 + [True] * 3
    alone, without, beside = (rank_models(rows) for rows in (junk, airports.drop(junk.index), airports))
    assert (alone.decision.pick, alone.decision.codes) == (None, ["all_faulty"])
    assert without.decision.margin == beside.decision.margin
    assert [(one.model, one.lead, bool(one.caveat)) for one in beside.decision.ranked] == [
        ("svd", "best", False),
        ("smoothed", "worse", False),
        ("junk", "", True),
    ]


def test_neither_summed_weights_nor_missing_vectors_nor_noise_hide_the_degree():
    random = np.random.default_rng(0)
    links = nx.to_numpy_array(nx.powerlaw_cluster_graph(300, 8, 0.3, seed=0))
    size = random.lognormal(0, 1, 300)
    network = network_of(links * np.outer(size, size))
    partial = degree_vectors(network.degrees)
    partial[random.permutation(300)[:100]] = np.nan
    noisy = np.hstack([degree_vectors(network.degrees), 0.03 * random.standard_normal((300, 8))])
    embeddings = {
        "weights": degree_vectors(network.adjacency.sum(axis=1)),
        "partial": partial,
        "noisy": noisy,
    }
    scores = scored(hopscope.proximities(network.adjacency), embeddings)
    assert set(scores[["degree_only" in codes for codes in scores["cautions"]]]["model"]) == set(embeddings)
    assert rank_models(scores).decision.pick is None


def test_junk_with_more_nodes_does_not_displace_the_others():
    partial = run("a", 0.7, nodes=1500), run("b", 0.5, nodes=1500)
    with_junk = ranked(*partial, run("random", 0.2))
    assert (with_junk.decision.pick.model, with_junk.decision.margin) == (
        "a",
        ranked(*partial).decision.margin,
    )


def test_each_bar_starts_at_its_own_chance_level():
    ranking = ranked(run("svd", 0.7, chance=0.15), run("random", 0.4, chance=0.4))
    assert [bar.figure for bar in order_cards(ranking.summary)[0].bars] == ["0.81", "0.00"]


def test_a_high_score_on_few_nodes_does_not_clear_an_embedding():
    assert ranked(run("a", 0.71, chance=0.24, node_share=0.1, placement=0.001)).decision.pick is None


def test_a_report_and_its_figures_leave_out_what_could_not_be_scored(tmp_path):
    graph, vectors = ring_world()
    lengths = np.outer(1 + np.abs(vectors[:, 0]), [1.0, 2])
    result = hopscope.score(graph, lengths, distance=["cosine", "euclidean"])
    result.save_report(tmp_path / "report.html")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Not scored (vectors)" in html
    assert not re.search(r"[ >(]nan\b", html, re.IGNORECASE)
    summary = result._outcome.tables["summary"].query("distance == 'cosine'").assign(dataset="ring")
    figure = attraction_figure(result.attraction.query("distance == 'cosine'"), summary)
    assert [panel.texts[0].get_text() for panel in figure.axes] == ["no I"] * 3


def test_vectors_that_cannot_be_scored_under_a_distance_stop_nothing_else():
    graph, vectors = ring_world()
    classes, lengths = hopscope.proximities(graph), np.outer(np.arange(1, 81), [1.0, 2])
    embeddings = {"good": vectors, "lengths": lengths, "none": np.full((80, 2), np.nan)}
    subjects = {
        name: score_vectors(classes, one, "cosine", ScoreSettings())[1] for name, one in embeddings.items()
    }
    scores = scored(classes, embeddings)
    assert scores["I"].notna().tolist() == [True] * 3 + [False] * 6
    assert "same distance" in scores["reason"][3]
    ranking = rank_models(scores)
    assert [(one.model, bool(one.caveat)) for one in ranking.decision.ranked] == [
        ("good", False),
        ("lengths", True),
        ("none", True),
    ]
    for name in ("attraction", "nodes", "decoder"):
        good, none = (detail_table(subjects[model], name, tidy_labels()) for model in ("good", "none"))
        assert (set(none), len(none)) == (set(good), 0)

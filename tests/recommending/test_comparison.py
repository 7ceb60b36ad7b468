"""Tuning, differences and the verdict, on results whose hits are laid down by hand."""

import json

import numpy as np
import pandas as pd
import pytest

from hopscope.core.nouns import Nouns
from hopscope.data.splits import own_split
from hopscope.measures.retrieval.queries import basket_queries
from hopscope.measures.retrieval.settings import RetrievalSettings
from hopscope.report.markup import TERMINAL_WIDTH, as_latex, as_terminal
from hopscope.uses.recommending.comparison import Comparison
from hopscope.uses.recommending.decision import row_to_export
from hopscope.uses.recommending.sections import further_tables, retrieval_table
from tests.recommending.dense import rows


def queries_of(count, cold=0):
    """Each wants one item: the first half a common one, and the second half a rare one.

    The first `cold` are given nothing.
    """
    keys = [f"q{number:04}" for number in range(count)]
    train = dict.fromkeys(keys[cold:], "a") | {f"t{number}": "c" for number in range(2 * count)} | {"t": "r"}
    split = own_split(rows(train), rows({key: "cr"[2 * n >= count] for n, key in enumerate(keys)}))
    return basket_queries(split.train, split.given, split.wanted)


QUERIES = queries_of(400)
NUMBER, HALVES = np.arange(400), QUERIES.halves(0)


def run(model, hits, offered=(3, 0, 0), **labels):
    row = {
        "model": model,
        "k": 20,
        "prior": 0.0,
        "offerable": 1.0,
        "queries_without_vector": 0,
        "offered": np.uint8(offered),
        "can_offer": np.ones(3, bool),
    }
    row |= {"ranks": np.uint16(hits), "matched_auc": np.float32(hits)}
    kind = {"baseline": True} if model in ("popularity", "ease") else {"distance": "cosine"}
    return pd.DataFrame([row | kind | labels])


def compared(*runs, queries=QUERIES, query="mean", **options):
    return Comparison(queries, runs, RetrievalSettings(query=query), **options)


POPULARITY = run("popularity", NUMBER < 40)


@pytest.mark.parametrize("choice", [{"prior": 0.5}, {"point": "dimensions=8"}])
def test_nothing_is_reported_on_the_queries_that_chose_it(choice):
    first, second = (HALVES == 0) | (NUMBER < 20), (HALVES == 1) | (NUMBER < 100)
    found = compared(run("m", first, (1, 0, 2)), run("m", second, (2, 1, 0), **choice))
    tuned = found.table.iloc[-1]
    assert tuned["ndcg"] == tuned["matched_auc"] == np.where(HALVES == 0, second, first).mean() < 0.2
    assert tuned["catalogue_share"] == 2 / 3
    assert all(tuned[key] == value for key, value in choice.items())
    assert len(found.table) == 1 + ("prior" in choice)


def test_the_measure_of_selection_decides():
    runs = run("m", NUMBER < 200, point="few but first"), run("m", 20 * (NUMBER < 300), point="many but last")
    points = [compared(*runs, select_by=measure).table["point"].item() for measure in ("ndcg", "recall")]
    assert points == ["few but first", "many but last"]


def test_intervals_and_paired_margins_have_their_textbook_widths():
    found = compared(run("m", NUMBER < 200), run("near", NUMBER < 180))
    row, pair = found.table.iloc[0], found.differences.query("measure == 'recall'").iloc[0]
    assert row["recall_high"] - 0.5 == pytest.approx(1.96 * 0.5 / 20, rel=0.1)
    assert pair["margin"] == pytest.approx(1.96 * np.sqrt(0.05 * 0.95) / 20, rel=0.1)
    assert (pair["difference"], pair["verdict"]) == (pytest.approx(0.05), "better")


def test_equal_models_are_told_apart_about_one_time_in_twenty():
    hits = np.random.default_rng(0).random((40, 400)) < 0.2
    verdicts = compared(*(run(f"m{n}", one) for n, one in enumerate(hits))).differences["verdict"]
    assert 0.02 < (verdicts != "tied").mean() < 0.09


def test_a_lead_on_a_few_queries_or_within_the_noise_of_seeds_does_not_hold():
    assert compared(run("m", NUMBER < 206), run("other", NUMBER < 200)).verdict.tied == ["other"]
    seeds = [run("m", hits > NUMBER, seed=seed) for seed, hits in enumerate((200, 240, 280))]
    found = compared(*seeds, run("other", NUMBER < 200))
    assert (found.table["ndcg"][0], found.table["seeds"][0]) == (pytest.approx(0.6), 3)
    assert found.verdict.tied == ["other"]
    assert compared(seeds[1], run("other", NUMBER < 200)).verdict.tied == []


@pytest.mark.parametrize(
    ("runs", "model", "prior", "tied", "blocks"),
    [
        (
            [run("m", NUMBER < 90), run("m", NUMBER < 200, prior=0.5), run("ease", NUMBER < 100)],
            "m",
            0.5,
            [],
            [],
        ),
        ([run("m", NUMBER < 200), run("m", NUMBER < 204, prior=0.5)], "m", 0, [], []),
        ([run("m", NUMBER < 100), run("ease", NUMBER < 200), POPULARITY], "ease", 0, [], []),
        ([run("m", NUMBER % 2), run("ease", NUMBER < 204), POPULARITY], "ease", 0, ["m"], []),
        ([run("m", NUMBER < 10), POPULARITY], "popularity", 0, [], []),
        ([run("m", NUMBER < 42), POPULARITY], "popularity", 0, ["m"], []),
        ([run("m", NUMBER >= 350), POPULARITY], None, None, [], ["too_vague"]),
        ([run("m", NUMBER < 0)], None, None, [], ["nothing_found"]),
    ],
)
def test_the_decision_and_the_tables_marks(runs, model, prior, tied, blocks):
    found = compared(*runs)
    assert (found.verdict.model, found.verdict.tied) == (model, tied)
    assert [one.code for one in found.verdict.decision.reasons if one.effect != "limits"] == blocks
    assert found.table.query("best")[["model", "prior"]].values.tolist() == [[model, prior]] * bool(model)
    assert list(found.table.query("tied")["model"]) == tied


def test_no_win_is_clear_over_a_model_whose_tuned_row_is_level():
    plain, tuned = run("rival", NUMBER < 188), run("rival", NUMBER < 196, prior=0.5)
    leader = run("m", NUMBER < 200)
    assert compared(plain, tuned).table.query("best")["prior"].item() == 0
    assert compared(leader, plain).verdict.tied == []
    assert compared(leader, plain, tuned).table.query("tied")[["model", "prior"]].values.tolist() == [
        ["rival", 0.5]
    ]


def test_the_best_row_wins_whether_it_is_served_or_not():
    served = run("als", NUMBER < 100, query="user", served=True)
    runs = served, run("als", NUMBER < 300), run("svd", NUMBER < 250), run("ease", NUMBER < 200)
    found = compared(*runs)
    assert found.table.query("best")[["model", "query"]].values.tolist() == [["als", "mean"]]
    assert [one.value for one in found.verdict.decision.ranked] == [0.75, 0.625, 0.5]
    assert "0.250" in found.verdict.certainty
    assert compared(*runs, query="user").verdict.model == "ease"


def test_a_rail_takes_the_tied_row_that_offers_most():
    narrow, wide = run("narrow", NUMBER < 204), run("wide", NUMBER < 200, (3, 3, 0))
    runs = narrow, wide, run("worse", NUMBER < 100, (3, 3, 3))
    assert compared(*runs).verdict.model == "narrow"
    assert compared(*runs, query="last").verdict.model == "wide"
    two_ways = compared(narrow, wide.assign(model="narrow", distance="dot"), query="last")
    assert two_ways.verdict.distance == "dot"
    knows_more = run("als", NUMBER < 400, query="user", served=True)
    assert compared(*runs, knows_more, query="last").verdict.model == "wide"


@pytest.mark.parametrize("seed", range(12))
def test_the_headline_the_chart_the_table_and_the_export_agree(seed):
    random = np.random.default_rng(seed)
    ways = [{}, {"prior": 0.5}, {"distance": "dot"}, {"query": "user", "served": True}]
    runs = [
        run(model, random.random(400) < random.uniform(0.3, 0.4), **way) for model in "abc" for way in ways
    ]
    runs += [run(model, random.random(400) < random.uniform(0.25, 0.45)) for model in ("ease", "popularity")]
    found = compared(*runs, leaks={"c": "stale"}, query=["mean", "last", "user"][seed % 3])
    decision, shown = found.verdict.decision, retrieval_table(found.table, Nouns())
    cells = {row[0]: row[-4].split()[0] for row in shown.rows}
    marks = {"best": "*", "tied": "=", "worse": "", "": "†"}
    assert cells == {one.name: f"{one.value:.3f}{marks[one.lead]}" for one in decision.ranked}
    assert decision.pick.name in found.verdict.answer
    if not decision.pick.baseline:
        assert row_to_export(found.table).name == decision.pick.row


def test_where_a_baseline_is_picked_the_best_embedding_is_exported_unless_popularity_does_better():
    ease, popularity = run("ease", NUMBER < 204), run("popularity", NUMBER < 80)
    for found, exported in {200: "m", 120: "m", 60: None}.items():
        row = row_to_export(compared(run("m", found > NUMBER), ease, popularity).table)
        assert (None if row is None else row["model"]) == exported


def test_a_model_that_saw_the_test_is_set_aside():
    leaky, leaks = run("file", NUMBER < 400), {"file": "stale"}
    found = compared(leaky, run("m", NUMBER < 200), POPULARITY, leaks=leaks)
    assert (found.verdict.model, found.verdict.tied, found.verdict.decision.codes[0]) == ("m", [], "stale")
    assert found.table.loc[0, ["seen", "entered", "best", "tied"]].tolist() == [True, False, False, False]
    assert compared(leaky, leaks=leaks).verdict.model is None


@pytest.mark.parametrize(("strangers", "doubted"), [(0, False), (3, True), (300, False)])
def test_test_items_too_few_to_show_a_leak_leave_a_doubt(strangers, doubted):
    codes = compared(run("m", NUMBER < 200, strangers=strangers)).verdict.decision.codes
    assert ("knows_test_items" in codes) == doubted


def test_a_model_that_is_meant_to_be_random_raises_no_alarm():
    runs = run("m", NUMBER < 10, at_chance=True), run("ease", NUMBER < 200)
    assert "at_chance" in compared(*runs).verdict.decision.codes
    verdict = compared(*runs, random={"m"}).verdict
    assert (verdict.model, verdict.alert) == ("ease", "")
    assert [bool(one.caveat) for one in verdict.decision.ranked] == [False, True]


@pytest.mark.parametrize("count", [1, 49])
def test_too_few_queries_give_figures_but_no_winner(count):
    runs = run("m", np.ones(count)), run("m", np.ones(count), prior=1), run("popularity", np.zeros(count))
    found = compared(*runs, queries=queries_of(count))
    assert list(found.table["recall"]) == [1, 1, 0]
    assert (found.verdict.model, found.verdict.decision.codes[0]) == (None, "too_few_queries")


def test_slices_measure_their_own_items_against_the_best_baseline():
    groups = pd.Series({"c": "pop", "r": "jazz", "a": "never wanted"})
    found = compared(run("m", NUMBER >= 150), run("ease", NUMBER < 200), POPULARITY, groups=groups)
    own = found.slices.query("model == 'm' and by != 'among'").set_index(["by", "slice"])
    assert own["recall"].to_dict() == {
        ("popularity", "1–400"): 1,
        ("popularity", "401–800"): 0.25,
        ("group", "jazz"): 1,
        ("group", "pop"): 0.25,
        ("length", "1"): 0.625,
    }
    assert own.loc[("group", "pop"), ["queries", "difference"]].tolist() == [200, -0.75]


def test_the_table_ranks_the_models_within_a_terminals_width():
    names = ["$x_1$ <b>", "two", "three", "four"]
    runs = [
        run(name, 50 * (n + 2 + prior) > NUMBER, prior=prior)
        for n, name in enumerate(names)
        for prior in (0, 1)
    ]
    found = compared(*runs, POPULARITY)
    plain = retrieval_table(found.table, Nouns())
    assert max(map(len, as_terminal(plain).splitlines())) <= TERMINAL_WIDTH
    assert plain.columns[0].cells == [*names[::-1], "popularity"]
    assert "& Matched AUC &" in as_latex(plain)


@pytest.mark.parametrize(
    ("key", "best", "edge"), [("penalty", 9, True), ("penalty", 3, False), ("shrink", 0, False)]
)
def test_a_best_setting_at_the_edge_of_its_grid_is_named_unless_nothing_lies_beyond(key, best, edge):
    runs = [
        run("ease", 100 + 100 * (one == best) > NUMBER, params=json.dumps({key: one})) for one in (3, 0, 9)
    ]
    found = compared(*runs)
    tried = as_terminal(further_tables(found.table, Nouns())[-1])
    assert f"{key} 0, 3, 9" in tried
    assert ("at the edge" in tried) == edge


@pytest.mark.parametrize(("by_mean", "codes"), [(300, []), (50, ["unanswered"])])
def test_only_the_row_that_competes_raises_the_alert_on_unanswered_baskets(by_mean, codes):
    by_user = run("m", NUMBER < 100, query="user", served=True, queries_without_vector=300)
    found = compared(by_user, run("m", by_mean > NUMBER, query="mean", served=False), POPULARITY)
    assert [one.code for one in found.verdict.decision.reasons if one.effect == "voids"] == codes


def test_the_alert_on_unanswered_baskets_names_the_pick_too():
    served = run("served", NUMBER < 100, served=True, queries_without_vector=100)
    others = (
        run(name, hits > NUMBER, queries_without_vector=100) for name, hits in (("m", 300), ("low", 50))
    )
    (alert,) = (one for one in compared(served, *others).verdict.decision.reasons if one.effect == "voids")
    assert alert.figures == {"models": ["m", "served"], "share": 0.25, "lists": False}


@pytest.mark.parametrize(
    ("found_by_popularity", "pick", "codes"),
    [(140, "m", ["cold_starts"]), (195, "popularity", []), (300, "popularity", [])],
)
def test_popularity_does_not_win_by_baskets_without_a_history(found_by_popularity, pick, codes):
    model = run("m", (NUMBER >= 100) & (NUMBER < 200), query="mean", queries_without_vector=100)
    found = compared(
        model, run("popularity", found_by_popularity > NUMBER), queries=queries_of(400, cold=100)
    )
    decision, table = found.verdict.decision, found.table.set_index("model")
    assert decision.pick.model == table["best"].idxmax() == pick
    assert [one.code for one in decision.reasons if one.effect == "voids"] == codes
    assert table["ndcg"].tolist() == [0.25, found_by_popularity / 400]
    if codes:
        assert [one.value for one in decision.ranked] == pytest.approx([100 / 300, 40 / 300])
        assert decision.reasons[0].figures == {"share": 0.25, "model": "popularity"}
        assert "25%" in found.verdict.alert
        assert decision.measure == "Warm-start NDCG@20"
        assert row_to_export(found.table)["model"] == "m"


def test_a_model_that_wins_even_with_cold_starts_keeps_the_figures_of_the_table():
    model = run("m", NUMBER >= 100, query="mean", queries_without_vector=100)
    found = compared(model, run("popularity", NUMBER < 140), queries=queries_of(400, cold=100))
    assert found.verdict.decision.pick[:2] == ("m", 0.75)


@pytest.mark.parametrize(("hits", "doubted"), [(44, True), (100, False)])
def test_vectors_that_beat_popularity_with_no_prior_are_not_called_clueless(hits, doubted):
    found = compared(run("m", hits > NUMBER, query="user", served=True, at_chance=True), POPULARITY)
    assert bool(found.verdict.alert) == doubted


@pytest.mark.parametrize("by_mean", [[], [run("m", NUMBER < 200, query="mean", served=False)]])
def test_the_figure_of_the_served_row_is_given_once(by_mean):
    found = compared(run("m", NUMBER < 100, query="user", served=True), *by_mean, run("ease", NUMBER < 320))
    assert found.verdict.certainty.count("0.250") == 1


def test_the_best_embedding_is_exported_where_popularity_was_not_tried():
    found = compared(run("m", NUMBER < 200), run("ease", NUMBER < 300))
    assert (found.verdict.model, row_to_export(found.table)["model"]) == ("ease", "m")

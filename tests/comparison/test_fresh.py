"""Reading distances on baskets that the vectors never saw."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.measures import registry
from hopscope.uses.reading.results import rank_models
from hopscope.uses.reading.score_tables import overview
from tests.datasets import svd_vectors
from tests.report.examples import run
from tests.shops import dealt_at_random, shop

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ANGLES = np.arange(240) * np.pi / 120
RING = pd.DataFrame({"x": np.cos(ANGLES), "y": np.sin(ANGLES)}, map(str, range(240)))
ROWS, LATER = shop(700, 240), shop(700, 240, seed=1)


def svd(rows, dimensions=32, **filters):
    network = hopscope.network(rows, **filters)
    return pd.DataFrame(svd_vectors(network, dimensions), network.ids)


def ranked(own, fresh, select_by="merit"):
    tables = (pd.DataFrame([row for rows in runs for row in rows]) for runs in (own, fresh))
    return rank_models(next(tables), registry.columns()[select_by], (), next(tables))


def test_fresh_merit_decides_and_the_papers_score_keeps_its_value():
    ranking = ranked([run("a", 0.8), run("b", 0.6)], [run("a", 0.3), run("b", 0.5)])
    assert (ranking.decision.pick.model, ranking.decision.result) == ("b", "clear")
    first = ranking.summary.query("order == 'S'").set_index("model")
    assert (first["I"].tolist(), first["lead"].tolist()) == ([0.8, 0.6], ["worse", "best"])
    assert first["merit_fresh"].tolist() == pytest.approx([0.158, 0.474], abs=0.001)
    pair = ranking.comparisons.query("order == 'S' and model == 'a'").iloc[0]
    assert (pair["merit_verdict"], pair["merit_fresh_verdict"]) == ("better", "worse")
    assert [(row[0], *row[-3:]) for row in overview(ranking.summary).rows] == [
        ("b", "0.632", "0.474", "best"),
        ("a", "0.949", "0.158", ""),
    ]


def test_fresh_merit_selects_the_grid_point_unless_another_measure_is_named():
    own, fresh = (
        [run("m", a, point="wide"), run("m", b, point="narrow")] for a, b in ((0.8, 0.6), (0.3, 0.5))
    )
    assert (ranked(own, fresh).decision.pick.point, ranked(own, fresh, "I").decision.pick.point) == (
        "narrow",
        "wide",
    )


def test_vectors_that_saw_the_fresh_baskets_do_not_compete():
    decision = ranked([run("file", 0.8), run("svd", 0.6)], [run("svd", 0.5)]).decision
    assert [(one.model, one.lead) for one in decision.ranked] == [("svd", "best"), ("file", "")]
    assert "not_fresh" in decision.codes


def test_a_fault_of_the_vectors_in_use_counts_although_the_half_has_none():
    assert ranked([run("a", 0.8, monotonicity=-1)], [run("a", 0.5)]).decision.pick is None


def test_what_only_fits_the_sample_is_lost_on_fresh_baskets(tmp_path):
    embeddings = {"memory": svd(ROWS, 120, degree_filter=False), "truth": RING}
    result = hopscope.compare(ROWS, embeddings, fresh=LATER, baskets=True, degree_filter=False)
    merits = result.table.query("order == 'P'").set_index("model")
    lost = merits["merit"] - merits["merit_fresh"]
    assert lost["memory"] > 0.1 > abs(lost["truth"])
    assert result.verdict.decision.pick.value == pytest.approx(
        result.table.groupby("model")["merit_fresh"].mean().max()
    )
    result.save_report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    nearest = json.loads(re.search(r'(?s)class="decoder".*?json">(.*?)</script>', page)[1])[0]["bands"][0]
    stored = result.decoder.query("model == @result.verdict.model").iloc[0]
    assert sum(nearest["shares"][0]) == pytest.approx(stored["p_direct_fresh"], abs=0.001)


def test_noise_gets_no_winner_with_or_without_fresh_baskets():
    rows, later = dealt_at_random(shop(1500, 240)), dealt_at_random(shop(1500, 240), seed=1)
    alone, tested = (hopscope.score(rows, svd(rows), baskets=True, fresh=one) for one in (None, later))
    assert alone.table["merit"].max() > 0.5
    assert (alone.verdict.model, alone.verdict.decision.codes[0]) == (None, "not_replicable")
    assert tested.verdict.model is None
    near, far = tested.decoder.query("percentile_to < 10"), tested.decoder.query("percentile_from > 90")
    gaps = (near.filter(like="p_direct").mean() - far.filter(like="p_direct").mean()).abs()
    assert gaps["p_direct_fresh"] < 0.05 < 0.15 < gaps["p_direct"]


def test_a_network_that_hardly_replicates_says_so_first_and_too_few_baskets_go_by_their_own():
    rows = pd.concat(
        [shop(300, 240), dealt_at_random(shop(1500, 240).assign(basket=lambda t: "x" + t["basket"]))]
    )
    verdict = hopscope.score(hopscope.network(rows), svd(rows)).verdict
    assert (verdict.model, verdict.answer.split()[:2]) == ("vectors", ["These", "figures"])
    assert "low_replicability" in verdict.decision.codes
    few = hopscope.score(shop(45, 240), RING, baskets=True, min_count=1).verdict
    assert (few.model, "too_few_to_halve" in few.decision.codes) == ("vectors", True)


@pytest.mark.parametrize(
    "fresh",
    [
        ROWS,
        pd.concat([ROWS, LATER.assign(basket="x" + LATER["basket"])]),
        LATER.assign(item="x" + LATER["item"]),
    ],
    ids=["the same", "a superset", "other ids"],
)
def test_baskets_that_are_not_fresh_are_refused(fresh):
    with pytest.raises(hopscope.InputError, match="`fresh`"):
        hopscope.score(ROWS, RING, baskets=True, fresh=fresh)


def test_fresh_rows_are_not_read_as_edges():
    with pytest.raises(hopscope.InputError, match="`fresh`"):
        hopscope.score(hopscope.network(ROWS), RING, fresh=LATER.assign(basket="x" + LATER["basket"]))


def test_the_command_gives_the_functions_figures_in_25_lines(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    ROWS.to_csv("rows.csv", index=False)
    LATER.to_csv("later.csv", index=False)
    RING.rename_axis("id").to_csv("ring.csv")
    distances = [word for name in ("cosine", "dot", "euclidean") for word in ("--distance", name)]
    assert main(["score", "--baskets", "rows.csv", "ring.csv", "--fresh", "later.csv", *distances]) == 0
    printed = capsys.readouterr()
    expected = hopscope.score(hopscope.network(ROWS), RING, fresh=hopscope.network(LATER)).verdict
    assert f"{expected.decision.pick.value:.3f}" in printed.out
    assert len((printed.out + printed.err).splitlines()) <= 25


def test_explain_says_what_a_distance_means_on_fresh_baskets():
    rows, later = dealt_at_random(ROWS), dealt_at_random(LATER)
    vectors, node = svd(rows, 64), hopscope.network(rows).ids[0]
    own, fresh = (hopscope.explain(rows, vectors, node, baskets=True, fresh=one) for one in (None, later))
    assert abs(own.table["p_direct"].mean() - fresh.table["p_direct"].mean()) > 0.1
    assert ("replicability" in repr(own), "replicability" in repr(fresh)) == (True, False)
    both = hopscope.explain(
        ROWS, {"svd": svd(ROWS), "ring": RING}, hopscope.network(ROWS).ids[0], baskets=True
    )
    assert len(repr(both).splitlines()) <= 25

"""Counts that decay with age, and the recommenders that use them."""

import numpy as np
import pandas as pd
import pytest

import hopscope
from hopscope.cli.main import main
from hopscope.config.datasets import KINDS
from hopscope.data.baskets import all_baskets
from hopscope.data.funnel import Funnel
from hopscope.data.holdout import Holdout
from hopscope.data.recency import decayed_counts, half_lives
from hopscope.data.splits import split_baskets
from hopscope.io.store.interactions import save_interactions
from hopscope.io.store.networks import load_baskets, save_baskets
from hopscope.pipeline.holdouts import held_out_rows
from hopscope.pipeline.inputs import read_interactions
from tests.recommending import dense
from tests.recommending.test_ranking import Case, retrieved, some_vectors
from tests.rows import as_interactions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

DAY = 86400


def test_a_basket_counts_an_item_once_at_its_latest_time():
    rows = [("b", "x", 1), ("a", "y", 5), ("a", "x", 3), ("b", "x", 5), ("c", "y", 1)]
    table = pd.DataFrame(rows, columns=["basket", "item", "time"]).eval("time = 1e9 + time * 86400")
    baskets = all_baskets(as_interactions(table, "rows", {"time": "time"}))
    assert decayed_counts(baskets.contents.indices, baskets.times, 2, 2).tolist() == [1.5, 1.25]
    assert decayed_counts(baskets.contents.indices, baskets.times, None, 2).tolist() == [2, 2]
    later = baskets.only(np.array([False, True, True]))
    assert decayed_counts(later.contents.indices, later.times, 2, 2).tolist() == [1, 0.25]


@pytest.mark.parametrize(
    ("dataset", "origin"), [("d", "datasets/d/interactions.npz"), ("d+train", "splits/d/train.npz")]
)
def test_baskets_of_format_3_get_the_times_of_their_rows(tmp_path, dataset, origin):
    rows = as_interactions(fashions(fading=False, baskets=20), "rows", {"time": "timestamp"})
    baskets, path = (
        all_baskets(rows).only(np.arange(20) % 3 > 0),
        tmp_path / "datasets" / dataset / "baskets.npz",
    )
    save_interactions(tmp_path / origin, rows)
    save_baskets(path, baskets, np.zeros(0))
    np.savez(path, **{key: v for key, v in np.load(path).items() if key != "times"} | {"format_version": 3})
    np.testing.assert_array_equal(load_baskets(path).times, baskets.times)


def test_half_lives_follow_the_span_of_the_log():
    assert half_lives(np.repeat([0, 256 * DAY], 5)) == [None, 64, 16, 4, 1]
    assert half_lives(np.zeros(5)) == half_lives(None) == [None]


def test_a_row_in_the_far_future_ages_no_other():
    times, items = np.append(DAY * np.linspace(0, 64, 500), 30_000 * DAY), np.arange(501)
    assert half_lives(times) == half_lives(times[:-1])
    assert decayed_counts(items, times, 64, 501)[[0, -2, -1]].tolist() == [0.5, 1, 1]


def fashions(fading, baskets=500, items=120, seed=0):
    """A log of 100 days, in which each item is liked around a day of its own if tastes are `fading`."""
    random = np.random.default_rng(seed)
    peaks, appeal = random.uniform(0, 100, items), 1 / np.arange(1, items + 1) ** 0.7
    days = np.sort(random.uniform(0, 100, 8 * baskets))
    odds = appeal * (np.exp(-np.abs(days[:, None] - peaks) / 12) if fading else np.ones((len(days), 1)))
    chosen = (np.log(odds) + random.gumbel(size=odds.shape)).argmax(axis=1)
    users = random.integers(baskets, size=len(days))
    return pd.DataFrame({"user": users, "item": chosen, "timestamp": 1.6e9 + DAY * days.round(2)})


def evaluated(log, **options):
    train, test, given = hopscope.split(log)
    vectors = np.random.default_rng(0).normal(size=(120, 4))
    baselines = {"popularity": {}, "trending": {}}
    result = hopscope.evaluate(train, test, {"m": vectors}, given=given, k=10, baselines=baselines, **options)
    return result.table.drop_duplicates("model", keep="last").set_index("model")


def test_where_tastes_fade_the_prior_and_a_baseline_follow_the_trend():
    rows = evaluated(fashions(fading=True))
    assert rows.loc["trending", "ndcg_low"] > rows.loc["popularity", "ndcg_high"]
    assert rows.loc["m", "ndcg_low"] > rows.loc["popularity", "ndcg_high"]
    assert rows.loc[["m", "trending"], "half_life"].notna().all()


def test_where_they_do_not_time_costs_nothing_beyond_the_margin():
    log = fashions(fading=False)
    train, test, given = hopscope.split(log)
    vectors = {"m": np.random.default_rng(0).normal(size=(120, 4))}
    timeless = hopscope.evaluate(train, test, vectors, given=given, k=10, half_life="none").table
    assert "trending" not in set(timeless["model"])
    assert timeless["half_life"].isna().all()
    assert evaluated(log).loc["m", "ndcg"] > timeless.query("model == 'm'")["ndcg_low"].max()


@pytest.mark.parametrize("prior", [0.5, 5])
def test_a_prior_under_a_half_life_is_ranked_as_defined(prior):
    table = dense.tastes(400, 900)[0]
    table["time"] = 1e9 + DAY * np.random.default_rng(0).uniform(0, 64, len(table))
    case = Case.of(
        split_baskets(as_interactions(table, "rows", {"time": "time"}), Holdout(by="random", share=0.1))
    )
    train, vectors = case.split.train.rows.astype({"item": str}), some_vectors(case.queries.items)
    results = retrieved(case.queries, vectors, "cosine", k=3)
    result = results[(results["prior"] == prior) & (results["half_life"] == case.queries.half_lives[1])].iloc[
        0
    ]
    ages = (train["time"].max() - train["time"]) / DAY
    recent = (0.5 ** (ages / result["half_life"])).groupby(train["item"]).sum()[case.counts.index].to_numpy()

    def scores(key):
        near = dense.nearness(vectors, case.given[key], case.counts.index, "cosine")
        return (
            near
            if near is None
            else (near - np.nanmean(near)) / np.nanstd(near) + prior * np.log(0.01 + recent)
        )

    case.check(result, scores)


SECONDS = 1.6e9 + 3600 * np.arange(40)
DATES = pd.to_datetime(SECONDS, unit="s")


@pytest.mark.parametrize(
    ("columns", "found"),
    [
        ({"rating": 4, "timestamp": SECONDS}, "timestamp"),
        ({"timestamp": range(40)}, "timestamp"),
        ({"InvoiceDate": DATES.strftime("%d/%m/%Y %H:%M")}, "InvoiceDate"),
        ({"seen": DATES}, "seen"),
        ({"created_at": DATES.astype(str), "ts": 1000 * SECONDS}, "ts"),
        ({2: 4, 3: SECONDS}, 3),
        ({"release_date": DATES, "signup_time": SECONDS}, None),
        ({"time": np.arange(40) / 3, "phone": SECONDS, "date": "Monday"}, None),
        ({2: range(40)}, None),
    ],
)
def test_rows_are_split_by_time_if_a_column_says_when_they_happened(tmp_path, columns, found):
    named = isinstance(next(iter(columns)), str)
    ids = {
        "user" if named else 0: list("abcd") * 10,
        "item" if named else 1: [f"i{n % 13}" for n in range(40)],
    }
    table = pd.DataFrame(ids | columns)
    table.to_csv(tmp_path / "log.csv", index=False, header=named)
    parts = hopscope.split(table)
    assert (parts.by, parts.keywords.get("time")) == ("time" if found else "random", found)
    assert (list(parts.train.index) == list(range(32))) == bool(found)
    if found != "seen":  # whose type is lost in a file
        assert len(hopscope.split(tmp_path / "log.csv").train) == len(parts.train)
    assert hopscope.split(table, time="none").by == hopscope.split(table, by="random").by == "random"


def test_a_found_column_of_times_costs_no_row():
    table = pd.DataFrame({"user": list("abcd") * 10, "item": np.arange(40) % 13, "timestamp": SECONDS})
    table.loc[39, "timestamp"] = np.nan
    assert 39 in hopscope.split(table).train.index


def test_equal_times_are_ordered_by_the_seed_and_not_by_the_rows():
    table = pd.DataFrame({"user": np.repeat(range(200), 5), "item": list("abcde") * 200, "timestamp": 1.6e9})
    first, backwards, other = (
        hopscope.split(rows, by="last", seed=seed).test.sort_values("user")["item"].tolist()
        for rows, seed in ((table, 0), (table[::-1], 0), (table, 1))
    )
    assert first == backwards != other
    assert pd.Series(first).value_counts().between(25, 55).all()
    assert hopscope.split(table).by == "random"


def test_the_workflow_and_the_command_split_by_time_with_no_option(tmp_path, capsys):
    log = fashions(fading=False, baskets=50)
    log.to_csv(path := tmp_path / "log.csv", index=False)
    dataset = KINDS["baskets"](kind="baskets", path="-", columns={"basket": "user"}, holdout=True)
    split = held_out_rows(
        read_interactions([path], dataset, None, Funnel()), [], dataset, dataset.holdout, None
    )
    assert split.train.rows["time"].max() < split.wanted.rows["time"].min()
    assert main(["split", str(path), str(tmp_path / "parts")]) == 0
    assert capsys.readouterr().out.split()[-1] == "--time=time"
    assert pd.read_csv(tmp_path / "parts/train.csv")["time"].tolist() == split.train.rows["time"].tolist()


def test_times_that_cannot_be_read_are_refused_with_a_way_round():
    table = pd.DataFrame({"user": list("aabb"), "item": list("xyxy"), "date": "01/02/2024"})
    with pytest.raises(hopscope.InputError, match=r"(?s)date_order.*none"):
        hopscope.split(table)


def test_new_items_are_a_slice_in_which_a_model_that_lacks_them_scores_0():
    rows, places = dense.tastes(400, 100, skew=0)
    is_new = rows["item"].isin(new := places.index[:30])
    models = {"text": places, "old": places.drop(new)}
    result = hopscope.evaluate(rows[~is_new], rows[is_new], models, catalogue=new, k=5, baselines={})
    ndcg = result.slices.query("by == 'among' and slice == 'new'").groupby("model")["ndcg"].max()
    assert ndcg["old"] == 0 < 0.3 < ndcg["text"]
    assert result.verdict.model == "text"

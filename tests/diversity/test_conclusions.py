"""Findings and the verdict, on listeners whose breadth is known."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import hopscope
from hopscope.io.labels import as_labels
from hopscope.io.vectors.objects import as_vectors
from hopscope.measures.diversity.resampling import at_equal_items, common_size
from hopscope.measures.diversity.settings import BREADTH, MEASURES
from hopscope.measures.diversity.space import Space, rank_table
from hopscope.measures.diversity.values import diversity_values
from hopscope.uses.diversity import USE, steps
from hopscope.uses.diversity.effects import EFFECTS, typed
from hopscope.uses.diversity.estimates import plain_effect
from hopscope.uses.diversity.findings import conclusion_table
from hopscope.uses.diversity.trust import agreement_table
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key
from tests.diversity.test_estimates import groups_of
from tests.listeners import (
    GROUPS,
    ITEMS,
    PER_GENRE,
    hits_and_tail,
    listen,
    noise,
    shuffled,
    trained,
    two_groups,
)
from tests.rows import as_interactions

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
PAIRWISE = (BREADTH, "spread")


def codes(result, *effects):
    return [one.code for one in result.verdict.decision.reasons if not effects or one.effect in effects]


def two_embeddings():
    return {name: trained()[name] for name in ("svd", "deepwalk_mf")}


@pytest.fixture(scope="module")
def planted():
    plays, by = two_groups(0, extra_breadth=0.3)
    embeddings = {"noise": noise(0), "shuffled": shuffled(trained()["svd"], 0), **trained()}
    return hopscope.diversity(plays, embeddings, by=by, groups=GROUPS)


def test_a_planted_difference_holds_under_real_embeddings(planted):
    effects = planted.effects.query(
        "basis != 'whole_pool' and model in @real", local_dict={"real": list(trained())}
    )
    assert len(effects) == 3 * (2 * len(MEASURES) + 2)
    assert (effects["low"] > 0).where(effects["measure"] != "gs", effects["high"] < 0).all()
    (found,) = planted.conclusions.itertuples()
    assert (found.direction, found.broader, found.lies_in, found.stands) == (
        "broader",
        3,
        "own_choices",
        True,
    )
    assert planted.verdict.answer.startswith("Report that")
    assert codes(planted, "voids", "blocks") == []
    assert "unpaired" in codes(planted)


def test_every_bar_is_of_one_measure_and_the_chart_is_the_headlines(planted):
    ranked = planted.verdict.decision.ranked
    trust = planted.trust.query("measure == @BREADTH").set_index("model")
    assert {one.model: one.value for one in ranked} == pytest.approx(trust["with_groups"].to_dict(), abs=1e-4)
    assert trust.index[trust["chosen"]].item() == ranked[0].model == planted.verdict.model
    assert {one.model for one in ranked if one.caveat} == {"noise", "shuffled"}
    effects = planted.effects.query("measure == @BREADTH and basis == 'raw'").set_index("model")["estimate"]
    bars = {one.model: one.value for one in steps.charted(planted._outcome).ranked}
    assert bars.pop("the labels") > 0
    assert bars == effects.to_dict()


def test_a_finding_without_labels_says_in_the_open_that_they_can_reverse_it():
    plays, by = two_groups(0, extra_breadth=0.3)
    result = hopscope.diversity(plays, two_embeddings(), by=by)
    assert result.conclusions["stands"].item()
    assert codes(result, "voids") == ["unconfirmed"]
    assert "--labels" in result.verdict.next_step


def test_a_grid_point_is_selected_by_agreement_on_other_owners():
    svd = trained()["svd"]
    unit = svd.div(np.linalg.norm(svd, axis=1), axis=0)
    data = Dataset(plays=as_interactions(two_groups(0, users=40)[0], "plays"), labels=as_labels(group=GROUPS))

    def ranked(points, name=lambda point: Key("m", point=str(point))):
        candidates = [Candidate(name(point), as_vectors(own)) for point, own in points.items()]
        return run(USE, data, candidates, USE.settings()).verdict.decision.ranked

    jittered = {seed: unit + 0.3 * noise(seed, 16).loc[svd.index] for seed in range(8)}
    (found,), (alone,) = ranked({"noise": noise(0), "poor": jittered[0], "good": svd}), ranked({"good": svd})
    assert (found.point, found.value) == ("good", pytest.approx(alone.value))
    luckiest = ranked(jittered, lambda point: Key(str(point)))[0]
    assert ranked(jittered)[0].value < luckiest.value


def test_several_vectors_under_one_name_are_seeds():
    svd, plays = trained()["svd"], two_groups(0, users=40)[0]
    seeds = [svd, svd.div(np.linalg.norm(svd, axis=1), axis=0) + 0.15 * noise(0, 16).loc[svd.index]]
    found = hopscope.diversity(plays, {"both": seeds, "a": seeds[0], "b": seeds[1]}, groups=GROUPS)
    rows = {one.model: one for one in found.verdict.decision.ranked}
    assert rows["both"].value == pytest.approx((rows["a"].value + rows["b"].value) / 2)
    assert rows["both"].low < rows["b"].low


def test_only_gs_and_vendi_move_when_items_are_halved(planted):
    shifts = planted.trust.query("model == 'svd'").set_index("measure")["half_shift"].abs()
    assert shifts[["gs", "vendi"]].min() > 3 * shifts[list(PAIRWISE)].max()


def test_the_verdict_takes_a_real_embedding_and_a_pairwise_measure(planted):
    assert planted.verdict.model in trained()
    assert planted.measure == BREADTH
    assert set(planted.verdict.tied) <= set(trained())
    assert (planted.trust.query("chosen")[["reliability", "with_groups", "with_network"]] > 0.7).all(
        axis=None
    )


def test_random_vectors_give_a_percentile_of_a_half(planted):
    means = planted.owners.groupby("model")["spread_percentile"].mean()
    assert means["noise"] == pytest.approx(0.5, abs=0.01)
    assert means["svd"] < 0.4


def test_ten_times_the_plays_is_no_difference_at_equal_numbers_of_items():
    found, second = {"raw": [], "equal": []}, np.arange(100) >= 50
    space = Space.of(trained()["svd_wide"].loc[ITEMS].to_numpy())
    for seed in range(100):
        random = np.random.default_rng(seed)
        rows = two_groups(seed, times_the_plays=10, users=50)[0]
        plays = sparse.csr_array((np.ones(len(rows), np.float32), (rows["user"], rows["item"].cat.codes)))
        if not seed:
            table = rank_table(space, plays.sum(axis=0), random)
            raw = diversity_values(plays, space, table)
        equal = at_equal_items(plays, common_size(plays), space, table, random)
        for name, values in {"raw": raw, "equal": equal}.items():
            sides = (plain_effect(groups_of(second), values[m].to_numpy()) for m in MEASURES)
            found[name].append([side.low > 0 or side.high < 0 for side in sides])
    assert found["raw"][0][MEASURES.index("vendi")]
    assert (np.sum(found["equal"], axis=0) <= 10).all()


def test_more_plays_make_no_trend_at_equal_numbers_of_items():
    # With few plays, spread is 0 for most and high for some. Its mean is that of the heavy listeners.
    plays = np.random.default_rng(0).choice([4, 12, 100], 1500)
    by = pd.DataFrame({"user": range(len(plays)), "plays": plays})
    rows = listen(np.full(len(plays), 0.05), plays)
    result = hopscope.diversity(rows, {"genres": pd.get_dummies(GROUPS).astype(float)}, by=by)
    spread = result.owners.set_index(result.owners["owner"].astype(int)).sort_index()["spread"]
    assert stats.spearmanr(spread, plays, nan_policy="omit").statistic > 0.2
    equal = result.effects.query("basis == 'equal_items'")
    assert list((equal["low"] < 0) & (equal["high"] > 0)) == [True] * len(MEASURES)


def test_a_finding_that_changes_sign_is_called_so():
    plays, by, _ = hits_and_tail(0)
    is_hit = pd.Series(np.arange(len(ITEMS)) % PER_GENRE < 5, ITEMS)
    genres = pd.get_dummies(GROUPS).astype(float)
    embeddings = {"one": genres.assign(crowded=1.0 * is_hit), "other": genres.assign(crowded=1.0 * ~is_hit)}
    result = hopscope.diversity(plays, embeddings, by=by, groups=GROUPS)
    assert list(result.conclusions.loc[0, ["outcome", "broader", "narrower"]]) == ["changes_sign", 1, 1]
    assert result.verdict.answer.startswith("Do not report")


def test_contexts_are_compared_within_owners():
    # Only broad listeners use the radio, and it narrows them. Across owners it would look broader.
    breadth = np.repeat([0.05, 0.9], [150, 50])
    own, radio = listen(breadth, 40).assign(how="own"), listen(breadth - 0.3, 40).assign(how="radio")
    plays = pd.concat([own, radio[radio["user"] >= 150]])
    result = hopscope.diversity(plays, {"svd": trained()["svd"]}, columns={"context": "how"})
    means = result.contexts.groupby("context")["spread"].mean()
    assert means["radio"] > means["own"]
    assert (result.effects[["attribute", "group", "paired", "owners"]] == ["how", "radio", True, 50]).all(
        axis=None
    )
    assert result.conclusions["direction"].item() == "narrower"
    assert "paired" in codes(result)


@pytest.mark.parametrize("label", ["{}", "week {}"])
def test_many_periods_give_a_trend_and_a_level_each(label):
    names = [label.format(week) for week in range(1, 16)]
    weeks = [listen(np.full(40, 0.05 * i), 20).assign(week=name) for i, name in enumerate(names)]
    result = hopscope.diversity(
        pd.concat(weeks), {"svd": trained()["svd"]}, columns={"context": "week"}, groups=GROUPS
    )
    (trend,) = result.effects.query("group.isna() and measure == 'spread' and basis == 'raw'").itertuples()
    assert trend.low > 0.6
    assert trend.paired
    assert list(result.levels.query("basis == 'own_pool'")["level"]) == names
    assert result.omitted.empty
    assert result.conclusions["direction"].item() == "broader"
    assert len(result.figure("week").axes) == 5


def test_what_was_on_offer_is_not_called_a_choice():
    # No one has a taste, and each year offers more genres than the last.
    plays = listen(np.ones(300), 30)
    year, codes = plays["user"] // 100, plays["item"].cat.codes.astype(int)
    plays = plays.assign(year=year, item=np.array(ITEMS)[codes % (PER_GENRE * 2 ** (year + 1))])
    result = hopscope.diversity(plays, two_embeddings(), columns={"context": "year"})
    (found,) = result.conclusions.itertuples()
    assert (found.outcome, found.lies_in) == ("holds", "whole_pool")
    assert pd.isna(found.own_choices)
    np.testing.assert_allclose(result.levels.query("basis == 'own_pool'")["mean"], 0.5, atol=0.015)


@pytest.mark.parametrize(
    ("options", "doubts"),
    [
        ({}, "mainstream"),
        ({"groups": GROUPS}, "mainstream groups"),
        ({"adjust": "mainstream"}, "inseparable"),
    ],
)
def test_hits_against_the_tail_is_no_finding(options, doubts):
    plays, by, embeddings = hits_and_tail(0)
    result = hopscope.diversity(plays, embeddings, by=by, **options)
    assert result.conclusions["unadjusted"].notna().all()
    assert result.conclusions["doubts"].item() == doubts
    assert result.verdict.answer.startswith("Do not")
    assert codes(result, "voids")[: len(doubts.split())] == doubts.split()


def test_adjusting_removes_a_confounder_and_refuses_the_group_itself():
    random = np.random.default_rng(1)
    age = random.uniform(0, 1, 400)
    paid = np.where(age + 0.3 * random.standard_normal(400) > 0.5, "yes", "no")
    by = pd.DataFrame({"user": range(400), "paid": paid, "age": age, "plan": np.char.upper(paid)})
    plays = listen(0.05 + 0.6 * age, 30)
    result = hopscope.diversity(plays, two_embeddings(), by=by.drop(columns="plan"), adjust="age")
    assert result.conclusions[["attribute", "basis", "outcome"]].to_numpy().tolist() == [
        ["paid", "adjusted", "not_found"]
    ]
    assert result.conclusions["unadjusted"].item() == "broader"
    result = hopscope.diversity(plays, two_embeddings(), by=by.drop(columns="age"), adjust=["plan"])
    assert result.effects.query("basis == 'adjusted'")["estimate"].isna().all()
    assert "inseparable" in codes(result, "voids")


def test_findings_count_only_what_the_verdict_accepts():
    # `sides` is above chance and reliable, but knows nothing of genres. By it, group b is the narrower.
    plays, by = two_groups(0, extra_breadth=0.2, users=150)
    random = np.random.default_rng(1)
    strays = random.uniform(0, 0.4, 300) + 0.1 * (by["group"] == "a").to_numpy()
    side = (plays["user"] + (random.random(len(plays)) < strays[plays["user"]])) % 2
    plays["item"] = plays["item"].astype(str) + "/" + side.astype(str)
    svd = pd.concat([trained()["svd"].add_suffix(f"/{side}", axis=0) for side in (0, 1)])
    sides = pd.get_dummies(svd.index.to_series().str[-1]).astype(float)
    genres = pd.Series(GROUPS[svd.index.str[:-2]].to_numpy(), svd.index)
    result = hopscope.diversity(plays, {"svd": svd, "copy": 2 * svd, "sides": sides}, by=by, groups=genres)
    assert list(result.embeddings["rejected"].fillna("")) == ["", "", "disagrees"]
    assert (
        result.effects.query("model == 'sides' and basis == 'raw' and measure == 'spread'")["high"].item() < 0
    )
    assert list(result.conclusions.loc[0, ["outcome", "embeddings"]]) == ["holds", 2]
    assert "one_embedding" in codes(result, "voids")
    result = hopscope.diversity(
        plays, {"sides": sides.sample(frac=1, random_state=0).set_axis(sides.index)}, by=by
    )
    assert result.conclusions["outcome"].item() == "untested"
    assert codes(result) == ["at_chance"]


def test_means_can_be_compared_where_single_owners_are_noise():
    second = np.arange(1500) >= 750
    plays, by = listen(0.3 + 0.2 * second, 3), pd.DataFrame({"user": range(1500), "late": second})
    result = hopscope.diversity(plays, two_embeddings(), by=by, groups=GROUPS)
    assert result.conclusions["direction"].item() == "broader"
    assert "means_only" in codes(result, "voids")


@pytest.mark.parametrize(
    ("attributes", "changed", "doubts"),
    [
        (1, None, []),
        (15, None, ["many_attributes"]),
        (1, "basis == 'equal_items'", ["equal_items"]),
        (1, "measure == 'spread'", ["measure"]),
        (1, "basis == 'mainstream' and model == 'one'", ["mainstream"]),
    ],
)
def test_a_check_that_a_weak_finding_fails_is_a_doubt(attributes, changed, doubts):
    keys = {"attribute": map(str, range(attributes)), "measure": PAIRWISE, "model": ["one", "other"]}
    keys["basis"] = ["raw", "equal_items", "own_pool", "whole_pool", "mainstream"]
    effects = pd.DataFrame(itertools.product(*keys.values()), columns=list(keys))
    size = np.where(effects.eval(changed) if changed else False, 0.01, 0.05)
    effects = effects.assign(estimate=size, low=size - 0.04, high=size + 0.04, standardised=10 * size)
    effects = typed(effects.assign(group="b", against="a", owners=100, paired=False), EFFECTS)
    agreement = pd.DataFrame([{"measure": BREADTH, "model": "one", "other": "other", "rho": 0.8}])
    tables = {"effects": effects, "group_effects": effects[:0], "agreement": agreement}
    assert (
        conclusion_table(tables, ["one", "other"], (), labels_show_taste=False)["doubts"][0].split() == doubts
    )


def test_noise_is_never_chosen_however_reliable_it_looks():
    random = np.random.default_rng(0)
    plays = listen(random.uniform(0, 0.8, 300), random.integers(10, 200, 300))
    popularity = np.log(plays["item"].value_counts().loc[ITEMS].to_numpy() + 1)
    embeddings = {f"noise{size}": noise(size, size) for size in (2, 8, 128)}
    embeddings |= {f"shuffled{seed}": shuffled(trained()["svd"], seed) for seed in range(3)}
    embeddings["popularity"] = pd.DataFrame({"x": np.cos(popularity / 3), "y": np.sin(popularity / 3)}, ITEMS)
    result = hopscope.diversity(plays, embeddings, groups=GROUPS)
    assert result.trust.query("model == 'noise128' and measure == 'vendi'")["reliability"].item() > 0.9
    assert result.embeddings["at_chance"].all()
    assert (result.verdict.model, result.measure) == (None, None)
    assert codes(result) == ["at_chance"]


@pytest.mark.parametrize(
    ("breadth", "plays", "reason"),
    [
        (np.linspace(0, 0.8, 20), 40, "few_owners"),
        (np.linspace(0, 0.8, 300), 3, "few_items"),
        (np.full(300, 0.4), 12, "unreliable"),
    ],
)
def test_thin_data_cannot_tell(breadth, plays, reason):
    verdict = hopscope.diversity(listen(breadth, plays), {"svd": trained()["svd"]}).verdict
    assert verdict.model is None
    assert verdict.decision.codes == [reason]


def test_a_copy_is_tied_and_a_worse_embedding_is_not():
    svd = trained()["svd"]
    worse = svd.div(np.linalg.norm(svd, axis=1), axis=0) + 0.25 * noise(0, 16).loc[svd.index]
    embeddings = {
        "worse": worse,
        "svd": svd,
        "copy": 2 * svd,
        "partial": svd.loc[ITEMS[25:30] + ITEMS[55:60]],
    }
    verdict = hopscope.diversity(two_groups(1, users=300)[0], embeddings, groups=GROUPS).verdict
    assert {verdict.model, *verdict.tied} == {"svd", "copy"}
    assert [one.model for one in verdict.decision.ranked if one.caveat] == ["partial"]


def test_groups_at_chance_are_not_the_judge():
    result = hopscope.diversity(two_groups(0)[0], {"svd": trained()["svd"]}, groups=shuffled(GROUPS, 0))
    assert result.trust["with_groups"].isna().all()
    assert "labels_at_chance" in codes(result)
    assert "--labels" not in result.verdict.next_step


def test_groups_that_no_embedding_agrees_with_are_reported():
    # The groups are two sides, and everyone strays from theirs alike. Only their breadth in genres differs.
    random = np.random.default_rng(0)
    plays = two_groups(0, users=200)[0]
    side = (plays["user"] + (random.random(len(plays)) < 0.2)) % 2
    plays["item"] = plays["item"].astype(str) + "/" + side.astype(str)
    vectors = pd.concat([trained()["svd"].add_suffix(f"/{side}", axis=0) for side in (0, 1)])
    result = hopscope.diversity(plays, {"svd": vectors}, groups=vectors.index.to_series().str[-1])
    assert "labels_disagree" in codes(result, "voids")


def test_agreement_counts_the_broadest_and_narrowest_quarters():
    first = np.arange(40.0)
    second = np.concatenate([first[:20], np.roll(first[20:], 4)])  # four of the top ten are swapped out
    tables = {"a": first, "b": second}
    table = agreement_table(
        {name: pd.DataFrame(dict.fromkeys(MEASURES, own)) for name, own in tables.items()}
    )
    table = table.set_index("measure")
    assert list(table.loc["spread", ["top_quarter", "bottom_quarter"]]) == [0.6, 1]
    assert list(table.loc["gs", ["top_quarter", "bottom_quarter"]]) == [1, 0.6]
    assert table["rho"].iloc[0] == pytest.approx(stats.spearmanr(first, second).statistic)

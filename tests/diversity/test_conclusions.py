"""Findings and the verdict, on listeners whose breadth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import hopscope
from hopscope.measures.diversity.resampling import at_equal_items, common_size
from hopscope.measures.diversity.settings import MEASURES, PAIRWISE
from hopscope.measures.diversity.space import Space, rank_table
from hopscope.measures.diversity.values import diversity_values
from hopscope.uses.diversity.statistics import association, difference
from hopscope.uses.diversity.trust import agreement_table
from tests.listeners import GROUPS, ITEMS, PER_GENRE, listen, noise, shuffled, trained, two_groups

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")


def words(result):
    return " ".join(repr(result).split())


@pytest.fixture(scope="module")
def planted():
    plays, by = two_groups(0, extra_breadth=0.3)
    embeddings = {"noise": noise(0), "shuffled": shuffled(trained()["svd"], 0), **trained()}
    return hopscope.diversity(plays, embeddings, by=by, groups=GROUPS)


def test_a_planted_difference_holds_under_real_embeddings(planted):
    assert len(planted.findings) == 2 * len(MEASURES)
    assert (planted.findings[["outcome", "embeddings", "broader"]] == ["holds", 3, 3]).all(axis=None)
    assert "broader, which holds under all 3 embeddings" in words(planted)


def test_the_verdict_takes_a_real_embedding_and_a_pairwise_measure(planted):
    assert planted.verdict.model in trained()
    assert planted.measure in PAIRWISE
    assert set(planted.verdict.tied) <= set(trained())
    assert "no better than chance: noise and shuffled" in planted.verdict.certainty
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
            sides = (difference(values[m].where(second), values[m].where(~second), 1) for m in MEASURES)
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
    assert set(result.findings.query("basis == 'equal_items'")["outcome"]) == {"not_found"}


def test_a_finding_that_changes_sign_is_called_so():
    # Group a mixes genres 0 and 1, or 2 and 3. Group b mixes 0 and 2, or 1 and 3.
    random = np.random.default_rng(0)
    mixes = np.repeat([[0, 1], [2, 3], [0, 2], [1, 3]], 30, axis=0)
    plays = {
        user: [ITEMS[i] for i in random.choice(mix, 20) * PER_GENRE + random.integers(PER_GENRE, size=20)]
        for user, mix in enumerate(mixes)
    }
    by = pd.Series(np.repeat(["a", "b"], 60), name="group")
    embeddings = {
        name: 0.05 * noise(0, 4) + np.eye(4)[np.array(merged)[GROUPS % 4]]
        for name, merged in {"one": [0, 0, 1, 1], "other": [0, 1, 0, 1]}.items()
    }
    result = hopscope.diversity(plays, embeddings, by=by)
    assert set(result.findings["outcome"]) == {"changes_sign"}
    assert "changes sign" in words(result)
    assert (result.agreement["rho"] < -0.5).all()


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
    assert (result.findings["narrower"] == 1).all()


def test_a_context_of_numbers_gives_a_trend():
    years = [listen(np.full(40, 0.1 + 0.2 * i), 30, seed=i).assign(year=2020 + i) for i in range(3)]
    effects = hopscope.diversity(
        pd.concat(years), {"svd": trained()["svd"]}, columns={"context": "year"}
    ).effects
    assert effects["group"].isna().all()
    assert (effects.query("measure == 'spread'")["low"] > 0.4).all()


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
    assert "none of these" in result.verdict.answer


@pytest.mark.parametrize(
    ("breadth", "plays", "reason"),
    [
        (np.linspace(0, 0.8, 20), 40, "20 owners have two items"),
        (np.linspace(0, 0.8, 300), 3, "four items"),
        (np.full(300, 0.4), 12, "rank them differently"),
    ],
)
def test_thin_data_cannot_tell(breadth, plays, reason):
    verdict = hopscope.diversity(listen(breadth, plays), {"svd": trained()["svd"]}).verdict
    assert verdict.model is None
    assert "cannot tell" in verdict.answer
    assert reason in verdict.answer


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
    assert "partial" in verdict.certainty


def test_groups_at_chance_are_not_the_judge():
    result = hopscope.diversity(two_groups(0)[0], {"svd": trained()["svd"]}, groups=shuffled(GROUPS, 0))
    assert result.trust["with_groups"].isna().all()
    assert "network's rows" in result.verdict.answer


def test_groups_that_no_embedding_agrees_with_are_reported():
    # The groups are two sides, and everyone strays from theirs alike. Only their breadth in genres differs.
    random = np.random.default_rng(0)
    plays = two_groups(0, users=200)[0]
    side = (plays["user"] + (random.random(len(plays)) < 0.2)) % 2
    plays["item"] = plays["item"].astype(str) + "/" + side.astype(str)
    vectors = pd.concat([trained()["svd"].add_suffix(f"/{side}", axis=0) for side in (0, 1)])
    result = hopscope.diversity(plays, {"svd": vectors}, groups=vectors.index.to_series().str[-1])
    assert "network's rows" in result.verdict.answer
    assert "not shown to measure diversity by the labels' groups" in result.verdict.certainty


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


def test_a_paired_interval_is_students():
    first, second = np.random.default_rng(0).standard_normal((2, 25))
    found, expected = difference(first, second, 1), stats.ttest_rel(first, second).confidence_interval()
    assert (found.low, found.high) == pytest.approx(tuple(expected), abs=1e-5)


def test_intervals_cover_the_truth():
    random, covered = np.random.default_rng(0), []
    small, owner = np.arange(200) < 20, np.repeat(np.arange(50), 4)
    for _ in range(300):
        values, numbers = random.standard_normal((2, 200))
        slopes = random.standard_normal(50)[owner]  # each owner has a trend, and the mean trend is 0
        estimates = [
            difference(np.where(small, 3 * values, np.nan), np.where(small, np.nan, values), 1),
            association(np.exp(values), numbers, np.arange(200)),
            association(slopes * numbers + values, numbers, owner),
        ]
        covered.append([estimate.low < 0 < estimate.high for estimate in estimates])
    np.testing.assert_allclose(np.mean(covered, axis=0), 0.95, atol=0.035)

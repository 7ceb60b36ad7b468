"""How often a comparison of diversity reports what is not there, and whether it finds what is."""

import warnings
from collections import Counter

import numpy as np
import pandas as pd

import hopscope
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.io.interactions import as_rows
from hopscope.measures.diversity.pools import own_pool_values
from hopscope.measures.diversity.profiles import profiles_of
from hopscope.measures.diversity.space import Space, rank_table
from hopscope.measures.diversity.values import diversity_values
from hopscope.uses.diversity.estimates import Pools, plain_effect
from hopscope.uses.diversity.questions import attributes_of
from tests import listeners, logs

SEEDS, WHOLE_SEEDS = 100, 5


def diversity_no_taste():
    """Of 100 shuffles within each period, those with a trend in own choices under each embedding, or any.

    No embedding is rejected here, so `hopscope.diversity` reports at most the count under any.
    """
    counts = Counter()
    for log in (logs.movielens, logs.movietweetings):
        embeddings = logs.embeddings_of(log())
        for seed in range(SEEDS):
            found = _found(logs.without_taste(log(), seed), embeddings)
            counts.update({f"{log.__name__}_{key}": int(value) for key, value in found.items()})
    return dict(counts)


def diversity_planted():
    """Of 5 seeds in which own choices narrow over time, those in which `hopscope.diversity` says so."""
    warnings.simplefilter("ignore")
    counts = Counter()
    for log in (logs.movielens, logs.movietweetings):
        embeddings = logs.embeddings_of(log())
        for seed in range(WHOLE_SEEDS):
            plays = logs.narrowing(log(), seed)[["user", "item", "period"]]
            result = hopscope.diversity(plays, embeddings, columns={"context": "period"}, seed=seed)
            counts[log.__name__] += int((result.conclusions["own_choices"] == "narrower").sum())
    return dict(counts)


def diversity_hits_and_tail():
    """Of 20 pairs of groups with one mix of genres, those whose difference holds, is doubted, or stands."""
    warnings.simplefilter("ignore")
    rows, genres = logs.radio()
    embeddings, counts = logs.embeddings_of(rows), Counter()
    for seed in range(20):
        plays, group = logs.radio_hits_and_tail(seed, embeddings["svd"].index)
        ways = {"plain": {}, "labels": {"groups": genres}, "adjusted": {"adjust": "mainstream"}}
        for name, options in ways.items():
            found = hopscope.diversity(plays, embeddings, by=group, seed=seed, **options).conclusions.iloc[0]
            facts = {"holds": found["outcome"] == "holds", "stands": found["stands"]}
            facts |= dict.fromkeys(found["doubts"].split(), True)
            counts.update({f"{name}_{key}": int(value) for key, value in facts.items()})
    return dict(counts)


def diversity_own_pool_attacks():
    """Of 100 seeds in which no group chooses differently, those with a difference in own choices."""
    svd, counts = {"svd": listeners.trained()["svd"]}, Counter()
    for seed in range(SEEDS):
        random = np.random.default_rng([seed, 2])
        worlds = {  # each user's breadth, number of plays and period
            "10_against_500_users": (random.uniform(0.05, 0.6, 510), 40, np.arange(510) < 10),
            "all_alike_and_narrow": (np.full(60, 0.02), 100, np.arange(60) < 30),
            "popularity_alone_4_against_200_plays": (
                np.ones(2000),
                np.repeat([4, 200], 1000),
                np.arange(2000) < 1000,
            ),
            "taste_4_against_200_plays": (
                np.full(2000, 0.3),
                np.repeat([4, 200], 1000),
                np.arange(2000) < 1000,
            ),
            "40_periods_that_grow": (
                random.uniform(0.05, 0.6, 1180),
                20,
                np.repeat(np.arange(40), np.arange(10, 50)),
            ),
        }
        for name, (breadth, plays, period) in worlds.items():
            log = listeners.listen(breadth, plays, seed)
            counts[name] += int(_found(log.assign(period=period[log["user"]].astype(int)), svd)["own_any"])
    return dict(counts)


def _found(log, embeddings):
    """Whether the interval excludes zero: in everyone's pool under the first embedding, and in own pools."""
    rows = as_rows(log[["user", "item", "period"]], "log", {"context": "period"})
    profiles = profiles_of(group_rows(rows, Funnel()))
    (attribute,), found = attributes_of(profiles, None, "period", []), {}
    (comparison,), pools = attribute.comparisons, attribute.levels.codes.astype(np.intp)
    for model, vectors in embeddings.items():
        space, random = (
            Space.of(pd.DataFrame(vectors).reindex(profiles.items).to_numpy()),
            np.random.default_rng(0),
        )
        plays, rows = space.covered(attribute.plays), comparison.rows
        if not found:
            table = rank_table(space, plays.sum(axis=0), random)
            overall = diversity_values(plays, space, table, vendi=False)["spread_percentile"].to_numpy()
            found["overall"] = plain_effect(comparison, overall[rows])
        own, errors = own_pool_values(plays, pools, space, random)
        found[f"own_{model}"] = plain_effect(comparison, own[rows], Pools(pools[rows], errors[rows]))
    clear = {name: effect.low * effect.high > 0 for name, effect in found.items()}
    return clear | {"own_any": any(clear[f"own_{model}"] for model in embeddings)}

"""Diversity at scale, against a per-owner loop, and how often it finds what is not there."""

import time
import warnings

import numpy as np
import pandas as pd

import hopscope
from hopscope.measures.diversity.profiles import profiles_of
from hopscope.measures.diversity.space import Space
from hopscope.measures.diversity.values import gs_and_spread
from tests import listeners
from tests.benchmarks.synthetic import GROUP_SIZE, Population
from tests.benchmarks.timing import best_seconds
from tests.rows import as_interactions

ITEMS, DIMENSIONS, PLAYS_PER_OWNER = 100_000, 128, 60


def diversity_million():
    """The whole of `hopscope.diversity`, on a tenth of the plays and on all. The peak includes the input."""
    _seconds(_plays(1000))
    tenth, whole = (_seconds(_plays(owners)) for owners in (100_000, 1_000_000))
    return {"tenth_seconds": tenth, "whole_seconds": whole, "whole_over_tenth": whole / tenth}


def diversity_over_loop():
    """gs and spread of a million owners. The loops take every 20th of them, and their time is scaled up."""
    profiles = profiles_of(as_interactions(_plays(1_000_000), "plays"))
    plays, vectors = profiles.plays, _vectors()[profiles.items.astype(int)]
    space, some, found = Space.of(vectors), plays[::20], {}
    seconds = best_seconds(
        3,
        hopscope=lambda: found.update(own=gs_and_spread(plays, space)),
        tenth=lambda: gs_and_spread(plays[:100_000], space),
        loop=lambda: found.update(loop=_loop(some, vectors, space.unit, all_pairs=True)),
        loop_of_sums=lambda: _loop(some, vectors, space.unit, all_pairs=False),
    )
    return {
        "hopscope_seconds": seconds["hopscope"],
        "whole_over_tenth": seconds["hopscope"] / seconds["tenth"],
        "speedup_over_loop": 20 * seconds["loop"] / seconds["hopscope"],
        "speedup_over_loop_of_sums": 20 * seconds["loop_of_sums"] / seconds["hopscope"],
        "largest_difference_in_millionths": 1e6 * np.nanmax(np.abs(found["own"][::20] - found["loop"])),
    }


def diversity_huge_owner():
    plays = _plays(5000)
    huge = pd.concat([plays, pd.DataFrame({"owner": -1, "item": np.arange(20_000)})], ignore_index=True)
    seconds = best_seconds(2, without=lambda: _seconds(plays), with_it=lambda: _seconds(huge))
    return {f"{name}_seconds": value for name, value in seconds.items()}


def diversity_false_findings():
    """Of 100 seeds with equal breadth and ten times the plays in one group, those with a difference."""
    warnings.simplefilter("ignore")
    svd, found, passed = listeners.trained()["svd_wide"], [], 0
    for seed in range(100):
        plays, by = listeners.two_groups(seed, times_the_plays=10)
        result = hopscope.diversity(
            plays, {"svd": svd, "control": listeners.shuffled(svd, seed)}, by=by, seed=seed
        )
        found.append(result.effects.query("model == 'svd' and basis in ['raw', 'equal_items']"))
        passed += not result.embeddings["at_chance"].iloc[1]
    table = pd.concat(found, ignore_index=True)
    counts = (table["low"] * table["high"] > 0).groupby(table["basis"] + "_" + table["measure"]).sum()
    return counts.to_dict() | {"shuffled_vectors_above_chance": passed}


def _plays(owners):
    random = np.random.default_rng(0)
    population, shuffled = Population(ITEMS, random), _shuffle()
    lengths = random.lognormal(0, 1, owners)
    owner = np.repeat(
        np.arange(owners), random.multinomial(owners * PLAYS_PER_OWNER, lengths / lengths.sum())
    )
    item, home = np.empty_like(owner), population.anyone(owners)
    for start in range(0, len(owner), 1_000_000):
        block = slice(start, start + 1_000_000)
        item[block] = shuffled[population.near(home[owner[block]])]
    return pd.DataFrame({"owner": owner, "item": item}, copy=False)


def _shuffle():
    """So that a group's vectors are not side by side in memory."""
    return np.random.default_rng(1).permutation(ITEMS)


def _vectors():
    random = np.random.default_rng(2)
    vectors = random.standard_normal((ITEMS, DIMENSIONS), np.float32)
    centres = random.standard_normal((ITEMS // GROUP_SIZE, DIMENSIONS), np.float32)
    vectors[_shuffle()] += centres[np.arange(ITEMS) // GROUP_SIZE]
    return vectors


def _seconds(plays):
    warnings.simplefilter("ignore")
    vectors, start = _vectors(), time.perf_counter()
    hopscope.diversity(plays, {"planted": vectors})
    return time.perf_counter() - start


def _loop(plays, vectors, unit, all_pairs):
    """As the definitions read or, without `all_pairs`, with the algebra that hopscope uses."""
    values = np.full((plays.shape[0], 2), np.nan)
    for owner in range(plays.shape[0]):
        entries = slice(plays.indptr[owner], plays.indptr[owner + 1])
        items, counts = plays.indices[entries], plays.data[entries]
        if len(items) < 2:
            continue
        shares, directions = counts / counts.sum(), unit[items]
        centroid, same = shares @ vectors[items], shares @ shares
        if all_pairs:
            gs = shares @ (directions @ centroid) / np.linalg.norm(centroid)
            values[owner] = gs, shares @ (1 - directions @ directions.T) @ shares / (1 - same)
        else:
            mean = shares @ directions
            values[owner] = mean @ centroid / np.linalg.norm(centroid), (1 - mean @ mean) / (1 - same)
    return values

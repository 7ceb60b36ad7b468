"""How diversity goes with each attribute under one embedding."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value
from hopscope.measures.diversity.embedding import EQUAL
from hopscope.measures.diversity.pools import own_pool_values
from hopscope.measures.diversity.settings import BREADTH, FEWEST_OWNERS, MAINSTREAM, MEASURES
from hopscope.measures.diversity.space import Space
from hopscope.uses.diversity.estimates import Estimate, Pools, adjusted_effect, plain_effect
from hopscope.uses.diversity.questions import Attribute, Comparison

QUESTION = ["attribute", "group", "against"]
EFFECTS = dict.fromkeys([*QUESTION, "measure", "basis", "model"], "str")
EFFECTS |= dict.fromkeys(["estimate", "low", "high", "standardised"], "float64")
EFFECTS |= {"owners": "int64", "paired": "bool", "equal_items": "Int64", "separation": "float64"}
LEVELS = dict.fromkeys(["attribute", "level", "measure", "basis", "model"], "str")
LEVELS |= dict.fromkeys(["mean", "low", "high"], "float64") | {"owners": "int64"}


def effects_and_levels(
    attributes: Sequence[Attribute], owners: pd.DataFrame, contexts: pd.DataFrame, space: Space, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The tables of `EFFECTS` and `LEVELS`, from one embedding's measures of the owners and the contexts."""
    effects, levels = [], []
    for attribute in attributes:
        table, pool = contexts if attribute.is_context else owners, attribute.levels.codes.astype(np.intp)
        own, errors = own_pool_values(
            space.covered(attribute.plays), pool, space, np.random.default_rng(seed)
        )
        for comparison in attribute.comparisons:
            question = {"attribute": attribute.name, "group": comparison.group, "against": comparison.against}
            for measure, basis, found in _effects(attribute, comparison, table, own, Pools(pool, errors)):
                size = table[f"{EQUAL}items"].iloc[0] if basis == "equal_items" else None
                effects.append(
                    question | {"measure": measure, "basis": basis, "equal_items": size} | found._asdict()
                )
        levels += [_levels(attribute, measure, "raw", table[measure].to_numpy()) for measure in MEASURES]
        levels.append(_levels(attribute, BREADTH, "own_pool", own, errors))
    stacked = pd.concat(levels, ignore_index=True) if levels else pd.DataFrame()
    return typed(pd.DataFrame(effects), EFFECTS), typed(stacked, LEVELS)


def typed(table: pd.DataFrame, types: dict[str, str]) -> pd.DataFrame:
    """The table with just these columns, which keep their types where it has no rows."""
    return table.reindex(columns=list(types)).astype(types)


def _effects(
    attribute: Attribute, comparison: Comparison, table: pd.DataFrame, own: np.ndarray, pools: Pools
) -> Iterator[tuple[str, str, Estimate]]:
    rows = comparison.rows
    held_equal = attribute.held_equal.iloc[rows]
    for measure in MEASURES:
        values = table[measure].to_numpy()[rows]
        yield measure, "raw", plain_effect(comparison, values)
        yield measure, "equal_items", plain_effect(comparison, table[EQUAL + measure].to_numpy()[rows])
        if len(held_equal.columns):
            yield measure, "adjusted", adjusted_effect(comparison, values, held_equal)
        if measure == BREADTH:
            number, errors = pools.number[rows], pools.errors[rows]
            yield measure, "own_pool", plain_effect(comparison, own[rows], Pools(number, errors))
            yield measure, "whole_pool", plain_effect(comparison, values - own[rows], Pools(number, -errors))
            with_taste = held_equal.copy()
            with_taste.insert(0, MAINSTREAM, attribute.mainstream[rows], allow_duplicates=True)
            yield measure, MAINSTREAM, adjusted_effect(comparison, values, with_taste)


def _levels(
    attribute: Attribute, measure: str, basis: str, values: np.ndarray, pool_errors: np.ndarray | float = 0
) -> pd.DataFrame:
    """Each level's mean, with an interval for that level alone."""
    by_level = pd.Series(values).groupby(attribute.levels, observed=False)
    owners, errors = by_level.count(), (values - by_level.transform("mean")) / by_level.transform("count")
    variance = np.maximum(
        *(
            (parts**2).groupby(attribute.levels, observed=False).sum()
            for parts in (errors, errors + pool_errors)
        )
    )
    freedom = (owners - 1).where(owners >= FEWEST_OWNERS)
    mean, margin = by_level.mean(), critical_value(freedom) * np.sqrt(variance * owners / freedom)
    table = pd.DataFrame({"mean": mean, "low": mean - margin, "high": mean + margin, "owners": owners})
    return table.reset_index(names="level").assign(attribute=attribute.name, measure=measure, basis=basis)

"""Noticing that a column of an edge list is not what it was taken for."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, whole_numbers
from hopscope.io.columns import kind_of_thing

_UNIX_TIMES = 3e8
_FEWEST_ROWS = 20
_FEWEST_IDS = 10
_SET_WEIGHT = "Set `weight` (--weight) to none, or to this column if it is the weight."


def check_ends(
    ends: Sequence[pd.Index],
    next_column: Callable[[], pd.Index],
    labels: Sequence[str],
    origin: str,
) -> None:
    """Refuse ends that were taken by position, if the next column shares far more ids with one of them."""
    between_ends = _overlap(*ends)
    if between_ends >= 0.5 or max(map(len, ends)) < _FEWEST_IDS:
        return
    third = next_column()
    for kept, label, other in zip(ends, labels, reversed(labels[:2]), strict=False):
        numbers, own = whole_numbers(third), whole_numbers(kept)
        # Counts share some values with numbered nodes, but do not end where those do.
        could_be_counts = numbers is not None and (
            own is None or abs(numbers.max(initial=0) - own.max()) > 0.1 * own.max()
        )
        needed = max(2 * between_ends, 0.5 if could_be_counts else 0.15)
        if len(third) >= _FEWEST_IDS and _overlap(kept, third) > needed:
            raise InputError(
                f"{origin}: columns {label} and {labels[2]} hold the same ids, and column {other} holds "
                "others, like the relation of a triple, a time or a row number.\n"
                f"Name the columns, as in --source {label} --target {labels[2]} --weight none."
            )


def check_unnamed_weights(weights: np.ndarray, place: str, between_ends: bool) -> None:
    """Refuse times and numbered relations in a column that nothing says is the weight."""
    low, high, whole = weights.min(), weights.max(), bool((weights == weights.round()).all())
    if low > _UNIX_TIMES or (len(weights) >= _FEWEST_ROWS and _are_times(weights, whole)):
        raise InputError(f"{place}: {weights[-1]:.15g} looks like a timestamp, not a weight.\n{_SET_WEIGHT}")
    counts_from_zero = low == 0 and high > 1 and len(np.unique(weights)) == high + 1
    if whole and (between_ends or (counts_from_zero and len(weights) >= _FEWEST_ROWS)):
        raise InputError(f"{place}: the values could number the relations of triples.\n{_SET_WEIGHT}")


def _are_times(values: np.ndarray, whole: bool) -> bool:
    low, high = values.min(), values.max()
    if whole and low < high and any(low >= 1900 * scale and high < 2100 * scale for scale in (1, 10_000)):
        return True  # years, or dates such as 20240131
    steps = np.diff(values)
    rising = bool((steps >= 0).all())
    # Sorted counts rise too, but most of them are tiny beside the largest.
    even = np.median(values) - low > (high - low) / 10
    if rising:
        return bool(even and np.count_nonzero(steps) >= _FEWEST_ROWS - 1 and high > 1 and (whole or low == 0))
    return bool(whole and even and low == 0 and high >= 10_000)


def check_one_side(
    sources: pd.Categorical, targets: pd.Categorical, names: Sequence[str], origin: str
) -> None:
    """Refuse two kinds of thing whose ids overlap."""
    common = sources.categories[are_among(sources.categories, targets.categories)]
    if len(common) and len(set(map(kind_of_thing, names)) - {None}) == 2:
        sign = f"{names[0]!r} and {names[1]!r} are different kinds of thing"
    elif len(common) >= _FEWEST_IDS and _are_numbered_apart(sources, targets):
        sign = "each column has a numbering of its own"
    else:
        return
    raise InputError(
        f"{origin}: {sign}, and {len(common):,} of their ids overlap, so that user {common[0]} and item "
        f"{common[0]} would be one node.\n"
        "Set `bipartite` to true (--bipartite) for a two-sided graph, or to false (--no-bipartite)."
    )


def _are_numbered_apart(sources: pd.Categorical, targets: pd.Categorical) -> bool:
    first, second = whole_numbers(sources.categories), whole_numbers(targets.categories)
    if first is None or second is None:
        return False
    fewer, more = sorted((first.max(), second.max()))
    dense = all(side.min() <= 1 and len(side) >= 0.9 * side.max() for side in (first, second))
    steps = second[targets.codes] - first[sources.codes]
    return bool(dense and fewer <= 0.8 * more and min((steps > 0).sum(), (steps < 0).sum()) >= _FEWEST_IDS)


def _overlap(first: pd.Index, second: pd.Index) -> float:
    shared = int(are_among(first, second).sum())
    return shared / max(len(first) + len(second) - shared, 1)

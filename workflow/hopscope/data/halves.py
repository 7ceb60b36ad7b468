"""Two halves of a dataset's baskets, and how far their networks agree."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, places_among
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import listening
from hopscope.data.baskets import Baskets, filtered_baskets
from hopscope.data.funnel import Funnel
from hopscope.data.settings import BasketFilters

LOW_REPLICABILITY = 0.5  # under it, figures of a network describe its own rows alone
FEWEST_BASKETS = 25  # in a half
_FEWEST_PERMUTATIONS, _MOST_PERMUTATIONS = 4, 20
_LEVEL = 0.995
_SETTLED = 3  # times as far from chance as the bound, where more permutations would change nothing
_MOST_PAIR_OCCURRENCES = 2e7  # past it, a sample of the items is counted

Linker = Callable[[Baskets, float], Network]  # the number is the share of the items that were sampled


@dataclass(frozen=True)
class Replicability:
    """The correlation of two halves' weights. All is NaN for a graph, and for too few baskets to halve."""

    value: float = np.nan
    chance: float = np.nan  # its mean with the items permuted among the rows
    bound: float = np.nan  # which it then stays under 199 times in 200

    @property
    def has_halves(self) -> bool:
        """Whether both halves give a network, with items in common."""
        return abs(self.value) > 0

    @property
    def at_chance(self) -> bool:
        return self.value <= self.bound

    @property
    def is_low(self) -> bool:
        return self.value < LOW_REPLICABILITY or self.at_chance


def halves(rows: Interactions, seed: int = 0) -> tuple[Interactions, Interactions]:
    """The users dealt into two halves, or the baskets where there are not several users."""
    unit = "user" if "user" in rows.rows and len(rows.names("user")) > 1 else "basket"
    is_first = np.random.default_rng([seed, 5]).permutation(len(rows.names(unit))) % 2 == 0
    return rows.subset(is_first[rows.codes(unit)]), rows.subset(~is_first[rows.codes(unit)])


def with_items_permuted(rows: Interactions, seed: int) -> Interactions:
    """Baskets of the same sizes and items of the same popularity, in which no two items go together."""
    items = np.empty(len(rows.rows), np.int32)
    # Both are sorted first, so that the order of the rows is moot.
    items[np.argsort(rows.codes("basket"))] = np.random.default_rng([seed, 6]).permutation(
        np.sort(rows.codes("item"))
    )
    return replace(rows, rows=rows.rows.assign(item=pd.Categorical.from_codes(items, rows.names("item"))))


def replicability_of(rows: Interactions, filters: BasketFilters, link: Linker) -> Replicability:
    """How far the networks of two halves agree, and how far they would by chance."""

    def baskets_of(whole: Interactions) -> list[Baskets]:
        return [filtered_baskets(half, filters, Funnel()) for half in halves(whole)]

    with listening(lambda note: None):  # the whole's notes say the same
        try:
            parts = baskets_of(rows) if len(rows.names("basket")) > 1 else []
        except InputError:  # the filters left nothing of a half
            parts = []
        if min((len(half.weights) for half in parts), default=0) < FEWEST_BASKETS:
            return Replicability()
        occurrences = sum(np.square(half.distinct_items, dtype=float).sum() / 2 for half in parts)
        share = min(np.sqrt(_MOST_PAIR_OCCURRENCES / occurrences), 1)
        sample = rows.ids("item")[np.random.default_rng(0).random(len(rows.names("item"))) < share]

        def agreement(whole: Interactions) -> float:
            try:
                return _correlation(*(link(_of_items(half, sample), share) for half in baskets_of(whole)))
            except InputError:  # a half links no items
                return 0.0

        value, chances = agreement(rows), []
        for seed in range(_MOST_PERMUTATIONS):
            chances.append(agreement(with_items_permuted(rows, seed)))
            if len(chances) >= _FEWEST_PERMUTATIONS:
                found = _beside_chance(value, chances)
                if not 0 < value - found.chance < _SETTLED * (found.bound - found.chance):
                    break
    return found


def _beside_chance(value: float, chances: list[float]) -> Replicability:
    chance, scatter = np.mean(chances), np.std(chances, ddof=1) * np.sqrt(1 + 1 / len(chances))
    return Replicability(value, float(chance), float(chance + stdtrit(len(chances) - 1, _LEVEL) * scatter))


def _of_items(baskets: Baskets, items: np.ndarray) -> Baskets:
    kept = are_among(baskets.items, items)
    return replace(baskets, items=baskets.items[kept], contents=baskets.contents[:, kept].sorted_indices())


def _correlation(first: Network, second: Network) -> float:
    """Pearson's r over all pairs of the nodes that both have, where a pair without a link weighs 0."""
    places = places_among(first.ids, second.ids)
    own, others = np.flatnonzero(places >= 0), places[places >= 0]
    a, b, pairs = first.adjacency[own][:, own], second.adjacency[others][:, others], len(own) * (len(own) - 1)

    def covariance(x: sparse.csr_array, y: sparse.csr_array) -> float:
        return float(pairs * (x * y).sum() - x.sum() * y.sum())

    variances = covariance(a, a) * covariance(b, b)
    return covariance(a, b) / np.sqrt(variances).item() if variances > 0 else 0.0

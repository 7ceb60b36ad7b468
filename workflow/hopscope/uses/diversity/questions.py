"""What the user asks: which owners are compared with which, and what is held equal meanwhile."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import id_text, listed
from hopscope.core.validation import unknown
from hopscope.measures.diversity.profiles import Profiles
from hopscope.measures.diversity.settings import FEWEST_OWNERS, MAINSTREAM

MOST_GROUPS = 12  # of an attribute that is neither the context nor periods
MOST_CONTEXTS = 2000
_MOST_ADJUSTED_GROUPS = 300
_MOST_BANDS = 20
_OWNERS_PER_BAND = 30
# Only labels whose numbers, read from the left, are surely in the order of time.
_PERIOD = re.compile(
    r"\D*(19|20)\d\d(\D+\d+)*\D*|(day|week|month|quarter|year|period|wave)[ _-]?\d+", re.IGNORECASE
)


@dataclass(frozen=True, eq=False)
class Comparison:
    """One group against the baseline, or else the trend over all rows, which has no `group`."""

    group: str | None
    against: str | None
    rows: np.ndarray  # of the attribute
    position: np.ndarray  # each row's number for a trend; else 1 in the group and 0 in the baseline
    owner: np.ndarray  # each row's owner, numbered from 0
    tests: int  # how many comparisons its interval must hold for at once


@dataclass(frozen=True, eq=False)
class Attribute:
    """A column of the owners' attributes, or the context. All of its arrays and tables have the same rows."""

    name: str
    values: pd.Series  # floats or categories
    is_context: bool
    owner: np.ndarray
    plays: sparse.csr_array
    mainstream: np.ndarray
    held_equal: pd.DataFrame

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The rows' numbers, or their periods' places in time. Other groups have no order."""
        if self.values.dtype.kind == "f":
            return self.values.to_numpy()
        periods = _in_order_of_time(list(self.values.cat.remove_unused_categories().cat.categories))
        if periods is None:
            return None
        places = self.values.cat.set_categories(periods).cat.codes.to_numpy()
        return np.where(places >= 0, places, np.nan)

    @cached_property
    def levels(self) -> pd.Categorical:
        """Each row's level, in order: its group, period, number or band of numbers. A level is a pool."""
        if self.numbers is None:
            return self.values.array
        numbers = pd.Series(self.numbers)
        by_level, known = numbers.groupby(numbers), int(numbers.count())
        if self.values.dtype.kind == "f" and by_level.transform("size").median() < FEWEST_OWNERS:
            bands = np.clip(known // _OWNERS_PER_BAND, 2, _MOST_BANDS)
            by_level = numbers.groupby((numbers.rank() - 1) * bands // known)
        lows, highs = (self.values.to_numpy()[rows] for rows in (by_level.idxmin(), by_level.idxmax()))
        labels = _band_labels(lows, highs) if self.values.dtype.kind == "f" else list(lows)
        return pd.Categorical.from_codes(by_level.ngroup().fillna(-1).astype(np.int64), labels)

    @cached_property
    def groups(self) -> tuple[list[str], list[str]]:
        """The groups that are compared, the first being the baseline, and those too small or too many."""
        if self.values.dtype.kind == "f":
            return [], []
        sizes = self.values.value_counts(sort=False)
        most = MOST_CONTEXTS if self.is_context or self.numbers is not None else MOST_GROUPS
        large = sizes[sizes >= FEWEST_OWNERS].nlargest(most)
        compared = sizes.index.isin(large.index) & (len(large) > 1)
        return list(sizes.index[compared]), list(sizes.index[~compared & (sizes > 0)])

    @cached_property
    def comparisons(self) -> list[Comparison]:
        found, groups = [], self.groups[0]
        if self.numbers is not None:
            rows = np.flatnonzero(~np.isnan(self.numbers))
            found.append(Comparison(None, None, rows, self.numbers[rows], self._numbered(rows), 1))
        members = self.values.groupby(self.values, observed=True).indices if groups else {}
        for group in groups[1:]:
            rows = np.concatenate([members[groups[0]], members[group]])
            inside = (np.arange(len(rows)) >= len(members[groups[0]])).astype(np.float64)
            found.append(Comparison(group, groups[0], rows, inside, self._numbered(rows), len(groups) - 1))
        return found

    def _numbered(self, rows: np.ndarray) -> np.ndarray:
        return pd.factorize(self.owner[rows])[0]


def attributes_of(
    profiles: Profiles, by: pd.DataFrame | None, context: str, adjust: Sequence[str]
) -> list[Attribute]:
    """`by` has a row per owner of `profiles`, of floats or categories. `context` is that column's name."""
    by = pd.DataFrame(index=range(len(profiles.owners))) if by is None else by
    adjust = list(dict.fromkeys(adjust))
    _check_adjust(adjust, by, profiles.contexts is not None)
    found = []

    def add(
        name: str, values: pd.Series, is_context: bool, owner: np.ndarray, plays: sparse.csr_array
    ) -> None:
        mainstream = profiles.mainstream(plays)
        held = {key: by[key].array[owner] if key in by else mainstream for key in adjust if key != name}
        held_equal = pd.DataFrame(held, index=range(len(owner)))
        found.append(Attribute(name, values, is_context, owner, plays, mainstream, held_equal))

    for name, values in by.items():
        add(name, values, False, np.arange(len(by)), profiles.plays)
    if profiles.contexts is not None:
        values = profiles.contexts.keys["context"].astype("category")
        numbers = pd.to_numeric(values.cat.categories, errors="coerce").to_numpy(np.float64)
        if len(numbers) > 2 and np.isfinite(numbers).all():
            values = pd.Series(numbers[values.cat.codes])
        name = f"{context} (of plays)" if context in by or context in adjust else context
        add(name, values, True, profiles.contexts.owners, profiles.contexts.plays)
    return found


def _check_adjust(adjust: list[str], by: pd.DataFrame, has_context: bool) -> None:
    if adjust and not has_context and by.columns.isin(adjust).all():
        raise InputError(
            f"`adjust` holds {listed(adjust)} equal, and that leaves nothing to compare the owners by. "
            "Give `by` a column that is not held equal, or name a context."
        )
    for name in adjust:
        if name not in by and name != MAINSTREAM:
            known = [*by.columns, MAINSTREAM]
            raise InputError(
                f"`adjust` takes `{MAINSTREAM}`, and columns of `by` in which the owners differ: "
                + unknown("column", name, known)
            )
        if name in by and by[name].dtype.kind != "f" and by[name].nunique() > _MOST_ADJUSTED_GROUPS:
            raise InputError(
                f"`adjust`: the column {name!r} has {by[name].nunique():,} groups, and at most "
                f"{_MOST_ADJUSTED_GROUPS} can be held equal. Merge the small ones."
            )


def _band_labels(lows: np.ndarray, highs: np.ndarray) -> list[str]:
    """Each band's range, in no more digits than it takes to tell the bands apart."""
    ends = np.unique([lows, highs])
    for digits in (4, 8, 17):
        text = {end: id_text(end) if end.is_integer() else f"{end:.{digits}g}" for end in ends}
        if len(set(text.values())) == len(ends):
            break
    return [
        text[low] if low == high else f"{text[low]} to {text[high]}"
        for low, high in zip(lows, highs, strict=True)
    ]


def _in_order_of_time(labels: list[str]) -> list[str] | None:
    """The labels from the earliest on, if they are three or more periods, such as 2024-03 or week 9."""
    forms = {re.sub(r"\d+", "0", label) for label in labels}
    if len(labels) < 3 or len(forms) > 1 or not all(map(_PERIOD.fullmatch, labels)):
        return None
    return sorted(labels, key=lambda label: [int(number) for number in re.findall(r"\d+", label)])

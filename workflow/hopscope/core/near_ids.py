"""Saying how two sets of ids differ, where they would meet but for their spelling. They are never joined."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, places_among

_MOST_IDS = 2_000_000
_FEWEST_DAMAGED = 3  # one or two such pairs may be different ids
_LOST_DIGITS = (
    "leading zeros, which are lost when ids are read as numbers",
    "the last digits, which are rounded when ids are read as floats",
)


def _as_float(ids: pd.Index) -> pd.Index:
    if not (long := ids.str.fullmatch(r"\d{16,}|\d\.\d+[eE]\+\d+")).any():
        return ids
    numbers = ids.where(long, "0").astype(float)
    return numbers.astype("str").where(numbers > 0, "")


def _without(pattern: str) -> Callable[[pd.Index], pd.Index]:
    """Searching is several times as quick as replacing, and mostly finds nothing."""
    return lambda ids: ids.str.replace(pattern, "", regex=True) if ids.str.contains(pattern).any() else ids


_DIFFERENCES: dict[str, Callable[[pd.Index], pd.Index]] = {
    _LOST_DIGITS[0]: _without(r"^0+|\.0+$"),
    "upper and lower case": lambda ids: ids.str.lower(),
    _LOST_DIGITS[1]: _as_float,
    "spaces, punctuation or quotation marks": lambda ids: _without(r"[\s!-/:-@\[-`{-~]")(
        _without("^b['\"]")(ids).str.lower()
    ),
    "a prefix": _without(r"^(?:.*[:/_#|=-]|[A-Za-z]+)0*"),
    "a suffix": _without(r"[.:_@#|-][A-Za-z][A-Za-z0-9]*$"),
}


def near_miss(ids: Collection[str], others: Collection[str], sides: tuple[str, str] | None) -> str:
    """A sentence to append, on how many unmatched `ids` differ from unmatched `others` in one way, or "".

    `sides` says where each of the two are, as in "in the rows". Without it, no id is given as an example.
    Digits that one side has lost are refused, since every figure would be of the other ids alone.
    """
    own, other = (pd.Index(texts, dtype="str")[:_MOST_IDS] for texts in (ids, others))
    for difference, plain in _DIFFERENCES.items() if len(own) and len(other) else ():
        spelled, known = plain(own), plain(other)
        if spelled.equals(own) and known.equals(other):
            continue
        # One side may already be plain, and a prefix is stripped only once.
        partners = np.max(
            [places_among(*pair) for pair in ((spelled, known), (own, known), (spelled, other))], 0
        )
        met = np.flatnonzero((partners >= 0) & (spelled != "") & ~spelled.duplicated())
        if len(met) * 4 >= min(len(own), len(other)) and len(met):
            first, second = own[met[0]], other[partners[met[0]]]
            example = f": {first!r} {sides[0]} is {second!r} {sides[1]}" if sides else ""
            found = f"{counted(len(met), 'id', 'ids')} would match but for {difference}{example}."
            if difference in _LOST_DIGITS and len(met) >= _FEWEST_DAMAGED:
                raise InputError(f"{found}\nRead and save the ids as text, as with pandas' `dtype=str`.")
            return f" {found} Spell them alike on both sides."
    return ""

"""Ids are text. This module says which text, and when two spellings are one id."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas

# How Python, R and np.savetxt print floats. `1e5` and `007.0` are not among them, and stay as they are.
_FLOAT_SPELLING = re.compile(r"-?(?:(?:0|[1-9][0-9]*)\.0+|[0-9](?:\.[0-9]+)?[eE]\+[0-9]{2})")


def id_text(value: object) -> str:
    """One id as text: 7 and 7.0 give "7". A missing value gives ""."""
    if isinstance(value, bytes):
        value = value.decode(errors="backslashreplace")
    if isinstance(value, str):
        return unicodedata.normalize("NFC", str(value).rstrip("\0").strip())
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(int(value)) if value.is_integer() else str(value)
    return str(value)


def id_array(values: Iterable[object]) -> np.ndarray:
    """An object array of the ids as text."""
    values = as_pandas(values)
    if isinstance(values, str) or not isinstance(values, Iterable) or getattr(values, "ndim", 1) != 1:
        raise InputError("`ids` must be a flat list with one id per row.")
    if isinstance(values, set | frozenset | dict):
        raise InputError(f"`ids` must be a list in the order of the rows, not a {type(values).__name__}.")
    if isinstance(getattr(values, "dtype", None), pd.StringDtype):
        texts = pd.Index(values)
        if not texts.hasnans and texts.str.fullmatch("[!-~]+").all():  # then there is nothing to tidy
            return texts.to_numpy(object, copy=True)
    items = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(kind := getattr(values, "dtype", None), np.dtype) and kind.kind in "iu":
        return np.array(list(map(str, items)), dtype=object)
    return np.array([id_text(value) for value in items], dtype=object)


def require_distinct(ids: np.ndarray, source: str) -> None:
    """Refuse blank and repeated ids."""
    blank = np.flatnonzero(ids == "")
    if blank.size:
        raise InputError(f"{source}: entry {blank[0] + 1} has a blank id. Give it one, or remove it.")
    repeated = pd.unique(ids[pd.Index(ids, dtype=object).duplicated()])
    if repeated.size:
        raise InputError(
            f"{source}: {counted(repeated.size, 'id is', 'ids are')} repeated: {listed(repeated)}.\n"
            "Each id may occur once. Remove or rename the repeats."
        )


def without_float_spelling(text: str) -> str:
    """Give `7` for `7.0` and `7.000000000000000000e+00`, and any other id unchanged."""
    if ("." in text or "+" in text) and _FLOAT_SPELLING.fullmatch(text):
        number = Decimal(text)
        if number == int(number):
            return str(int(number))
    return text


def respelled(column: pd.Categorical) -> pd.Categorical:
    """A column that is 1.0, 2.0, ... throughout holds integers. So does 1e+05, as R writes 100000."""
    ids = column.categories
    throughout = all(without_float_spelling(text) != text for text in ids)
    changing = throughout | ids.str.contains(r"[eE]\+", regex=True)
    if not changing.any():
        return column
    spellings = ids.to_numpy(object, copy=True)
    spellings[changing] = [without_float_spelling(text) for text in spellings[changing]]
    codes, distinct = pd.factorize(pd.Index(spellings, dtype="str"), sort=True)
    return pd.Categorical.from_codes(np.append(codes, -1)[column.codes], distinct)


def listed(values: Collection[object], limit: int = 5) -> str:
    """The first few values, for a message."""
    shown = [repr(str(v)[:60]) if isinstance(v, str) else str(v) for v in islice(values, limit)]
    return ", ".join(shown) + (" and others" if len(values) > limit else "")


def listed_nodes(ids: Iterable[str]) -> str:
    """The end of a note: a colon and the first few ids, but for the users of a two-sided graph."""
    others = [one for one in ids if not one.startswith("user:")]
    return f": {listed(others)}" if others else ""


def counted(count: int | np.integer, singular: str, plural: str) -> str:
    return f"{count:,} {singular if count == 1 else plural}"


def are_among(ids: Iterable[str], others: Iterable[str]) -> np.ndarray:
    """Which ids are among `others`. pandas' `isin` is many times slower on Arrow's strings."""
    return pd.Index(ids, dtype=object).isin(pd.Index(others, dtype=object))


def places_among(ids: Collection[str], others: Collection[str]) -> np.ndarray:
    """Where each id is among `others`, or -1. pandas' `get_indexer` takes several times as long."""
    wanted, known = (pa.array(pd.array(texts, dtype="str")) for texts in (ids, others))
    return pc.index_in(wanted, known).fill_null(-1).to_numpy().astype(np.intp)


def whole_numbers(ids: Iterable[str]) -> np.ndarray | None:
    """The ids as integers, if every one is the plain spelling of one."""
    texts = pd.Index(ids, dtype="str")
    return texts.astype(np.int64).to_numpy() if texts.str.fullmatch("0|[1-9][0-9]{0,17}").all() else None


def is_numbering(ids: Collection[str], start: int = 0) -> bool:
    """Whether the ids are the whole numbers from `start` on, in any order and with no gap."""
    if not all(text[:1].isdigit() for text in ids):
        return False
    spelled = set(map(without_float_spelling, ids))
    return all(str(number) in spelled for number in range(start, start + len(ids)))

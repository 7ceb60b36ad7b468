"""Cells as numbers, with either decimal mark."""

import re
from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.splitting import flags

Place = Callable[[int], str]
"""Says where the cell at an index stands, for messages."""

NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"
DASHES = "\u2212\u2013\u2014\u2010\u2011\uff0d"  # written in place of a minus
_THOUSANDS_SPACES = "[ '’\u00a0\u202f]"
_EITHER_MARK = r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$"


def is_numeric(cells: pa.Array) -> bool:
    kind = cells.type
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind)


def stripped(cells: pa.Array, place: Place) -> pa.Array:
    """The cells as stripped text, null where blank."""
    texts = pc.utf8_trim_whitespace(as_text(cells, place(0)))
    return pc.if_else(pc.equal(texts, ""), pa.scalar(None, texts.type), texts)


def parse_numbers(cells: pa.Array, decimal: str | None, place: Place, counts: bool = False) -> np.ndarray:
    """Finite float64 values, with NaN for blanks. Anything else is an InputError. `counts` are whole."""
    if is_numeric(cells) or pa.types.is_boolean(cells.type):
        values = floats(cells)
        _refuse(np.isinf(values), cells, place)
        return values
    texts = stripped(cells, place)
    filled = flags(texts.is_valid())
    if decimal is None and all(map(_could_have_thousands_points, (texts[:1000], texts))):
        _refuse_thousands_points(texts, counts, place)
    try:
        values = floats(texts) if decimal != "," else _respelled(texts, decimal, place)
    except pa.ArrowInvalid:
        values = _respelled(texts, decimal or _decimal_mark(texts, place), place)
    _refuse(filled & ~np.isfinite(values), texts, place)
    return values


def floats(cells: pa.Array) -> np.ndarray:
    return cells.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _could_have_thousands_points(texts: pa.Array) -> bool:
    return pc.all(pc.match_substring_regex(texts, r"^(0|[1-9][0-9]{0,2}(\.[0-9]{3})?)$")).as_py()


def _refuse_thousands_points(texts: pa.Array, counts: bool, place: Place) -> None:
    """Refuse points that may separate thousands: who writes 675 beside 1.250 means no fraction."""
    dotted = flags(pc.match_substring(texts, "."))
    padded = pc.any(pc.ends_with(texts.filter(dotted), "0")).as_py()
    if dotted.any() and (counts or (padded and dotted.sum() < len(texts) - texts.null_count)):
        index = int(np.argmax(dotted))
        raise InputError(
            f"{place(index)}: cannot tell if the point in {texts[index].as_py()!r} is the decimal mark.\n"
            'Set `decimal` (--decimal) to "." if it is, or to "," if it separates thousands.'
        )


def _decimal_mark(texts: pa.Array, place: Place) -> str:
    commas = flags(pc.match_substring_regex(texts, r"^[-+0-9][^a-df-zA-DF-Z]*,[0-9]"))
    if not commas.any():
        return "."
    ends_in_point = flags(pc.match_substring_regex(texts, r"\.[^,]*$|,.*,"))
    ends_in_comma = commas & ~ends_in_point & ~flags(pc.match_substring_regex(texts, _EITHER_MARK))
    thousands_points = flags(pc.match_substring_regex(texts, r"^[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+$"))
    only_point = ends_in_point & ~thousands_points
    if ends_in_comma.any() != only_point.any():
        return "," if ends_in_comma.any() else "."
    index = int(np.argmax(commas))
    raise InputError(
        f"{place(index)}: cannot tell whether the comma in {texts[index].as_py()!r} is the decimal mark.\n"
        'Set `decimal` (--decimal) to "," if it is, or to "." if it separates thousands.'
    )


def _respelled(texts: pa.Array, decimal: str, place: Place) -> np.ndarray:
    other = "." if decimal == "," else ","
    thousands = f"({re.escape(other)}|{_THOUSANDS_SPACES})"
    grouped = rf"^[-+]?[1-9][0-9]{{0,2}}({thousands}[0-9]{{3}})+({re.escape(decimal)}[0-9]*)?$"
    plain = pc.if_else(
        pc.match_substring_regex(texts, grouped), pc.replace_substring_regex(texts, thousands, ""), texts
    )
    wrong_mark = flags(pc.match_substring(plain, other))
    plain = pc.replace_substring(plain, decimal, ".")
    junk = flags(pc.invert(pc.match_substring_regex(plain, NUMBER)))
    _refuse(
        wrong_mark | junk,
        texts,
        place,
        (f" with {decimal!r} as the `decimal` mark" if wrong_mark.any() else ""),
    )
    return floats(plain)


def refuse_unicode_minus(cell: str, place: str) -> None:
    if found := re.search(f"(?:^|[0-9][eE])([{DASHES}]) ?[.,]?[0-9]", cell):
        raise InputError(
            f"{place}: {cell[:60]!r} has a Unicode minus sign or dash (U+{ord(found[1]):04X}), as word "
            "processors and some locales write it.\nReplace each with the plain hyphen-minus, -."
        )


def _refuse(bad: np.ndarray, cells: pa.Array, place: Place, detail: str = "") -> None:
    if bad.any():
        index = int(np.argmax(bad))
        refuse_unicode_minus(str(cells[index].as_py()), place(index))
        raise InputError(
            f"{place(index)}: {str(cells[index].as_py())[:60]!r} is not a finite number{detail}.\n"
            "Correct the value or remove its row, and check that this is the right column."
        )

"""Cells as Unix seconds. A time with no zone is taken as UTC."""

import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.tables.numbers import Place, is_numeric, parse_numbers, stripped
from hopscope.io.tables.splitting import flags

_PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}
# Unix times from 1973 to 5138 fall in a different one of these ranges for each unit.
_UNIT_BOUNDS = (1e11, 1e14, 1e17)
_SPREADSHEET_DAYS = (30_000, 60_000)
_COMPACT_DATE = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{4}|\d{6})?"
_YEAR_LAST = r"^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4}|\d{2})(?:,?\s+|T|$)"
_MONTH_NAME = r"(?i)(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_NAMED_OFFSET = r":\d\d.*[A-Za-z](?<![AaPp][Mm]) ?[-+]\d"  # such as CET+1, whose sign may mean either
_FORMATS: tuple[str, ...] = (
    "ISO8601",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%d %I:%M %p",
    "%d %b %Y %H:%M",
    "%d %b %Y, %H:%M",
)
_FORMATS += ("%a %b %d %Y %H:%M:%S %z",)  # JavaScript's


def parse_times(cells: pa.Array, options: TableOptions, place: Place, in_memory: bool = False) -> np.ndarray:
    """Numbers `in_memory` were made by the caller, and are seconds unless their size says otherwise."""
    if pa.types.is_date(cells.type):
        cells = cells.cast(pa.timestamp("ms"))
    if pa.types.is_timestamp(cells.type):
        return _seconds(cells)
    if not is_numeric(cells):
        cells = stripped(cells, place)
        sample = cells.drop_null()[:100]
        numerals = flags(pc.match_substring_regex(sample, r"^-?[0-9]+([.,][0-9]*)?([eE]\+?[0-9]+)?$"))
        if numerals.sum() * 2 < len(sample):
            return _from_text(cells, options.date_order, place)
    values = parse_numbers(cells, options.decimal, place)
    are_seconds = in_memory and not (values > _UNIT_BOUNDS[0]).any()
    return values / _PER_SECOND[options.time_unit or ("s" if are_seconds else _unit(values, place))]


def _seconds(stamps: pa.Array) -> np.ndarray:
    ticks = stamps.cast(pa.int64()).cast(pa.float64(), safe=False)
    return ticks.to_numpy(zero_copy_only=False) / _PER_SECOND[stamps.type.unit]


def _unit(values: np.ndarray, place: Place) -> str:
    # Beside real times, the first days of 1970 are placeholders in any unit.
    known = np.flatnonzero(values > (1e6 if (values > _UNIT_BOUNDS[0]).any() else 0))
    if not known.size:
        return "s"
    first, last = int(known[values[known].argmin()]), int(known[values[known].argmax()])
    low, high = values[first], values[last]
    sample = pd.Series([f"{value:.0f}" for value in (low, high, *values[known[:1000]])])
    if _SPREADSHEET_DAYS[0] <= low <= high < _SPREADSHEET_DAYS[1]:
        problem = f"{low:.15g} could be a spreadsheet's count of days"
    elif sample.str.fullmatch(_COMPACT_DATE).all():
        problem = f"{low:.0f} could be a date written without separators"
    elif np.digitize(low, _UNIT_BOUNDS) != np.digitize(high, _UNIT_BOUNDS):
        problem = f"{low:.0f} and {high:.0f} ({place(last)}) seem to be in different units"
    else:
        return list(_PER_SECOND)[int(np.digitize(high, _UNIT_BOUNDS))]
    raise InputError(
        f"{place(first)}: {problem}.\n"
        "Write the times like 2024-01-31 18:30:00, or set `time_unit` (--time-unit) if they are Unix times."
    )


def _from_text(texts: pa.Array, date_order: str | None, place: Place) -> np.ndarray:
    for zone in ("UTC", None):
        try:
            # Arrow is slow to fail on a long column, so a short piece goes first.
            texts[:100].cast(pa.timestamp("us", zone))
            return _seconds(texts.cast(pa.timestamp("us", zone)))
        except pa.ArrowInvalid:
            continue
    written = pd.Series(pd.array(texts, dtype="str"))
    spelled = _plain_zones(_year_first(written, date_order, place))
    seconds = np.full(len(written), np.nan)
    # Without a year and a month, the parsers would fill in today's date.
    named = spelled.str.contains(_MONTH_NAME) & spelled.str.contains(r"\b\d{4}\b")
    named &= ~spelled.str.contains(_NAMED_OFFSET)
    dated = named | spelled.str.match(r"\d{4}([-/.]\d\d?[-/.]\d|\d{4}T)")
    for layout in (*_FORMATS, "mixed"):
        todo = np.isnan(seconds) & (named if layout == "mixed" else dated).to_numpy()
        with warnings.catch_warnings(action="ignore"):
            stamps = pd.to_datetime(spelled[todo], format=layout, utc=True, errors="coerce")
        seconds[todo] = _seconds(pa.array(stamps))
    bad = np.isnan(seconds) & written.notna().to_numpy()
    if bad.any():
        index = int(np.argmax(bad))
        order = f" with `date_order: {date_order}`" if date_order else ""
        raise InputError(
            f"{place(index)}: {written[index][:60]!r} is not a time{order}.\n"
            "Write all times like 2024-01-31 18:30:00, or all as Unix seconds or milliseconds."
        )
    return seconds


def _plain_zones(written: pd.Series) -> pd.Series:
    """Rewrite GMT+1 as +01:00. dateutil would take it for the hours that must be added to reach GMT."""
    for hours, padding in ((r"(\d)", "0"), (r"(\d\d)", "")):
        for minutes, ending in ((r":?(\d\d)", r"\4"), ("", "00")):
            zone = rf"([\dMm]) ?\(?(?:UTC|GMT) ?([-+]){hours}{minutes}\)?(?: \(.*\))?$"
            written = written.str.replace(zone, rf"\1 \2{padding}\3:{ending}", regex=True)
    return written.str.replace(r" ?(UTC|GMT)$", "", regex=True)


def _year_first(written: pd.Series, date_order: str | None, place: Place) -> pd.Series:
    """Rewrite dates such as 31/01/2024 in ISO order."""
    year_last = written.str.match(_YEAR_LAST).to_numpy()
    if not year_last.any():
        return written
    if date_order is None:
        day_first = written[year_last].str.match(r"(1[3-9]|[23]\d)\D").any()
        month_first = written[year_last].str.match(r"\d+\D(1[3-9]|[23]\d)\D").any()
        # 24/01/31 may also start with its year.
        short_year = written[year_last].str.match(r"\d+\D\d+\D\d\d(\D|$)").any()
        if day_first == month_first or (day_first and short_year):
            index = int(np.argmax(year_last))
            raise InputError(
                f"{place(index)}: cannot tell whether the day or the month comes first in dates such as "
                f"{written[index]!r}.\nSet `date_order` (--date-order) to day-first or month-first."
            )
        date_order = "day-first" if day_first else "month-first"
    iso = r"\3-\2-\1 " if date_order == "day-first" else r"\3-\1-\2 "
    rewritten = written[year_last].str.replace(_YEAR_LAST, iso, regex=True).str.rstrip()
    for years, century in (("[0-6]", "20"), ("[7-9]", "19")):
        rewritten = rewritten.mask(rewritten.str.match(rf"{years}\d-"), century + rewritten)
    return written.mask(year_last, rewritten)

"""Finding the column that says when each row happened."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from hopscope.core.errors import InputError
from hopscope.core.ids import counted
from hopscope.core.notes import tell
from hopscope.core.table_options import ColumnKey
from hopscope.io.columns import bare_name, means_none
from hopscope.io.placeholders import undated_rows
from hopscope.io.tables.cells import as_text
from hopscope.io.tables.raw import RawTable

AUTO = "auto"  # in place of a column of times: the one that `find_time` gives, if any

_PLAIN_NAME = re.compile(r"(unix|event)?(time(stamp)?|date(time)?|ts)(utc|ms|float)?")
_TIME_NAME = re.compile(r".*(time|date).*|.*(ed(at|on)?|ts|utc)|t|dat|day|when")
# These date an item or a person, or something that followed the row, or are an id.
_OTHER_EVENT = re.compile(
    r"releas|publi|launch|birth|born|dob|signup|regist|join|expir|^ship|deliver|due|id$"
)
_DATE = re.compile(
    r"(?i)(\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/.]\d\d?[-/.]\d\d"
    r"|.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b[ \d,.:+-]*\b(19|20)\d\d\b).*"
)
_UNIX_TIME = re.compile(r"([3-9]\d{8}|[12]\d{9})(\d{3}){0,3}([.,]\d*)?|\d\.\d+[eE]\+?(0?[89]|1[12458])")
_COMPACT_DATE = re.compile(r"(19|20)\d\d[01]\d[0-3]\d.*")
_SAMPLE = 200


def named_time(time: Any) -> Any:
    """The column that an option `time` names, or None under AUTO and `none`."""
    return None if time == AUTO or means_none(time) else time


def undated_as_oldest(times: np.ndarray) -> np.ndarray:
    """A column that nobody named costs no row, so a row with no real time counts as the oldest."""
    undated = undated_rows(times)[0]
    if undated.all() or not undated.any():
        return times
    rows = counted(undated.sum(), "row has no time, and counts", "rows have no time, and count")
    tell(f"{rows} as the oldest.")
    return np.where(undated, times[~undated].min(), times)


def find_time(table: RawTable, taken: Collection[ColumnKey]) -> ColumnKey | None:
    """The column, other than those `taken`, whose name and first values are both those of times.

    A plain name such as `timestamp` goes first. A column with no name is judged by its values alone.
    """
    free = list(range(table.width))
    for column in taken:
        with suppress(InputError, ValueError):  # it may come from the file's path, or have two roles
            free.remove(table.position(column))
    # A DataFrame without names has its positions as names.
    names = [bare_name(name).lstrip("0123456789") for name in table.names or [""] * table.width]
    free = sorted(
        (position for position in free if not _OTHER_EVENT.search(names[position])),
        key=lambda position: not _PLAIN_NAME.fullmatch(names[position]),
    )
    batch = next(table.batches(free), None) if free else None
    for position, cells in zip(free, batch.columns if batch else (), strict=False):
        if _holds_times(names[position], cells.drop_null()[:_SAMPLE]):
            own = table.names[position] if table.names else ""
            return own if names[position] and (table.names or []).count(own) == 1 else position
    return None


def _holds_times(name: str, cells: pa.Array) -> bool:
    if pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type):
        return len(cells) > 0
    numbers = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
    if not (numbers or pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return False
    texts = [text for text in as_text(cells, name).to_pylist() if text]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(text)) for text in texts) > len(texts)

    if not name:
        return mostly(_DATE) or mostly(_UNIX_TIME)
    if name.startswith("timestamp"):  # also a mere order, where `time` may be a duration
        return mostly(_DATE) or mostly(re.compile(r"\d+([.,]\d*)?([eE]\+?\d+)?"))
    return bool(_TIME_NAME.fullmatch(name)) and any(map(mostly, (_DATE, _UNIX_TIME, _COMPACT_DATE)))

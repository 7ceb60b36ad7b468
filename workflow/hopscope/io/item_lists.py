"""Cells that hold several items."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, counted, id_text
from hopscope.core.notes import tell
from hopscope.io.columns import means_none
from hopscope.io.tables.cells import LIST_JOINT
from hopscope.io.tables.splitting import Dialect

# A list as Python, JSON, NumPy, PostgreSQL and R print one.
_LIST = re.compile(r"\[(.*)\]|\{(.*)\}|c?\((.*)\)|set\(\)|character\(0\)", re.DOTALL)
_OPEN_LIST = re.compile(r"(?:[\[{]|c\()[^\]})]*[,\s][^\]})]*")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ENTRY = re.compile(rf"\s*(?:np\.\w+\(({_QUOTED}|[^()]*)\)|({_QUOTED})(?=[\s,]|$)|([^,]+))\s*,?")
_ESCAPE = re.compile(r"(?:\\(?:u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|x[0-9a-fA-F]{2}|[nt\\'\"]))+")
_SAMPLE = 20_000
_OPTION = "`item_separator` (--item-separator)"


def one_item_a_row(rows: pd.DataFrame, separator: str | None, origin: str) -> pd.DataFrame:
    """Repeat each row for every item in its cell. With no `separator`, only stored lists are split."""
    cells = rows["item"].array
    if cells.categories.str.contains(LIST_JOINT, regex=False).any():
        separator = LIST_JOINT
    if separator is None:
        _check_joined_items(rows, origin)
    if separator is None or means_none(separator):
        return rows
    split = _list_entries if separator == "list" else Dialect.spelled(separator, False).split_plainly
    # The last list is for a blank cell, whose code is -1.
    lists = [[id_text(part) or None for part in split(cell)] or [None] for cell in cells.categories] + [
        [None]
    ]
    sizes = np.array([len(items) for items in lists])
    items = pd.Categorical(pd.array([item for items in lists for item in items], dtype="str"))
    repeats = sizes[cells.codes]
    shift = np.repeat((np.cumsum(sizes) - sizes)[cells.codes] - (np.cumsum(repeats) - repeats), repeats)
    rows = rows.take(np.repeat(np.arange(len(rows)), repeats))
    return rows.assign(item=items[np.arange(len(shift)) + shift])


def _list_entries(cell: str) -> list[str]:
    found = _LIST.fullmatch(cell)
    if not found and _OPEN_LIST.fullmatch(cell):
        raise InputError(f"The list {cell[:60]!r} is not closed. Export the table again, with cells in full.")
    if not found:
        return [cell]
    inside = found[found.lastindex] if found.lastindex else ""
    entries = [text.strip() for text in map("".join, _ENTRY.findall(inside))]
    if re.search(r"\.\.\.|[\[{]|(?:^|, *)\(", re.sub(_QUOTED, "x", inside)):
        raise InputError(f"The list {cell[:60]!r} is cut short or nested. Save plain lists of ids, in full.")
    if re.fullmatch(r"[-+0-9.e\s]+", inside):  # NumPy puts no commas between numbers
        entries = [number.removesuffix(".") for number in inside.split()]
    return [_unquoted(entry) for entry in entries if entry not in ("None", "null", "NULL", "nan", "NA")]


def _unquoted(entry: str) -> str:
    if not re.fullmatch(_QUOTED, entry):
        return entry
    text = _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), entry[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # JSON escapes emoji as pairs


def _check_joined_items(rows: pd.DataFrame, origin: str) -> None:
    values = rows["item"].array.categories
    sample = values[:: len(values) // _SAMPLE + 1].tolist()
    lists = [value for value in sample if value[0] != "(" and _LIST.fullmatch(value)]
    if len(lists) * 2 > len(sample) and any(re.search(r"""[,'"]|\d \d""", value) for value in lists):
        raise InputError(
            f"{origin}: the items are lists, such as {lists[0][:60]!r}.\n"
            f"Set {_OPTION} to list to split them, or to none if each is one item."
        )
    for separator in (";", "|", ",", " "):
        if joined := _joined_values(sample, values, separator):
            spelled = "whitespace" if separator == " " else f'"{separator}"'
            message = (
                f"{origin}: {counted(len(joined), 'value seems', 'values seem')} to be several items joined, "
                f"such as {joined[0][:60]!r}. Set {_OPTION} to {spelled} to split them, "
                "or to none if each is one item."
            )
            if len(joined) * 2 > len(sample) and not rows.drop(columns="item").duplicated().any():
                raise InputError(message)
            tell(message)
            return


def _joined_values(sample: Sequence[str], values: pd.Index, separator: str) -> list[str]:
    """Values whose parts are items too, or are fewer than the values that they make up."""
    parts = {
        value: [part.strip() for part in value.split(separator)] for value in sample if separator in value
    }
    if separator == " ":  # names have spaces, and codes have none
        parts = {value: own for value, own in parts.items() if all(re.search(r"\d", part) for part in own)}
    if not parts:
        return []
    distinct = pd.Index(list({part for own in parts.values() for part in own}), dtype="str")
    if len(parts) * 2 > len(sample) and len(distinct) * 2 < sum(map(len, parts.values())):
        return list(parts) if len(set(map(len, parts.values()))) > 1 else []
    alone = set(distinct[are_among(distinct, values)])
    # A comma is common in one name, as in "Earth, Wind & Fire".
    are_items = any if separator in ";|" else all
    joined = [value for value, own in parts.items() if are_items(part in alone for part in own)]
    return joined if len(joined) * 4 > len(parts) else []

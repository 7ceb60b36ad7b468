"""Cells that hold several items or labels."""

import re

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import are_among, id_text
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
_FEW_JOINED = 0.005  # of the different values; so few are names such as "Tom; or, The Cat"


def split_cells(cells: pd.Index, separator: str | None, origin: str, option: str) -> list[list[str]] | None:
    """The entries of each of the different `cells`, or None if each is one. `option` names the separator.

    With no `separator`, only stored lists are split, and cells that seem to be joined are refused.
    """
    if cells.str.contains(LIST_JOINT, regex=False).any():
        separator = LIST_JOINT
    if separator is None and cells.str.contains(r"[;|, \]}]").any():
        _refuse_joined(cells, origin, option)
    if separator is None or means_none(separator):
        return None
    split = _list_entries if separator == "list" else Dialect.spelled(separator, False).split_plainly
    return [list(map(id_text, split(cell))) for cell in cells]


def one_item_a_row(rows: pd.DataFrame, separator: str | None, origin: str) -> pd.DataFrame:
    """Repeat each row for every item in its cell."""
    cells = rows["item"].array
    if (entries := split_cells(cells.categories, separator, origin, "item_separator")) is None:
        return rows
    # The last list is for a blank cell, whose code is -1.
    lists = [[item or None for item in own or [""]] for own in (*entries, [])]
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


def _refuse_joined(values: pd.Index, origin: str, option: str) -> None:
    sample = values[:: len(values) // _SAMPLE + 1]
    lists = [value for value in sample[sample.str.contains(r"[\]})]$")] if _LIST.fullmatch(value)]
    lists = [value for value in lists if value[0] != "("]
    found = {
        "list": lists
        if len(lists) * 2 > len(sample) and re.search(r"""[,'"]|\d \d""", "".join(lists))
        else []
    }
    for separator, spelled in {";": '";"', "|": '"|"', ",": '","', " ": "whitespace"}.items():
        found[spelled] = _joined_values(sample, values, separator)
    for spelled, joined in found.items():
        if len(joined) > _FEW_JOINED * len(sample):
            raise InputError(
                f"{origin}: cells such as {joined[0][:60]!r} seem to be several values joined.\n"
                f"Set `{option}` to {spelled} to split them, or to none if each is one value."
            )


def _joined_values(sample: pd.Index, values: pd.Index, separator: str) -> list[str]:
    """Values whose parts are items too, or are fewer than the values that they make up."""
    holding = sample[sample.str.contains(separator, regex=False)]
    parts = {value: [part.strip() for part in value.split(separator)] for value in holding}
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

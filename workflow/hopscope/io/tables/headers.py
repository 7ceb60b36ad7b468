"""Telling a header from a title above it and from a first row of data."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from hopscope.core.errors import InputError
from hopscope.io.columns import is_usual_name, kind_of_thing
from hopscope.io.tables.numbers import DASHES
from hopscope.io.tables.raw import name_key

MAX_TITLE_ROWS = 30
_ROWS_THAT_SHOW_A_KIND = 10
_NUMBER_OR_TIME = re.compile(
    rf"[-+{DASHES}]?[.,]?[0-9][-+0-9.,:/ TZeE\u2212\u00a0\u202f]*|\([0-9]+[.,][0-9]+\)"
    r"|[\[{]\s*-?[0-9]+\.[-+0-9.,eE\s]{12,}[\]}]"  # a whole vector
)
_NO_NUMBER = {"na", "n/a", "#n/a", "nan", "null", "none", "inf", "-inf", "infinity", "-", "?"}
_INTEGER = re.compile(r"-?[0-9]+")


class Line(NamedTuple):
    number: int
    cells: list[str]


def is_number_or_time(cell: str) -> bool:
    return _NUMBER_OR_TIME.fullmatch(cell) is not None


def numeric_columns(rows: Sequence[Line], width: int, share: float = 0.9) -> list[int]:
    """The columns in which at least that share of the filled cells are numbers or times."""
    full = [row.cells for row in rows[:100] if len(row.cells) >= width]
    columns = ([cells[i] for cells in full if cells[i]] for i in range(width))
    return [i for i, c in enumerate(columns) if c and sum(map(is_number_or_time, c)) >= share * len(c)]


def row_with_names(rows: Sequence[Line], names: Sequence[str]) -> Line | None:
    """The row that holds all of `names`, or else most of them."""
    wanted = {name_key(name) for name in names}
    top = rows[:MAX_TITLE_ROWS]
    hits = [len(wanted & {name_key(cell) for cell in row.cells}) for row in top]
    return top[hits.index(max(hits))] if any(hits) else None


def header_of_row_names(rows: Sequence[Line], text: str, width: int, names: Sequence[str]) -> Line | None:
    """The header of R's write.table, which has no name for the row names and is one field short."""
    first, below = rows[0], rows[1:]
    if len(first.cells) != width - 1 or width < 3 or not below or any(len(b.cells) != width for b in below):
        return None
    from_r = text.startswith('"') or all(re.fullmatch(r"[VX]\d+", cell) for cell in first.cells)
    named = from_r or _all_usual(first.cells) or row_with_names([first], names)
    if not named or _all_usual(below[0].cells) or len({b.cells[0] for b in below}) < len(below):
        return None
    return None if is_number_or_time(first.cells[0]) else Line(first.number, ["", *first.cells])


def find_header(
    rows: Sequence[Line],
    width: int,
    declared: bool | None,
    recurs: Callable[[Line], bool],
    path: Path,
) -> Line | None:
    """The header among a table's first rows. `recurs` says if a row's text occurs again below it."""
    if declared is False:
        return None
    full = [i for i, row in enumerate(rows[:MAX_TITLE_ROWS]) if _fills(row.cells, width)]
    if not full:
        return rows[0] if declared else None
    first, later = full[0], _header_below_titles(rows, full, width)
    if later is not None and not recurs(rows[later]):
        # What stands above a header is a title, unless its words occur among the data.
        is_data = [recurs(rows[index]) for index in full if index < later]
        if not any(is_data):
            return rows[later]
        if is_data[0] or not declared:
            raise InputError(
                f"{path}: cannot tell whether row {rows[later].number} is a header or data: "
                f"{rows[later].cells[:6]}.\nIf it is the header, remove the rows above it. "
                "If not, set `header` to true or false (--header or --no-header) for the first row."
            )
    row = rows[first]
    verdict = declared or is_header(row, rows[first + 1 :], width, recurs)
    if verdict is None:
        raise InputError(
            f"{path}: cannot tell whether row {row.number} is a header or data: {row.cells[:6]}.\n"
            "Set `header` to true or false (--header or --no-header; "
            "for vectors, --vector-header or --no-vector-header)."
        )
    return row if verdict else None


def _header_below_titles(rows: Sequence[Line], full: Sequence[int], width: int) -> int | None:
    """The index of a later row that looks more like a header. A title can fill the table's width too."""
    if _all_usual(rows[full[0]].cells):
        return None
    past_numbers = False
    for previous, index in pairwise(full):
        past_numbers = past_numbers or any(map(is_number_or_time, rows[previous].cells))
        if any(map(is_number_or_time, rows[index].cells)):
            continue
        above_numbers = len(numeric_columns(rows[index + 1 :], width, 1)) == width
        if _all_usual(rows[index].cells) or (above_numbers and not past_numbers):
            return index
    return None


def _fills(cells: list[str], width: int) -> bool:
    """A spreadsheet pads a title with empty cells, and pandas leaves its index column unnamed."""
    return len(cells) >= width and sum(map(bool, cells)) + (width == 2 and not cells[0]) >= min(width, 2)


def _all_usual(cells: list[str]) -> bool:
    return cells == ["u", "v"] or all(is_usual_name(cell) for cell in cells if cell)


def is_header(row: Line, below: Sequence[Line], width: int, recurs: Callable[[Line], bool]) -> bool | None:
    """Whether the row is a header, or None if that cannot be told."""
    cells = row.cells[:width]
    below = [line for line in below if len(line.cells) >= width and line.cells != row.cells]
    if _numbers_the_columns(cells, below) or (width == 2 and not cells[0]):
        return True
    numeric = numeric_columns(below, width)
    words = [cells[i] for i in numeric if cells[i] and not is_number_or_time(cells[i])]
    words = [word for word in words if word.lower() not in _NO_NUMBER]
    if any(is_number_or_time(cell) for cell in cells):
        return None if any(map(is_usual_name, words)) else False
    if words:
        has_index = not cells[0]
        return True if has_index or any(map(is_usual_name, words)) or not recurs(row) else None
    if any(cells[i] for i in numeric):
        return False
    if _all_usual(cells):
        return None if recurs(row) else True
    usual = [bool(is_usual_name(cell) or kind_of_thing(cell)) for cell in cells if cell]
    above_codes = any(
        is_usual_name(cell)
        and not re.search("[0-9]", cell)
        and all(re.search("[0-9]", b.cells[i]) for b in below)
        for i, cell in enumerate(cells if below else ())
    )
    if (above_codes or sum(usual) >= min(len(usual), 2)) and not recurs(row):
        return True
    if any(map(is_usual_name, cells)):
        return None
    return False if _has_the_shape_of(cells, below) or recurs(row) else None


def _numbers_the_columns(cells: list[str], below: Sequence[Line]) -> bool:
    """Whether the row is 0, 1, 2, ... as pandas writes for unnamed columns, above other kinds of value."""
    for skipped, start in ((0, 0), (1, 0), (0, 1), (1, 1)):
        positions = range(skipped, len(cells))
        if len(positions) > 1 and cells[skipped:] == [str(start + i) for i in range(len(positions))]:
            if skipped and (not cells[0] or is_usual_name(cells[0])):
                return True
            if skipped or not below:
                continue
            unlike = [i for i in positions if not all(_INTEGER.fullmatch(b.cells[i]) for b in below[:20])]
            texts = [i for i in unlike if not is_number_or_time(below[0].cells[i])]
            recurring = any(set(cells) & {line.cells[i] for i in texts} for line in below)
            # One column is enough if no value in it is written as the first row's is.
            never = [i for i in unlike if not any(_INTEGER.fullmatch(b.cells[i]) for b in below)]
            lone = not start and never and len(below) >= _ROWS_THAT_SHOW_A_KIND
            return bool(len(unlike) > 1 or lone) and not recurring
    return False


def _has_the_shape_of(cells: list[str], below: Sequence[Line]) -> bool:
    """Whether a cell is a code like those below it, such as `n17` above `n4`."""

    def shape(cell: str) -> str:
        return re.sub(r"[0-9]+", "0", cell)

    return any(
        "0" in shape(cell) and shape(cell) in {shape(line.cells[i]) for line in below[:100]}
        for i, cell in enumerate(cells)
    )

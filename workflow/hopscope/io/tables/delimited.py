"""Text tables: CSV, TSV, edge lists and whatever else has one row a line."""

import json
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import is_usual_name
from hopscope.io.files import text_blocks
from hopscope.io.placeholders import placeholders
from hopscope.io.tables.headers import (
    Line,
    find_header,
    header_of_row_names,
    is_header,
    is_number_or_time,
    numeric_columns,
    row_with_names,
)
from hopscope.io.tables.raw import Batch, RawTable, name_key
from hopscope.io.tables.separators import find_dialect, usual_width
from hopscope.io.tables.splitting import (
    MAX_LINES_PER_ROW,
    WHITESPACE,
    Dialect,
    Rows,
    flags,
    lines_of,
    quoted_row,
    rows_of_fields,
)

Rewrite = Callable[[pa.Array], pa.Array]
_SIGNS = ("#", "%")
_SPACED_SIGN = r"[#%]+( |$)"
_JOIN_HEADINGS = r'{sub(/\r$/, "")} sub(/:$/, "") {heading = $0; next} NF {print $0 %s heading}'
_TREC = {
    4: ["basket", "iteration", "item", "value"],
    6: ["basket", "iteration", "item", "place", "score", "run"],  # trec_eval ranks by the score alone
}
_HEAD_CHARACTERS = 1 << 18
_HEAD_LINES = 1000


def first_lines(path: Path, encoding: str) -> list[str]:
    """Enough lines to find the layout from, however long the comments at the top are."""
    lines: list[str] = []
    for block in text_blocks(path, encoding, _HEAD_CHARACTERS):
        lines += block.removesuffix("\n").split("\n")
        written = [i for i, line in enumerate(lines) if line.strip() and not re.match(_SPACED_SIGN, line)]
        if len(written) > 10:
            return lines[: written[0] + _HEAD_LINES]
    return lines


def open_delimited(
    path: Path, options: TableOptions, names: Sequence[str] = (), rewrite: Rewrite | None = None
) -> RawTable:
    """Find the layout. `names` are columns that the header should hold; `rewrite` edits lines first."""
    lines = first_lines(path, options.encoding)
    if rewrite:
        lines = rewrite(pa.array(lines, pa.string())).to_pylist()
    dialect = find_dialect(lines, options, names, path)
    head = list(_head_rows(lines, dialect))
    uncommented = [row for row in head if not re.match(_SPACED_SIGN, lines[row.number - 1].lstrip())]
    if not uncommented:
        raise InputError(f"{path} has no rows, only blank lines or comments. Export it again.")
    unsigned = [row for row in uncommented if not row.cells[0].startswith(_SIGNS)] or uncommented
    width = _width(unsigned)
    header = None
    if options.header is not False:
        header = header_of_row_names(unsigned, lines[unsigned[0].number - 1], width, names)
        header = header or row_with_names(uncommented, names)
    if header:
        width = _filled_width(header.cells)
        unsigned = [row for row in unsigned if row.number > header.number]
    body = _Body(path, options.encoding, rewrite, dialect, width, numeric_columns(unsigned[1:], width, 1))

    rows = [row for row in uncommented if not body.is_comment(lines[row.number - 1], row.cells)]
    commented = None
    if not header and rows:
        if options.header is not False:
            commented = _commented_header(lines[: rows[0].number - 1], dialect, width, names)
        declared = True if names and options.header is None else options.header
        if commented is None:
            header = find_header(rows, width, declared, body.recurs, path)
        elif is_header(rows[0], rows[1:], width, body.recurs):
            header = rows[0]
    if header:
        text = lines[header.number - 1]
        first_line = header.number + 1 + sum(cell.count("\n") for cell in header.cells)
        numbered = is_number_or_time(header.cells[width - 1])
        body = replace(body, first_line=first_line, header_text=None if numbered else text)
        return RawTable(path, "line", header.cells[:width], width, body.batches)
    return RawTable(path, "line", commented or _trec_names(rows, width), width, body.batches)


def _trec_names(rows: Sequence[Line], width: int) -> list[str] | None:
    """Names for the columns of TREC's runs and judgements, whose second field is always Q0 or 0."""
    fits = all(re.fullmatch(r"Q?0 -?\d{1,4}", " ".join(row.cells[1:4:2])) for row in rows)
    return _TREC.get(width) if fits and len({tuple(row.cells[2:3]) for row in rows}) > 1 else None


@dataclass(frozen=True)
class _Body:
    """The rows of a text table whose layout is known."""

    path: Path
    encoding: str
    rewrite: Rewrite | None
    dialect: Dialect
    width: int
    numeric: list[int]
    first_line: int = 1
    header_text: str | None = None

    def batches(self, positions: Sequence[int]) -> Iterator[Batch]:
        blocks = map(lines_of, text_blocks(self.path, self.encoding))
        if self.rewrite:
            blocks = map(self.rewrite, blocks)
        started = self.first_line > 1
        for rows in rows_of_fields(blocks, self.dialect, self.width, self.first_line, self.path):
            rows = self._data_rows(rows, started)
            if len(rows.starts):
                started = True
                yield Batch([rows.cells.take(rows.starts + i) for i in positions], rows.numbers)

    def recurs(self, row: Line) -> bool:
        """Whether any word of the row occurs again further down, as ids do and column names do not."""
        words = pa.array([cell for cell in row.cells if cell])
        below = replace(self, first_line=row.number + 1, header_text=None)
        for columns, _ in below.batches(range(self.width)):
            found = np.any([flags(pc.is_in(column, words)) for column in columns], axis=0)
            same = [flags(pc.equal(c, cell)) for c, cell in zip(columns, row.cells, strict=False)]
            if (found & ~np.all(same, axis=0)).any():
                return True
        return False

    def is_comment(self, line: str, cells: list[str]) -> bool | None:
        """A line that starts with # or % is data if it fits the table. None if that cannot be told."""
        if not line.lstrip().startswith(_SIGNS) or cells[0] in placeholders(None):
            return False
        if len(cells) < self.width or any(cells[self.width :]):
            return True
        if any(cells[i] and not is_number_or_time(cells[i]) for i in self.numeric if i):
            return True
        spaced = re.match(_SPACED_SIGN, line.lstrip())
        if 0 in self.numeric:
            # Among numbered rows, #3 may be a row that was switched off.
            return True if spaced or is_usual_name(cells[0]) else None
        # A word embedding has a vector for the sign itself.
        if not spaced or sum(bool(cells[i]) for i in self.numeric) > 2:
            return False
        return True if self.dialect.separator == WHITESPACE or not any(cells[1:]) else None

    def _data_rows(self, rows: Rows, started: bool) -> Rows:
        filled = np.concatenate([[0], np.cumsum(pc.binary_length(rows.cells).to_numpy() > 0)])
        ends = rows.starts + rows.counts
        keep = filled[ends] > filled[rows.starts]
        if self.header_text is not None:
            # Files that were joined end to end repeat their header.
            keep &= ~flags(pc.equal(rows.lines, self.header_text))
        overflows = filled[ends] > filled[np.minimum(rows.starts + self.width, ends)]
        ragged = (rows.counts < self.width) | overflows

        lines = pc.ascii_ltrim_whitespace(rows.lines)
        signed = keep & (flags(pc.starts_with(lines, "#")) | flags(pc.starts_with(lines, "%")))
        spaced = (
            signed & flags(pc.match_substring_regex(lines, f"^{_SPACED_SIGN}")) if signed.any() else signed
        )
        # Past the top, a hashtag in a row that fits needs no closer look.
        doubtful = spaced | ragged | (rows.numbers <= _HEAD_LINES) | (0 in self.numeric)
        for index in np.flatnonzero(signed & doubtful).tolist():
            verdict = self.is_comment(lines[index].as_py(), rows.row(index))
            if verdict is None and (started or keep[:index].any() or not spaced[index]):
                raise InputError(
                    f"{self.path}, line {rows.numbers[index]}: cannot tell whether "
                    f"{lines[index].as_py()[:80]!r} is a comment or a row.\n"
                    "Remove it if it is a comment; put its first field in quotation marks if it is a row."
                )
            keep[index] = verdict is False

        if (ragged & keep).any():
            raise self._ragged_row(rows, int(np.argmax(ragged & keep)))
        return rows.select(keep)

    def _ragged_row(self, rows: Rows, index: int) -> InputError:
        line, separator = rows.lines[index].as_py().strip(), self.dialect.separator
        place = f"{self.path}, line {rows.numbers[index]}"
        if rows.counts[index] == 1 and line.endswith(":"):
            return InputError(
                f"{place}: {line[:80]!r} is a heading for the block of rows below it, as in the Netflix "
                "prize's files. A table has everything in columns.\n"
                "Add each heading to its rows as a last column, and name it with --item or --basket:\n"
                f"awk {shlex.quote(_JOIN_HEADINGS % json.dumps(separator))} FILE > rows.csv"
            )
        # Where most numbers have such a separator, it is the shorter line that seems wrong.
        longer = line if rows.counts[index] > self.width else rows.lines[min(index + 1, len(rows.lines) - 1)]
        mark = re.escape(separator)
        split = re.search(rf"{mark}([1-9][0-9]{{0,2}}{mark}[0-9]{{3}})$", str(longer).strip())
        cause = ""
        if split and separator in (WHITESPACE, ","):
            cause = f"If {split[1]!r} is one number, save the numbers without a separator between thousands. "
        return InputError(
            f"{place}: expected {self.width} field(s) separated by "
            f"{'spaces' if separator == WHITESPACE else repr(separator)}, found {rows.counts[index]}: "
            f"{line[:80]!r}.\n{cause}"
            "Fix the line, put values that hold the separator in quotation marks, "
            "or set `separator` (--separator).\nFor one basket a line, set `format: lines` (--lines)."
        )


def _head_rows(lines: Sequence[str], dialect: Dialect) -> Iterator[Line]:
    index = 0
    while index < len(lines):
        cells, taken = dialect.split(lines[index]), [lines[index]]
        if cells is None and not dialect.tolerates_stray_quotes:
            cells, taken = quoted_row(lines[index : index + MAX_LINES_PER_ROW], dialect)
            if cells is None and index + len(taken) == len(lines) >= _HEAD_LINES:
                return  # the value goes on past these first lines
        if cells is None:
            cells, taken = dialect.split_plainly(lines[index]), [lines[index]]
        if any(cells):
            yield Line(index + 1, cells)
        index += len(taken)


def _filled_width(cells: list[str]) -> int:
    return max(index for index, cell in enumerate(cells) if cell) + 1


def _width(rows: Sequence[Line]) -> int:
    """The usual number of fields, not counting a last column that is empty throughout."""
    width = usual_width([len(row.cells) for row in rows])
    filled = max(_filled_width(row.cells) for row in rows if len(row.cells) == width)
    return max(filled, width - 1)


def _commented_header(
    above: Sequence[str], dialect: Dialect, width: int, names: Sequence[str]
) -> list[str] | None:
    """The column names in the last comment, where SNAP and np.savetxt put them."""
    written = [line for line in above if line.strip()]
    cells = dialect.split(written[-1].lstrip("#% \t")) if written else None
    if not cells or len(cells) != width:
        return None
    if names:
        return cells if {name_key(name) for name in names} & set(map(name_key, cells)) else None
    return cells if sum(map(is_usual_name, cells)) >= 2 else None

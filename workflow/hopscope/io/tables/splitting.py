"""Splitting lines into fields.

Arrow splits whole blocks of lines; only lines with intricate quoting are looked at one by one. Its CSV
parser is not used because it takes one-character separators only, and lets a stray quotation mark
swallow the rows after it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError

WHITESPACE = " "
MAX_LINES_PER_ROW = 200
_SPELLED_SEPARATORS = {"tab": "\t", "\\t": "\t", "whitespace": WHITESPACE, "space": WHITESPACE}


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoting: bool | None

    @classmethod
    def spelled(cls, separator: str, quoting: bool | None) -> "Dialect":
        return cls(_SPELLED_SEPARATORS.get(separator.lower(), separator), quoting)

    @property
    def tolerates_stray_quotes(self) -> bool:
        """Files with tabs or `::` are often written with no quoting at all."""
        return self.quoting is None and self.separator not in (",", ";")

    def split_plainly(self, line: str) -> list[str]:
        if self.separator == WHITESPACE:
            return re.split(r"[ \t]+", line.strip(" \t"))
        return [cell.strip() for cell in line.split(self.separator)]

    def split(self, text: str) -> list[str] | None:
        """The fields of one row, or None if a quotation mark is still open at its end."""
        if self.quoting is False or '"' not in text:
            return self.split_plainly(text)
        if self.separator == WHITESPACE:
            text = text.strip(" \t")
        cells, position = [], 0
        while match := self._field.match(text, position):
            quoted, plain, separator = match.groups()
            cells.append((plain if quoted is None else quoted.replace('""', '"')).strip())
            if not separator:
                return cells
            position = match.end()
        return None

    @cached_property
    def _field(self) -> re.Pattern[str]:
        end = r"[ \t]+" if self.separator == WHITESPACE else re.escape(self.separator)
        inside = r'(?:[^"]++|"")*+'
        # A field such as `"Weird Al" Yankovic` closes its quotation but goes on, so it is plain text.
        return re.compile(rf'(?: *"({inside})" *?|(?! *"{inside}\Z)([^\n]*?))({end}|\Z)')


class Rows(NamedTuple):
    """Row i has the `counts[i]` cells from `starts[i]` on, and begins with `lines[i]`."""

    cells: pa.Array
    starts: np.ndarray
    counts: np.ndarray
    lines: pa.Array
    numbers: np.ndarray

    def row(self, index: int) -> list[str]:
        return self.cells.slice(self.starts[index], self.counts[index]).to_pylist()

    def select(self, keep: np.ndarray) -> "Rows":
        if keep.all():
            return self
        return Rows(
            self.cells, self.starts[keep], self.counts[keep], self.lines.filter(keep), self.numbers[keep]
        )


def flags(mask: pa.Array) -> np.ndarray:
    return mask.fill_null(False).to_numpy(zero_copy_only=False, writable=True)


def lines_of(block: str) -> pa.Array:
    return pc.split_pattern(pa.array([block.removesuffix("\n")]), "\n").flatten()


def quoted_row(lines: Iterable[str], dialect: Dialect) -> tuple[list[str] | None, list[str]]:
    """The fields of the row that begins at the first line, if it ever ends, and the lines it takes."""
    taken: list[str] = []
    for line in lines:
        taken.append(line)
        if len(taken) == 1 or '"' in line:
            cells = dialect.split("\n".join(taken))
            if cells is not None:
                return cells, taken
    return None, taken


def rows_of_fields(
    blocks: Iterable[pa.Array], dialect: Dialect, width: int, first_line: int, path: Path
) -> Iterator[Rows]:
    """The rows from `first_line` on. `width` is the number of fields expected, or 0 for any number."""
    waiting, number = pa.array([], pa.string()), 1
    for block in blocks:
        skipped = min(max(first_line - number, 0), len(block))
        number += skipped
        lines = pa.concat_arrays([waiting, block[skipped:]])
        # A quoted value may run on into the next block, so the last lines wait for it.
        rows, used = _split_block(lines, len(lines) - MAX_LINES_PER_ROW, number, dialect, width, path)
        yield rows
        waiting, number = lines[used:], number + used
    yield _split_block(waiting, len(waiting), number, dialect, width, path)[0]


def _split_block(
    lines: pa.Array, stop: int, number: int, dialect: Dialect, width: int, path: Path
) -> tuple[Rows, int]:
    stop = max(stop, 0)
    if dialect.separator == WHITESPACE:
        fields = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines[:stop]))
    else:
        fields = pc.split_pattern(lines[:stop], dialect.separator)
    offsets = fields.offsets.to_numpy().astype(np.int64)
    cells = pc.ascii_trim_whitespace(fields.flatten())
    starts, counts = offsets[:-1].copy(), np.diff(offsets)
    keep, used = np.ones(stop, dtype=bool), 0

    if dialect.quoting is not False:
        cells, intricate = _unquote(cells)
        indices = np.unique(np.searchsorted(offsets, intricate, side="right") - 1)
        extra: list[str] = []
        for index, line in zip(indices.tolist(), lines.take(indices).to_pylist(), strict=True):
            if index < used:
                continue
            row, length = dialect.split(line), 1
            if row is None or (width and len(row) != width):
                row, length = _doubtful_row(lines, index, dialect, width, f"{path}, line {number + index}")
            starts[index], counts[index] = len(cells) + len(extra), len(row)
            extra += row
            used = index + length
            keep[index + 1 : used] = False
        if extra:
            cells = pa.concat_arrays([cells, pa.array(extra, pa.string())])

    numbers = np.arange(number, number + stop, dtype=np.uint32)
    return Rows(cells, starts, counts, lines[:stop], numbers).select(keep), max(stop, used)


def _unquote(cells: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Unwrap the cells that are simply "text", and find those whose quoting takes more."""
    opens = flags(pc.starts_with(cells, '"'))
    if not opens.any():
        return cells, np.flatnonzero(opens)
    simple = opens & flags(pc.ends_with(cells, '"')) & (pc.count_substring(cells, '"').to_numpy() == 2)
    unwrapped = pc.ascii_trim_whitespace(pc.ascii_trim(cells, '"'))
    return pc.if_else(simple, unwrapped, cells), np.flatnonzero(opens & ~simple)


def _doubtful_row(
    lines: pa.Array, index: int, dialect: Dialect, width: int, place: str
) -> tuple[list[str], int]:
    """Tell a value with line breaks from a stray quotation mark. Returns the fields and the line count."""
    following = (line.as_py() for line in lines[index : index + MAX_LINES_PER_ROW])
    cells, taken = quoted_row(following, dialect)
    plain = dialect.split_plainly(taken[0])
    if cells is not None and len(taken) == 1:
        return (plain if dialect.tolerates_stray_quotes and len(plain) == width else cells), 1
    if cells is not None and width in (0, len(cells)):
        written = [line for line in taken if line.strip()]
        could_be_rows = all(len(dialect.split_plainly(line)) >= width for line in written)
        if dialect.quoting or not could_be_rows:
            return cells, len(taken)
    if dialect.tolerates_stray_quotes or taken[0].startswith(("# ", "% ")):
        return plain, 1
    raise InputError(
        f"{place}: a quotation mark opens and is not closed on this line: {taken[0][:80]!r}.\n"
        "Close it, or set `quoting: false` (--no-quoting) if quotation marks are plain text, "
        "or `quoting: true` (--quoting) if values run over several lines."
    )

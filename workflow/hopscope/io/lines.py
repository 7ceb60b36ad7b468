"""Datasets that are not tables: one basket per line, and running text."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.files import existing_files, text_blocks
from hopscope.io.first_fields import check_first_fields
from hopscope.io.tables.cells import TextColumn
from hopscope.io.tables.delimited import first_lines
from hopscope.io.tables.splitting import WHITESPACE, Dialect, flags, lines_of, rows_of_fields
from hopscope.io.tables.where import refuse_where

_COMMENT = r"^\s*#+( |$)"
_WIDEST_WRAP = 120
_SENTENCE_END = re.compile(r"""[.!?…。]["'”’)\]]*$""")


def read_basket_lines(
    paths: Sequence[str | Path], options: TableOptions, first_field: str | None = None
) -> pd.DataFrame:
    """A table with a row for each item of each line, in the columns `basket` and `item`.

    A basket goes by its line's number, counted through all files, unless `first_field` is "key".
    """
    files = existing_files(paths)
    refuse_where(options, files[0])
    baskets, items, lines_before = TextColumn(), TextColumn(), 0
    for path in files:
        head = first_lines(path, options.encoding)
        written = [n for n, line in enumerate(head, 1) if line.strip() and not re.match(_COMMENT, line)]
        dialect = _basket_dialect([head[number - 1] for number in written], options, path)
        first_line = written[0] + 1 if options.header and written else 1
        if first_field is None:
            top = [head[number - 1] for number in written if number >= first_line]
            check_first_fields([dialect.split(line) or [] for line in top], path)
        blocks, last_line = map(lines_of, text_blocks(path, options.encoding)), 0
        for rows in rows_of_fields(blocks, dialect, 0, first_line, path):
            last_line = int(rows.numbers.max(initial=last_line))
            rows = rows.select(~flags(pc.match_substring_regex(rows.lines, _COMMENT)))
            shift = np.repeat(rows.starts - (np.cumsum(rows.counts) - rows.counts), rows.counts)
            cells = rows.cells.take(np.arange(len(shift)) + shift)
            filled = flags(pc.not_equal(cells, ""))
            keys = pa.array(rows.numbers.astype(np.int64) + lines_before)
            if first_field in ("key", "skip"):
                filled &= np.arange(len(shift)) + shift != np.repeat(rows.starts, rows.counts)
            if first_field == "key":
                keys = pc.ascii_rtrim(rows.cells.take(rows.starts), ":")
            items.add(cells.filter(filled), str(path))
            baskets.add(keys.take(np.repeat(np.arange(len(keys)), rows.counts)[filled]), str(path))
        lines_before += last_line
    frame = pd.DataFrame({"basket": baskets.finish(), "item": items.finish()}, copy=False)
    if frame.empty:
        raise InputError(f"{files[0]} has no baskets. Write one basket on each line.")
    return frame


def _basket_dialect(lines: Sequence[str], options: TableOptions, path: Path) -> Dialect:
    if options.separator is not None:
        return Dialect.spelled(options.separator, options.quoting)
    dialects = [Dialect(separator, options.quoting) for separator in ("\t", ",", ";", "|")]
    splits = {d: sum(len(d.split(line) or ()) > 1 for line in lines) for d in dialects}
    best, second = sorted(dialects, key=lambda dialect: -splits[dialect])[:2]
    if splits[dialects[0]] * 2 >= max(splits[best], 1):
        return dialects[0]
    if not splits[best]:
        return Dialect(WHITESPACE, options.quoting)
    only_spaced = sum(" " in line.strip() and best.separator not in line for line in lines)
    if splits[second] * 2 > splits[best] or only_spaced > splits[best]:
        other = repr(second.separator) if only_spaced <= splits[best] else "spaces"
        raise InputError(
            f"{path}: the items could be separated by {best.separator!r} or by {other}.\n"
            "Set `separator` (--separator) to the one that is meant (`whitespace` for spaces)."
        )
    return best


def read_text(paths: Sequence[str | Path], encoding: str) -> list[str]:
    """The documents of text files: each non-blank line, or each paragraph where prose is hard-wrapped.

    A file counts as hard-wrapped if its lines are short, and its lines of nearly full length mostly stop
    in mid-sentence although the text does have sentence ends.
    """
    files = existing_files(paths)
    documents = []
    for path in files:
        lines = [line.strip() for line in "".join(text_blocks(path, encoding)).split("\n")]
        if _is_hard_wrapped([line for line in lines if line]):
            lines = [paragraph.replace("\n", " ") for paragraph in re.split(r"\n\n+", "\n".join(lines))]
        documents += [line.strip() for line in lines if line.strip()]
    if not documents:
        raise InputError(f"{files[0]} has no text, only blank lines.")
    return documents


def _is_hard_wrapped(lines: Sequence[str]) -> bool:
    if len(lines) < 2:
        return False
    lengths = np.array([len(line) for line in lines])
    margin = np.quantile(lengths, 0.95)
    ends = np.array([_SENTENCE_END.search(line[-8:]) is not None for line in lines])
    full = lengths >= 0.75 * margin
    return bool(margin <= _WIDEST_WRAP and full.mean() >= 0.5 and ends.any() and ends[full].mean() <= 0.5)

"""The word2vec formats: a line with the count and the dimensions, then one id and vector after another.

gensim's loader is not used because it drops repeated ids and cannot read ids that hold spaces.
"""

import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.core.vectors import Vectors
from hopscope.io.files import open_bytes, text_blocks
from hopscope.io.tables.numbers import parse_numbers
from hopscope.io.tables.splitting import flags, lines_of
from hopscope.io.vectors.checks import checked_vectors

_SIZES = re.compile(r"\s*([0-9]+)[ \t]+([1-9][0-9]*)\s*")
_BINARY_START = re.compile(rb"([0-9]+) ([1-9][0-9]*) ?\r?\n")
_CONTROL_BYTES = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_COMMENT = r"^#+( [^-+0-9]|$)"


def read_word2vec(path: Path, options: TableOptions, binary_suffix: bool) -> Vectors | None:
    """The file's vectors, or None if it is in neither format."""
    with open_bytes(path) as stream:
        start = stream.read(1 << 12)
    if sizes := _BINARY_START.match(start):
        count, dimensions = int(sizes[1]), int(sizes[2])
        is_text = re.match(rb"[^\n]* [-+.0-9eE]*[0-9][ \r]*(\n|$)", start[sizes.end() :].lstrip())
        if _CONTROL_BYTES.search(start) or (binary_suffix and not is_text):
            return _read_binary(path, count, dimensions, options.encoding)
    head = next(text_blocks(path, options.encoding, 1 << 16), "").split("\n")
    written = [(n, line) for n, line in enumerate(head, 1) if line.strip() and not re.match(_COMMENT, line)]
    declared = _SIZES.fullmatch(written[0][1]) if written else None
    if not declared:
        return None
    is_two_column_table = len(written) > 1 and len(written[1][1].split()) == 2
    if is_two_column_table and (declared[2] != "1" or declared[1] == "0"):
        return None
    return _read_text(path, written[0][0], int(declared[1]), int(declared[2]), options)


def _read_text(path: Path, size_line: int, count: int, dimensions: int, options: TableOptions) -> Vectors:
    ids: list[str] = []
    parts, lines_before = [], 0
    for block in text_blocks(path, options.encoding):
        lines = pc.ascii_trim_whitespace(lines_of(block))
        numbers = np.arange(len(lines)) + lines_before + 1
        lines_before += len(lines)
        # Splitting from the right leaves an id its spaces.
        fields = pc.ascii_split_whitespace(lines, max_splits=min(dimensions, len(block)), reverse=True)
        whole = pc.list_value_length(fields).to_numpy() == dimensions + 1
        comments = flags(pc.match_substring_regex(lines, _COMMENT))
        if comments.any():
            comments &= ~(whole & flags(pc.match_substring_regex(lines, r"[0-9]\s+-?[0-9]\S*$")))
        keep = flags(pc.not_equal(lines, "")) & (numbers > size_line) & ~comments
        if (keep & ~whole).any():
            raise InputError(
                f"{path}, line {numbers[np.argmax(keep & ~whole)]}: expected an id and {dimensions} numbers, "
                f"as line {size_line} declares. Check that the file is complete."
            )
        if keep.any():
            fields = fields.filter(keep)
            ids += pc.list_element(fields, 0).to_pylist()
            parts.append(_values(fields, numbers[keep], dimensions, path, options))
    _check_count(path, count, len(ids))
    return checked_vectors(np.concatenate(parts), ids, str(path))


def _values(
    fields: pa.ListArray, numbers: np.ndarray, dimensions: int, path: Path, options: TableOptions
) -> np.ndarray:
    def place(index: int) -> str:
        row = index // dimensions
        return f"{path}, line {numbers[row]}, id {fields[row][0].as_py()!r}"

    cells = fields.flatten()
    cells = cells.filter(np.arange(len(cells)) % (dimensions + 1) > 0)
    return parse_numbers(cells, options.decimal, place).reshape(-1, dimensions)


def _read_binary(path: Path, count: int, dimensions: int, encoding: str) -> Vectors:
    with open_bytes(path) as stream:
        stream.readline()
        content = stream.read()
    ids, rows, position = [], [], 0
    while 0 <= (space := content.find(b" ", position)) < len(content) - 4 * dimensions:
        ids.append(content[position:space])
        rows.append(np.frombuffer(content, "<f4", dimensions, space + 1))
        position = space + 1 + 4 * dimensions
    if content[position:].strip() or any(_CONTROL_BYTES.search(name) for name in ids):
        raise InputError(
            f"{path} is not {count:,} whole vectors of {dimensions} numbers, as its first line declares.\n"
            "Check that it is complete. Binary word2vec cannot hold ids with spaces; the text format can."
        )
    _check_count(path, count, len(ids))
    try:
        names = [name.decode(encoding) for name in ids]
    except UnicodeError as error:
        raise InputError(f"{path}: an id is not {encoding} text ({error}). Set `encoding`.") from None
    return checked_vectors(np.stack(rows), names, str(path))


def _check_count(path: Path, declared: int, found: int) -> None:
    if found != declared or not found:
        raise InputError(
            f"{path} declares {declared:,} vectors in its first line, but holds {found:,}.\n"
            "Check that the file is complete; if you edited it, correct that line."
        )

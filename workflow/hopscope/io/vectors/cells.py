"""Whole vectors in one cell: stored lists, Spark's vectors, or text as databases and NumPy print them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.io.tables.cells import is_list, written
from hopscope.io.tables.numbers import NUMBER, Place, parse_numbers, stripped
from hopscope.io.tables.splitting import flags

_ONE = NUMBER.strip("^$")
_WRAPPING = r"(np\.\w+|array|tensor|DenseVector|\bc)\(|dtype=[\w.]+|[\[\]{}()]"
_BETWEEN = r"[\s,;|]+"
# Without brackets it takes four numbers, since fewer may be one number with separators.
_VECTOR = rf"^(\w*[\[{{(]+\s*(np\.\w+\()?{_ONE}\)?{_BETWEEN}[-+.0-9n]|{_ONE}({_BETWEEN}{_ONE}){{3}})"
_SAMPLE_ROWS = 20


def whole_length(cells: pa.Array) -> int:
    """How many numbers a column's first vector has, or 0 if the column holds no vectors."""
    cells = _plain(cells[: 5 * _SAMPLE_ROWS].drop_null())
    if is_list(cells):
        texts = written(cells.flatten()[:_SAMPLE_ROWS])
        return len(cells[0]) if flags(pc.match_substring_regex(texts, NUMBER)).any() else 0
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return 0
    sample = cells.filter(pc.not_equal(cells, ""))[:_SAMPLE_ROWS]
    are_vectors = flags(pc.match_substring_regex(sample, _VECTOR))
    return len(_entries(sample.filter(are_vectors))[0]) if are_vectors.sum() * 2 > len(sample) else 0


def whole_vectors(cells: pa.Array, length: int, place: Place) -> np.ndarray:
    """A row of `length` numbers for each cell."""
    entries = cells = _plain(cells)
    if not is_list(cells):
        if (shortened := flags(pc.match_substring(cells, "..."))).any():
            raise InputError(
                f"{place(int(np.argmax(shortened)))}: the vector was printed with ... in place of its "
                "middle.\nSave the vectors again in full, as parquet or with np.save."
            )
        entries = _entries(stripped(cells, place))
    lengths = pc.list_value_length(entries).fill_null(0).to_numpy()
    if (lengths != length).any():
        row = int(np.argmax(lengths != length))
        raise InputError(
            f"{place(row)}: this vector has {lengths[row]} numbers, and the first has {length}.\n"
            "Export only the rows that have a whole vector."
        )
    if pa.types.is_floating((numbers := entries.flatten()).type):
        return numbers.to_numpy(zero_copy_only=False).reshape(-1, length)
    return parse_numbers(numbers, ".", lambda index: place(index // length)).reshape(-1, length)


def _plain(cells: pa.Array) -> pa.Array:
    """The `values` of Spark's dense vectors, and any other cells as they are."""
    if pa.types.is_struct(cells.type) and "values" in cells.type.names:
        is_dense = "indices" not in cells.type.names or cells.field("indices").null_count == len(cells)
        return pc.struct_field(cells, "values") if is_dense else cells
    return cells


def _entries(texts: pa.Array) -> pa.Array:
    spaced = pc.replace_substring_regex(texts, f"{_WRAPPING}|[,;|]", " ")
    return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))

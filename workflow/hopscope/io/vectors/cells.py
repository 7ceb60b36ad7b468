"""Whole vectors that are written as text in one cell, as databases, Python and NumPy print them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from hopscope.core.errors import InputError
from hopscope.io.tables.numbers import NUMBER, Place, parse_numbers
from hopscope.io.tables.splitting import flags

_ONE = NUMBER.strip("^$")
_WRAPPING = r"(np\.\w+|array|tensor|DenseVector|\bc)\(|dtype=[\w.]+|[\[\]{}()]"
_BETWEEN = r"[\s,;|]+"
# Without brackets it takes four numbers, since fewer may be one number with separators.
_VECTOR = rf"^(\w*[\[{{(]+\s*(np\.\w+\()?{_ONE}\)?{_BETWEEN}[-+.0-9n]|{_ONE}({_BETWEEN}{_ONE}){{3}})"
_SAMPLE_ROWS = 20


def written_length(texts: pa.Array) -> int:
    """How many numbers a column's first vector has, or 0 if the column holds no vectors."""
    sample = texts.filter(pc.not_equal(texts, ""))[:_SAMPLE_ROWS]
    are_vectors = flags(pc.match_substring_regex(sample, _VECTOR))
    return len(_entries(sample.filter(are_vectors))[0]) if are_vectors.sum() * 2 > len(sample) else 0


def written_vectors(texts: pa.Array, length: int, place: Place) -> np.ndarray:
    """A row of `length` numbers for each cell."""
    entries = _entries(texts)
    lengths = pc.list_value_length(entries).to_numpy() * flags(pc.not_equal(texts, ""))
    if (shortened := flags(pc.match_substring(texts, "..."))).any():
        raise InputError(
            f"{place(int(np.argmax(shortened)))}: the vector was printed with ... in place of its middle.\n"
            "Save the vectors again in full, as parquet or with np.save."
        )
    if (lengths != length).any():
        row = int(np.argmax(lengths != length))
        raise InputError(
            f"{place(row)}: this vector has {lengths[row]} numbers, and the first has {length}.\n"
            "Export only the rows that have a whole vector."
        )
    return parse_numbers(entries.flatten(), ".", lambda index: place(index // length)).reshape(-1, length)


def _entries(texts: pa.Array) -> pa.Array:
    spaced = pc.replace_substring_regex(texts, f"{_WRAPPING}|[,;|]", " ")
    return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))

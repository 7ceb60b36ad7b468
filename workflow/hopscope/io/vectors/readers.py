"""Vector files of every format."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.core.table_options import DEFAULT_OPTIONS, ColumnKey, TableOptions, VectorOptions
from hopscope.core.vectors import Vectors
from hopscope.io.arrays import load_arrays
from hopscope.io.columns import ID_NAMES, bare_name
from hopscope.io.files import existing_file, existing_files, first_bytes, format_suffix
from hopscope.io.signatures import NUMPY, SAFETENSORS, binary_format
from hopscope.io.store.embeddings import stored_vectors
from hopscope.io.tables.raw import RawTable
from hopscope.io.tables.readers import existing_tables, table_format
from hopscope.io.vectors.bits import with_bits_settled
from hopscope.io.vectors.checks import checked_vectors
from hopscope.io.vectors.id_files import read_ids
from hopscope.io.vectors.raw import read_raw, refuse_raw
from hopscope.io.vectors.row_ids import with_ids
from hopscope.io.vectors.sides import both_sides, model_sides
from hopscope.io.vectors.tables import read_vector_table, table_vectors
from hopscope.io.vectors.word2vec import read_word2vec

_VECTOR_NAMES = ("vectors", "embeddings", "embedding", "emb")


def read_vectors(
    path: str | Path,
    options: TableOptions = DEFAULT_OPTIONS,
    *,
    id_column: ColumnKey | None = None,
    ids_path: str | Path | None = None,
) -> Vectors:
    """Read word2vec text or binary, a table, npy, npz, safetensors, bare float32, or a folder of parts.

    `id_column` is a table's column of ids, or "none"; it is found if left out. `ids_path` is a file with
    one id a line or a table of them, for vectors that have none of their own.
    """
    layout = VectorOptions.of(options)
    if layout.first_id is not None and ids_path:
        raise InputError(f"{path}: both `ids` and `first_id` name the rows. Leave one out.")
    if layout.ids_column is not None and not ids_path:
        raise InputError("`ids_column` (--ids-column) is a column of the file `ids` (--ids). Give that too.")
    parts = [_read_file(file, layout, id_column) for file in existing_tables([path], layout)]
    vectors = replace(
        parts[0] if len(parts) == 1 else _joined(parts, path), side=layout.side, trusted=layout.trust_ids
    )
    vectors = with_bits_settled(vectors, layout.packed_bits)
    if ids_path is not None:
        return with_ids_from(vectors, ids_path, options.encoding, layout.ids_column)
    return _numbered(vectors, layout.first_id)


def with_ids_from(
    vectors: Vectors, path: str | Path, encoding: str, column: ColumnKey | None = None
) -> Vectors:
    return with_ids(vectors, read_ids(existing_file(path), encoding, len(vectors.values), column), str(path))


def may_hold_several(path: str | Path, options: TableOptions) -> bool:
    """Whether `array` could choose anything: in a file of named arrays, or a table that may have several."""
    file = existing_files([path])[0]
    start = first_bytes(file, 1 << 12)
    if kind := binary_format(start)[0]:
        return kind != NUMPY
    return table_format(file, options) != "csv" or not re.match(rb"\d+ \d+\s", start)


def _read_file(path: Path | RawTable, options: VectorOptions, id_column: ColumnKey | None) -> Vectors:
    if options.where:
        raise InputError("`where` chooses among a dataset's rows, not among vectors. Leave it out.")
    if isinstance(path, RawTable):
        return table_vectors(path, options, id_column)
    suffix, vectors = format_suffix(path), None
    holds_arrays = binary_format(first_bytes(path))[0] in (NUMPY, SAFETENSORS)
    if holds_arrays or (suffix in (".npy", ".npz") and options.format is None):
        vectors = _read_arrays(path, options)
    elif options.raw_dimensions:
        vectors = read_raw(path, options.raw_dimensions)
    elif table_format(path, options) == "csv":
        refuse_raw(path)
        if options.header is not False:
            vectors = read_word2vec(path, options, binary_suffix=suffix == ".bin")
    return vectors or read_vector_table(path, options, id_column)


def _joined(parts: list[Vectors], folder: str | Path) -> Vectors:
    ids = [part.ids for part in parts if part.ids is not None]
    if len(ids) < len(parts) or len({part.values.shape[1] for part in parts}) > 1:
        raise InputError(f"{folder}: its files are not the parts of one table with ids. Name one of them.")
    values = np.concatenate([part.values for part in parts])
    return checked_vectors(values, np.concatenate(ids), str(folder), parts[0].notes)


def _numbered(vectors: Vectors, first_id: int | None) -> Vectors:
    if first_id is None or vectors.ids is not None:
        return vectors
    return with_ids(vectors, range(first_id, first_id + len(vectors.values)), "`first_id`")


def _read_arrays(path: Path, options: VectorOptions) -> Vectors:
    arrays = load_arrays(path)
    if {"format", "shape", "data"} <= arrays.keys():
        raise InputError(
            f"{path} is a sparse matrix, not vectors. Give the graph or the rows before the vectors. "
            "If these are the vectors, save their `toarray()` with np.save."
        )
    sides = model_sides(arrays)
    if options.array is None and options.side == "both" and sides:
        parts = {side: _array_vectors(arrays, name, path) for side, name in sides.items()}
        return both_sides({side: _numbered(part, options.first_id) for side, part in parts.items()})
    matrices = [name for name, array in arrays.items() if array.ndim == 2 or not name]
    chosen = None if "" in arrays else options.array or sides.get(options.side or "")
    found = [chosen] if chosen else [name for name in _VECTOR_NAMES if name in arrays][:1] or matrices
    if len(found) != 1 or found[0] not in arrays:
        sizes = ", ".join(f"{name} ({len(arrays[name]):,} rows)" for name in matrices[:10])
        raise InputError(
            f"{path}: cannot tell which array is the vectors: {sizes or listed(arrays, 10)}.\n"
            + (
                f"Choose the items' with `array` (--array {sides['item']}). For a two-sided graph, "
                "set `side` (--side) to user, item or both. To evaluate the model as it is served, "
                "give the same file as --users."
                if sides
                else "Set `array` (--array) to its name, and give the graph before the vectors."
            )
        )
    return _array_vectors(arrays, found[0], path)


def _array_vectors(arrays: dict[str, np.ndarray], name: str, path: Path) -> Vectors:
    values, sides = arrays[name], model_sides(arrays)
    # The other side's arrays may be as long, but are not these rows' ids.
    others = tuple(side for side in sides if name in sides.values() and sides[side] != name)
    rest = {key: array for key, array in arrays.items() if key != name and not key.startswith(others)}
    ids = _id_array(rest, values.shape[:1], path)
    is_own = "format_version" in arrays and values.ndim == 2 and values.dtype.kind == "f"
    if is_own and ids is not None and len(ids) == len(values):
        beside = arrays if name == "vectors" else {}  # the extra rows belong to that array alone
        own = stored_vectors(beside | {"vectors": values, "ids": ids}, str(path))
        return replace(own, ids=checked_vectors(own.values, own.ids, own.source).ids)
    return checked_vectors(values, ids, str(path))


def _id_array(arrays: dict[str, np.ndarray], shape: tuple[int, ...], path: Path) -> np.ndarray | None:
    if "ids" in arrays:
        return np.atleast_1d(arrays["ids"])
    fitting = [name for name, array in arrays.items() if array.shape == shape and array.dtype.kind in "USiu"]
    usual = ID_NAMES | {"userid", "itemid"}
    named = [name for name in fitting if bare_name(name).removesuffix("s") in usual]
    found = named or [name for name in fitting if len(np.unique(arrays[name])) * 2 > shape[0]]
    if len(found) > 1 or (found and not named and arrays[found[0]].dtype.kind in "iu"):
        raise InputError(f"{path}: cannot tell whether {listed(found)} holds the ids. Save those as `ids`.")
    return arrays[found[0]] if found else None

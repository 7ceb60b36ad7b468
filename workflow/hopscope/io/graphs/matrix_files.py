"""Files that hold a matrix: SciPy's, NumPy's, MATLAB's and Matrix Market."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import listed
from hopscope.io.arrays import load_arrays
from hopscope.io.files import format_suffix, open_bytes, open_seekable, parsing
from hopscope.io.graphs.matrices import check_size, is_edge_index

MATRIX_SUFFIXES = (".mtx", ".mm", ".mat", ".npz", ".npy")
_MATLAB_NAMES = ("network", "A", "adjacency", "adj")


def read_matrix(path: Path, kind: str, bipartite: bool) -> tuple[Any, dict[str, np.ndarray]]:
    """The matrix or edge_index, and the arrays that were stored with it."""
    if kind == ".mat":
        return _read_matlab(path, bipartite), {}
    if kind in (".mtx", ".mm"):
        return _read_matrix_market(path, bipartite), {}
    arrays = load_arrays(path)
    if "" in arrays or is_edge_index(arrays.get("edge_index")):
        return arrays.get("", arrays.get("edge_index")), arrays
    if not {"format", "shape", "data"} <= arrays.keys():
        raise InputError(
            f"{path} is not a sparse matrix: it holds {listed(arrays, 10)}.\n"
            "Save the graph with scipy.sparse.save_npz, and give it before the vectors."
        )
    with open_seekable(path) as stream, parsing(path, "a SciPy sparse matrix"):
        shape = arrays["shape"].tolist()
        check_size([sum(shape)] * 2 if bipartite else shape, arrays["data"].size, str(path))
        return _validated(sparse.load_npz(stream)), arrays


def read_variables(path: Path) -> dict[str, Any]:
    """The arrays and matrices of a file by their names. A file that holds one alone calls it ""."""
    import scipy.io

    if (kind := format_suffix(path)) != ".mat":
        arrays = load_arrays(path) if kind in (".npy", ".npz") else {}
        return arrays if arrays and "format" not in arrays else {"": read_matrix(path, kind, True)[0]}
    with open_seekable(path) as stream, parsing(path, "a MATLAB file up to version 7 (save -v7)"):
        variables = scipy.io.loadmat(stream, simplify_cells=True)
        variables |= variables.pop("Problem", {})  # the SuiteSparse collection wraps its matrix in a struct
        return {name: _validated(value) for name, value in variables.items() if hasattr(value, "shape")}


def _validated(matrix: Any) -> Any:
    """The matrix, once its stored indices are checked. SciPy would crash on damaged ones."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _read_matrix_market(path: Path, bipartite: bool) -> Any:
    import scipy.io

    with open_bytes(path) as stream:
        content = stream.read().removeprefix(b"\xef\xbb\xbf")
    # Network Repository's files start with one percent sign too few.
    content = b"%%" + content.lstrip(b"%").replace(b"\r\n", b"\n").replace(b"\r", b"\n").rstrip() + b"\n"
    with parsing(path, "Matrix Market"):
        rows, columns, entries, _, field, _ = scipy.io.mminfo(io.BytesIO(content))
        check_size([rows + columns] * 2 if bipartite else (rows, columns), entries, str(path))
        # SciPy stops at the first character that does not fit, and would read 1,5 as 1.
        stray = re.compile(rb"[^-+0-9\s]" if field == "integer" else rb"[^-+0-9.eE\s]")
        if found := stray.search(content, content.find(b"\n", content.rfind(b"\n%") + 1)):
            line = content.count(b"\n", 0, found.start()) + 1
            raise InputError(
                f"{path}, line {line}: the entry is not a finite number of the declared type, {field}.\n"
                "Correct it; a fraction needs the type real and a decimal point."
            )
        return scipy.io.mmread(io.BytesIO(content), spmatrix=False)


def _read_matlab(path: Path, bipartite: bool) -> Any:
    variables = read_variables(path)
    square = [
        name for name, one in variables.items() if one.ndim == 2 and (bipartite or len(set(one.shape)) == 1)
    ]
    found = [name for name in _MATLAB_NAMES if name in square][:1] or square
    if len(found) != 1:
        raise InputError(
            f"{path} holds {len(found)} square matrices; its variables are {listed(variables, 10)}.\n"
            "Save the adjacency matrix under the name `network`."
        )
    return variables[found[0]]

"""What the keyword `ids` names: the rows of vectors that have none, or the rows of a bare matrix."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import id_array, is_numbering, listed
from hopscope.core.network import Network
from hopscope.core.vectors import Vectors
from hopscope.io.graphs.matrices import is_edge_index
from hopscope.io.graphs.objects import as_network
from hopscope.io.vectors.row_ids import as_row_map, with_ids

_NAME_FIRST = "name them first, with hopscope.proximities(matrix, ids=...), and score that."


def named_inputs(
    graph: object, found: dict[str, Vectors], ids: Iterable[object], bipartite: bool | None = None
) -> tuple[Network, dict[str, Vectors]]:
    nameless = [name for name, vectors in found.items() if vectors.ids is None]
    if nameless and as_row_map(ids, len(found[nameless[0]].values), "`ids`") is not None:
        named = {name: with_ids(found[name], ids, "`ids`") for name in nameless}
        rows = named[nameless[0]].ids
        if not _is_matrix(graph, bipartite) or rows is None or len(rows) < len(found[nameless[0]].values):
            return as_network(graph, bipartite=bipartite), found | named
        ids = rows
    names = id_array(ids)
    notes: tuple[str, ...] = ()
    if (
        _is_matrix(graph, bipartite)
        and (len(names),) == getattr(graph, "shape", ())[:1]
        and not is_edge_index(graph)
    ):
        if _names_the_matrix(names.tolist(), found.values()):
            return as_network(graph, ids=names), found
        if not _in_number_order(names.tolist()):
            notes = (
                "`ids` was read as the matrix row that each vector is for. "
                f"If it names the rows, {_NAME_FIRST}",
            )
    for name, vectors in found.items():
        if vectors.ids is None or len(found) == 1:
            found[name] = replace(with_ids(vectors, names, "`ids`"), notes=(*vectors.notes, *notes))
    return as_network(graph, bipartite=bipartite), found


def _is_matrix(graph: object, bipartite: bool | None) -> bool:
    return (isinstance(graph, np.ndarray) or sparse.issparse(graph)) and not bipartite


def _names_the_matrix(names: list[str], embeddings: Iterable[Vectors]) -> bool:
    """Whether the ids name the matrix's rows, and do not just say which row each vector is for."""
    if all(vectors.ids is not None and vectors.ids.tolist() != names for vectors in embeddings):
        return True
    in_text_order = names == sorted(names)  # as in a run's own files
    if is_numbering(names):
        ambiguous = in_text_order and not _in_number_order(names)
    else:
        ambiguous = is_numbering(names, start=1) and not (in_text_order or _in_number_order(names))
    if ambiguous:
        raise InputError(
            f"`ids` ({listed(names)}) could name the matrix's rows in that order, or be their numbers.\n"
            f"To settle it, {_NAME_FIRST}"
        )
    return not is_numbering(names)


def _in_number_order(names: list[str]) -> bool:
    return names == sorted(names, key=lambda name: (len(name), name))

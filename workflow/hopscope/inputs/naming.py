"""What the keyword `ids` names when the graph is a bare matrix: the vectors' rows, or the matrix's too."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from hopscope.errors import InputError
from hopscope.inputs.ids import id_array, is_numbering, listed


def names_the_matrix(graph: object, ids: Iterable[object] | None) -> bool:
    """Ids that are the matrix's row numbers say which row each vector is for. Any others are its names."""
    if ids is None or not (isinstance(graph, np.ndarray) or sparse.issparse(graph)):
        return False
    names = id_array(ids).tolist()
    if (len(names),) != getattr(graph, "shape", ())[:1]:
        return False
    in_text_order = names == sorted(names)  # as in a run's own files
    in_number_order = names == sorted(names, key=lambda name: (len(name), name))
    if is_numbering(names):
        ambiguous = in_text_order and not in_number_order
    else:
        ambiguous = is_numbering(names, start=1) and not (in_text_order or in_number_order)
    if ambiguous:
        raise InputError(
            f"`ids` ({listed(names)}) could name the matrix's rows in that order, or be their numbers.\n"
            "Name the rows first, with hopscope.proximities(matrix, ids=...), and score that."
        )
    return not is_numbering(names)

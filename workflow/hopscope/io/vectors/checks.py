"""The checks that all vectors go through."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, id_array, listed, require_distinct
from hopscope.core.vectors import Vectors


def checked_vectors(
    values: Any, ids: Iterable[object] | None, source: str, notes: tuple[str, ...] = ()
) -> Vectors:
    array = _real_matrix(values, source)
    names = None if ids is None else id_array(ids)
    if names is not None:
        if len(names) != len(array):
            raise InputError(f"{source}: there are {len(array):,} vectors but {len(names):,} ids.")
        require_distinct(names, source)
    broken = np.flatnonzero(~np.isfinite(array).all(axis=1))
    if broken.size:
        which = f"row {listed(broken)} (from 0)" if names is None else f"id {listed(names[broken])}"
        raise InputError(
            f"{source}: {counted(broken.size, 'vector holds', 'vectors hold')} NaN, infinite or missing "
            f"values, at {which}.\nTrain again, or remove those rows; `allow_missing` (--allow-missing) "
            "then scores the rest."
        )
    return Vectors(array, names, source, notes)


def _real_matrix(values: Any, source: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(f"the values are of type {array.dtype}")
        array = array.astype(
            np.float32 if array.dtype in (np.float16, np.float32) else np.float64, copy=False
        )
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{source}: every vector must be real numbers, all of one length ({error})."
        ) from None
    if array.ndim != 2 or not array.size:
        raise InputError(f"{source}: the shape is {array.shape}, but must be (nodes, dimensions).")
    return np.where(values.mask, np.nan, array) if isinstance(values, np.ma.MaskedArray) else array

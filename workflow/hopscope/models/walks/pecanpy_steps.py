"""Walks by PecanPy's own step functions, for `walker: pecanpy`. `steps` has the same three functions.

PecanPy's `simulate_walks` compiles afresh for every graph, returns lists of strings and reseeds NumPy's
global generator. The loops here call the same step functions with the same random numbers.

PecanPy imports nptyping, which needs names that NumPy 2 removed. It uses nptyping only in annotations, so a
stand-in serves for the length of the import.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from hopscope.core.compute import kernel


class _Annotation:
    def __class_getitem__(cls, item: object) -> type:
        return cls


def _import_pecanpy() -> Any:
    stand_in = ModuleType("nptyping")
    vars(stand_in).update(
        dict.fromkeys(["Bool", "Float32", "NDArray", "Shape", "UInt32", "UInt64"], _Annotation)
    )
    sys.modules.setdefault("nptyping", stand_in)
    try:
        return import_module("pecanpy.pecanpy")
    finally:
        if sys.modules["nptyping"] is stand_in:
            del sys.modules["nptyping"]


pecanpy = _import_pecanpy()
alias_setup = pecanpy.alias_setup
alias_draw = pecanpy.alias_draw
first_order_probabilities = pecanpy.PreCompFirstOrder.get_normalized_probs_first_order
second_order_probabilities = pecanpy.SparseOTF.get_normalized_probs


@kernel
def alias_tables(
    weights: np.ndarray, indices: np.ndarray, indptr: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    aliases = np.empty(len(weights), np.uint32)
    thresholds = np.empty(len(weights), np.float32)
    for node in range(len(indptr) - 1):
        first = indptr[node]
        alias, threshold = alias_setup(first_order_probabilities(weights, indices, indptr, node))
        for edge in range(len(alias)):
            aliases[first + edge], thresholds[first + edge] = alias[edge], threshold[edge]
    return aliases, thresholds


@kernel
def extend_unbiased(
    walks: np.ndarray, indices: np.ndarray, indptr: np.ndarray, aliases: np.ndarray, thresholds: np.ndarray
) -> None:
    for walk in walks:
        for step in range(1, len(walk)):
            first, last = indptr[walk[step - 1]], indptr[walk[step - 1] + 1]
            walk[step] = indices[first + alias_draw(aliases[first:last], thresholds[first:last])]


@kernel
def extend_biased(
    walks: np.ndarray, weights: np.ndarray, indices: np.ndarray, indptr: np.ndarray, p: float, q: float
) -> None:
    for walk in walks:
        for step in range(1, len(walk)):
            here = walk[step - 1]
            if step == 1:
                chances = first_order_probabilities(weights, indices, indptr, here)
            else:
                chances = second_order_probabilities(
                    weights, indices, indptr, p, q, here, walk[step - 2], None
                )
            walk[step] = indices[indptr[here] + choose(chances, np.random.random())]  # noqa: NPY002


@kernel
def choose(chances: np.ndarray, uniform: float) -> int:
    """The position at which the running total reaches `uniform`; the last, if rounding leaves it short."""
    total = 0.0
    for position in range(len(chances) - 1):
        total += chances[position]
        if total >= uniform:
            return position
    return len(chances) - 1

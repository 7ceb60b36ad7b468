"""A pair's classes in all three orders, as one byte.

A pair of P is in no other order, and a pair of S may be in H too. So a pair outside P has the code
5·(its class in S) + (its class in H), and a pair of P has 24 + (its class in P).
"""

import numpy as np

from hopscope.proximity.settings import CLASSES

P_OFFSET = 24
UNRELATED = 0
SELF = 29
CODES = 30
NOT_COUNTED = -1


def class_table(*, unconnected_control: bool = False) -> np.ndarray:
    """`table[order, code]` is the class, or NOT_COUNTED for pairs in none of that order's five."""
    code = np.arange(CODES)
    in_p = code > P_OFFSET
    table = np.where(in_p, [0 * code, code - P_OFFSET, 0 * code], [code // CLASSES, 0 * code, code % CLASSES])
    if unconnected_control:
        table[(table == 0) & (code != UNRELATED)] = NOT_COUNTED
    table[:, SELF] = NOT_COUNTED
    return table

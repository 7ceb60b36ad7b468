"""A pair's relation: the first order that it appears in, and its class there."""

import numpy as np

from hopscope.proximity.codes import class_table
from hopscope.proximity.settings import CLASSES, ORDERS

RELATIONS = ("direct", "shared", "higher", "unrelated")  # the first three are the orders S, P and H
WORDING = {
    "direct": "directly linked",
    "shared": "sharing neighbours",
    "higher": "related at higher order only",
    "unrelated": "unrelated",
}
STRENGTHS = CLASSES - 1
UNRELATED_OUTCOME = len(ORDERS) * STRENGTHS
OUTCOMES = UNRELATED_OUTCOME + 1
RELATION_OF_OUTCOME = np.arange(OUTCOMES) // STRENGTHS


def outcome_of_code() -> np.ndarray:
    """Each code's outcome. They number S's W1 to W4, then P's, then H's, then the unrelated pairs."""
    table = class_table()
    order, strength = (table > 0).argmax(axis=0), table[(table > 0).argmax(axis=0), np.arange(table.shape[1])]
    return np.where(strength > 0, order * STRENGTHS + strength - 1, UNRELATED_OUTCOME)

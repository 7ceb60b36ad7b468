"""Drawing targets, and members of each of their classes."""

from collections.abc import Iterator

import numpy as np

from hopscope.core.compute import kernel
from hopscope.models.ordinal.params import MEMBERS
from hopscope.proximity.classes import Proximities
from hopscope.proximity.codes import CODES, NOT_COUNTED, class_table
from hopscope.proximity.passes import classifier
from hopscope.proximity.settings import CLASSES, ORDERS


def batches(
    classes: Proximities, steps: int, size: int, random: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The batch of each step: targets, and their `class_members`.

    Targets come from all nodes even where the classes hold a sample. Vectors fitted to the sample would
    score far higher on it than on the other nodes.
    """
    nodes, table = len(classes.network.ids), ranked_classes()
    codes_of = classifier(classes, seed=0) if classes.sampled else classes.codes.__getitem__
    for _ in range(steps):
        targets = random.choice(nodes, min(size, nodes), replace=False)
        draws = random.random((len(targets), len(ORDERS), CLASSES, MEMBERS))
        yield targets, class_members(np.ascontiguousarray(codes_of(targets)), table, draws)


def ranked_classes() -> np.ndarray:
    """A `class_table` whose controls leave out the pairs of closer orders, which should not lie far."""
    table = class_table()
    in_closer_order = np.cumsum(table > 0, axis=0) > 0
    return np.where((table == 0) & in_closer_order, NOT_COUNTED, table)


@kernel
def class_members(codes: np.ndarray, table: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """A node of that target, order and class for each of the uniform `draws`, or -1 for an empty class.

    `draws` is targets × orders × classes × members, and `table` is a `class_table`.
    """
    members = np.full(draws.shape, -1, np.int64)
    by_code = np.empty(codes.shape[1], np.int32)
    for target, row in enumerate(codes):
        counts = np.zeros(CODES, np.int64)
        for code in row:
            counts[code] += 1
        starts = np.cumsum(counts)
        for node, code in enumerate(row):
            starts[code] -= 1
            by_code[starts[code]] = node
        for order in range(len(table)):
            for strength in range(CLASSES):
                own = np.flatnonzero(table[order] == strength)
                size = counts[own].sum()
                for member, draw in enumerate(draws[target, order, strength]):
                    place = int(draw * size)
                    for code in own:
                        if place < counts[code]:
                            members[target, order, strength, member] = by_code[starts[code] + place]
                            break
                        place -= counts[code]
    return members

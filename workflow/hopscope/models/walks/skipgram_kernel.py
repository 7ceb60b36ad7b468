"""Skip-gram's update with negative sampling, in explicit vector instructions.

A window is cut into teams of adjacent nodes. A team shares one draw of negatives, read once for all.
Each draw serves several teams, far enough apart to be unrelated and close enough for its rows to stay cached.
"""

from typing import Any

import numpy as np

from hopscope.core.compute import kernel
from hopscope.core.lanes import LANES, ROW_MULTIPLE, fma, fold, load, prefetch, repeat, store

GROUP = 6  # targets handled at once: the centre and the default five negatives
TEAM = 3  # few enough nodes for their steps to stay in registers
DRAW_LAG = 23  # tokens between two uses of a draw
PRODUCT_LIMIT = 6  # gensim skips a pair whose product is this far from 0, which tells in long training


@kernel
def train_on_walks(
    nodes: np.ndarray,
    contexts: np.ndarray,
    walks: np.ndarray,
    reaches: np.ndarray,
    negatives: np.ndarray,
    rates: np.ndarray,
) -> None:
    """Update both float32 matrices in place. Their rows are contiguous, and a multiple of ROW_MULTIPLE wide.

    The nodes within reaches[w, i] steps of walks[w, i] learn, at rates[w], to predict that centre and not
    their negatives. `negatives` has a row per token; team t takes the one t × DRAW_LAG tokens back.
    """
    width, length, (tokens, draws) = nodes.shape[1], walks.shape[1], negatives.shape
    window = np.empty(length + TEAM, np.int64)  # rows are kept as offsets into the matrices
    targets = np.empty((length, GROUP), np.int64)
    steps = np.empty((length + TEAM + LANES, GROUP), np.float32)  # with room for a whole register
    flat_steps = steps.reshape(-1)
    for token in range(tokens):
        w, i = divmod(token, length)
        size = 0
        for j in range(max(0, i - reaches[w, i]), min(length, i + reaches[w, i] + 1)):
            if j != i:
                window[size] = walks[w, j] * width
                size += 1
        for j in range(TEAM - 1):  # stand-ins, which learn nothing, fill up the last team
            window[size + j] = window[0]
        _fetch_row(contexts, walks[w, min(i + 1, length - 1)] * width)
        _fetch_row(nodes, walks[min(w + 1, len(walks) - 1), i] * width)
        for k in range(draws):
            _fetch_row(contexts, negatives[min(token + 1, tokens - 1), k] * width)

        centre, rate = walks[w, i] * width, np.float32(rates[w])
        for first in range(0, draws + 1, GROUP):
            for team in range(-(-size // TEAM)):
                draw = (token - team * DRAW_LAG) % tokens
                for k in range(GROUP):
                    is_negative = 0 < first + k <= draws
                    targets[team, k] = negatives[draw, first + k - 1] * width if is_negative else centre
            _write_products(nodes, contexts, window, size, targets, steps)
            _apply_sigmoid(flat_steps, size * GROUP)
            for j in range(size):
                positive = (np.float32(1) - steps[j, 0]) * rate if steps[j, 0] > 0 else np.float32(0)
                for k in range(GROUP):  # spare places, and negatives that are the centre, learn nothing
                    steps[j, k] *= -rate if targets[j // TEAM, k] != centre else np.float32(0)
                if first == 0:
                    steps[j, 0] = positive
            for at in range(size * GROUP, (size + TEAM - 1) * GROUP):
                flat_steps[at] = 0
            _apply_steps(nodes, contexts, window, size, targets, steps)


@kernel
def _fetch_row(matrix: np.ndarray, row: int) -> None:
    for column in range(0, matrix.shape[1], ROW_MULTIPLE):
        prefetch(matrix, row + column)


@kernel
def _write_products(
    nodes: np.ndarray,
    contexts: np.ndarray,
    window: np.ndarray,
    size: int,
    targets: np.ndarray,
    products: np.ndarray,
) -> None:
    for j in range(size):
        team = j // TEAM
        t0, t1, t2 = targets[team, 0], targets[team, 1], targets[team, 2]
        t3, t4, t5 = targets[team, 3], targets[team, 4], targets[team, 5]
        s0 = s1 = s2 = s3 = s4 = s5 = repeat(0)
        for column in range(0, nodes.shape[1], LANES):
            node = load(nodes, window[j] + column)
            s0 = fma(node, load(contexts, t0 + column), s0)
            s1 = fma(node, load(contexts, t1 + column), s1)
            s2 = fma(node, load(contexts, t2 + column), s2)
            s3 = fma(node, load(contexts, t3 + column), s3)
            s4 = fma(node, load(contexts, t4 + column), s4)
            s5 = fma(node, load(contexts, t5 + column), s5)
        last = fold(s4, s5)
        totals = fold(fold(fold(s0, s1), fold(s2, s3)), fold(last, last))
        store(products, j * GROUP, fold(totals, totals) if LANES == 16 else totals)


@kernel
def _apply_sigmoid(values: np.ndarray, count: int) -> None:
    """Replace values by their sigmoid, to within 1e-5, and by 0 from PRODUCT_LIMIT outwards.

    exp(-x) is a short series for exp(-x/32), squared five times, which vectorises.
    """
    one, limit = np.float32(1), np.float32(PRODUCT_LIMIT)
    for at in range(count):
        x = min(max(values[at], -limit), limit) * np.float32(-1 / 32)
        power = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
        for _ in range(5):
            power *= power
        chance = one / (one + power)
        values[at] = chance if abs(values[at]) < limit else np.float32(0)


@kernel
def _apply_steps(
    nodes: np.ndarray,
    contexts: np.ndarray,
    window: np.ndarray,
    size: int,
    targets: np.ndarray,
    steps: np.ndarray,
) -> None:
    zero, one = repeat(0), repeat(1)
    for team in range(-(-size // TEAM)):
        j = team * TEAM
        a, b, c = window[j], window[j + 1], window[j + 2]
        # Tuples stay in registers, where arrays would be read again after every store.
        rows, a_steps = _six(targets, team), _six(steps, j)
        b_steps, c_steps = _six(steps, j + 1), _six(steps, j + 2)
        for column in range(0, nodes.shape[1], LANES):
            a_now, b_now, c_now = load(nodes, a + column), load(nodes, b + column), load(nodes, c + column)
            a_change = b_change = c_change = zero
            for k in range(GROUP):
                a_step, b_step, c_step = repeat(a_steps[k]), repeat(b_steps[k]), repeat(c_steps[k])
                target = load(contexts, rows[k] + column)
                # Each node sees the target as the one before left it. If all saw the same, contexts would
                # slowly grow at the nodes' expense, which changes the nodes' distances.
                a_change, target = fma(a_step, target, a_change), fma(a_step, a_now, target)
                b_change, target = fma(b_step, target, b_change), fma(b_step, b_now, target)
                c_change, target = fma(c_step, target, c_change), fma(c_step, c_now, target)
                store(contexts, rows[k] + column, target)
            # Added to what is stored now, because a walk may return to a node.
            for row, change in ((a, a_change), (b, b_change), (c, c_change)):
                store(nodes, row + column, fma(one, change, load(nodes, row + column)))


@kernel
def _six(matrix: np.ndarray, row: int) -> tuple[Any, ...]:
    return matrix[row, 0], matrix[row, 1], matrix[row, 2], matrix[row, 3], matrix[row, 4], matrix[row, 5]

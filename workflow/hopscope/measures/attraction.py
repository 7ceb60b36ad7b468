"""The attraction δ̇ of every target to each of its 15 neighbourhoods."""

from dataclasses import dataclass

import numpy as np

from hopscope.core.compute import kernel, map_in_threads
from hopscope.measures.distances import Distances
from hopscope.measures.settings import ScoreSettings
from hopscope.measures.sigmoid import sigmoid_areas
from hopscope.proximity.classes import Proximities
from hopscope.proximity.codes import CODES, SELF, class_table
from hopscope.proximity.settings import CLASSES, ORDERS

MAX_WINDOWS = 256
# A distance on a window's edge belongs outside it. This share of the span absorbs float32 rounding.
_EDGE_TOLERANCE = 1e-6
# The weakest class that is ranked, per order. The controls of P and H hold pairs of closer orders.
WEAKEST_RANKED = (0, 1, 1)


@dataclass(frozen=True)
class Attraction:
    values: np.ndarray  # targets × orders × classes; NaN where there are too few neighbours
    neighbours: np.ndarray  # the same shape
    placement: np.ndarray  # targets × orders, from −1 to 1; NaN with fewer than two classes
    null: np.ndarray  # the area δ̃ of the targets' pairs with all nodes


def attraction(
    classes: Proximities,
    distances: Distances,
    span: tuple[float, float],
    settings: ScoreSettings,
    null: np.ndarray | None = None,
) -> Attraction:
    """The attraction and placement of the targets. Those that are no uniform sample take one's `null`."""
    nodes = len(classes.network.ids)
    windows = min(nodes, MAX_WINDOWS)
    x = -6 + 12 * np.arange(1, windows + 1) / windows - 12 / nodes
    width = span[1] - span[0]
    origin, scale = np.float32(span[0] - _EDGE_TOLERANCE * width), np.float32(windows / width)
    table = class_table(unconnected_control=settings.control == "unconnected")
    fewest = settings.fewest_neighbours(nodes)

    shape = (len(classes.targets), len(ORDERS), CLASSES)
    areas, neighbours = np.empty(shape), np.empty(shape, np.int32)
    placement, own_nulls = np.empty(shape[:2]), np.empty((shape[0], 1, 1))

    def fit_block(block: slice) -> np.ndarray:
        rows = distances.from_rows(classes.targets[block])
        by_class, overall = _count_windows(rows, classes.codes[block], table, origin, scale, windows)
        areas[block] = sigmoid_areas(by_class.reshape(-1, windows + 1), x, fewest).reshape(-1, *shape[1:])
        _measure_placement(by_class, neighbours[block], placement[block])
        if settings.null_model == "per-node":
            own_nulls[block, 0, 0] = sigmoid_areas(overall, x, 1)
        return overall.sum(axis=0, dtype=np.int64)

    all_pairs = np.sum(list(map_in_threads(fit_block, distances.blocks(shape[0]))), axis=0)
    null = sigmoid_areas(_as_curve(all_pairs), x, 1) if null is None else null
    values = np.log2(areas / (own_nulls if settings.null_model == "per-node" else null))
    return Attraction(values, neighbours, placement, null)


def _as_curve(counts: np.ndarray) -> np.ndarray:
    """Scale counts into int32 if they outgrow it, so that one compiled fit serves every curve."""
    return np.rint(counts * min(1, 2**30 / counts.sum())).astype(np.int32)[None]


@kernel
def _count_windows(
    distances: np.ndarray,
    codes: np.ndarray,
    table: np.ndarray,
    origin: np.float32,
    scale: np.float32,
    windows: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The number of nodes that each window is the first to hold, per target: by class, and overall."""
    targets, nodes = distances.shape
    bins = windows + 1
    by_class = np.zeros((targets, len(table), CLASSES, bins), np.int32)
    overall = np.zeros((targets, bins), np.int32)
    by_code, cells = np.empty(CODES * bins, np.int32), np.empty(nodes, np.uint16)
    last = np.float32(windows)
    for target in range(targets):
        row, row_codes = distances[target], codes[target]
        for node in range(nodes):  # apart from the counting, so that it vectorises
            window = min(max((row[node] - origin) * scale, np.float32(0)), last)
            cells[node] = np.int32(row_codes[node]) * np.int32(bins) + np.int32(window)
        by_code[:] = 0
        for cell in cells:
            by_code[cell] += 1
        for code in range(SELF):
            counts = by_code[code * bins : (code + 1) * bins]
            if _add_counts(counts, overall[target]):
                for order in range(len(table)):
                    if table[order, code] >= 0:
                        _add_counts(counts, by_class[target, order, table[order, code]])
    return by_class, overall


@kernel
def _add_counts(counts: np.ndarray, totals: np.ndarray) -> bool:
    """Add `counts` to `totals`, and tell whether there were any."""
    seen = np.int32(0)
    for i in range(len(counts)):
        totals[i] += counts[i]
        seen |= counts[i]
    return bool(seen != 0)


@kernel
def _measure_placement(by_class: np.ndarray, neighbours: np.ndarray, placement: np.ndarray) -> None:
    """Each target's placement: Cliff's delta of closeness, stronger class against weaker, averaged."""
    targets, orders, _, bins = by_class.shape
    # Summed over the weaker classes: the share beyond a window minus the share before it.
    lead = np.empty(bins)
    for target in range(targets):
        for order in range(orders):
            lead[:] = 0
            total, weaker, comparisons = 0.0, 0, 0
            for strength in range(CLASSES):
                counts = by_class[target, order, strength]
                size = neighbours[target, order, strength] = counts.sum()
                if size == 0 or strength < WEAKEST_RANKED[order]:
                    continue
                share, balance, wins = 1 / size, size, 0.0
                for i in range(bins):
                    wins += counts[i] * lead[i]
                for i in range(bins):
                    lead[i] += (balance - counts[i]) * share
                    balance -= 2 * counts[i]
                total += wins * share
                comparisons += weaker
                weaker += 1
            placement[target, order] = total / comparisons if comparisons else np.nan

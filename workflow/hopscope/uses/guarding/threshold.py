"""The largest distance within which a given share of pairs is related."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from hopscope.core.compute import kernel, map_in_threads, slices
from hopscope.measures.distances import Distances, distances_of
from hopscope.uses.guarding.settings import ThresholdSettings

SLACK = 0.03  # how far the held-out precision may fall short before a distance is withheld
_Z = 2  # standard errors
_FOLDS = 32
_PROBED_PAIRS = 100_000
_QUANTILES = 500
_GRID_CELLS = 2**14
_FITTED, _HELD_OUT = 0, 1


@dataclass(frozen=True)
class Cutoff:
    """A distance, and what holds for the pairs within it."""

    distance: float
    precision: float  # this and the next two are measured on the held-out pairs
    recall: float
    pairs: int
    node_share: float  # of the items with a vector, those that have another within the distance


@dataclass(frozen=True)
class Search:
    found: Cutoff | None  # the largest that the fitted pairs support, whether or not it is `verified`
    best: Cutoff  # the one whose precision has the highest lower bound
    verified: bool
    base_rate: float  # the share of all pairs that is related
    targets: int


def find_threshold(
    adjacency: sparse.csr_array, vectors: np.ndarray, counted: np.ndarray, settings: ThresholdSettings
) -> Search:
    """Fit on a random half of the pairs, and measure on the other half.

    `vectors` has a row per node, NaN for a node without one, then a row per item outside the graph.
    Nothing shows such an item to be related to any other, so its pairs count as unrelated. Only pairs
    of the rows that `counted` marks are looked at.
    """
    random = np.random.default_rng([settings.seed, 3])
    has_vector = ~np.isnan(vectors[:, 0])
    distances = distances_of(
        np.where(has_vector[:, None], vectors, vectors[has_vector.argmax()]), settings.distance
    )
    targets = random.permutation(np.flatnonzero(counted))[: settings.target_count(counted.sum())]
    distances.span(np.sort(targets[:32]))  # refuses vectors whose distances are all the same
    candidates = _candidates(adjacency, distances, has_vector, random)
    counts, nearest = _count(adjacency, distances, has_vector, counted, targets, candidates, settings)

    within = counts.cumsum(axis=2)  # folds × halves × candidates, and all pairs last × (pairs, related)
    pairs, related = within.sum(axis=0)[_HELD_OUT].T

    def cutoff(index: int) -> Cutoff:
        return Cutoff(
            distance=float(candidates[index]),
            precision=float(related[index] / (pairs[index] or np.nan)),
            recall=float(related[index] / (related[-1] or np.nan)),
            pairs=int(pairs[index]),
            node_share=float(np.mean(nearest[has_vector[targets]] <= index)),
        )

    bounds = _lower_bounds(within[:, _FITTED, :-1], unsampled_share=1 - len(targets) / counted.sum())
    supported = np.flatnonzero(bounds >= settings.precision)
    found = cutoff(supported[-1]) if len(supported) else None
    verified = found is not None and found.precision >= settings.precision - SLACK
    all_pairs, all_related = counts.sum(axis=(0, 1, 2))
    return Search(found, cutoff(int(bounds.argmax())), verified, float(all_related / all_pairs), len(targets))


def random_sides(items: int, seed: int) -> np.ndarray:
    """A pair is held out if its items' sides differ or, where targets are sampled, by its target's side."""
    return np.random.default_rng([seed, 4]).integers(0, 2, items, dtype=np.uint8)


def _lower_bounds(within: np.ndarray, unsampled_share: float) -> np.ndarray:
    """Wilson's bound on each candidate's precision, from the counts of each fold of the targets.

    Near pairs come in clusters, so those of sampled targets are worth fewer independent ones. The scatter
    between the folds tells how many fewer.
    """
    pairs, related = within.sum(axis=0).T
    pairs = np.maximum(pairs, 1)
    share = related / pairs
    scatter = ((within[..., 1] - share * within[..., 0]) ** 2).sum(axis=0) / pairs**2
    worth = pairs / (1 + unsampled_share * scatter * pairs / np.maximum(share * (1 - share), 1e-12))
    spread = _Z * np.sqrt(share * (1 - share) / worth + (_Z / worth / 2) ** 2)
    return (share + _Z**2 / worth / 2 - spread) / (1 + _Z**2 / worth)


def _candidates(
    adjacency: sparse.csr_array, distances: Distances, has_vector: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Quantiles of the distances of linked pairs, pairs two steps apart and any pairs, rounded up.

    Each has five digits, so that the figure that is printed is the one that was verified.
    """
    edges = random.integers(adjacency.nnz, size=_PROBED_PAIRS)
    middle, linked = np.searchsorted(adjacency.indptr, edges, side="right") - 1, adjacency.indices[edges]
    onward = adjacency.indices[random.integers(adjacency.indptr[middle], adjacency.indptr[middle + 1])]
    anywhere = random.choice(np.flatnonzero(has_vector), (2, _PROBED_PAIRS))
    levels = np.concatenate([np.geomspace(1e-5, 0.05, _QUANTILES // 2), np.linspace(0.05, 1, _QUANTILES)])
    quantiles = []
    for first, second in ((middle, linked), (linked, onward), anywhere):
        usable = has_vector[first] & has_vector[second] & (first != second)
        if usable.any():
            found = distances.between(first[usable], second[usable]).astype(float)
            quantiles.append(np.quantile(found, levels, method="higher"))
    # Step past float32's error, so that pairs at equal distances all fall on one side of a candidate.
    error = 2e-6 * np.median(np.abs(distances.left * distances.right).sum(axis=1))
    values = np.concatenate(quantiles)
    values = (np.sqrt(values**2 + error) if distances.squared else values + error) * distances.unit
    return np.unique([float(f"{value + 5e-5 * abs(value):.5g}") for value in values])


def _count(
    adjacency: sparse.csr_array,
    distances: Distances,
    has_vector: np.ndarray,
    counted: np.ndarray,
    targets: np.ndarray,
    candidates: np.ndarray,
    settings: ThresholdSettings,
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs by fold, half and the first candidate that holds them; and that of each target's nearest."""
    limits = np.append(candidates / distances.unit, np.inf)
    step = (limits[-2] - limits[0]) / _GRID_CELLS or 1.0
    grid = np.searchsorted(limits, limits[0] + step * np.arange(_GRID_CELLS))
    sides = random_sides(len(has_vector), settings.seed)
    # A target's near pairs rise and fall together, so a sample must be verified on other targets.
    other_sides = sides * (len(targets) == counted.sum())
    turns = np.where(counted, len(targets), -1)
    turns[targets] = np.arange(len(targets))
    size = min(distances.blocks(len(targets))[0].stop, -(-len(targets) // _FOLDS))

    def count_block(block: slice) -> tuple[np.ndarray, np.ndarray]:
        rows = targets[block]
        related = _related(
            adjacency.indptr, adjacency.indices, rows, len(turns), settings.relation == "shared"
        )
        found = distances.from_rows(rows)
        found[:, ~has_vector] = found[~has_vector[rows]] = np.inf
        return _count_pairs(found, related, rows, turns, sides, other_sides, limits, grid, step)

    counts, nearest = np.zeros((_FOLDS, 2, len(limits), 2), np.int64), []
    for number, (part, bands) in enumerate(map_in_threads(count_block, slices(len(targets), size))):
        counts[number % _FOLDS] += part
        nearest.append(bands)
    return counts, np.concatenate(nearest)


@kernel
def _related(
    indptr: np.ndarray, indices: np.ndarray, rows: np.ndarray, items: int, shared: bool
) -> np.ndarray:
    related = np.zeros((len(rows), items), np.uint8)
    for row, node in enumerate(rows):
        if node < len(indptr) - 1:
            for neighbour in indices[indptr[node] : indptr[node + 1]]:
                related[row, neighbour] = 1
                if shared:
                    for onward in indices[indptr[neighbour] : indptr[neighbour + 1]]:
                        related[row, onward] = 1
    return related


@kernel
def _count_pairs(
    distances: np.ndarray,
    related: np.ndarray,
    rows: np.ndarray,
    turns: np.ndarray,
    sides: np.ndarray,
    other_sides: np.ndarray,
    limits: np.ndarray,
    grid: np.ndarray,
    step: float,
) -> tuple[np.ndarray, np.ndarray]:
    """A pair counts once, for its earlier target.

    `grid` holds the first limit of each cell of width `step`, which spares a search per pair.
    """
    counts, nearest = np.zeros((2, len(limits), 2), np.int64), np.empty(len(rows), np.int64)
    for row, node in enumerate(rows):
        least = np.inf
        for other, distance in enumerate(distances[row]):
            if other != node:
                least = min(least, distance)
            if turns[other] > turns[node]:
                band = grid[int(min(max((distance - limits[0]) / step, 0), len(grid) - 1))]
                while distance > limits[band]:
                    band += 1
                half = sides[node] ^ other_sides[other]
                counts[half, band, 0] += 1
                counts[half, band, 1] += related[row, other]
        nearest[row] = np.searchsorted(limits, least)
    return counts, nearest

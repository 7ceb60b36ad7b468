"""The method written straight from its equations, with dense arrays and SciPy's fit.

The fast code is checked against it, and timed against it. It shares no code with the library.
"""

from itertools import combinations

import numpy as np
from scipy.optimize import leastsq
from scipy.spatial.distance import cdist, jensenshannon
from scipy.special import expit
from scipy.stats import ks_2samp


def ppmi(counts):
    totals = counts.sum(axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        pmi = np.log2(counts * totals.sum() / np.outer(totals, totals))
    return np.where(pmi >= 1e-9, pmi, 0)


def unit_rows(matrix):
    norms = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(norms > 0, norms, 1)


def row_cosines(matrix):
    cosines = unit_rows(matrix) @ unit_rows(matrix).T
    np.fill_diagonal(cosines, 0)
    return cosines


def orders(first, exclusive=False):
    second_hat = row_cosines(first)
    second = np.where(first == 0, second_hat, 0)
    higher = np.where(second == 0, row_cosines(second_hat), 0)
    return {"S": first, "P": second, "H": np.where(first == 0, higher, 0) if exclusive else higher}


def kmeans_cuts(weights, k=4):
    """Midpoints between the optimal means, by the quadratic dynamic programme on 4,096 levels at most."""
    levels, counts = np.unique(weights.round(9), return_counts=True)
    if len(levels) > 4096:
        counts, edges = np.histogram(weights, 4096)
        levels, counts = (
            np.histogram(weights, edges, weights=weights)[0][counts > 0] / counts[counts > 0],
            counts[counts > 0],
        )
    size, total, squares = (np.append(0, np.cumsum(counts * levels**power)) for power in (0, 1, 2))
    with np.errstate(divide="ignore", invalid="ignore"):
        cost = squares - squares[:, None] - (total - total[:, None]) ** 2 / (size - size[:, None])
    cost[np.tril_indices(len(cost))] = np.inf
    best, starts = cost[0], []
    for _ in range(min(k, len(levels)) - 1):
        starts.append((best[:, None] + cost).argmin(axis=0))
        best = (best[:, None] + cost).min(axis=0)
    bounds = [len(levels)]
    for start in reversed(starts):
        bounds.insert(0, start[bounds[0]])
    means = np.diff(total[[0, *bounds]]) / np.diff(size[[0, *bounds]])
    return (means[1:] + means[:-1]) / 2


def classes(first, exclusive=False, unconnected_control=False):
    """Per order an n × n array of 0 to 4, with -1 for pairs that count in no class."""
    weights, found = orders(first, exclusive), {}
    related = sum(weights.values()) > 0
    for order, matrix in weights.items():
        cuts = kmeans_cuts(matrix[matrix > 0]) if matrix.any() else []
        labels = np.where(matrix > 0, 1 + np.searchsorted(cuts, matrix), 0)
        if unconnected_control:
            labels[(labels == 0) & related] = -1
        np.fill_diagonal(labels, -1)
        found[order] = labels
    return found


def distances(vectors, distance):
    vectors = vectors.astype(float)
    if distance == "cosine":
        return 1 - unit_rows(vectors) @ unit_rows(vectors).T
    return cdist(vectors, vectors) if distance == "euclidean" else -vectors @ vectors.T


def sigmoid_area(hits, x):
    def reaches(level):
        return x[min(np.searchsorted(hits, level), len(x) - 1)]

    stride, fits = x[1] - x[0], []
    if np.isin(hits, (0, 1)).all():
        return min(6 - reaches(0.5) + stride / 2 * hits.any(), 12)
    starts = [
        (2.2 / max(reaches(0.75) - reaches(0.25), stride), reaches(0.5)),
        (1 / (stride * np.sum(hits * (1 - hits))), 6 - 12 * hits.mean()),
    ]
    for start in starts:
        # What curve_fit calls, but it returns its last step where the slope grows without end.
        (g, s), *_ = leastsq(lambda fit: expit(fit[0] * (x - fit[1])) - hits, start, full_output=True)
        area = (np.logaddexp(0, g * (6 - s)) - np.logaddexp(0, g * (-6 - s))) / g
        fits.append((np.sum((expit(g * (x - s)) - hits) ** 2), area))
    return min(fits)[1]


def attraction(labels, vectors, distance="cosine", min_neighbours=None, per_node_null=False):
    """Per order a nodes × classes array of δ̇."""
    matrix, n = distances(vectors, distance), len(vectors)
    others = ~np.eye(n, dtype=bool)
    windows = np.linspace(matrix[others].min(), matrix[others].max(), n + 1)[1:]
    x = -6 + 12 * np.arange(n) / n

    def area(found):
        return sigmoid_area(np.searchsorted(np.sort(found), windows - 1e-12) / len(found), x)

    nulls = [area(matrix[t, others[t]]) for t in range(n)] if per_node_null else [area(matrix[others])] * n
    values = {order: np.full((n, 5), np.nan) for order in labels}
    for order, target, strength in ((o, t, w) for o in labels for t in range(n) for w in range(5)):
        found = matrix[target, labels[order][target] == strength]
        if len(found) >= min_neighbours if min_neighbours else len(found) > 0.005 * n:
            values[order][target, strength] = np.log2(area(found) / nulls[target])
    return values


def statistics(values, order):
    samples = {
        w: column[np.isfinite(column)] for w, column in enumerate(values.T) if np.isfinite(column).any()
    }
    means = np.array([sample.mean() for sample in samples.values()])
    z = [np.clip((sample - means.mean()) / means.std(), -10, 10) for sample in samples.values()]
    histograms = [np.histogram(sample, 80, (-10, 10))[0] for sample in z]
    separations = [jensenshannon(p, q) for p, q in combinations(histograms, 2)]
    p_values = [ks_2samp(a, b).pvalue for a, b in combinations(samples.values(), 2)]
    ranked = [sample for strength, sample in samples.items() if strength or order == "S"]
    return {
        "I": np.mean(separations),
        "I_std": np.std(separations),
        "significant": max(p_values) < 0.05 / len(p_values),
        "monotonicity": np.mean([np.sign(b[:, None] - a).mean() for a, b in combinations(ranked, 2)]),
    }


def score(labels, vectors, **options):
    return {
        order: statistics(values, order) for order, values in attraction(labels, vectors, **options).items()
    }

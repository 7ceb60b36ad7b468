"""The scorer on real networks, against the dense reference and against the bare matrix product."""

from functools import partial

import numpy as np

import hopscope
from hopscope.io.graphs.readers import read_graph
from tests import reference
from tests.benchmarks.timing import best_seconds
from tests.datasets import SHARED, golden_network, svd_vectors

papers_score = partial(hopscope.score, permutations=0, bootstrap=0)


def score_movies():
    network = golden_network("movies")
    vectors, classes = svd_vectors(network), hopscope.proximities(network.adjacency)
    labels, expected = reference.classes(network.adjacency.toarray()), {}
    seconds = best_seconds(1, dense=lambda: expected.update(reference.score(labels, vectors)))
    seconds |= best_seconds(
        7, plain=lambda: papers_score(classes, vectors), full=lambda: hopscope.score(classes, vectors)
    )
    differences = papers_score(classes, vectors).table["I"] - [expected[order]["I"] for order in "SPH"]
    return {f"{name}_seconds": value for name, value in seconds.items()} | {
        "speedup_over_dense": seconds["dense"] / seconds["plain"],
        "full_over_plain": seconds["full"] / seconds["plain"],
        "largest_I_difference_from_dense": differences.abs().max(),
    }


def score_facebook():
    network = _facebook()
    vectors, classes = svd_vectors(network), hopscope.proximities(network.adjacency)
    # A separate copy and a ready output keep the product from a slower symmetric routine and page faults.
    transposed, out = vectors.T.copy(), np.zeros((len(vectors),) * 2, np.float32)
    seconds = best_seconds(
        3,
        product=lambda: np.matmul(vectors, transposed, out=out),
        plain=lambda: papers_score(classes, vectors),
        plain_5_neighbours=lambda: papers_score(classes, vectors, min_neighbours=5),
        full=lambda: hopscope.score(classes, vectors),
    )
    return {f"{name}_seconds": value for name, value in seconds.items()} | {
        "plain_over_product": seconds["plain"] / seconds["product"],
        "full_over_plain": seconds["full"] / seconds["plain"],
    }


def sampled_targets():
    """The largest change of I from `targets: 2000`, over the orders and five seeds."""
    networks = {name: golden_network(name) for name in ("movies", "movielens")} | {"facebook": _facebook()}
    figures = {}
    for name, network in networks.items():
        vectors, exact = svd_vectors(network), hopscope.proximities(network.adjacency)
        samples = [hopscope.proximities(network.adjacency, targets=2000, seed=seed) for seed in range(5)]
        for label, fewest in (("", None), ("_5_neighbours", 5)):
            truth, *found = (
                papers_score(c, vectors, min_neighbours=fewest).table["I"] for c in (exact, *samples)
            )
            errors = np.abs(np.array(found) - truth.to_numpy()).max(axis=0)
            figures |= {f"{name}{label}_{order}": error for order, error in zip("SPH", errors, strict=True)}
    return figures


def rare_classes():
    """`targets: 2000` on facebook at the default settings, in 60 samples, against all targets."""
    network = _facebook()
    vectors = svd_vectors(network)
    truth = papers_score(network.adjacency, vectors).table["I"].to_numpy()
    tables = [
        hopscope.score(network.adjacency, vectors, targets=2000, seed=seed, permutations=0).table
        for seed in range(60)
    ]
    found, low, high = (np.array([table[name] for table in tables]) for name in ("I", "I_low", "I_high"))
    figures = {
        "mean_error": (found - truth).mean(axis=0),
        "largest_error": np.abs(found - truth).max(axis=0),
        "share_within_0.015": (np.abs(found - truth) <= 0.015).mean(axis=0),
        "share_inside_interval": ((low <= truth) & (truth <= high)).mean(axis=0),
        "interval_width": (high - low).mean(axis=0),
    }
    return {
        f"{name}_{order}": row[index] for name, row in figures.items() for index, order in enumerate("SPH")
    }


def _facebook():
    return read_graph([SHARED / "data" / "formats" / "facebook_edges.csv"])

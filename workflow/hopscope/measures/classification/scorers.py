"""Ways to score a node's labels: from its vector, and the baselines that need none."""

import warnings
from functools import partial

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from hopscope.core.ids import places_among
from hopscope.core.network import Network
from hopscope.measures.classification.figures import Scorer
from hopscope.measures.classification.labelled import Labelled
from hopscope.measures.classification.regression import log_odds
from hopscope.models.matrices.solvers import row_shares

_PROPAGATION_STEPS = 20
_DEGREE_PIECES = 8
_REGIONS = 20


def features_of(vectors: np.ndarray) -> np.ndarray:
    """The vectors centred, and then of unit length."""
    # Dividing by the largest entry first keeps very long and very short vectors within range.
    scaled = vectors.astype(np.float64) / (abs(vectors).max() or 1)
    return normalize(scaled - scaled.mean(axis=0), copy=False).astype(np.float32)


def baseline_scorers(labelled: Labelled, network: Network | None) -> dict[str, Scorer]:
    """`majority` and, given the network, `degree` and `propagation`."""
    scorers: dict[str, Scorer] = {"majority": partial(_majority, labelled.truth)}
    if network is not None:
        rows = places_among(labelled.ids, network.ids)
        degrees = np.where(rows >= 0, network.degrees[rows], 0)
        step = row_shares(network.adjacency).astype(np.float32)
        scorers["degree"] = partial(log_odds, _degree_features(degrees).astype(np.float32), labelled.truth)
        scorers["propagation"] = partial(_propagation, step, rows, labelled.truth)
    return scorers


def regions_of(features: np.ndarray) -> np.ndarray:
    """A rough partition into nodes with like vectors, whose predictions go right or wrong together."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # that there are fewer distinct vectors
        means = KMeans(min(_REGIONS, len(features)), n_init=1, max_iter=10, random_state=0)
        return means.fit_predict(features)


def _majority(truth: np.ndarray, known: np.ndarray, tested: np.ndarray) -> np.ndarray:
    return np.broadcast_to(truth[known].mean(axis=0), (len(tested), truth.shape[1]))


def _degree_features(degrees: np.ndarray) -> np.ndarray:
    """Features that let a regression be any broken line in the degree's rank, rising or not."""
    places = rankdata(degrees) / len(degrees) * _DEGREE_PIECES
    return np.maximum(0, 1 - abs(places[:, None] - np.arange(_DEGREE_PIECES + 1)))


def _propagation(
    step: sparse.csr_array, rows: np.ndarray, truth: np.ndarray, known: np.ndarray, tested: np.ndarray
) -> np.ndarray:
    """Each label's share after nodes have averaged their neighbours, while the known ones keep their labels.

    All start from the labels' frequencies, which a node keeps if no known node is within its reach.
    """
    shares = truth[known] / truth[known].sum(axis=1, keepdims=True)
    frequencies, linked = shares.mean(axis=0), rows[known] >= 0
    anchors, offsets = rows[known][linked], (shares - frequencies)[linked]
    spread = np.zeros((step.shape[0], truth.shape[1]), np.float32)
    for _ in range(_PROPAGATION_STEPS):
        spread[anchors] = offsets
        spread = step @ spread
    return frequencies + np.where(rows[tested, None] >= 0, spread[rows[tested]], 0)

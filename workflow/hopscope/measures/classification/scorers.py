"""Ways to score a node's labels: from its vector, and the baselines that need none."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from hopscope.core.ids import places_among
from hopscope.core.network import Network
from hopscope.measures.classification.labelled import Labelled, Scorer, Scores, split_scores
from hopscope.models.matrices.solvers import row_shares

_PROPAGATION_STEPS = 20
_DEGREE_PIECES = 8
_REGIONS = 20


def classify_vectors(labelled: Labelled, vectors: np.ndarray, share: float, model: str) -> Scores:
    """One embedding's scores, with each node's `region`. A node without a vector has a row of NaN."""
    usable = ~np.isnan(vectors[:, 0])
    # Scaling by the largest entry first keeps very long and very short vectors within range.
    features = np.nan_to_num(vectors).astype(np.float64)
    peaks = abs(features).max(axis=1, keepdims=True)
    features /= np.where(peaks > 0, peaks, 1)
    scorer = partial(_regression, normalize(features, copy=False), labelled.truth)
    scores = split_scores(labelled, share, scorer, usable, f"Classifying with {model}")
    return scores._replace(nodes=scores.nodes.assign(has_vector=usable, region=_regions(features)))


def classify_baselines(labelled: Labelled, network: Network | None, share: float) -> pd.DataFrame:
    """Each split's F1 for `majority` and, given the network, for `degree` and `propagation`."""
    scorers: dict[str, Scorer] = {"majority": partial(_majority, labelled.truth)}
    if network is not None:
        rows = places_among(labelled.ids, network.ids)
        degrees = np.where(rows >= 0, network.degrees[rows], 0)
        step = row_shares(network.adjacency).astype(np.float32)
        scorers["degree"] = partial(_regression, _degree_features(degrees), labelled.truth)
        scorers["propagation"] = partial(_propagation, step, rows, labelled.truth)
    everyone = np.ones(len(labelled.ids), bool)
    tables = [
        split_scores(labelled, share, scorer, everyone, f"Classifying by {name}").splits.assign(model=name)
        for name, scorer in scorers.items()
    ]
    return pd.concat(tables, ignore_index=True)


def _regions(features: np.ndarray) -> np.ndarray:
    """A rough partition into nodes with like vectors, whose predictions go right or wrong together."""
    with threadpool_limits(1), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # that there are fewer distinct vectors
        means = KMeans(min(_REGIONS, len(features)), n_init=1, max_iter=10, random_state=0)
        return means.fit_predict(features)


def _regression(features: np.ndarray, truth: np.ndarray, known: np.ndarray, tested: np.ndarray) -> np.ndarray:
    """The log-odds of a logistic regression for each label against the rest."""
    examples, questions = features[known], features[tested]
    scores = np.empty((len(tested), truth.shape[1]))
    for label, has in enumerate(truth[known].T):
        if has.all() or not has.any():
            scores[:, label] = np.inf if has.all() else -np.inf
        else:
            scores[:, label] = (
                LogisticRegression(max_iter=1000).fit(examples, has).decision_function(questions)
            )
    return scores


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

"""How well the scores of a split predict its labels."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy.stats import rankdata

from hopscope.measures.classification.splits import Split

Measure: TypeAlias = Literal["micro_f1", "roc_auc"]
# From the rows that are known and the rows to test, a score for each tested node and label.
Scorer: TypeAlias = Callable[[np.ndarray, np.ndarray], np.ndarray]
_SKEWED = 2 / 3  # where guessing gets this many labels right, even a good classifier mostly guesses


class Figure(NamedTuple):
    value: float
    errors: np.ndarray  # each node's part in its error. Their squares add up to its variance


def suitable_measure(truth: np.ndarray) -> Measure:
    """The measure that decides, which depends on the labels alone."""
    return "roc_auc" if guessing(truth, "micro_f1")[0] > _SKEWED else "micro_f1"


def guessing(truth: np.ndarray, measure: Measure) -> tuple[float, float]:
    """The figure of the best answer that ignores the node, and the standard error of a guess so good."""
    if measure == "micro_f1":
        guess = _f1(np.broadcast_to(truth.sum(axis=0), truth.shape), truth)["micro_f1"]
        return guess.value, float(np.linalg.norm(guess.errors))
    pairs = truth.sum(axis=0) * (~truth).sum(axis=0)
    variances = (len(truth) + 1) / (12 * pairs[pairs > 0])
    # Twice the variance of independent labels, since the two of a yes or no go together.
    return 0.5, np.sqrt(2 * variances.sum()) / max(len(variances), 1)


def figures_of(scorer: Scorer, truth: np.ndarray, split: Split, measure: Measure) -> dict[str, Figure]:
    """Both F1, and `measure`. The errors have a place for every node."""
    scores, tested = scorer(*split), truth[split.tested]
    found = _f1(scores, tested) | ({"roc_auc": _roc_auc(scores, tested)} if measure == "roc_auc" else {})
    return {
        name: Figure(value, np.bincount(split.tested, errors, len(truth)))
        for name, (value, errors) in found.items()
    }


def _f1(scores: np.ndarray, truth: np.ndarray) -> dict[str, Figure]:
    """Each node is given as many labels as it has, so micro-F1 is the share of them that are right."""
    counts, sizes = np.count_nonzero(truth, axis=1), np.count_nonzero(truth, axis=0)
    nodes, labels = _top_labels(scores, counts)
    right = truth[nodes, labels]
    hits, by_label = np.bincount(nodes, right, len(counts)), np.bincount(labels, right, len(sizes))
    micro = hits.sum() / counts.sum()
    macro = np.mean(2 * by_label / np.maximum(np.bincount(labels, minlength=len(sizes)) + sizes, 1))
    return {
        "micro_f1": Figure(micro, (hits - micro * counts) / counts.sum()),
        "macro_f1": Figure(macro, np.zeros(len(counts))),  # it decides nothing
    }


def _top_labels(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Pairs of each node and its `counts` best labels. Most have few, so this beats a sort."""
    left, nodes, pairs = np.array(scores, np.float32, order="C"), np.arange(len(scores)), []
    for taken in range(1, counts.max() + 1):
        labels = left.argmax(axis=1)
        pairs.append((nodes, labels))
        left[np.arange(len(left)), labels] = -np.inf
        left, nodes = left[counts[nodes] > taken], nodes[counts[nodes] > taken]
    return np.hstack(pairs)


def _roc_auc(scores: np.ndarray, truth: np.ndarray) -> Figure:
    """The mean of the labels' areas, with DeLong's errors."""
    areas, errors = [], np.zeros(len(truth))
    for own, has in zip(scores.T, truth.T, strict=True):
        if has.all() or not has.any():
            continue
        ranks = rankdata(own)
        for side, sign in ((~has, -1), (has, 1)):
            beaten = (ranks[side] - rankdata(own[side])) / (~side).sum()
            errors[side] += sign * (beaten - beaten.mean()) / side.sum()
        areas.append(beaten.mean())
    return Figure(float(np.mean(areas)), errors / len(areas)) if areas else Figure(0.5, errors)

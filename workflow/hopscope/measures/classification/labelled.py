"""The labelled nodes, their splits, and the F1 of any way to score their labels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from hopscope.core.compute import map_in_threads, thread_count
from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.core.memory import require_memory
from hopscope.core.notes import tell
from hopscope.core.progress import progress
from hopscope.data.labels import group_members

SPLITS = 10
MOST_LABELS = 2_000  # each takes a regression of its own in every split
_BYTES_PER_SCORE = 30

# From the rows that are known and the rows to test, a score for each tested node and label.
Scorer: TypeAlias = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False)
class Labelled:
    """The nodes that have a label, in the order of their ids, so that no file's order changes a split."""

    ids: np.ndarray
    truth: np.ndarray  # whether each node has each label


class Scores(NamedTuple):
    """How well one model predicted the labels."""

    splits: pd.DataFrame  # `micro_f1` and `macro_f1` in each split
    nodes: pd.DataFrame  # each node's part of the mean micro-F1, `right`, and its most, `weight`


def labelled_nodes(labels: pd.DataFrame) -> Labelled:
    """The nodes of a table of labels, once it is clear that they can be classified."""
    ids = np.sort(labels.dropna(subset="group")["id"].to_numpy(object))
    members, names = group_members(ids, labels)
    has_label = np.diff(members.indptr) > 0
    ids, members = ids[has_label], members[has_label]
    sizes = members.sum(axis=0)
    if len(names) < 2:
        found = f"every node has the same label, {names[0]!r}" if len(names) else "no node has a label"
        raise InputError(
            f"Classifying takes at least two classes, but {found}. "
            "Check the column of labels (--group-column, or `group` under the labels' `columns`)."
        )
    lone = names[sizes < 2]
    if len(names) - len(lone) < 2 or np.mean(members @ (sizes >= 2) > 0) < 0.5:
        raise InputError(
            f"{len(lone):,} of the {len(names):,} classes are too small to split, since each has one node: "
            f"{listed(lone)}.\nA class needs a node to learn from and another to test. If these are names or "
            "measurements, choose another column (--group-column, or `group` under the labels' `columns`)."
        )
    if (sizes == len(ids)).all():
        raise InputError(
            "Every node has every label, so there is nothing to predict. Check the labels' file."
        )
    fewer = "Keep only the commonest labels."
    if len(names) > MOST_LABELS:
        raise InputError(
            f"There are {len(names):,} labels, and classifying takes at most {MOST_LABELS:,}. {fewer}"
        )
    work = f"Classifying {len(ids):,} nodes by {len(names):,} labels"
    require_memory(_BYTES_PER_SCORE * len(ids) * len(names) * min(thread_count(), SPLITS), work, fewer)
    if len(lone):
        tell(
            f"{counted(len(lone), 'class is', 'classes are')} too small to split, with one node only: "
            f"{listed(lone)}. No model can get such a label right, which lowers every model's macro-F1."
        )
    return Labelled(ids, members.astype(bool).toarray())


def known_count(nodes: int, share: float) -> int:
    """How many nodes each split learns from."""
    known = int(share * nodes)
    if known < 2:
        raise InputError(
            f"A share of {share:g} of {nodes:,} labelled nodes is too few to learn from. Raise `share`."
        )
    return known


def split_scores(labelled: Labelled, share: float, scorer: Scorer, usable: np.ndarray, work: str) -> Scores:
    """The scorer's results. A node that is not `usable` teaches nothing, and counts as wrong."""
    nodes = len(labelled.ids)
    known = known_count(nodes, share)

    def one_split(split: int) -> tuple[dict[str, float], np.ndarray]:
        order = np.random.default_rng(split).permutation(nodes)
        learned, tested = order[:known], order[known:]
        truth, answered = labelled.truth[tested], usable[tested]
        given = np.zeros_like(truth)
        if answered.any() and usable[learned].any():
            scores = scorer(learned[usable[learned]], tested[answered])
            given[answered] = top_labels(scores, truth[answered].sum(axis=1))
        right, by_node = given & truth, np.zeros((nodes, 2))
        by_node[tested] = np.column_stack([right.sum(axis=1), truth.sum(axis=1)]) / truth.sum()
        by_label = 2 * right.sum(axis=0) / np.maximum(given.sum(axis=0) + truth.sum(axis=0), 1)
        # Each node gets as many labels as it has, so precision and recall are one share.
        return {"micro_f1": right.sum() / truth.sum(), "macro_f1": by_label.mean()}, by_node

    splits, by_node = zip(*progress(map_in_threads(one_split, range(SPLITS)), work, SPLITS), strict=True)
    return Scores(pd.DataFrame(splits), pd.DataFrame(np.mean(by_node, axis=0), columns=["right", "weight"]))


def top_labels(scores: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Whether each label is among a node's `counts` best."""
    chosen = np.zeros(scores.shape, bool)
    order = np.argsort(-scores, axis=1, kind="stable")
    np.put_along_axis(chosen, order, np.arange(scores.shape[1]) < counts[:, None], axis=1)
    return chosen


def best_guess(truth: np.ndarray) -> tuple[float, float]:
    """The micro-F1 of the best answer that ignores the node, and the standard error of a guess so good."""
    counts = truth.sum(axis=1)
    hits = (top_labels(np.broadcast_to(truth.sum(axis=0), truth.shape), counts) & truth).sum(axis=1)
    micro = hits.sum() / counts.sum()
    return micro, np.sqrt(np.square(hits - micro * counts).sum()) / counts.sum()

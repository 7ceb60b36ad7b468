"""The nodes to classify."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.core.compute import thread_count
from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.core.memory import require_memory
from hopscope.core.notes import tell
from hopscope.data.labels import group_members

MOST_LABELS = 2_000
_BYTES_PER_SCORE = 30


@dataclass(frozen=True, eq=False)
class Labelled:
    """The nodes that have a label, in the order of their ids, so that no file's order changes a split."""

    ids: np.ndarray
    truth: np.ndarray  # whether each node has each label
    parts: np.ndarray | None = None  # each node's part of a fixed split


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
    require_memory(_BYTES_PER_SCORE * len(ids) * len(names) * thread_count(), work, fewer)
    if len(lone):
        tell(
            f"{counted(len(lone), 'class is', 'classes are')} too small to split, with one node only: "
            f"{listed(lone)}. That lowers every model's macro-F1."
        )
    parts = labels.set_index("id")["split"][ids].fillna("").to_numpy(str) if "split" in labels else None
    return Labelled(ids, members.astype(bool).toarray(), parts)

"""Which labelled nodes are learned from, and which are tested."""

from typing import NamedTuple

import numpy as np

from hopscope.core.errors import InputError
from hopscope.measures.classification.labelled import Labelled

SPLITS = 10
_FOLDS = 3


class Split(NamedTuple):
    known: np.ndarray
    tested: np.ndarray


def splits_of(labelled: Labelled, share: float) -> list[Split]:
    """The fixed split, or else random ones that each learn from `share` of the nodes."""
    if labelled.parts is not None:
        known, tested = (np.flatnonzero(labelled.parts == part) for part in ("train", "test"))
        if min(len(known), len(tested)) < 2:
            raise InputError(
                f"The split has {len(known):,} `train` and {len(tested):,} `test` nodes with a label and a "
                "vector, and it takes two of each. Check that it uses the labels' ids."
            )
        return [Split(known, tested)]
    nodes = len(labelled.ids)
    if (count := int(share * nodes)) < 2:
        raise InputError(
            f"A share of {share:g} of {nodes:,} labelled nodes is too few to learn from. Raise `share`."
        )
    return [
        Split(*np.split(np.random.default_rng(seed).permutation(nodes), [count])) for seed in range(SPLITS)
    ]


def validation_splits(labelled: Labelled, split: Split) -> list[Split]:
    """Splits to choose a grid point on, which hold none of the nodes that `split` tests."""
    if labelled.parts is not None and (is_valid := labelled.parts == "valid").any():
        return [Split(split.known, np.flatnonzero(is_valid))]
    folds = np.array_split(np.random.default_rng(0).permutation(split.known), min(_FOLDS, len(split.known)))
    return [Split(np.setdiff1d(split.known, fold), fold) for fold in folds]

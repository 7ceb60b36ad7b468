"""What DeepWalk and node2vec share: skip-gram on walks, by either trainer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hopscope.core.errors import InputError
from hopscope.models.base import Training
from hopscope.models.walks.params import SkipGram, SkipGramParams

if TYPE_CHECKING:
    import numpy as np


def train(training: Training, params: SkipGramParams) -> SkipGram:
    """Train a skip-gram on `training.walks`, or on walks made here if there are none."""
    import numpy as np

    walks = training.walks
    if walks is None:
        from hopscope.models.walks.sampling import make_walks

        walks = make_walks(training.network, params.walk_settings(), training.seed)
    visits = np.zeros(len(training.network.ids), np.int64)
    rows = 4_000_000 // walks.shape[1]
    for start in range(0, len(walks), rows):
        visits += np.bincount(walks[start : start + rows].ravel(), minlength=len(visits))

    if params.by_gensim:
        from hopscope.models.walks.skipgram_gensim import train_with_gensim

        trained = train_with_gensim(walks, visits, params, training.seed)
    else:
        from hopscope.models.walks.skipgram_compiled import train_compiled

        trained = train_compiled(walks, visits, params, training.seed)
    if _has_diverged(trained, walks):
        raise InputError(f"Skip-gram training diverged. Lower `learning_rate` from {params.learning_rate:g}.")
    return trained


def _has_diverged(trained: SkipGram, walks: np.ndarray) -> bool:
    if not abs(trained.nodes).max() < 1e3:  # sound vectors have entries near 1; NaN fails too
        return True
    if trained.contexts is None:
        return False
    # The trainers skip products past ±6, so a run that overshoots freezes there instead of overflowing.
    steps = walks[:: 1 + len(walks) // 5000, :2]
    products = (trained.nodes[steps[:, 0]] * trained.contexts[steps[:, 1]]).sum(axis=1)
    return bool((products < -12).mean() > 0.1)

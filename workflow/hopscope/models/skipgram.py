"""What DeepWalk and node2vec share: skip-gram on walks, by either trainer."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from pydantic import Field, PositiveInt, model_validator

from hopscope.errors import InputError
from hopscope.models.base import Cost, ModelParams, Training, WalkLength, WalkSettings, check_dimensions

if TYPE_CHECKING:
    import numpy as np


class SkipGramParams(ModelParams):
    dimensions: PositiveInt = 128
    epochs: PositiveInt = 100
    walks_per_node: PositiveInt = 10
    walk_length: WalkLength = 50
    window: PositiveInt = 10
    shrink_windows: bool = True
    objective: Literal["negative", "softmax"] = "negative"
    negatives: PositiveInt = 5
    learning_rate: float = Field(default=0.025, gt=0, le=1)
    trainer: Literal["gensim", "compiled"] = "gensim"
    threads: PositiveInt = 1

    @model_validator(mode="after")
    def _trainer_has_the_objective(self) -> Self:
        if self.trainer == "compiled" and self.objective == "softmax":
            raise ValueError(
                "`trainer: compiled` has negative sampling only; softmax needs `trainer: gensim`"
            )
        return self

    @property
    def final_learning_rate(self) -> float:
        return self.learning_rate / 250  # word2vec's 0.025 to 0.0001

    def walk_settings(self) -> WalkSettings:
        return WalkSettings(walks_per_node=self.walks_per_node, walk_length=self.walk_length)

    def thread_count(self) -> int:
        return self.threads

    def cost(self, nodes: int, edges: int) -> Cost:
        tokens = self.walk_settings().tokens(nodes)
        contexts = min(self.window + 1 if self.shrink_windows else 2 * self.window, self.walk_length)
        targets = self.negatives + 1 if self.objective == "negative" else nodes.bit_length()
        update_seconds = (3e-7 if self.trainer == "gensim" else 8e-8) * max(1, self.dimensions / 128)
        return Cost(
            megabytes=400 + 6e-5 * edges + 5e-6 * tokens + nodes * (1e-3 + 3e-5 * self.dimensions),
            seconds=60 + self.epochs * tokens * contexts * targets * update_seconds,
        )


class SkipGram(NamedTuple):
    """Trained vectors, in the network's order. Hierarchical softmax has no context vector per node."""

    nodes: np.ndarray
    contexts: np.ndarray | None


def train(training: Training, params: SkipGramParams) -> SkipGram:
    """Train on `training.walks`, or on walks made here if there are none."""
    import numpy as np

    check_dimensions(params.dimensions, training.network)
    walks = training.walks
    if walks is None:
        from hopscope.models.walks import make_walks

        walks = make_walks(training.network, params.walk_settings(), training.seed)
    visits = np.zeros(len(training.network.ids), np.int64)
    rows = 4_000_000 // walks.shape[1]
    for start in range(0, len(walks), rows):
        visits += np.bincount(walks[start : start + rows].ravel(), minlength=len(visits))

    if params.trainer == "gensim":
        from hopscope.models.skipgram_gensim import train_with_gensim

        trained = train_with_gensim(walks, visits, params, training.seed)
    else:
        from hopscope.models.skipgram_compiled import train_compiled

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

"""The parameters and the result of skip-gram, which both trainers share."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple, Self

from pydantic import Field, PositiveInt, model_validator

from hopscope.models.base import Cost, ThreadedParams, Walker, WalkLength, WalkSettings

if TYPE_CHECKING:
    import numpy as np


class SkipGramParams(ThreadedParams):
    needs = ("network", "walks")
    varies = True

    dimensions: PositiveInt = 128
    epochs: PositiveInt = 2
    walks_per_node: PositiveInt = 10
    walk_length: WalkLength = 50
    walker: Walker = "compiled"
    window: PositiveInt = 10
    shrink_windows: bool = True
    objective: Literal["negative", "softmax"] = "negative"
    negatives: PositiveInt = 5
    learning_rate: float = Field(default=0.025, gt=0, le=1)
    trainer: Literal["auto", "gensim", "compiled"] = "auto"

    @model_validator(mode="after")
    def _trainer_has_the_objective(self) -> Self:
        if self.trainer == "compiled" and self.objective == "softmax":
            raise ValueError(
                "`trainer: compiled` has negative sampling only; softmax needs `trainer: gensim`"
            )
        return self

    @property
    def by_gensim(self) -> bool:
        return self.trainer == "gensim" or self.objective == "softmax"

    @property
    def final_learning_rate(self) -> float:
        return self.learning_rate / 250  # word2vec's 0.025 to 0.0001

    def walk_settings(self) -> WalkSettings:
        return WalkSettings(
            walks_per_node=self.walks_per_node, walk_length=self.walk_length, walker=self.walker
        )

    def cost(self, nodes: int, edges: int) -> Cost:
        tokens = self.walk_settings().tokens(nodes)
        contexts = min(self.window + 1 if self.shrink_windows else 2 * self.window, self.walk_length)
        targets = self.negatives + 1 if self.objective == "negative" else nodes.bit_length()
        update_seconds = (3e-7 if self.by_gensim else 8e-8) * max(1, self.dimensions / 128)
        return Cost(
            megabytes=400 + 6e-5 * edges + 5e-6 * tokens + nodes * (1e-3 + 3e-5 * self.dimensions),
            seconds=60 + self.epochs * tokens * contexts * targets * update_seconds,
        )


class SkipGram(NamedTuple):
    """Trained vectors, in the network's order. Hierarchical softmax has no context vector per node."""

    nodes: np.ndarray
    contexts: np.ndarray | None

"""FastRP (Chen et al., 2019), as graph databases ship it: random vectors, averaged over ever more steps."""

from typing import Self

from pydantic import PositiveInt, model_validator

from hopscope.models.base import Cost, Embedding, ModelParams, Training

_DIE = (-1, 0, 0, 0, 0, 1)  # the starting entries, each face as likely as the next


class Params(ModelParams):
    varies = True

    dimensions: PositiveInt = 128
    weights: tuple[float, ...] = (0.0, 1.0, 1.0, 1.0)  # of the first step, the second, and so on

    @model_validator(mode="after")
    def _some_step_counts(self) -> Self:
        if not any(self.weights):
            raise ValueError("`weights` needs a number other than 0, such as [0, 1, 1, 1]")
        return self

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(
            megabytes=150 + 1e-4 * edges + 2.5e-5 * nodes * self.dimensions,
            seconds=30 + 1e-8 * edges * self.dimensions * len(self.weights),
        )


def embed(training: Training, params: Params) -> Embedding:
    import numpy as np

    from hopscope.models.matrices.solvers import row_shares, scale_rows_to_unit_length

    step = row_shares(training.network.adjacency).astype(np.float32)
    shape = (step.shape[0], params.dimensions)
    throws = np.random.default_rng(training.seed).integers(len(_DIE), size=shape, dtype=np.uint8)
    averaged = np.array(_DIE, np.float32)[throws]
    vectors = np.zeros_like(averaged)
    for weight in params.weights:
        averaged = scale_rows_to_unit_length(step @ averaged)
        vectors += weight * averaged
    return Embedding(vectors)

"""Gaussian vectors that ignore the network: the floor for every other model's score."""

from pydantic import PositiveInt

from hopscope.models.base import Cost, Embedding, ModelParams, Training


class Params(ModelParams):
    varies = True

    dimensions: PositiveInt = 128

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=50 + 6e-5 * edges + 1e-5 * nodes * self.dimensions, seconds=10 + 1e-4 * nodes)


def embed(training: Training, params: Params) -> Embedding:
    import numpy as np

    shape = (len(training.network.ids), params.dimensions)
    return Embedding(np.random.default_rng(training.seed).standard_normal(shape, dtype=np.float32))

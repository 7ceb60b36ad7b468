"""Laplacian eigenmaps."""

from pydantic import PositiveInt

from hopscope.models.base import Cost, Embedding, ModelParams, Training


class Params(ModelParams):
    dimensions: PositiveInt = 128

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(
            megabytes=150 + 2e-4 * edges + 1e-4 * nodes * self.dimensions,
            seconds=30 + self.dimensions * (8e-7 * edges + 4e-7 * nodes * self.dimensions),
        )


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.models.matrices.eigenmaps import eigenmaps

    return Embedding(eigenmaps(training.network.adjacency, params.dimensions, training.seed))

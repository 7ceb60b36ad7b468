"""ProNE (Zhang et al., 2019): the factors of a sparse matrix, smoothed along the edges."""

from typing import Annotated

from pydantic import Field, PositiveInt

from hopscope.models.base import Cost, Embedding, ModelParams, Training


class Params(ModelParams):
    dimensions: PositiveInt = 128
    mu: Annotated[float, Field(ge=0, le=2)] = 0.2  # a place in the Laplacian's spectrum
    theta: Annotated[float, Field(gt=0, le=10)] = 0.5
    steps: Annotated[int, Field(ge=2, le=100)] = 10

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(
            megabytes=300 + 1.5e-4 * edges + 4e-5 * nodes * self.dimensions,
            seconds=60 + self.dimensions * (2e-8 * edges * (self.steps + 6) + 2e-8 * nodes * self.dimensions),
        )


def embed(training: Training, params: Params) -> Embedding:
    from hopscope.models.matrices.prone_stages import edge_factors, smoothed

    adjacency = training.network.adjacency
    factors = edge_factors(adjacency, params.dimensions, training.seed)
    return Embedding(smoothed(adjacency, factors, params.mu, params.theta, params.steps))

"""SDNE's parameters."""

from itertools import pairwise

from pydantic import Field, NonNegativeFloat, PositiveInt

from hopscope.models.base import Cost, DeviceParams


class Params(DeviceParams):
    varies = True

    dimensions: PositiveInt = 128
    epochs: PositiveInt = 100
    alpha: NonNegativeFloat = 0.01
    beta: float = Field(default=5.0, ge=1)
    layers: tuple[PositiveInt, ...] = (500, 300)
    batch_size: PositiveInt = 256
    learning_rate: float = Field(default=0.001, gt=0, le=1)
    weight_decay: NonNegativeFloat = 1e-6

    def cost(self, nodes: int, edges: int) -> Cost:
        weights = 2 * sum(left * right for left, right in pairwise((nodes, *self.layers, self.dimensions)))
        batch = min(self.batch_size, nodes)
        batch_seconds = 5e-3 + weights * (2e-8 + 4e-10 * batch)
        return Cost(
            megabytes=700 + 1.5e-4 * edges + 3e-5 * weights + 6e-5 * batch * nodes,
            seconds=60 + (self.epochs + 1) * (nodes / batch) * batch_seconds,
        )

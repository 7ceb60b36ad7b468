"""The parameters of the ordinal embedding."""

from pydantic import Field, PositiveInt

from hopscope.models.base import Cost, DeviceParams
from hopscope.models.matrices import svd
from hopscope.proximity.settings import CLASSES, EXACT_UP_TO_NODES, ORDERS

MEMBERS = 16  # drawn from each of a target's classes, in each step


class Params(DeviceParams):
    needs = ("network", "classes")
    fitted_to_classes = True
    varies = True

    dimensions: PositiveInt = 128
    steps: PositiveInt = 300
    batch_size: PositiveInt = 512
    learning_rate: float = Field(default=0.01, gt=0, le=1)

    def cost(self, nodes: int, edges: int) -> Cost:
        start = svd.Params(dimensions=self.dimensions).cost(nodes, edges)
        targets = min(self.batch_size, nodes)
        cosines = targets * min(nodes, targets * len(ORDERS) * CLASSES * MEMBERS)
        stored_codes = nodes * min(nodes, EXACT_UP_TO_NODES**2 // nodes)
        step_seconds = 0.05 + 4e-10 * cosines * self.dimensions + targets * (2e-8 * nodes + 4e-9 * edges)
        return Cost(
            megabytes=700 + start.megabytes + 1e-6 * (stored_codes + 2 * targets * nodes + 12 * cosines),
            seconds=60 + start.seconds + self.steps * step_seconds,
        )

"""What a model module provides: a `Params` class and `embed(training, params) -> Embedding`.

The workflow imports model modules to check the config, so they import numpy, scipy and everything
heavier inside their functions.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from pydantic import Field, PositiveFloat, PositiveInt

from hopscope.settings import Settings

if TYPE_CHECKING:
    import numpy as np

    from hopscope.graph import Network


class Cost(NamedTuple):
    """An estimate of what a job needs beyond starting Python and importing numpy, scipy and pandas."""

    megabytes: float
    seconds: float


class WalkSettings(Settings):
    """Everything that decides a set of walks. Models with equal settings share one set."""

    walks_per_node: PositiveInt = 10
    walk_length: int = Field(default=50, ge=2)
    p: PositiveFloat = 1.0
    q: PositiveFloat = 1.0


class ModelParams(Settings):
    """The base of every model's `Params`."""

    def walk_settings(self) -> WalkSettings | None:
        """The walks that the model trains on, if any."""
        return None

    def thread_count(self) -> int:
        return 1

    def wants_gpu(self) -> bool:
        """Whether a cluster job must be given a GPU."""
        return False

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=500 + 0.01 * nodes + 2e-4 * edges, seconds=60 + 1e-4 * edges)


@dataclass(frozen=True)
class Training:
    network: Network
    seed: int
    walks: np.ndarray | None = None  # one row of node numbers per walk; may be memory-mapped


@dataclass(frozen=True)
class Embedding:
    vectors: np.ndarray  # one row per node, in the network's order
    losses: tuple[float, ...] = ()  # per epoch, for models that keep them

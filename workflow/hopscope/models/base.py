"""What a model module provides: a `Params` class and `embed(training, params) -> Embedding`.

The workflow imports model modules to check the config, so they import numpy, scipy and everything
heavier inside their functions.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple

from pydantic import Field, PositiveFloat, PositiveInt

from hopscope.core.settings import Settings

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from scipy import sparse

    from hopscope.core.network import Network
    from hopscope.core.vectors import Vectors
    from hopscope.data.baskets import Baskets
    from hopscope.proximity.classes import Proximities

Need = Literal[
    "network", "walks", "baskets", "keys", "classes", "vectors", "features", "labels", "texts", "parts"
]
WalkLength = Annotated[int, Field(ge=2, le=10_000)]  # gensim silently cuts longer sentences
Walker = Literal["compiled", "pecanpy"]  # they take the same walks


class Cost(NamedTuple):
    """An estimate of what a job needs beyond starting Python and importing numpy, scipy and pandas."""

    megabytes: float
    seconds: float


class WalkSettings(Settings):
    """Everything that decides a set of walks. Models with equal settings share one set."""

    walks_per_node: PositiveInt = 10
    walk_length: WalkLength = 50
    p: PositiveFloat = 1.0
    q: PositiveFloat = 1.0
    walker: Walker = "compiled"

    @property
    def biased(self) -> bool:
        return (self.p, self.q) != (1, 1)

    def tokens(self, nodes: int) -> int:
        return nodes * self.walks_per_node * self.walk_length

    def cost(self, nodes: int, edges: int) -> Cost:
        # A biased step reads every edge of two nodes, and walks favour the nodes that have many.
        step_seconds = 3e-6 + 2e-7 * edges / nodes if self.biased else 5e-7
        return Cost(
            megabytes=500 + 1e-4 * edges + 5e-6 * self.tokens(nodes),
            seconds=60 + step_seconds * self.tokens(nodes),
        )


class ModelParams(Settings):
    """The base of every model's `Params`, and what the model declares about itself."""

    # The fields of `Training` that it is given. The network is always among them.
    needs: ClassVar[tuple[Need, ...]] = ("network",)
    # Raise it when the same input, parameters and seed give other vectors. Nothing else retrains them.
    revision: ClassVar[int] = 1
    # The orders in which its cosine approximates the very weights that define them.
    favoured_in: ClassVar[tuple[str, ...]] = ()
    # Trained on what the scores measure: it shows what is within reach, and competes with no other.
    fitted_to_classes: ClassVar[bool] = False
    # Two seeds differ by more than the sampling error of a comparison, so it gets several by default.
    varies: ClassVar[bool] = False
    # It gives source and target vectors for a directed graph.
    keeps_direction: ClassVar[bool] = False
    # Otherwise its vectors for the whole dataset may be tested on held-out rows.
    learns_from_rows: ClassVar[bool] = True

    def problems(self) -> list[str]:
        """What would keep the model from running on this machine."""
        return []

    def parts(self) -> list[str]:
        """The other models that it is made of."""
        return []

    def walk_settings(self) -> WalkSettings | None:
        """The walks that the model trains on, if any."""
        return None

    def input_files(self, dataset: str) -> dict[str, str]:
        """The user's files that the vectors depend on, by the parameter that names each."""
        return {}

    def for_training_part(self) -> ModelParams | None:
        """What gives vectors that have not seen a dataset's held-out rows, if anything does."""
        return self

    def for_seed(self, seed: int) -> ModelParams:
        """The parameters with the files of one seed."""
        return self

    def for_random_split(self) -> ModelParams:
        """The parameters where the held-out rows are no later than the others, so that time cannot help."""
        return self

    def solved_users(self, items: np.ndarray, given: sparse.csr_array) -> np.ndarray | None:
        """A user vector for each row of `given`, which is baskets × `items`, if the model can make one."""
        return None

    def thread_count(self) -> int:
        return 1

    def wants_gpu(self) -> bool:
        """Whether a cluster job must be given a GPU."""
        return False

    def cost(self, nodes: int, edges: int) -> Cost:
        return Cost(megabytes=500 + 0.01 * nodes + 2e-4 * edges, seconds=60 + 1e-4 * edges)


class ThreadedParams(ModelParams):
    threads: PositiveInt = 1

    def thread_count(self) -> int:
        return self.threads


class DeviceParams(ThreadedParams):
    """The parameters of a model that torch trains."""

    device: Literal["auto", "cpu", "cuda"] = "auto"

    def wants_gpu(self) -> bool:
        return self.device == "cuda"


@dataclass(frozen=True)
class Training:
    network: Network
    seed: int
    walks: np.ndarray | None = None  # one row of node numbers per walk; may be memory-mapped
    baskets: Baskets | None = None  # those that the network was counted from
    classes: Proximities | None = None
    vectors: Vectors | None = None  # read from the parameters' files
    keys: np.ndarray | None = None  # of the baskets
    features: Vectors | None = None
    labels: pd.DataFrame | None = None  # `id` and `label`, for the training nodes of a fixed split
    texts: pd.Series | None = None  # by id
    parts: Mapping[str, Vectors] = field(default_factory=dict)  # by the model's name


@dataclass(frozen=True)
class Embedding:
    vectors: np.ndarray  # one row per node, in the network's order, unless there are `ids`
    losses: tuple[float, ...] = ()  # per epoch, for models that keep them
    ids: np.ndarray | None = None  # of the rows, from a model that knows items beyond the network
    notes: tuple[str, ...] = ()  # on vectors that the user gave
    users: Vectors | None = None  # a vector for each basket, or for each node as a source
    weights: np.ndarray | None = None  # this and the next are as in `Vectors`
    text_ids: np.ndarray | None = None
    chosen: dict[str, object] = field(default_factory=dict)  # the parameters that it tuned


class Unchecked(NamedTuple):
    """Vectors in whatever form a user gave them. The job checks them, and matches them to the nodes."""

    vectors: object
    source: str
    allow_missing: bool = False
    ids: np.ndarray | None = None  # of the rows, if the vectors have none of their own
    users: object = None
    user_ids: np.ndarray | None = None


def spelled_params(params: Mapping[str, object]) -> str:
    return ", ".join(f"{key} {'none' if value is None else value}" for key, value in params.items())

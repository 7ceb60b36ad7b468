"""`method: python`: the user's own function, with the config's other keys as its keyword arguments."""

from typing import ClassVar

from pydantic import ConfigDict

from hopscope.core.functions import UserFunction
from hopscope.models.base import ThreadedParams, Training, Unchecked


class Params(UserFunction, ThreadedParams):
    model_config = ConfigDict(extra="allow")

    supplied: ClassVar[tuple[str, ...]] = ("seed", "ids", "threads")


def embed(training: Training, params: Params) -> Unchecked:
    network = training.network
    returned = params.call(
        network.adjacency.copy(), seed=training.seed, ids=list(network.ids), threads=params.threads
    )
    return Unchecked(returned, f"The result of {params.function}")

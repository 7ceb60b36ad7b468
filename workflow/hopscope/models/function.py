"""`method: python`: the user's own function, with the config's other keys as its keyword arguments."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from pydantic import ConfigDict

from hopscope.core.errors import InputError
from hopscope.core.functions import UserFunction
from hopscope.models.base import Need, ThreadedParams, Training, Unchecked

if TYPE_CHECKING:
    import numpy as np

    from hopscope.core.vectors import Vectors

_NEEDS: dict[str, tuple[Need, ...]] = {
    "baskets": ("baskets", "keys"),
    "items": ("baskets", "keys"),
    "features": ("features",),
    "labels": ("labels",),
}


class Params(UserFunction, ThreadedParams):
    model_config = ConfigDict(extra="allow")

    supplied = ("seed", "ids", "threads", *_NEEDS)
    offered = tuple(_NEEDS)
    keeps_direction = True

    @property
    def needs(self) -> tuple[Need, ...]:  # type: ignore[override]
        return ("network", *(need for name in self.asked_for() for need in _NEEDS.get(name, ())))

    @property
    def varies(self) -> bool:  # type: ignore[override]
        return "seed" in self.asked_for()


def embed(training: Training, params: Params) -> Unchecked:
    from hopscope.models.baskets.contents import basket_contents

    network = training.network
    given: dict[str, Any] = {"seed": training.seed, "ids": list(network.ids), "threads": params.threads}
    items, users = network.ids, None if network.arcs is None else network.ids
    if "baskets" in params.needs:
        items, contents = basket_contents(training)
        users = network.ids if training.keys is None else training.keys
        given |= {"baskets": contents.astype(float), "items": list(items)}
    if training.features is not None:
        given["features"] = _rows_of(training.features, items)
    returned = params.call(network.links.copy(), labels=training.labels, **given)
    vectors, user_vectors = _items_and_users(returned)
    source = f"The result of {params.function}"
    return Unchecked(vectors, source, "baskets" in params.needs, items, user_vectors, users)


def _rows_of(features: Vectors, ids: np.ndarray) -> np.ndarray:
    from hopscope.core.ids import counted, listed, places_among

    assert features.ids is not None
    rows = places_among(ids, features.ids)
    if len(missing := ids[rows < 0]):
        raise InputError(
            f"{features.source}: {counted(len(missing), 'item has', 'items have')} no features: "
            f"{listed(missing)}. Give each a row, with ids spelled alike."
        )
    return features.values[rows]


def _items_and_users(returned: Any) -> tuple[Any, Any]:
    """From a pair, a dict of the two, or a model such as implicit's. Anything else is the items alone."""
    if isinstance(returned, tuple) and len(returned) == 2 and getattr(returned[0], "ndim", 0) == 2:
        return returned
    if isinstance(returned, Mapping) and returned.keys() == {"items", "users"}:
        return returned["items"], returned["users"]
    return getattr(returned, "item_factors", returned), getattr(returned, "user_factors", None)

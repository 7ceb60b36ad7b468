"""What a use's steps take and give."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

import pandas as pd

from hopscope.comparison.verdicts import Verdict
from hopscope.core.nouns import Nouns
from hopscope.core.vectors import Vectors

if TYPE_CHECKING:
    from hopscope.core.interactions import Interactions
    from hopscope.core.network import Network
    from hopscope.data.build import Catalogue
    from hopscope.data.halves import Replicability
    from hopscope.measures.retrieval.queries import Queries
    from hopscope.proximity.classes import Proximities

Parts: TypeAlias = Mapping[str, pd.DataFrame]  # tables alone, so that a job can store them
Derived = TypeVar("Derived")


class Key(NamedTuple):
    """What tells one candidate from the others."""

    model: str
    distance: Any = None  # set for a use that is `per_distance`
    point: str = ""  # the parameters that its grid varies
    params: str = "{}"  # every parameter, as JSON
    seed: int = 0
    method: str = "file"
    embedding: str = ""  # the file of its vectors
    details: str = ""  # the folder of its measurements, in a run
    seen: bool = False  # it has probably seen the held-out rows


@dataclass(frozen=True, eq=False)
class Candidate:
    """What is judged: item vectors, which may come with user vectors."""

    key: Key
    items: Vectors
    users: Vectors | None = None
    half: Vectors | None = None  # the same model's, from a network that has none of the fresh baskets


class Dataset:
    """The data that candidates are judged on, in memory or in a results folder.

    Each of `parts` is a value, or a function that makes it when a step first asks for it.
    """

    network: Network
    unfiltered: Network  # before the degree filter
    classes: Proximities
    fresh: Proximities | None  # of the network of other baskets, if there is one
    replicability: Replicability | None  # a ready graph has none
    catalogue: Catalogue  # how much of the data the network holds
    properties: pd.DataFrame  # of the network, per order
    funnel: pd.DataFrame
    plays: Interactions  # every row, before any filter
    queries: Queries
    labels: pd.DataFrame
    training_size: Mapping[str, int]  # in a run, the `nodes` and `edges` of the network of the training part

    def __init__(
        self,
        name: str = "graph",
        *,
        nouns: Nouns = Nouns(),
        context: str = "context",
        select_by: str | None = None,
        supplied: Mapping[str, Any] | None = None,
        **parts: Any,
    ) -> None:
        """`context` is the user's name for that column. `supplied` has further objects or `Files`."""
        self.name, self.nouns, self.context, self.select_by = name, nouns, context, select_by
        self.supplied, self._parts = supplied or {}, parts
        self._derived: dict[object, Any] = {}

    if not TYPE_CHECKING:  # so that mypy knows the attributes above, and no others

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or name not in self._parts:
                raise AttributeError(f"The dataset has no `{name}`. Name it in the stage's `needs`.")
            part = self._parts[name]
            setattr(self, name, part() if callable(part) else part)
            return getattr(self, name)

    def once(self, derive: Callable[[Dataset], Derived]) -> Derived:
        """What `derive` makes of this dataset, which all the steps of one process share."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]


@dataclass(frozen=True, eq=False)
class Outcome:
    """A use's answer for one dataset. `compare` gives the first two fields, and its caller the rest."""

    tables: Parts
    verdict: Verdict
    notes: tuple[str, ...] = ()
    dataset: str = "graph"
    nouns: Nouns = Nouns()

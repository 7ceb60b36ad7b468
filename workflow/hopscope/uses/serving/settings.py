"""The options of `export` and `shrink`."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field, NonNegativeInt

from hopscope.core.errors import InputError
from hopscope.core.settings import Settings
from hopscope.measures.retrieval.settings import Query
from hopscope.measures.settings import Distance

if TYPE_CHECKING:
    from hopscope.core.network import Network


class ServingSettings(Settings):
    """One way to rank items for a basket."""

    distance: Distance = Field(
        default="cosine",
        description="The distance that you serve with. With user vectors or weights it is dot.",
    )
    prior: float = Field(
        default=0, ge=-1000, le=1000, description="The weight of an item's popularity beside its nearness."
    )
    half_life: Literal["none"] | Annotated[float, Field(gt=0, allow_inf_nan=False)] = Field(
        default="none", description="The days after which a row counts half toward that popularity."
    )
    query: Query = Field(
        default="mean",
        description="What you search with: the mean of a basket's items, its last item, or its user vector, "
        "which is the default where there is one.",
    )

    @property
    def days(self) -> float | None:
        """The half-life, if there is one and a prior that it acts on."""
        return self.half_life if self.prior and self.half_life != "none" else None

    def serving(self, users: bool, weighted: bool = False, graph: "Network | None" = None) -> Self:
        """These settings, with the defaults that user vectors bring, or weights, or a `graph` for baskets."""
        query, named = str(self.query), "query" in self.model_fields_set
        if graph and graph.arcs is None and (users or query != "mean"):
            raise InputError("`users` and `query` are for baskets. In a graph each node is its own query.")
        if users and not named:
            query = "user"
        elif graph and not graph.is_bipartite and (graph.arcs is None or not (named or weighted)):
            query = "node"
        if query == "user" and not users:
            raise InputError("The query user needs user vectors. Give them with `users`.")
        if query != "user" and users:
            raise InputError(f"The query {query} uses no user vectors. Leave out `users` or `query`.")
        by_dot = (users or weighted) and "distance" not in self.model_fields_set
        return self.model_copy(update={"query": query} | ({"distance": "dot"} if by_dot else {}))


class ExportSettings(ServingSettings):
    recipe: str | None = Field(
        default=None, description="Also write a faiss index by this recipe of `shrink`'s, or by float32."
    )
    top: int | None = Field(
        default=None, ge=1, le=10_000, description="Also write each basket's best items, this many of them."
    )


class ShrinkSettings(ServingSettings):
    max_loss: float = Field(default=0.02, ge=0, lt=1, description="The share of the NDCG that may be lost.")
    k: int = Field(default=20, ge=1, le=10_000, description="How many items are offered to each query.")
    seed: NonNegativeInt = Field(default=0, description="The seed that breaks ties.")

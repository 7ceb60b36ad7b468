"""The held-out part of a dataset, as the queries that it gives."""

from collections.abc import Sequence

from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.measures.retrieval.queries import Queries, basket_queries, edge_queries


def load_queries(paths: Sequence[str]) -> Queries:
    """From the training baskets with the given and the wanted rows, or a network with the wanted edges."""
    if len(paths) == 2:
        return edge_queries(load_network(paths[0]), load_network(paths[1]))
    return basket_queries(load_baskets(paths[0]), *map(load_interactions, paths[1:]))

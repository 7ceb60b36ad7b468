"""A split as numbered queries and items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import listed, places_among
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.data.baskets import Baskets


@dataclass(frozen=True, eq=False)
class Queries:
    """The queries that want something, in the order of their keys.

    `items` starts with the catalogue, in order of falling count, and goes on with the items that are only
    given or wanted. All matrices hold ones, with sorted indices.
    """

    keys: np.ndarray
    items: np.ndarray
    train: sparse.csr_array  # training baskets × catalogue; in a graph, the adjacency in the items' order
    given: sparse.csr_array  # queries × items
    wanted: sparse.csr_array  # queries × items
    nodes: np.ndarray | None = None  # in a graph, each query's own item

    @property
    def graph(self) -> bool:
        return self.nodes is not None

    @cached_property
    def counts(self) -> np.ndarray:
        """Of the catalogue's items."""
        return np.bincount(self.train.indices, minlength=self.train.shape[1])

    @property
    def catalogue(self) -> np.ndarray:
        return self.items[: len(self.counts)]

    @property
    def lengths(self) -> np.ndarray:
        """How many items each query is given, a node itself aside."""
        return np.diff(self.given.indptr) - self.graph

    def halves(self, seed: int) -> np.ndarray:
        """0 or 1 for each query. What is chosen on one half is measured on the other."""
        return (np.random.default_rng(seed).permutation(len(self.keys)) % 2).astype(np.uint8)


def basket_queries(train: Baskets | Interactions, given: Interactions, wanted: Interactions) -> Queries:
    """The parts are those of a `Split`. `train` may have passed a dataset's filters since."""
    ids, contents = (
        (train.items, train.contents) if isinstance(train, Baskets) else (train.ids("item"), train.counts())
    )
    order = _by_falling_count(ids, np.bincount(contents.indices, minlength=len(ids)))
    items = _extended(ids[order], given.names("item"), wanted.names("item"))
    keys = wanted.names("basket").sort_values()

    def matrix(part: Interactions) -> sparse.csr_array:
        return _ones(part.places("basket", keys), part.places("item", items), (len(keys), len(items)))

    baskets, held = contents[:, order].nonzero()
    catalogue = _ones(baskets, held, (contents.shape[0], len(order)))
    return _checked(
        Queries(keys.to_numpy(object), items.to_numpy(object), catalogue, matrix(given), matrix(wanted))
    )


def edge_queries(train: Network, wanted: Network) -> Queries:
    """Each node with a wanted edge is a query, and is given itself and its training neighbours."""
    order = _by_falling_count(train.ids, train.degrees)
    items = _extended(train.ids[order], wanted.ids)
    rows, columns = train.adjacency[order][:, order].nonzero()
    by_key = np.argsort(wanted.ids, kind="stable")
    numbers = places_among(wanted.ids, items)
    nodes = numbers[by_key]
    itself = np.arange(len(items))
    given = _ones(np.append(rows, itself), np.append(columns, itself), (len(items),) * 2)[nodes]
    askers, asked = wanted.adjacency[by_key].nonzero()
    matrices = _ones(rows, columns, (len(order),) * 2), given, _ones(askers, numbers[asked], given.shape)
    return _checked(Queries(wanted.ids[by_key], items.to_numpy(object), *matrices, nodes))


def _by_falling_count(ids: np.ndarray, counts: np.ndarray) -> np.ndarray:
    order = np.argsort(ids, kind="stable")
    return order[np.argsort(-counts[order], kind="stable")][: np.count_nonzero(counts)]


def _extended(catalogue: np.ndarray, *others: np.ndarray | pd.Index) -> pd.Index:
    known = pd.Index(catalogue, dtype="str")
    extra = np.concatenate([ids[places_among(ids, known) < 0] for ids in others])
    return known.append(pd.Index(np.unique(extra), dtype="str"))


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """With 32-bit indices, so that the kernels are compiled once."""
    places = rows.astype(np.int32), columns.astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def _checked(queries: Queries) -> Queries:
    if queries.wanted.indices.min() >= len(queries.counts):
        raise InputError(
            "No held-out item is in the training part, so none can be recommended.\n"
            f"Held out: {listed(queries.items[np.unique(queries.wanted.indices)])}\n"
            f"Train: {listed(queries.catalogue)}\nCheck that the ids are spelled alike, and the filters."
        )
    return queries

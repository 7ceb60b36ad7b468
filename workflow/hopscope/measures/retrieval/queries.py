"""A split as numbered queries and items."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed, places_among
from hopscope.core.interactions import Interactions
from hopscope.core.near_ids import near_miss
from hopscope.core.network import Network, on_side, side_of
from hopscope.core.notes import tell
from hopscope.data.baskets import Baskets, all_baskets
from hopscope.data.recency import decayed_counts, half_lives
from hopscope.data.splits import last_rows, own_split

RARE = 5  # the most baskets that hold a rare item
_SMOOTHING = 0.01  # added to a decayed count, or its logarithm would sink without bound as an item ages


@dataclass(frozen=True, eq=False)
class Queries:
    """The queries that want something, in the order of their keys.

    `items` starts with the catalogue, in order of falling count, and goes on with the items that cannot be
    offered. All matrices hold ones, with sorted indices.
    """

    keys: np.ndarray
    items: np.ndarray
    # Training baskets × the items that they hold, in order of falling count; in a graph, its edges.
    train: sparse.csr_array
    given: sparse.csr_array  # queries × items
    wanted: sparse.csr_array  # queries × items
    network: Network | None = None  # the training graph, if each query is one of its nodes
    given_rows: Interactions | None = None  # of baskets, with their order and their repeats
    repeats: bool = False  # given items may be offered
    # For each item of the user's own catalogue, its column of `train`, or -1 for a new item.
    train_columns: np.ndarray | None = None
    two_sided: Network | None = None  # the training graph, if the baskets are the users of one
    dated: tuple[np.ndarray, np.ndarray] | None = None  # the column and the time of each entry of `train`

    @property
    def graph(self) -> bool:
        return self.network is not None

    @property
    def directed(self) -> bool:
        """Whether a node is the basket of its arcs' targets."""
        return self.network is not None and self.network.arcs is not None

    @property
    def traits(self) -> set[str]:
        """What decides which baselines apply."""
        traits = {"baskets": self.directed or not self.graph, "graph": self.graph, "repeats": self.repeats}
        return {name for name, holds in (traits | {"times": self.half_lives}).items() if holds}

    @cached_property
    def half_lives(self) -> list[float]:
        """The half-lives to try, beside none."""
        return [days for days in half_lives(self.dated[1]) if days] if self.dated else []

    @cached_property
    def train_counts(self) -> np.ndarray:
        """How many training baskets hold the item of each column of `train`."""
        return np.bincount(self.train.indices, minlength=self.train.shape[1])

    @cached_property
    def counts(self) -> np.ndarray:
        """The count of each item of the catalogue. A new item's is 1."""
        return self._of_catalogue(self.train_counts)

    def _of_catalogue(self, counts: np.ndarray) -> np.ndarray:
        return counts if self.train_columns is None else np.append(counts, 1)[self.train_columns]

    def recent_counts(self, half_life: float) -> np.ndarray:
        """The `train_counts`, where a basket counts half after each `half_life` of days."""
        if self.dated is None:
            raise InputError(
                "`half_life` needs times, and the training rows have none. Name them with `time`."
            )
        return decayed_counts(*self.dated, half_life, self.train.shape[1])

    def log_counts(self, half_life: float | None = None) -> np.ndarray:
        """What a prior of weight 1 adds to each item of the catalogue."""
        if half_life is None:
            return np.log(self.counts)
        return np.log(_SMOOTHING + self._of_catalogue(self.recent_counts(half_life)))

    @property
    def subsets(self) -> dict[str, tuple[int, int]]:
        """The ranges of the catalogue whose items are also ranked among themselves."""
        size = len(self.counts)
        trained = size - int(np.count_nonzero(self.new[:size]))
        return {"rare": (int(np.count_nonzero(self.counts > RARE)), trained), "new": (trained, size)}

    @cached_property
    def train_places(self) -> np.ndarray:
        """Where the item of each column of `train` is among `items`."""
        if self.train_columns is None:
            return np.arange(self.train.shape[1])
        places, known = np.full(self.train.shape[1], -1), self.train_columns >= 0
        places[self.train_columns[known]] = np.flatnonzero(known)
        places[places < 0] = len(known) + np.arange(np.count_nonzero(places < 0))
        return places

    @cached_property
    def new(self) -> np.ndarray:
        """Whether train lacks each of the `items`."""
        new = np.ones(len(self.items), bool)
        new[self.train_places] = False
        return new

    @cached_property
    def test_only(self) -> np.ndarray:
        """Whether each of the `items` is known from the test alone, so that knowing it suggests a leak."""
        unknown = self.new.copy()
        unknown[: len(self.counts)] = False
        unknown[places_among(self.network.ids, self.items) if self.network else self.given.indices] = False
        return unknown

    @property
    def catalogue(self) -> np.ndarray:
        return self.items[: len(self.counts)]

    @property
    def lengths(self) -> np.ndarray:
        """How many items each query is given, a node itself aside."""
        return np.diff(self.given.indptr) - self.graph

    @cached_property
    def askers(self) -> np.ndarray:
        """The query of each entry of `wanted`."""
        return np.repeat(np.arange(len(self.keys)), np.diff(self.wanted.indptr))

    @property
    def hidden(self) -> sparse.csr_array:
        """The items that are left out of each query's ranking."""
        return _ones(np.zeros(0), np.zeros(0), self.given.shape) if self.repeats else self.given

    @property
    def neighbours(self) -> sparse.csr_array:
        """In a graph, what each node is given beside itself."""
        return self.given - _itself(self.keys, self.items)

    @property
    def every_node(self) -> "Queries":
        """A graph's queries, followed by the other nodes of train, which want nothing.

        The queries of baskets stay as they are.
        """
        return self._every_node if self.graph else self

    @cached_property
    def _every_node(self) -> "Queries":
        assert self.network is not None
        keys = np.append(self.keys, self.network.ids[places_among(self.network.ids, self.keys) < 0])
        given = _links(self.network, keys, self.items) + _itself(keys, self.items)
        return replace(
            self, keys=keys, given=given, wanted=_ones(self.askers, self.wanted.indices, given.shape)
        )

    def members(self, query: str) -> sparse.csr_array:
        """The items that make each query: a node itself, the `last` given item, or else all given items.

        In a directed graph, the query `node` is the node itself, and any other is its targets.
        """
        if self.graph:
            return self.neighbours if self.directed and query != "node" else _itself(self.keys, self.items)
        if query != "last" or self.given_rows is None:
            return self.given
        return _pairs(self.given_rows.subset(last_rows(self.given_rows)), self.keys, self.items)

    def history(self) -> sparse.csr_array:
        """How often each query was given each item: its plays, or else its rows."""
        assert self.given_rows is not None
        rows = self.given_rows
        plays = rows.rows["plays"].fillna(1) if "plays" in rows.rows else np.ones(len(rows.rows))
        places = rows.places("basket", self.keys), rows.places("item", self.items)
        return sparse.csr_array((np.asarray(plays, np.float32), places), shape=self.given.shape)

    def halves(self, seed: int) -> np.ndarray:
        """0 or 1 for each query. What is chosen on one half is measured on the other."""
        return (np.random.default_rng(seed).permutation(len(self.keys)) % 2).astype(np.uint8)


def basket_queries(
    train: Baskets | Interactions,
    given: Interactions,
    wanted: Interactions,
    *,
    repeats: bool = False,
    catalogue: np.ndarray | None = None,
) -> Queries:
    """The queries of the parts of a `Split`. `train` may have passed a dataset's filters since."""
    train = train if isinstance(train, Baskets) else all_baskets(train)
    ids, contents = train.items, train.contents
    order = _by_falling_count(ids, np.bincount(contents.indices, minlength=len(ids)))
    items = _extended(ids[order], given.names("item"), wanted.names("item"))
    keys = wanted.names("basket").sort_values()
    columns = np.zeros(len(ids), np.int32)
    columns[order] = np.arange(len(order))
    baskets, held = np.repeat(np.arange(contents.shape[0]), train.distinct_items), columns[contents.indices]
    queries = Queries(
        keys.to_numpy(object),
        items.to_numpy(object),
        _ones(baskets, held, (contents.shape[0], len(order))),
        _pairs(given, keys, items),
        _pairs(wanted, keys, items),
        given_rows=given,
        repeats=repeats,
        dated=None if train.times is None else (held, train.times),
    )
    return with_catalogue(queries, catalogue)


def edge_queries(train: Network, wanted: Network, catalogue: np.ndarray | None = None) -> Queries:
    """Each node with a wanted edge is a query, and is given itself and its training neighbours.

    In a directed graph those are its targets, and only nodes that some arc points to are offered.
    In a two-sided graph only the users ask, and only items are offered: each user is a basket.
    """
    if train.is_bipartite:
        split = own_split(as_baskets(train), as_baskets(wanted))
        queries = replace(basket_queries(split.train, split.given, split.wanted), two_sided=train)
        return with_catalogue(queries, catalogue)
    arriving = np.bincount(train.links.indices, minlength=len(train.ids))
    targets = train.ids[_by_falling_count(train.ids, arriving)]
    nodes = _extended(targets, train.ids).to_numpy(object)
    items = _extended(nodes, wanted.ids).to_numpy(object)
    keys = np.sort(wanted.ids[np.diff(wanted.links.indptr) > 0])
    given = _links(train, keys, items) + _itself(keys, items)
    queries = Queries(keys, items, _links(train, nodes, targets), given, _links(wanted, keys, items), train)
    return with_catalogue(queries, catalogue)


def with_catalogue(queries: Queries, catalogue: np.ndarray | None) -> Queries:
    """The queries with these ids as the items that may be offered, in place of the items of train."""
    if catalogue is None:
        return _checked(queries)
    if queries.two_sided:
        catalogue = on_side((item.removeprefix("item:") for item in catalogue), "item")
    trained = queries.catalogue
    offered = places_among(trained, catalogue) >= 0
    new = np.unique(catalogue[places_among(catalogue, trained) < 0])
    items = _extended(np.concatenate([trained[offered], new, trained[~offered]]), queries.items)
    places = places_among(queries.items, items)

    def renumbered(matrix: sparse.csr_array) -> sparse.csr_array:
        askers, asked = matrix.nonzero()
        return _ones(askers, places[asked], (len(queries.keys), len(items)))

    tell(
        f"The catalogue has {offered.sum():,} of the {len(trained):,} items of train, and "
        + (f"{counted(len(new), 'new item', 'new items')}: {listed(new)}." if len(new) else "no new item.")
        + near_miss(trained[~offered], new, ("in train", "in the catalogue"))
    )
    restricted = replace(
        queries,
        items=items.to_numpy(object),
        given=renumbered(queries.given),
        wanted=renumbered(queries.wanted),
        train_columns=np.append(np.flatnonzero(offered), np.full(len(new), -1)),
    )
    return _checked(restricted)


def as_baskets(graph: Network) -> Interactions:
    one, other = graph.adjacency.nonzero()
    from_user = np.array([side_of(node) == "user" for node in graph.ids])[one]
    ends = {"basket": graph.ids[one[from_user]], "item": graph.ids[other[from_user]]}
    return Interactions(pd.DataFrame(ends, dtype="str").astype("category"))


def _pairs(part: Interactions, keys: Collection[str], items: Collection[str]) -> sparse.csr_array:
    return _ones(part.places("basket", keys), part.places("item", items), (len(keys), len(items)))


def _links(graph: Network, keys: Collection[str], items: Collection[str]) -> sparse.csr_array:
    """Which of the `items` each of the nodes `keys` links to."""
    sources, targets = graph.links.nonzero()
    rows, columns = places_among(graph.ids, keys)[sources], places_among(graph.ids, items)[targets]
    return _ones(rows[rows >= 0], columns[rows >= 0], (len(keys), len(items)))


def _itself(keys: np.ndarray, items: Collection[str]) -> sparse.csr_array:
    return _ones(np.arange(len(keys)), places_among(keys, items), (len(keys), len(items)))


def _by_falling_count(ids: np.ndarray, counts: np.ndarray) -> np.ndarray:
    order = np.argsort(ids, kind="stable")
    return order[np.argsort(-counts[order], kind="stable")][: np.count_nonzero(counts)]


def _extended(catalogue: np.ndarray, *others: np.ndarray | pd.Index) -> pd.Index:
    known = pd.Index(catalogue, dtype="str")
    extra = np.concatenate([ids[places_among(ids, known) < 0] for ids in others])
    return known.append(pd.Index(np.unique(extra), dtype="str"))


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix of ones with 32-bit indices, so that the kernels are compiled once."""
    places = rows.astype(np.int32), columns.astype(np.int32)
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def _checked(queries: Queries) -> Queries:
    if queries.wanted.indices.min() >= len(queries.counts):
        source = "training part" if queries.train_columns is None else "catalogue"
        raise InputError(
            f"No held-out item is in the {source}, so none can be recommended.\n"
            f"Held out: {listed(queries.items[np.unique(queries.wanted.indices)])}\n"
            f"The {source}: {listed(queries.catalogue)}\n"
            "Check that the ids are spelled alike, and the filters."
        )
    return queries

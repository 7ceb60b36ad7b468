"""The first-order network S, from baskets or from ready edges."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.ids import are_among
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.data.baskets import Baskets, filtered_baskets
from hopscope.data.cooccurrence import count_pairs, counts_to_ppmi
from hopscope.data.funnel import Funnel
from hopscope.data.halves import Replicability, halves, replicability_of
from hopscope.data.settings import DegreeFilter


@dataclass(frozen=True, eq=False)
class Pairs:
    """The network S before the low-degree filter, with each edge once, above the diagonal."""

    ids: np.ndarray
    weights: sparse.csr_array
    numbered_nodes: int | None = None  # n, if the input's nodes were 0 to n − 1
    listed_ids: np.ndarray | None = None

    @property
    def degrees(self) -> np.ndarray:
        return np.diff(self.weights.indptr) + np.bincount(self.weights.indices, minlength=len(self.ids))

    def record(self, funnel: Funnel, step: str, fix: str) -> None:
        funnel.record(step, fix, items=int(np.count_nonzero(self.degrees)), edges=self.weights.nnz)


class Catalogue(NamedTuple):
    """How much of the data a network holds. NaN stands for what is not known."""

    nodes: int
    items: float = np.nan  # before any filter
    row_share: float = np.nan  # of the rows, whose item is a node


@dataclass(frozen=True, eq=False, kw_only=True)
class BuiltNetwork(Network):
    """A network with what is known of its making."""

    funnel: pd.DataFrame = field(repr=False)
    items: np.ndarray  # the ids before any filter
    row_share: float = np.nan
    gamma: int | None = None  # the least degree kept
    nouns: Nouns = GRAPH_NOUNS
    rows: Interactions | None = field(default=None, repr=False)  # that it was counted from
    replicate: Callable[[], Replicability] = field(default=Replicability, repr=False)
    half: Callable[[], Network] | None = field(default=None, repr=False)  # that of half of its baskets

    @cached_property
    def replication(self) -> Replicability:
        return self.replicate()

    @property
    def replicability(self) -> float:
        """The correlation between the networks of two halves of the baskets. NaN for too few to halve."""
        return self.replication.value


def network_from(rows: Interactions, filters: Any, funnel: Funnel) -> BuiltNetwork:
    """A network by the steps that the workflow takes in several jobs. `filters` has the keys of all."""
    pairs = pairs_from_baskets(filtered_baskets(rows, filters, funnel), filters.min_count, funnel)
    network, gamma = filter_degrees(pairs, filters, funnel)
    return BuiltNetwork(
        **vars(network),
        funnel=funnel.table(),
        items=pairs.ids,
        row_share=are_among(pairs.ids, network.ids)[rows.codes("item")].mean(),
        gamma=gamma,
        rows=rows,
        replicate=partial(replicability, rows, filters),
        half=partial(_half_network, rows, filters),
    )


def _half_network(rows: Interactions, filters: Any) -> Network:
    return network_from(halves(rows)[0], filters, Funnel())


def replicability(rows: Interactions, filters: Any) -> Replicability:
    def link(baskets: Baskets, share: float) -> Network:
        least = filters.min_degree and math.ceil(share * filters.min_degree)
        pairs = pairs_from_baskets(baskets, filters.min_count, Funnel())
        return filter_degrees(pairs, filters.model_copy(update={"min_degree": least}), Funnel())[0]

    return replicability_of(rows, filters, link)


def pairs_from_baskets(baskets: Baskets, min_count: int, funnel: Funnel) -> Pairs:
    pairs = Pairs(baskets.items, count_pairs(baskets, min_count))
    fix = "Lower `min_count`." if min_count > 1 else "No basket holds two items: check `columns`."
    pairs.record(funnel, f"pairs in {min_count} or more baskets", fix)
    counts_to_ppmi(pairs.weights)
    pairs.record(funnel, "positive PMI", "No pair occurs more often than chance. Lower `min_count`.")
    return pairs


def pairs_from_graph(graph: Network, funnel: Funnel) -> Pairs:
    numbered_nodes = graph.matrix_rows if graph.row_numbers is None else None
    pairs = Pairs(graph.ids, sparse.triu(graph.adjacency, format="csr"), numbered_nodes, graph.listed_ids)
    pairs.record(funnel, "read", "The file has no edges.")
    return pairs


def filter_degrees(pairs: Pairs, filters: DegreeFilter, funnel: Funnel) -> tuple[Network, int | None]:
    """The network and γ, the least degree kept. To save memory, `pairs` loses the dropped edges too."""
    weights, degrees, gamma = pairs.weights, pairs.degrees, filters.min_degree
    if gamma is None and filters.degree_filter:
        linked = np.sort(degrees[degrees > 0])
        gamma = int(linked[len(linked) // 2])
    if gamma is not None:
        kept = degrees >= gamma
        weights.data[~(np.repeat(kept, np.diff(weights.indptr)) & kept[weights.indices])] = 0
        weights.eliminate_zeros()
        fix = "Lower `min_degree`." if filters.min_degree else "Set `degree_filter: false`."
        pairs.record(funnel, f"nodes of degree {gamma} or more", fix)
    # Nodes without edges have no entries, so dropping them only renumbers the rest.
    kept = pairs.degrees > 0
    new_number = (np.cumsum(kept) - 1).astype(weights.indices.dtype)
    indptr = np.append(weights.indptr[:-1][kept], weights.indptr[-1])
    upper = sparse.csr_array((weights.data, new_number[weights.indices], indptr), shape=(kept.sum(),) * 2)
    return Network(
        pairs.ids[kept], upper + upper.T, matrix_rows=pairs.numbered_nodes, listed_ids=pairs.listed_ids
    ), gamma

"""The columns of an edge list, from a file or from memory, on their way to a network."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from hopscope.core.ids import respelled
from hopscope.core.network import SIDES, Network, on_side
from hopscope.core.table_options import DEFAULT_OPTIONS, TableOptions
from hopscope.io.graphs.edges import Edges, Repeated, named_network, shared_codes
from hopscope.io.graphs.roles import check_one_side
from hopscope.io.placeholders import placeholder_rows


@dataclass(frozen=True, eq=False)
class Listing:
    """Edges as they were listed. `ends` are the sources and the targets, and `names` their columns' names."""

    ends: Sequence[pd.Categorical]
    weights: np.ndarray
    origin: str
    names: Sequence[str] = ()
    directed: bool = False
    notes: Sequence[str] = ()
    times: np.ndarray | None = None
    others: Sequence[int] = ()  # the positions of the table's columns that are neither an end nor the weight
    rows: np.ndarray | None = None  # each edge's place among the table's rows, once any is left out

    def tidied(self, bipartite: bool | None, options: TableOptions = DEFAULT_OPTIONS) -> "Listing":
        """The listing without placeholders, and with each end spelled as its node's id."""
        kept = self.without(placeholder_rows(self.ends, options, self.origin))
        ends = list(map(respelled, kept.ends))
        if bipartite is None:
            check_one_side(ends[0], ends[1], self.names, self.origin)
        if bipartite:
            ends = [e.rename_categories(on_side(e.categories, s)) for e, s in zip(ends, SIDES, strict=True)]
        notes = list(dict.fromkeys(self.notes))
        return replace(kept, ends=ends, directed=self.directed and not bipartite, notes=notes)

    def without(self, rows: np.ndarray) -> "Listing":
        if not rows.any():
            return self
        ends = [end[~rows].remove_unused_categories() for end in self.ends]
        times = None if self.times is None else self.times[~rows]
        places = np.flatnonzero(~rows) if self.rows is None else self.rows[~rows]
        return replace(self, ends=ends, weights=self.weights[~rows], times=times, rows=places)

    def network(self, repeated: Repeated) -> Network:
        ids, sources, targets = shared_codes(*self.ends)
        edges = Edges(sources, targets, self.weights, self.origin, self.directed, self.notes)
        first_seen = ids[pd.unique(np.column_stack([sources, targets]).ravel())]
        return replace(named_network(ids, edges, repeated), listed_ids=first_seen)

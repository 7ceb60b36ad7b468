"""`hopscope.network`, and a network as the `Dataset` of a use."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from hopscope.api.notes import warning_of_notes
from hopscope.core.frames import as_pandas
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns, table_nouns
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.data.build import BuiltNetwork, Catalogue, network_from
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.labels import tidy_labels
from hopscope.data.settings import NetworkFilters
from hopscope.io.interactions import as_rows
from hopscope.proximity.classes import Proximities
from hopscope.proximity.properties import network_properties
from hopscope.uses.values import Dataset

Conditions: TypeAlias = str | Sequence[str] | None


def network(
    baskets: pd.DataFrame | Mapping[Any, Any],
    *,
    basket: ColumnKey | None = None,
    item: ColumnKey | None = None,
    where: Conditions = None,
    missing: Conditions = None,
    **filters: Any,
) -> BuiltNetwork:
    """Link the items that share more baskets than by chance, as `--baskets` and the workflow do.

    Every function that takes a graph takes the result. Its `ids` name the rows of its sparse `adjacency`.

    Args:
        baskets: a row per basket and item, or a dict of each basket's items.
        basket, item: their columns, if those are not the first two.
        where, missing: as in `evaluate`.
        filters: `min_count` (2), `degree_filter` (True), `min_degree`, `min_items` and `max_items`.

    Example:
        >>> import hopscope
        >>> baskets = {1: ["tea", "jam"], 2: ["tea", "jam"], 3: ["ale", "pie"], 4: ["ale", "pie"]}
        >>> hopscope.network(baskets).ids.tolist()
        ['ale', 'jam', 'pie', 'tea']
    """
    settings, funnel, columns = validated(NetworkFilters, filters), Funnel(), {"basket": basket, "item": item}
    with warning_of_notes() as notes:
        rows = group_rows(as_rows(baskets, "`baskets`", columns, where=where, missing=missing), funnel)
        tell(*rows.notes)
        built = network_of_baskets(
            rows, settings, funnel, table_nouns(columns, getattr(as_pandas(baskets), "columns", ()))
        )
    return replace(built, notes=tuple(notes))


def network_of_baskets(
    rows: Interactions, filters: NetworkFilters, funnel: Funnel, nouns: Nouns
) -> BuiltNetwork:
    built = replace(network_from(rows, filters, funnel), nouns=nouns)
    if (nodes := len(built.ids)) < (items := len(built.items)):
        wider = ["turn off `degree_filter` (--no-degree-filter)"] if filters.degree_filter else []
        wider += ["set `min_count` to 1 (--min-count 1)"] if filters.min_count > 1 else []
        tell(
            f"The network has {nodes:,} of the {items:,} {nouns.item}s ({nodes / items:.0%}), which are in "
            f"{built.row_share:.0%} of the rows. Nothing is measured of the rest."
            + (f" To keep more, {' and '.join(wider)}." if wider else "")
        )
    return built


def graph_dataset(
    graph: Network,
    classify: Callable[[], Proximities],
    labels: pd.DataFrame | None = None,
    name: str = "graph",
) -> Dataset:
    """A network in memory, with all that a results folder would hold of it."""
    built, classes = graph if isinstance(graph, BuiltNetwork) else None, cache(classify)
    catalogue = (
        Catalogue(len(graph.ids), len(built.items), built.row_share) if built else Catalogue(len(graph.ids))
    )
    return Dataset(
        name,
        nouns=built.nouns if built else GRAPH_NOUNS,
        network=graph,
        classes=classes,
        catalogue=catalogue,
        properties=lambda: network_properties(classes(), built.gamma if built else None, np.nan),
        funnel=built.funnel if built else lambda: Funnel().table(),
        labels=tidy_labels() if labels is None else labels,
    )

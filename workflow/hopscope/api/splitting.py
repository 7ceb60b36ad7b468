"""`hopscope.split`: training and test rows, for training elsewhere."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from hopscope.api import options as names
from hopscope.api.door import Door, is_path, with_options
from hopscope.core.errors import InputError
from hopscope.core.notes import tell
from hopscope.core.nouns import noun_of
from hopscope.core.table_options import GraphOptions
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.holdout import By, Holdout
from hopscope.data.splits import choose_parts
from hopscope.io.graphs.edges import with_direction
from hopscope.io.graphs.whole import as_whole_edges, read_whole_edges
from hopscope.io.interactions import as_whole_rows, read_whole_rows
from hopscope.io.split_tables import edges_in, split_listed_edges, training_edges, with_own_columns
from hopscope.io.store.owned import owned_folder
from hopscope.io.time_column import AUTO


class _Parts(NamedTuple):
    train: pd.DataFrame
    test: pd.DataFrame
    given: pd.DataFrame | None = None


class SplitTables(_Parts):
    """The parts of a split. `given` is None where every test basket starts from its rows in `train`.

    Attributes:
        by: how the rows were split.
        keywords: those that `evaluate` needs for these parts.
    """

    by: By
    keywords: dict[str, Any]


@with_options("split")
def split(
    data: Any,
    folder: str | Path | None = None,
    *,
    by: By | None = None,
    share: float = 0.2,
    seed: int = 0,
    graph: bool = False,
    repeats: bool = False,
    **options: Any,
) -> SplitTables:
    """Hold out rows for `evaluate`. The result is (train, test, given), each with all columns of `data`.

    Args:
        data: a DataFrame whose first two columns are the basket and the item, a dict of baskets, or a path.
        folder: where to write train.csv, test.csv and any given.csv. No file is overwritten.
        by: "time" holds out all that follows one cut-off, and is the default where rows have times.
            "random" holds out half of the items of some baskets, and "last" each basket's last item.
        share: of the baskets, of the rows by time, or of a graph's edges.
        seed: seeds a random split, and the order of rows with equal times.
        graph: `data` is a graph. The tables then start with `source`, `target` and `weight`, with ids as
            text, and each edge as it was listed.
        repeats: an item that a basket had before may be held out again.

    Example:
        >>> import hopscope
        >>> train, test, given = hopscope.split({"ann": ["tea", "jam", "bun", "ale"]})
        >>> len(train), len(test), given
        (2, 2, None)
    """
    with Door("split", options, by=by, share=share, seed=seed, repeats=repeats) as door:
        holdout = door.settings(Holdout)
        if folder is not None:
            _require_no_split(Path(folder))
        parts = (_of_edges if door.is_graph(data, graph) else _of_rows)(door, data, holdout)
        door.refuse_idle()
    if folder is not None:
        with owned_folder(folder, "split") as new:
            for name, table in parts._asdict().items():
                if table is not None:  # for programs, so ids are exactly as they were read
                    table.to_csv(new / f"{name}.csv", index=False, lineterminator="\n", float_format="%.16g")
    return parts


def _require_no_split(folder: Path) -> None:
    """An earlier split stays too, since vectors that were trained on it may have seen the new test."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the split.")
    for name in SplitTables._fields:
        if os.path.lexists(path := folder / f"{name}.csv"):
            raise InputError(f"{path} exists. Name another folder, or remove the earlier split.")


def _of_rows(door: Door, data: Any, holdout: Holdout) -> SplitTables:
    door.require_rows()
    layout, columns = door.row_layout(), door.columns() | {"time": door.options.get("time", AUTO)}
    if is_path(data):
        whole = read_whole_rows(door.parts_of(data), layout, columns)
    else:
        whole = as_whole_rows(data, "`data`", columns, **layout.model_dump(exclude_defaults=True))
    rows = group_rows(whole.rows, Funnel())
    door.dated = "time" in rows.rows
    table = with_own_columns(rows.rows, whole.table) if is_path(data) else whole.table
    chosen = choose_parts(rows, holdout)
    tell(*rows.notes, *chosen.notes)
    given = table[chosen.given] if (chosen.given & ~chosen.train).any() else None
    parts = SplitTables(table[chosen.train], table[chosen.wanted], given)
    parts.by = holdout.way(rows.rows.get("time"))
    if parts.by != "random" and door.dated and "time" not in door.options:
        tell(f"The times are those of the column {whole.roles['time']!r}.")
    own = {key: door.options.get(key) for key in ("basket", "item", *names.TIME_LAYOUT)}
    own["time"] = whole.roles.get("time", door.options.get("time"))
    if is_path(data):  # those parts start with the columns as they were understood, and times in seconds
        named = {key: whole.roles.get(key) for key in ("basket", "item")}  # these give `evaluate` its nouns
        own = {
            key: name for key, name in named.items() if name != key and noun_of(name, "") and name in table
        }
        own["time"] = "time" if "time" in rows.rows else door.options.get("time")
        own["time_unit"] = "s" if layout.time_unit else None
    own["repeats"] = holdout.repeats or None
    parts.keywords = {key: value for key, value in own.items() if value is not None}
    return parts


def _of_edges(door: Door, data: Any, holdout: Holdout) -> SplitTables:
    door.require_graph()
    layout, columns = door.settings(GraphOptions, names.TABLE_NAMES), door.settings(names.GraphColumns)
    time, directed = door.options.get("time", AUTO), door.options.get("directed")
    if is_path(data):
        edges = read_whole_edges(door.parts_of(data), layout, time=time, **dict(columns))
    else:
        door.refuse(["source", "target", "weight"], "names a column of a file. Put it first in a table")
        reading = layout.model_dump(exclude_defaults=True)
        edges = as_whole_edges(data, time=time, repeated=columns.repeated, **reading)
    door.dated = edges.times is not None
    edges = edges._replace(network=with_direction(edges.network, directed))
    chosen = split_listed_edges(edges, holdout, columns.repeated)
    tell(*edges.network.notes, *chosen.notes)
    parts = SplitTables(
        training_edges(edges, holdout, chosen.train), edges.table[edges_in(chosen.wanted, edges.table)]
    )
    parts.by, parts.keywords = holdout.way(edges.times), {"graph": True}
    has_arcs = edges.network.arcs is not None
    parts.train.attrs = parts.test.attrs = {"directed": has_arcs}  # so that `evaluate` need not be told again
    if has_arcs or directed is False:
        parts.keywords["directed"] = has_arcs
    return parts

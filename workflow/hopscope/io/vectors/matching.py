"""Giving each node its own vector, and checking that the two belong together."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import (
    are_among,
    counted,
    id_array,
    is_numbering,
    listed,
    listed_nodes,
    places_among,
    whole_numbers,
    without_float_spelling,
)
from hopscope.core.near_ids import near_miss
from hopscope.core.network import SIDES, Network, side_of
from hopscope.core.vectors import Vectors
from hopscope.io.vectors.row_order import require_own_order
from hopscope.io.vectors.sides import named_by_side

_GIVE_IDS = "Give the ids with `ids` (--ids FILE, one a line) or `id_column` (--id-column)."


class Aligned(NamedTuple):
    """A row of `values` for each wanted id, in order. An id with no vector has NaN, and -1 in `rows`."""

    values: np.ndarray
    rows: np.ndarray
    extra: int  # how many vectors belong to none of the ids


@dataclass(frozen=True, eq=False)
class Matched:
    """One row per node, in the network's order, and what the checks found. No vector is a row of NaN."""

    values: np.ndarray
    notes: tuple[str, ...]
    outside: Vectors  # the vectors whose ids are no node's

    def as_vectors(self, nodes: np.ndarray) -> Vectors:
        """Every vector that there is, with ids spelled as the `nodes` are."""
        has, outside = ~np.isnan(self.values[:, 0]), self.outside
        if has.all() and not len(outside.values):
            return Vectors(self.values, nodes, outside.source, self.notes)
        ids = np.append(nodes[has], np.asarray(outside.ids))
        return Vectors(np.vstack([self.values[has], outside.values]), ids, outside.source, self.notes)


def align(wanted: Network | np.ndarray, vectors: Vectors) -> Aligned:
    """Give each node or id its own vector. All that needs vectors in some order gets them here.

    Beside plain ids, row i of vectors without ids belongs to the id i.
    """
    if isinstance(wanted, Network):
        rows = vector_rows(wanted, vectors)
        rows[~on_own_side(wanted, vectors)] = -1
    else:
        rows = positions(wanted, row_ids(vectors))
    values = vectors.values[rows].astype(np.result_type(vectors.values, np.float32), copy=False)
    values[rows < 0] = np.nan
    return Aligned(values, rows, len(vectors.values) - int(np.count_nonzero(rows >= 0)))


def match(
    network: Network, vectors: Vectors, *, allow_missing: bool = False, filtered: bool = False
) -> Matched:
    """Align vectors with a network, and refuse those that do not fit.

    They meet by id or, where the nodes themselves are numbered and the vectors are not, by position.
    `filtered` says that filters made the network from a larger catalogue.
    """
    vectors = named_by_side(network, vectors)
    (values, rows, extra), notes = align(network, vectors), list(vectors.notes)
    wanted = on_own_side(network, vectors)
    if vectors.side in SIDES:
        notes.append(f"Only the {vectors.side}s are scored. No two of them are linked, so S has no score.")
    if vectors.ids is not None and (rows[wanted] < 0).any():
        own = replace(network, ids=network.ids[wanted])
        notes.append(_missing_note(own, vectors.ids, rows[wanted], vectors.source, allow_missing))
    require_own_order(network, vectors, rows)
    if extra:
        cause = "the graph has no such node, or the node has no edges"
        cause = "the filters dropped their items, or the data has no such item" if filtered else cause
        notes.append(f"{counted(extra, 'extra vector was', 'extra vectors were')} left out: {cause}.")
    unused = np.delete(np.arange(len(vectors.values)), rows[rows >= 0])
    ids = row_ids(vectors)[unused]
    foreign = ~are_among(ids, network.ids)  # the other side's vectors have nodes, and are not to be scored
    return Matched(
        values, tuple(notes), Vectors(vectors.values[unused[foreign]], ids[foreign], vectors.source)
    )


def on_own_side(network: Network, vectors: Vectors) -> np.ndarray:
    """The nodes that the vectors are meant for: all, or one side of a two-sided graph."""
    if vectors.side not in SIDES:
        return np.ones(len(network.ids), bool)
    return np.array([side_of(node) == vectors.side for node in network.ids])


def row_ids(vectors: Vectors) -> np.ndarray:
    """The vectors' ids, or else their row numbers as text."""
    return id_array(np.arange(len(vectors.values))) if vectors.ids is None else vectors.ids


def vector_rows(network: Network, vectors: Vectors) -> np.ndarray:
    """Each node's row of `vectors`, or -1 if its id has none."""
    vectors = named_by_side(network, vectors)
    if vectors.ids is None:
        return _rows_by_position(network, vectors)
    return positions(network.ids, vectors.ids)


def _rows_by_position(network: Network, vectors: Vectors) -> np.ndarray:
    numbered = is_numbering(network.ids)
    expected = network.matrix_rows or (len(network.ids) if numbered else None)
    if expected is None:
        raise InputError(
            f"{vectors.source}: the rows have no ids, and the graph's nodes ({listed(network.ids)}) are not "
            f"exactly 0 to {len(network.ids) - 1:,}, so no row is known to belong to any node.\n"
            f"{_numbering_advice(network.ids, len(vectors.values))}{_GIVE_IDS}"
        )
    if len(vectors.values) != expected:
        raise InputError(
            f"{vectors.source}: there are {len(vectors.values):,} rows with no ids, but the graph has "
            f"{expected:,} nodes.\n{_numbering_advice(network.ids, len(vectors.values))}{_GIVE_IDS}"
        )
    if network.row_numbers is not None and not numbered:
        return network.row_numbers
    rows = np.array([int(without_float_spelling(node)) for node in network.ids])
    if network.row_numbers is not None and (rows != network.row_numbers).any():
        raise InputError(
            f"{vectors.source}: the rows have no ids, and could follow the graph's row order "
            f"({listed(network.ids)}) or its node numbers (0, 1, 2, ...).\n{_GIVE_IDS}"
        )
    return rows


def _numbering_advice(nodes: np.ndarray, row_count: int) -> str:
    numbers = whole_numbers(nodes)
    if numbers is None or numbers.max() > row_count or (numbers.max() == row_count and not numbers.min()):
        return ""
    first = int(numbers.max() == row_count)
    absent = np.setdiff1d(np.arange(row_count) + first, numbers).tolist()
    gaps = (
        f"Of {first} to {row_count + first - 1:,}, these are in no edge: {listed(absent)}. " if absent else ""
    )
    return f"{gaps}If the rows are the nodes from {first} on, set `first_id` (--first-id {first}).\n"


def positions(nodes: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """Where each node is among `ids`, or -1. `7.0` meets `7` only if both are left over."""
    rows = places_among(nodes, ids)
    lacking = np.flatnonzero(rows < 0)
    if lacking.size and pd.Index(np.append(nodes[lacking], ids), dtype="str").str.contains("[.+]").any():
        spare = _by_plain_spelling(ids, np.setdiff1d(np.arange(len(ids)), rows))
        for spelling, node in _by_plain_spelling(nodes, lacking).items():
            rows[node] = spare.get(spelling, -1)
    return rows


def _by_plain_spelling(ids: np.ndarray, positions: np.ndarray) -> dict[str, int]:
    """Positions by spelling, without the spellings that several ids share."""
    spellings = pd.Series([without_float_spelling(text) for text in ids[positions]], positions, dtype=object)
    return {spelling: position for position, spelling in spellings.drop_duplicates(keep=False).items()}


def _missing_note(network: Network, ids: np.ndarray, rows: np.ndarray, source: str, allowed: bool) -> str:
    missing = network.ids[rows < 0]
    unused = np.delete(ids, rows[rows >= 0])
    count = f"{len(missing):,} of the graph's {len(rows):,} nodes {'has' if len(missing) == 1 else 'have'}"
    names_users = allowed and any(side_of(node) == "user" for node in missing)
    spelling = near_miss(missing, unused, None if names_users else ("in the graph", "among the vectors"))
    if _is_off_by_one(network, ids):
        fix = "One side counts from 0 and the other from 1. Renumber one of them."
        if not is_numbering(ids):
            fix = (
                "The vectors count from 1, and the graph counts from 0, as any matrix does here, even "
                "in a Matrix Market file. For a matrix, set `one_based` (--one-based); else renumber one."
            )
    elif len(missing) == len(rows):
        fix = spelling.strip() or (
            "No id is on both sides. Check that the two belong together, "
            "and `id_column` (--id-column) or `ids_column` (--ids-column)."
        )
    elif allowed:
        return f"{count} no vector, and went unscored{listed_nodes(missing)}.{spelling}"
    else:
        fix = spelling.strip() or "Spell the ids alike on both sides."
        fix += " Or set `allow_missing` (--allow-missing) to score the rest."
    others = f"Vectors with no node: {listed(unused)}" if unused.size else f"Ids of vectors: {listed(ids)}"
    raise InputError(f"{source}: {count} no vector.\nNodes with none: {listed(missing)}\n{others}\n{fix}")


def _is_off_by_one(network: Network, ids: np.ndarray) -> bool:
    """Whether one side counts from 1, so that nearly every node would get its neighbour's vector."""
    if len(ids) == len(network.ids) and is_numbering(ids) and is_numbering(network.ids, start=1):
        return True
    from_zero = network.matrix_rows is not None and network.row_numbers is None
    size = network.matrix_rows if from_zero else is_numbering(network.ids) and len(network.ids)
    if from_zero and (numbers := whole_numbers(ids)) is not None:
        # Tools that read a matrix's file as an edge list give no vector to a node without edges.
        nodes = whole_numbers(network.ids)
        if nodes is not None and np.array_equal(np.sort(numbers), np.sort(nodes) + 1):
            return True
    return len(ids) == size and is_numbering(ids, start=1)

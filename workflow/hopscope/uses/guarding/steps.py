"""What users hand to a check, lined up by id and then compared."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, places_among
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network, side_of
from hopscope.core.notes import tell
from hopscope.core.vectors import Vectors
from hopscope.data.build import BuiltNetwork
from hopscope.data.labels import labels_of
from hopscope.io.vectors.matching import align, match, on_own_side
from hopscope.io.vectors.row_order import better_order_notes
from hopscope.io.vectors.users import users_of
from hopscope.measures.retrieval.queries import Queries
from hopscope.proximity.classes import Proximities
from hopscope.proximity.passes import pair_classes
from hopscope.uses.guarding.coverage import blank_together, cut_off, on_fringe
from hopscope.uses.guarding.findings import Findings, Today, check_candidate, check_lists
from hopscope.uses.guarding.served import Model, Models, compare_lists, fit_queries
from hopscope.uses.guarding.settings import CheckSettings


class Entries(NamedTuple):
    """What is checked. Each part is empty, or has an entry for each baseline and then the candidate's."""

    items: Sequence[Vectors]
    users: Sequence[Vectors]
    lists: Sequence[tuple[str, Interactions]]  # each after a name for messages


def check_entries(
    entries: Entries,
    network: Network | None,
    classes: Proximities | None,
    train: Interactions | None,
    held_out: Queries | None,
    labels: pd.DataFrame,
    settings: CheckSettings,
) -> Findings:
    """Check the last entry against those before it. Lists alone need no `network`."""
    _require_matching(entries, held_out)
    lists = compare_lists(held_out, entries.lists, settings) if held_out and entries.lists else None
    if lists and not entries.items:
        return check_lists(lists, settings)
    assert network is not None
    for vectors in entries.items[:-1]:
        match(network, vectors, allow_missing=True)  # refuses a baseline of another graph
    trained = network.items if isinstance(network, BuiltNetwork) else network.ids
    todays = _joined(network.ids, trained if train is None else train.ids("item"))
    items = _joined(todays, held_out.items) if held_out else todays
    items = _joined(items, held_out.keys) if held_out and held_out.two_sided else items
    baskets = network.ids if train is None else train.ids("basket")
    baskets = _joined(baskets, held_out.keys) if held_out and entries.users else baskets

    counts, sizes = np.zeros(len(items), int), None
    counts[: len(todays)] = 1
    kinds = (np.arange(len(items)) < len(network.ids)).astype(int)
    baskets_apart, items_apart = np.zeros(len(baskets), bool), np.zeros(len(items), bool)
    lined_up = _lined_up(network, items, entries.items)
    if train is None:
        counts[: len(network.ids)] = network.degrees * on_own_side(network, entries.items[-1])
        if network.arcs is not None:  # only some models have vectors for nodes that no arc points to
            are_targets = network.arcs.sum(axis=0) > 0
            kinds[: len(network.ids)] += are_targets
            items_apart[: len(network.ids)] = on_fringe(network.arcs > 0)[1] & are_targets
    else:
        contents, places = train.counts(), places_among(train.ids("item"), items)
        counts[places] = np.bincount(contents.indices)
        sizes = np.pad(np.diff(contents.indptr), (0, len(baskets) - contents.shape[0]))
        held, blank = contents > 0, ~np.any([model.items.any(axis=1) for model in lined_up], axis=0)
        baskets_apart[: held.shape[0]], items_apart[places] = on_fringe(held)
        items_apart[places] |= blank_together(held, blank[places])
    items_apart[: len(network.ids)] |= cut_off(network.adjacency, lined_up[-1].items)
    towers = [_users(baskets, users, entries) for users in entries.users]
    models = [model._replace(users=users) for model, users in zip_longest(lined_up, towers)]
    labels = labels_of(items, labels)
    labels["name"] = labels["name"].mask(labels["id"].map(side_of) == "user")  # a page names no person
    # Placement sees all that decides a graph's ranking by cosine or Euclidean distance.
    ranks_otherwise = train is not None or settings.prior or settings.distance == "dot"
    today = Today(
        classes or pair_classes(network, settings),
        labels,
        counts,
        sizes,
        kinds,
        items_apart,
        baskets_apart,
        fit_queries(train or network, settings.seed) if ranks_otherwise else None,
        held_out,
    )
    return check_candidate(today, Models(items, baskets, models), lists, settings)


def _require_matching(entries: Entries, held_out: Queries | None) -> None:
    if not (entries.items or entries.lists):
        raise InputError("Give the vectors of the baseline and then of the candidate, or their `lists`.")
    if entries.lists and held_out is None:
        raise InputError("Ranked lists can only be checked on held-out rows. Give those as `test`.")


def _joined(first: np.ndarray, more: np.ndarray) -> np.ndarray:
    return np.concatenate([first, more[places_among(more, first) < 0]])


def _users(baskets: np.ndarray, users: Vectors, entries: Entries) -> np.ndarray:
    """A candidate whose users match no basket has regressed, where such a baseline is an error."""
    if users is entries.users[-1] and (aligned := align(baskets, users)).rows.max() < 0:
        return aligned.values
    return users_of(baskets, users)[0]


def _lined_up(network: Network, items: np.ndarray, embeddings: Sequence[Vectors]) -> list[Model]:
    """Each embedding with a row for each of the `items`, which start with the network's nodes."""
    found, unused = [], []
    for vectors in embeddings:
        nodes, others = align(network, vectors), align(items[len(network.ids) :], vectors)
        tell(*(f"{vectors.source}: {note}" for note in vectors.notes))
        tell(*better_order_notes(network, vectors, nodes.rows))
        rows = np.append(nodes.rows, others.rows)
        weights = None if vectors.weights is None else np.append(vectors.weights, 0).astype(np.float32)[rows]
        values = np.vstack([nodes.values, others.values])
        found.append(Model(vectors.source, values, weights, vectors.learned(items) & (rows >= 0), None))
        unused.append(
            pd.Index([] if vectors.ids is None else np.delete(vectors.ids, rows[rows >= 0]), object)
        )
    if len(gone := unused[0].difference(unused[-1], sort=False)):
        subject = counted(len(gone), "item outside the graph is", "items outside the graph are")
        tell(f"{subject} in the baseline only, which fails nothing.")
    if len(unused[-1]):
        subject = counted(len(unused[-1]), "id of the candidate is", "ids of the candidate are")
        tell(f"{subject} not in the graph, and went unchecked.")
    return found

"""A candidate's placement of the nodes against its baselines', and the slices to blame for a fall."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.data.labels import group_members
from hopscope.measures.distances import distances_of, nearest_neighbours
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.uses.guarding.changes import overlaps, placements, with_targets
from hopscope.uses.guarding.regressions import Paired, compare_slices, node_slices, standing_out

NODE_COLUMNS = ["id", "name", "group", "degree", "baseline", "candidate", "change", "overlap"]
NODE_COLUMNS += ["old_neighbours", "new_neighbours"]
_WIDEST_SPREAD = 0.15  # of the baselines' mean placements
_MOST_CULPRITS = 20  # each costs another pass over all pairs


@dataclass(frozen=True, eq=False)
class Placing:
    """The nodes that every embedding has a vector for, under each."""

    classes: Proximities
    embeddings: Sequence[np.ndarray]  # the baselines, then the candidate
    labels: pd.DataFrame
    distance: Distance
    targets: np.ndarray  # the nodes that have a placement, which are the members of `paired`
    paired: Paired
    nodes: pd.DataFrame  # a row for each of them
    collapsed: bool  # the candidate's distances are all the same


def compare_placing(
    classes: Proximities,
    common: np.ndarray,
    embeddings: Sequence[np.ndarray],
    labels: pd.DataFrame,
    distance: Distance,
) -> Placing | None:
    """The placement of the `common` nodes among each other, or None if they are too few."""
    if common.sum() < 3 or not common[classes.targets].any():
        return None
    kept = np.flatnonzero(common)
    degrees, labels = classes.network.degrees[kept], labels.iloc[kept].reset_index(drop=True)
    classes, embeddings = (
        classes if common.all() else classes.among(common),
        [one[kept] for one in embeddings],
    )
    try:
        before = np.array([placements(classes, one, distance) for one in embeddings[:-1]])
    except InputError as error:
        raise InputError(f"The baseline: {error}") from None
    placed = np.isfinite(before[0])
    if not placed.any():
        return None
    before, targets = before[:, placed], classes.targets[placed]
    _require_one_model(before.mean(axis=1))
    old = nearest_neighbours(distances_of(embeddings[0], distance), targets)
    try:
        distances = distances_of(embeddings[-1], distance)
        after, new = (
            placements(classes, embeddings[-1], distance)[placed],
            nearest_neighbours(distances, targets),
        )
    except InputError:  # every distance ties, which is a placement of 0
        after, new = np.zeros(len(targets)), old[:, :0]

    nodes, names = (
        labels.iloc[targets].reset_index(drop=True),
        labels["name"].fillna("a user").to_numpy(object),
    )
    paired = Paired("placement", before, after, node_slices(degrees[targets], nodes["group"]))
    nodes = nodes.assign(degree=degrees[targets], baseline=before.mean(axis=0), candidate=after)
    nodes = nodes.assign(change=paired.changes, overlap=overlaps(old, new))
    nodes = nodes.assign(old_neighbours=names[old].tolist(), new_neighbours=names[new].tolist())
    labels = labels.assign(degree=degrees)
    return Placing(classes, embeddings, labels, distance, targets, paired, nodes, not new.size)


def find_culprits(
    placing: Placing, table: pd.DataFrame, tolerance: float | None
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The keys of the slices that are broken, worst first, and of those that still regress without them.

    Misplaced nodes lower their neighbours' placement too, so one fault shows in many slices. Each culprit's
    nodes are therefore taken out, and the others are measured again.
    """
    culprits: list[tuple[str, str]] = []
    paired, kept = placing.paired, np.ones(len(placing.labels), bool)
    while len(culprits) < _MOST_CULPRITS and (key := standing_out(paired, table)):
        culprits.append(key)
        kept &= ~_nodes_of(placing, key)
        if (rest := _paired_among(placing, kept)) is None:
            return culprits, []
        paired, table = rest, compare_slices([rest], tolerance)
    left = table[(table["measure"] == paired.measure) & (table["status"] == "regressed")]
    return culprits, list(zip(left["by"], left["slice"], strict=True))


def placement_of(
    chosen: np.ndarray, classes: Proximities, vectors: np.ndarray, distance: Distance
) -> np.ndarray:
    """The placements of those `chosen` nodes that have one, among all that have a vector."""
    present = ~np.isnan(vectors[:, 0])
    if not chosen[classes.targets].any() or present.sum() < 3:
        return np.empty(0)
    found = placements(with_targets(classes, chosen).among(present), vectors[present], distance)
    return found[np.isfinite(found)]


def _nodes_of(placing: Placing, key: tuple[str, str]) -> np.ndarray:
    """Which nodes are in a slice, be they among the sampled targets or not."""
    labels, (by, name) = placing.labels, key
    if by == "group":
        members, names = group_members(labels["id"].to_numpy(object), labels)
        return members[:, [names.get_loc(name)]].toarray().ravel() > 0
    degrees = placing.nodes["degree"].iloc[placing.paired.slices[key]]
    return labels["degree"].between(degrees.min(), degrees.max()).to_numpy()


def _paired_among(placing: Placing, kept: np.ndarray) -> Paired | None:
    """The placements with only the `kept` nodes in the network, in what is left of each slice."""
    if kept.sum() < 3 or not kept[placing.targets].any():
        return None
    classes = placing.classes.among(kept)
    values = np.full((len(placing.embeddings), len(kept)), np.nan)
    try:
        found = [placements(classes, one[kept], placing.distance) for one in placing.embeddings]
    except InputError:  # the rest lie at one point
        return None
    values[:, np.flatnonzero(kept)[classes.targets]] = found
    values = values[:, placing.targets]
    placed = np.isfinite(values[0])
    numbers = np.cumsum(placed) - 1
    slices = {
        key: numbers[own[placed[own]]] for key, own in placing.paired.slices.items() if placed[own].any()
    }
    return Paired("placement", values[:-1, placed], values[-1, placed], slices) if slices else None


def _require_one_model(means: np.ndarray) -> None:
    if np.ptp(means) > _WIDEST_SPREAD:
        raise InputError(
            f"The baselines have mean placements of {', '.join(f'{mean:.2f}' for mean in means)}. So wide "
            "a spread would pass a broken candidate. Give seeds of one model, or one baseline."
        )

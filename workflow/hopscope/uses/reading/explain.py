"""What an embedding says about a pair, beside what the network says."""

from difflib import get_close_matches

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.compute import map_in_threads
from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.measures.distances import Distances, distances_of
from hopscope.proximity.classes import Proximities
from hopscope.proximity.relations import (
    RELATION_OF_OUTCOME,
    RELATIONS,
    STRENGTHS,
    UNRELATED_OUTCOME,
    outcome_of_code,
)
from hopscope.uses.reading.decoder import DECODER_TARGETS, SHARES, fit_decoder, fresh_shares
from hopscope.uses.reading.settings import ExplainSettings


def read_pairs(
    classes: Proximities,
    codes: np.ndarray,
    vectors: np.ndarray,
    nodes: list[int],
    settings: ExplainSettings,
    fresh: Proximities | None = None,
) -> pd.DataFrame:
    """A row for the second of `nodes`, or else for each of the first one's nearest, by its node's number.

    `codes` are the first node's against all nodes. With `fresh`, a distance means what it does there.
    """
    has_vector = ~np.isnan(vectors[:, 0])
    for node in (node for node in nodes if not has_vector[node]):
        raise InputError(f"The node {classes.network.ids[node]!r} has no vector.")
    if len(nodes) == 1 and settings.distance != "euclidean" and not vectors[nodes[0]].any():
        raise InputError(
            f"The node {classes.network.ids[nodes[0]]!r} has a vector of zeros, so no node is nearest."
        )
    scored = classes if has_vector.all() else classes.among(has_vector)
    distances, row = distances_of(vectors[has_vector], settings.distance), np.full(len(vectors), np.inf, "f4")
    row[has_vector] = distances.from_rows(np.array([has_vector[: nodes[0]].sum()]))[0]
    row[nodes[0]] = np.inf
    others = nodes[1:] or np.argsort(row, kind="stable")[: min(settings.top, has_vector.sum() - 1)]
    bands = fit_decoder(scored, distances, settings.seed)
    shares = bands[SHARES]
    if fresh:
        places = places_among(fresh.network.ids, scored.network.ids)
        shared = distances.permuted(places[places >= 0])
        shares = fresh_shares(bands, shared, fit_decoder(fresh.among(places >= 0), shared, settings.seed))
    found, outcomes = row[others].astype(float) * distances.unit, outcome_of_code()[codes[others]]
    usual = shares.iloc[np.searchsorted(bands["distance_from"][1:], found, side="right")]
    columns = {
        "distance": found,
        "percentile": _percentiles(scored, distances, row[others], settings.seed),
        **{f"p_{relation}": usual[f"p_{relation}"].to_numpy() for relation in RELATIONS},
        "relation": np.array(RELATIONS)[RELATION_OF_OUTCOME[outcomes]],
        "strength": np.where(outcomes == UNRELATED_OUTCOME, 0, outcomes % STRENGTHS + 1),
    }
    return pd.DataFrame(columns, index=others)


def _percentiles(classes: Proximities, distances: Distances, values: np.ndarray, seed: int) -> np.ndarray:
    nodes = np.random.default_rng(seed).permutation(classes.targets)[:DECODER_TARGETS]

    def closer(block: slice) -> list[int]:
        rows = distances.from_rows(nodes[block])
        rows[np.arange(len(rows)), nodes[block]] = np.inf
        near = rows[rows < values.max()]
        return [int(np.count_nonzero(near < value)) for value in values]

    counts = np.sum(list(map_in_threads(closer, distances.blocks(len(nodes)))), axis=0)
    return 100 * counts / (len(nodes) * (len(distances.right) - 1))


def carriers(adjacency: sparse.csr_array, node: int, other: int, *, higher_order: bool) -> pd.Series:
    """The nodes through which two are related, with each one's share of the cosine, largest first.

    They are the shared neighbours or, at higher order, the nodes that share neighbours with both.
    """
    rows = adjacency[[node, other]].toarray()
    if higher_order:
        rows = (adjacency @ rows.T).T / np.sqrt(adjacency.power(2).sum(axis=1))
        rows[:, [node, other]] = 0
    terms = pd.Series(rows[0] * rows[1])
    return (terms[terms > 0] / terms.sum()).sort_values(ascending=False, kind="stable")


def related_shares(adjacency: sparse.csr_array, node: int) -> tuple[float, float]:
    """The shares of the other nodes that are linked to a node, and that only share a neighbour with it."""
    neighbours, others = adjacency[[node]].indices, adjacency.shape[0] - 1
    sharing = np.setdiff1d(adjacency[neighbours].indices, [node, *neighbours])
    return len(neighbours) / others, len(sharing) / others


def find_node(wanted: str, labels: pd.DataFrame) -> int:
    """The row of `labels` with that id, or else with that name, or else with either in another case."""
    ids, names, folded = labels["id"], labels["name"], wanted.strip().casefold()
    for matches in (
        ids == wanted,
        names == wanted,
        (ids.str.casefold() == folded) | (names.str.casefold() == folded),
    ):
        if matches.sum() == 1:
            return int(matches.argmax())
        if matches.any():
            raise InputError(f"{wanted!r} fits several nodes. Give one of the ids {list(ids[matches][:10])}.")
    known = {text.casefold(): text for text in [*ids, *names]}
    near = [text for text in known if all(word in text for word in folded.split())][:5]
    near += get_close_matches(folded, known, n=5)
    hint = ", ".join(repr(known[text]) for text in list(dict.fromkeys(near))[:5])
    advice = f"Did you mean {hint}?" if hint else f"Nodes look like {list(names[:3])}."
    raise InputError(f"The network has no node with the id or name {wanted!r}. {advice}")

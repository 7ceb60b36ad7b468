"""What an embedding says about a pair, beside what the network says."""

from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
import pandas as pd
from scipy import sparse

from hopscope.core.compute import map_in_threads
from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.measures.distances import distances_of
from hopscope.measures.settings import Distance
from hopscope.proximity.classes import Proximities
from hopscope.proximity.relations import RELATION_OF_OUTCOME, RELATIONS, STRENGTHS, outcome_of_code
from hopscope.uses.reading.decoder import DECODER_TARGETS, fit_decoder, fresh_shares


@dataclass(frozen=True)
class Pair:
    other: int
    distance: float
    percentile: float  # the share of all pairs that are closer
    usual: pd.Series  # the decoder's band
    relation: str
    strength: int  # the class in the relation's order; 0 for unrelated


class Explainer:
    """One embedding, seen from one node. `codes` are that node's against all nodes."""

    def __init__(
        self, classes: Proximities, codes: np.ndarray, vectors: np.ndarray, distance: Distance, seed: int
    ) -> None:
        self._classes, self._codes, self._seed = classes, codes, seed
        self._has_vector = ~np.isnan(vectors[:, 0])
        self._scored = classes if self._has_vector.all() else classes.among(self._has_vector)
        self._distances = distances_of(vectors[self._has_vector], distance)
        self._decoder = fit_decoder(self._scored, self._distances, seed)

    def go_by(self, fresh: Proximities) -> None:
        """Say from now on what a distance usually means in `fresh`, the classes of other baskets."""
        places = places_among(fresh.network.ids, self._scored.network.ids)
        shared, bands = self._distances.permuted(places[places >= 0]), self._decoder.bands
        on_fresh = fit_decoder(fresh.among(places >= 0), shared, self._seed).bands
        self._decoder = replace(self._decoder, bands=bands.assign(**fresh_shares(bands, shared, on_fresh)))

    def nearest(self, node: int, count: int) -> list[Pair]:
        row = self._distances_from(node)
        return self.read(node, np.argsort(row, kind="stable")[: min(count, self._has_vector.sum() - 1)])

    def read(self, node: int, others: np.ndarray) -> list[Pair]:
        self._require_vectors(others)
        found = self._distances_from(node)[others]
        outcomes = outcome_of_code()[self._codes[others]]
        pairs = []
        for other, value, percentile, outcome in zip(
            others, found, self._percentiles(found), outcomes, strict=True
        ):
            distance, relation = float(value) * self._distances.unit, RELATIONS[RELATION_OF_OUTCOME[outcome]]
            strength = 0 if relation == "unrelated" else int(outcome % STRENGTHS + 1)
            pairs.append(
                Pair(int(other), distance, percentile, self._decoder.band(distance), relation, strength)
            )
        return pairs

    def _require_vectors(self, nodes: np.ndarray) -> None:
        for node in nodes[~self._has_vector[nodes]]:
            raise InputError(f"The node {self._classes.network.ids[node]!r} has no vector.")

    def _distances_from(self, node: int) -> np.ndarray:
        self._require_vectors(np.array([node]))
        row = np.full(len(self._has_vector), np.inf, np.float32)
        row[self._has_vector] = self._distances.from_rows(np.array([self._has_vector[:node].sum()]))[0]
        row[node] = np.inf
        return row

    def _percentiles(self, values: np.ndarray) -> np.ndarray:
        nodes = np.random.default_rng(self._seed).permutation(self._scored.targets)[:DECODER_TARGETS]

        def closer(block: slice) -> list[int]:
            rows = self._distances.from_rows(nodes[block])
            rows[np.arange(len(rows)), nodes[block]] = np.inf
            near = rows[rows < values.max()]
            return [int(np.count_nonzero(near < value)) for value in values]

        counts = np.sum(list(map_in_threads(closer, self._distances.blocks(len(nodes)))), axis=0)
        return 100 * counts / (len(nodes) * (self._has_vector.sum() - 1))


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
    near = get_close_matches(folded, known, n=5) + [text for text in known if folded in text][:5]
    hint = ", ".join(repr(known[text]) for text in list(dict.fromkeys(near))[:5])
    advice = f"Did you mean {hint}?" if hint else f"Nodes look like {list(names[:3])}."
    raise InputError(f"The network has no node with the id or name {wanted!r}. {advice}")

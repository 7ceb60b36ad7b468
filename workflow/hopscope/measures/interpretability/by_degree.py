"""Whether an embedding knows more about the nodes than how many links each has."""

from dataclasses import replace

import numpy as np

from hopscope.measures.attraction import attraction
from hopscope.measures.interpretability.chance import LEAST_PLACEMENT, MOST_PERMUTATIONS, Evidence
from hopscope.measures.subject import Subject

_TARGETS = 256
_BAND = 5  # nodes; wider bands would blur the degree itself, and vectors that know it would seem to know more
_FEWEST_PERMUTATIONS = 3


def knows_only_degree(subject: Subject) -> bool:
    """Whether placement stays the same in every order when nodes of like degree swap their vectors.

    In a weighted network, the sum of a node's weights is tried as its degree too.
    """
    random = np.random.default_rng([subject.settings.seed, 4])
    rows = np.sort(random.permutation(len(subject.classes.targets))[:_TARGETS])
    adjacency = subject.network.adjacency
    degrees = [subject.network.degrees]
    if np.ptp(adjacency.data):
        degrees.append(adjacency.sum(axis=1))
    return not all(_shuffling_shows(subject, rows, degree[subject.scored], random) for degree in degrees)


def _shuffling_shows(
    subject: Subject, rows: np.ndarray, degrees: np.ndarray, random: np.random.Generator
) -> bool:
    """Whether shuffling within bands of `degrees` clearly changes the placement of `rows` in some order."""
    observed = subject.attraction.placement[rows]
    placed = ~np.isnan(observed).all(axis=0)
    if not placed.any():
        return True  # nothing can be held against it
    sample = replace(
        subject.classes, targets=subject.classes.targets[rows], codes=subject.classes.codes[rows]
    )
    # No class has this many neighbours, so no curve is fitted: placement needs none.
    unfitted = subject.settings.model_copy(update={"min_neighbours": len(degrees), "null_model": "all-pairs"})
    losses = []
    for count in range(1, MOST_PERMUTATIONS + 1):
        distances = subject.distances.permuted(_within_bands(degrees, random))
        shuffled = attraction(sample, distances, subject.span, unfitted, subject.attraction.null).placement
        losses.append(np.nanmean((observed - shuffled)[:, placed], axis=0))
        if count < _FEWEST_PERMUTATIONS:
            continue
        gaps, scatters = np.abs(np.mean(losses, axis=0)), np.std(losses, axis=0, ddof=1)
        evidence = [
            Evidence(gap, scatter * np.sqrt(1 + 1 / count), count - 1, LEAST_PLACEMENT)
            for gap, scatter in zip(gaps, scatters, strict=True)
        ]
        if any(one.clear for one in evidence):
            return True
        if not any(one.open for one in evidence):
            break
    return False


def _within_bands(degrees: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A permutation that moves each node among the few that are next to it by degree."""
    ranked = np.lexsort((random.random(len(degrees)), degrees))
    bands = (np.arange(len(degrees)) + random.integers(_BAND)) // _BAND
    order = np.empty_like(ranked)
    order[ranked] = ranked[np.argsort(bands + random.random(len(degrees)))]
    return order

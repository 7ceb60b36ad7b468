"""The targets of I: the uniform ones that every measure has, and those sampled for rare classes."""

from dataclasses import dataclass, replace

import numpy as np

from hopscope.measures.attraction import Attraction, attraction
from hopscope.measures.distances import Distances
from hopscope.measures.subject import Subject
from hopscope.proximity.classes import Proximities


@dataclass(frozen=True)
class Targets:
    nodes: np.ndarray
    weights: np.ndarray  # in proportion to how many nodes each stands for
    values: np.ndarray  # their attraction
    placement: np.ndarray  # of the uniform ones only


def targets_of(subject: Subject) -> Targets:
    return _with_rare(subject, subject.attraction, subject.distances, subject.span, _everyone(subject))


def remeasured(subject: Subject, distances: Distances, rows: np.ndarray) -> Targets:
    """The `rows` of `targets_of(subject)`, measured under other distances."""
    classes = subject.classes
    span = distances.span(classes.targets) if classes.sampled else subject.span
    part = _part(classes, classes.targets, classes.codes, rows[: len(classes.targets)])
    return _with_rare(subject, attraction(part, distances, span, subject.settings), distances, span, rows)


def _everyone(subject: Subject) -> np.ndarray:
    # Rare targets were chosen for the default threshold, and would only cost time at another.
    rare = len(subject.classes.rare_targets) if subject.settings.min_neighbours is None else 0
    return np.ones(len(subject.classes.targets) + rare, bool)


def _with_rare(
    subject: Subject, uniform: Attraction, distances: Distances, span: tuple[float, float], rows: np.ndarray
) -> Targets:
    classes, count = subject.classes, len(subject.classes.targets)
    if len(rows) == count:
        return Targets(classes.targets[rows], np.ones(rows.sum()), uniform.values, uniform.placement)
    rare = _part(classes, classes.rare_targets, classes.rare_codes, rows[count:])
    values = attraction(rare, distances, span, subject.settings, uniform.null).values
    nodes = np.concatenate([classes.targets, classes.rare_targets])
    return Targets(
        nodes[rows], classes.weights[rows], np.concatenate([uniform.values, values]), uniform.placement
    )


def _part(classes: Proximities, targets: np.ndarray, codes: np.ndarray, rows: np.ndarray) -> Proximities:
    return replace(classes, targets=targets[rows], codes=codes if rows.all() else codes[rows])

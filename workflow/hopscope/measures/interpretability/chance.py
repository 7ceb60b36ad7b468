"""What the same vectors score when given to the nodes in random order, and how far that scatters."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from hopscope.measures.interpretability.separation import interpretability
from hopscope.measures.interpretability.targets import Targets, remeasured
from hopscope.measures.settings import CEILING
from hopscope.measures.subject import Subject
from hopscope.proximity.settings import ORDERS

MOST_PERMUTATIONS = 30
_LEVEL = 0.998  # one-sided, so that noise passes in none of the orders, by neither figure, 98 times in 100
# Less than these is too little to read anything from, however sure it is.
_LEAST_ADJUSTED, LEAST_PLACEMENT = 0.1, 0.05
_WANTED_ERROR = 0.01  # of the chance level of I
_FEW_NODES, _CONTROLS = 1000, 500
_SPARE_PAIRS = 1e9  # the work allowed for further permutations, or else that of three whole ones


@dataclass(frozen=True)
class Evidence:
    """A figure beside its values under permutations. `least` is how far above chance it must be to count."""

    gap: float  # from the chance level
    scatter: float  # of one permutation around it
    freedom: int
    least: float

    @property
    def clear(self) -> bool:
        return bool(self.gap > max(self.least, 0) and self.gap > stdtrit(self.freedom, _LEVEL) * self.scatter)

    @property
    def open(self) -> bool:
        """Whether more permutations could make it clear."""
        return self.gap > self.least and not self.clear and not self.gap < 2 * self.scatter


@dataclass(frozen=True)
class Chance:
    """One order's figures, and in `scores` and `placements` those of each permutation."""

    score: float
    placement: float
    scores: tuple[float, ...] = ()
    placements: tuple[float, ...] = ()

    @property
    def level(self) -> float:
        return float(np.mean(self.scores)) if self.scores else np.nan

    @property
    def spread(self) -> float:
        return float(np.std(self.scores, ddof=1)) if len(self.scores) > 1 else np.nan

    @property
    def of_score(self) -> Evidence:
        count = len(self.scores)
        scatter = self.spread * np.sqrt(1 + 1 / max(count, 1))
        return Evidence(self.score - self.level, scatter, count - 1, _LEAST_ADJUSTED * (CEILING - self.level))

    @property
    def of_placement(self) -> Evidence:
        """The evidence of placement, in either direction. Its chance level is 0 by symmetry."""
        scatter = np.sqrt(np.mean(np.square(self.placements))) if self.placements else np.nan
        return Evidence(abs(self.placement), scatter, len(self.placements), LEAST_PLACEMENT)

    @property
    def unsteady(self) -> bool:
        return self.spread > _WANTED_ERROR * np.sqrt(len(self.scores))


def chance_levels(subject: Subject, targets: Targets) -> list[Chance]:
    """Each order's chance level.

    Beyond those asked for, permutations go on while a figure is open, or rests on few nodes.
    """
    settings, nodes = subject.settings, len(subject.vectors)
    found = [Chance(*_figures(targets, order)) for order in range(len(ORDERS))]
    # A stream of its own: users who shuffle their vectors with the same seed must not get this permutation.
    random = np.random.default_rng([settings.seed, 1])
    everyone = np.ones(len(targets.nodes), bool)
    counted = np.isfinite(targets.values[:, :, 1:]).any(axis=2)
    # Where few nodes count, they and a sample of the control give I, at a fraction of the cost.
    controls = np.random.default_rng([settings.seed, 3]).permutation(len(everyone)) < _CONTROLS
    spare_rows = max(_SPARE_PAIRS / nodes, 3 * len(everyone))
    for number in range(max(settings.permutations, MOST_PERMUTATIONS) if settings.permutations else 0):
        orders, rows = list(range(len(ORDERS))), everyone
        if number >= settings.permutations:
            if not any(chance.of_score.open or chance.of_placement.open for chance in found):
                orders = [o for o in orders if found[o].unsteady and counted[:, o].sum() <= _FEW_NODES]
                rows = controls | counted[:, orders].any(axis=1)
            if not orders or (spare_rows := spare_rows - rows.sum()) < 0:
                break
        measured = remeasured(subject, subject.distances.permuted(random.permutation(nodes)), rows)
        for order in orders:
            (score, placement), chance = _figures(measured, order), found[order]
            placements = (*chance.placements, placement) if rows.all() else chance.placements
            found[order] = replace(chance, scores=(*chance.scores, score), placements=placements)
    return found


def _figures(measured: Targets, order: int) -> tuple[float, float]:
    placements = measured.placement[~np.isnan(measured.placement[:, order]), order]
    score = interpretability(measured.values[:, order], measured.weights)
    return score, float(placements.mean()) if len(placements) else np.nan

"""I and the figures that go with it, in each order."""

from typing import Any

import numpy as np

from hopscope.core.cautions import Caution
from hopscope.core.compute import map_in_threads
from hopscope.measures.attraction import WEAKEST_RANKED
from hopscope.measures.base import Measured
from hopscope.measures.interpretability import ranks
from hopscope.measures.interpretability.by_degree import knows_only_degree
from hopscope.measures.interpretability.cautions import cautions_of
from hopscope.measures.interpretability.chance import chance_levels
from hopscope.measures.interpretability.separation import (
    class_distances,
    resampled_interpretability,
)
from hopscope.measures.interpretability.targets import Targets, targets_of
from hopscope.measures.settings import CEILING
from hopscope.measures.subject import Subject
from hopscope.proximity.settings import ORDERS


def measure_orders(subject: Subject) -> Measured:
    found, fewest = subject.attraction, subject.settings.fewest_neighbours(len(subject.vectors))
    targets = targets_of(subject)
    rows: list[dict[str, Any]] = []
    cautions: list[Caution] = []
    for index, (order, chance) in enumerate(zip(ORDERS, chance_levels(subject, targets), strict=True)):
        row = _order_statistics(
            targets.values[:, index], targets.weights, WEAKEST_RANKED[index], chance.level
        )
        row |= {"I_chance_std": chance.spread, "permutations": len(chance.scores), "reason": ""}
        if subject.classes.edges[index] == 0:
            row["reason"] = f"The network has no pairs of order {order}."
        elif np.isnan(row["I"]):
            row["reason"] = f"Under two classes of {order} have a node with {fewest} or more ties in them."
        cautions += cautions_of(order, row, chance, np.count_nonzero(found.neighbours[:, index], axis=0))
        rows.append(row)
    above_chance = set(ORDERS) - {caution.order for caution in cautions if caution.code == "at_chance"}
    measured = [order for order, row in zip(ORDERS, rows, strict=True) if _has_figures(subject, order, row)]
    suspect = [order for order in measured if order in above_chance]
    if suspect and subject.settings.permutations and knows_only_degree(subject):
        cautions += [Caution("degree_only", order) for order in suspect]
    return Measured(
        {name: [row[name] for row in rows] for name in rows[0]},
        {"I": _replicates(subject, targets)},
        cautions,
    )


def _has_figures(subject: Subject, order: str, row: dict[str, Any]) -> bool:
    return not (np.isnan(row["I"]) and np.isnan(subject.attraction.placement[:, ORDERS.index(order)]).all())


def _order_statistics(
    values: np.ndarray, weights: np.ndarray, weakest_ranked: int, chance: float
) -> dict[str, Any]:
    samples = [ranks.Sample(column, weights) for column in values.T]
    distances = class_distances(values, weights)
    score, spread = (distances.mean(), distances.std()) if len(distances) else (np.nan, np.nan)
    return {
        "I": score,
        "I_std": spread,
        "significant": ranks.all_differ([sample for sample in samples if len(sample)]),
        "I_chance": chance,
        # Where chance alone reaches the ceiling, nothing can be above chance.
        "I_adjusted": 0.0 if chance > CEILING - 1e-9 else (score - chance) / (CEILING - chance),
        "monotonicity": ranks.monotonicity([sample for sample in samples[weakest_ranked:] if len(sample)]),
        "node_share": float(np.average(np.isfinite(values[:, 1:]).any(axis=1), weights=weights)),
        **{f"targets_W{strength}": len(sample) for strength, sample in enumerate(samples)},
    }


def _replicates(subject: Subject, targets: Targets) -> np.ndarray:
    if subject.settings.bootstrap == 0:
        return np.empty((len(ORDERS), 0))
    draws = subject.resamples(targets.nodes)
    by_order = np.ascontiguousarray(targets.values.transpose(1, 2, 0))
    return np.array(
        list(
            map_in_threads(
                lambda by_class: resampled_interpretability(by_class, targets.weights, draws), by_order
            )
        )
    )

"""I and the figures that go with it, in each order."""

from functools import partial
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
from hopscope.measures.interpretability.separation import class_distances, resampled_interpretability
from hopscope.measures.interpretability.targets import Targets, targets_of
from hopscope.measures.settings import CEILING
from hopscope.measures.subject import Subject
from hopscope.proximity.settings import ORDERS


def measure_orders(subject: Subject) -> Measured:
    found, fewest = subject.attraction, subject.settings.fewest_neighbours(len(subject.vectors))
    targets = targets_of(subject)
    rows: list[dict[str, Any]] = []
    cautions: list[Caution] = []
    suspect = []  # the orders above chance, which degree alone might explain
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
        is_measured = not (np.isnan(row["I"]) and np.isnan(found.placement[:, index]).all())
        if is_measured and not any(one.code == "at_chance" and one.order == order for one in cautions):
            suspect.append(order)

    if suspect and subject.settings.permutations and knows_only_degree(subject):
        cautions += [Caution("degree_only", order) for order in suspect]
    return Measured(
        {name: [row[name] for row in rows] for name in rows[0]},
        {"I": _replicates(subject, targets)},
        cautions,
    )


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
    resampled = partial(resampled_interpretability, weights=targets.weights, resamples=draws)
    return np.array(list(map_in_threads(resampled, by_order)))

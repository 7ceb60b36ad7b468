"""Every registered measure of one embedding under one distance."""

import hashlib
import json
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.cautions import Caution
from hopscope.core.errors import InputError
from hopscope.measures import bootstrap, registry
from hopscope.measures.base import Measured
from hopscope.measures.settings import Distance, ScoreSettings
from hopscope.measures.subject import Subject
from hopscope.proximity.classes import Proximities
from hopscope.proximity.settings import CLASSES, ORDERS


def score_vectors(
    classes: Proximities,
    vectors: np.ndarray,
    distance: Distance,
    settings: ScoreSettings,
    *,
    cross_checks: bool = True,
) -> tuple[pd.DataFrame, Subject]:
    """The scores, a row per order. A row of NaN in `vectors` marks a node without one.

    Vectors that cannot be scored get rows without figures, with a `reason`.
    """
    scored, network = ~np.isnan(vectors[:, 0]), classes.network
    if not scored.all():
        classes, vectors = classes.among(scored), vectors[scored]
    subject = Subject(network, scored, classes, vectors, distance, settings, cross_checks)
    values: dict[str, Any] = {"distance": distance, "order": ORDERS}
    cautions: list[Caution] = []
    for measured in _measurements(subject):
        values |= measured.values
        cautions += measured.cautions
        for name, resampled in measured.replicates.items():
            replicates = np.asarray(resampled, float)
            estimates, limits = np.resize(values[name], len(ORDERS)), registry.columns()[name].limits
            ends = [bootstrap.interval(*pair, limits) for pair in zip(estimates, replicates, strict=True)]
            values |= dict(zip((f"{name}_low", f"{name}_high"), np.transpose(ends), strict=True))
            values |= {f"{name}_replicates": list(replicates)}
    figures = [{one.code: one.figures for one in cautions if one.order == order} for order in ORDERS]
    table = pd.DataFrame(values).assign(
        nodes=len(vectors),
        node_set=_digest(classes.network.ids),
        targets=len(classes.targets),
        sampled=classes.sampled,
        missing_vectors=int(np.sum(~scored)),
        cautions=[list(found) for found in figures],
        caution_figures=[json.dumps(found) for found in figures],
    )
    return table, subject


def require_some_score(scores: pd.DataFrame) -> None:
    """Refuse, with the first model's reason, scores in which no embedding could be scored at all."""
    if all("unscorable" in codes for codes in scores["cautions"]):
        raise InputError("{model}: {reason}".format(**scores.iloc[0]))


def without_replicates(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns=table.filter(regex="_replicates$").columns)


def _measurements(subject: Subject) -> list[Measured]:
    modules = registry.measures("classes")
    if not subject.obstacle:
        return [module.measure(subject) for module in modules]
    columns = [column for module in modules for column in module.COLUMNS]
    values: dict[str, Any] = {column.name: np.nan for column in columns}
    values |= {column.significance: False for column in columns if column.significance}
    values |= {f"targets_W{strength}": 0 for strength in range(CLASSES)}
    blank = np.full((len(ORDERS), subject.settings.bootstrap), np.nan)
    return [
        Measured(
            values | {"permutations": 0, "reason": subject.obstacle},
            {column.name: blank for column in columns if column.resampled},
            [Caution("unscorable", order, {"reason": subject.obstacle}) for order in ORDERS],
        )
    ]


def _digest(ids: np.ndarray) -> str:
    """A short name for a set of nodes, the same in whatever order they come."""
    return hashlib.sha256(np.sort(pd.util.hash_array(ids, categorize=False)).tobytes()).hexdigest()[:16]

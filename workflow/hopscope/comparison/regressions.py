"""Whether a candidate falls below its baselines, in each slice of the nodes or queries."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from hopscope.comparison.margins import critical_value, holds

TOLERANCE = 0.02
LEAST_TOLERANCE = 0.01  # where several baselines show the noise of retraining
FEWEST = 5  # members that a slice needs to be judged
_DEVIATIONS = 5  # so many, because a few seeds give only a rough deviation, and many slices are tried
_CONCENTRATED = 0.25  # of the variance of the changes
COLUMNS = [
    "measure",
    "by",
    "slice",
    "size",
    "baseline",
    "candidate",
    "change",
    "low",
    "high",
    "tolerance",
    "status",
]

Slices = Mapping[tuple[str, str], np.ndarray]  # (by, name): the members' positions


@dataclass(frozen=True, eq=False)
class Paired:
    """One measure of each node or query, under every baseline and under the candidate."""

    measure: str
    baselines: np.ndarray  # baselines × members
    candidate: np.ndarray
    slices: Slices
    unit: float = 1.0  # of the tolerance

    @property
    def changes(self) -> np.ndarray:
        return self.candidate - self.baselines.mean(axis=0)


def node_slices(degrees: np.ndarray, groups: pd.Series) -> Slices:
    """All nodes, each quarter by degree, and each group. Nodes of equal degree stay together."""
    quarters = np.searchsorted(np.quantile(degrees, [0.25, 0.5, 0.75]), degrees)
    slices = {("all", "all nodes"): np.arange(len(degrees))}
    for quarter in np.unique(quarters) if quarters.any() else ():
        members = np.flatnonzero(quarters == quarter)
        low, high = degrees[members].min(), degrees[members].max()
        place = "highest" if quarter == quarters.max() else ("lowest", "second", "third")[quarter]
        slices["degree", f"{place} quarter by degree ({low}{f'–{high}' if high > low else ''})"] = members
    return slices | {("group", name): members for name, members in groups.groupby(groups).indices.items()}


def compare_slices(measures: list[Paired], tolerance: float | None) -> pd.DataFrame:
    """A row per measure and slice. Its `status` is one of:

    - regressed: it fell by more than its tolerance, and the paired interval excludes zero;
    - unsure: it fell by more than its tolerance, but has too few members or too much scatter to tell;
    - ok.
    """
    if tolerance is None:
        tolerance = LEAST_TOLERANCE if len(measures[0].baselines) > 1 else TOLERANCE
    table = pd.concat([_summary(paired, tolerance) for paired in measures], ignore_index=True)
    judged = table["size"] >= FEWEST
    margin = table["error"] * critical_value(table["size"].where(judged) - 1, max(judged.sum(), 1))
    table = table.assign(low=table["change"] - margin, high=table["change"] + margin)
    fell = table["change"] < -table["tolerance"]
    status = np.select([fell & holds(-table["change"], margin), fell], ["regressed", "unsure"], "ok")
    return table.assign(status=status)[COLUMNS]


def worst_slice(paired: Paired, table: pd.DataFrame) -> str | None:
    """The regressed slice that accounts for most of the changes, if one accounts for much.

    Misplaced nodes also lower the placement of their neighbours, so a fault in one slice shows in others.
    """
    changes, shares = paired.changes, {}
    centred = changes - changes.mean()
    regressed = table[(table["measure"] == paired.measure) & (table["status"] == "regressed")]
    for row in regressed[regressed["size"] < len(changes)].itertuples():
        lead = min(centred[paired.slices[row.by, row.slice]].mean(), 0)
        shares[row.slice] = lead**2 * row.size / (len(changes) - row.size) / (changes.var() or np.inf)
    worst = max(shares, key=shares.__getitem__, default=None)
    return worst if worst is not None and shares[worst] >= _CONCENTRATED else None


def _summary(paired: Paired, tolerance: float) -> pd.DataFrame:
    changes, rows = paired.changes, []
    for (by, name), members in paired.slices.items():
        own, size = changes[members], len(members)
        rows.append(
            {"measure": paired.measure, "by": by, "slice": name, "size": size}
            | {"baseline": paired.baselines[:, members].mean(), "candidate": paired.candidate[members].mean()}
            | {"change": own.mean(), "error": own.std() / np.sqrt(max(size - 1, 1))}
        )
    noise = _DEVIATIONS * _retraining_noise(paired)
    return pd.DataFrame(rows).assign(tolerance=np.maximum(tolerance * paired.unit, noise))


def _retraining_noise(paired: Paired) -> np.ndarray:
    """Per slice, the standard deviation of one more seed's mean around the baselines' mean.

    A few seeds can agree by luck. So a slice gets at least what its members' own scatter predicts, scaled
    by how much more than that the slices scatter as a rule, since neighbours move together.
    """
    seeds, slices = len(paired.baselines), paired.slices.values()
    if seeds == 1:
        return np.zeros(len(slices))
    by_member = paired.baselines.var(axis=0, ddof=1)
    seen = np.array([paired.baselines[:, members].mean(axis=1).var(ddof=1) for members in slices])
    independent = np.array([by_member[members].mean() / len(members) for members in slices])
    varies = independent > 0
    scale = max(np.mean(seen[varies] / independent[varies]), 1) if varies.any() else 1
    return np.sqrt(np.maximum(seen, scale * independent) * (1 + 1 / seeds))

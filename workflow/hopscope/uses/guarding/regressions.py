"""Whether a candidate falls below its baselines, in each slice of the nodes or queries."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from hopscope.comparison.margins import critical_value, holds
from hopscope.data.labels import group_pairs
from hopscope.measures.bootstrap import CONFIDENCE

TOLERANCE = 0.02
LEAST_TOLERANCE = 0.01  # where several baselines show the noise of retraining
FEWEST = 5  # members that a slice needs to be judged
_DEVIATIONS = 5  # so many, because a few seeds give only a rough deviation, and many slices are tried
_CONCENTRATED = 0.25  # of the variance of the changes
_FAR_FALL = 0.05  # the share of the other members that fall as far as a member that stands out
STATUSES = ["regressed", "undecided", "unsure", "ok"]
_COMMUNITIES = 100  # one baseline cannot show how many parts of a graph move on their own, so this is assumed
_COMMUNITY_DEVIATIONS = 10  # of one node, since a community's moves are rare and large
_LOST = (
    0.75  # of the mean placement. A node with another's vector loses all of it, and one retrained far less
)
_MANY = 0.003  # of the nodes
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
    relative: bool = False  # the tolerance is a share of the baselines' figure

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
    pairs = group_pairs(pd.DataFrame({"id": np.arange(len(groups)), "group": groups.to_numpy()}))
    return slices | {("group", name): own.to_numpy(int) for name, own in pairs.groupby("group")["id"]}


def compare_slices(measures: list[Paired], tolerance: float | None) -> pd.DataFrame:
    """A row per measure and slice. Its `status` is one of:

    - regressed: it fell by more than its tolerance, and the paired interval excludes zero or, for a group,
      most of its members are among those that fell furthest;
    - undecided: the same, but there is one baseline, and another seed of it might fall as far;
    - unsure: it fell by more than its tolerance, but has too few members or too much scatter to tell;
    - ok.
    """
    several = len(measures[0].baselines) > 1
    table = pd.concat([_summary(paired, tolerance, several) for paired in measures], ignore_index=True)
    judged = table["size"] >= FEWEST
    tests = max(judged.sum(), 1)
    margin = table["error"] * critical_value(table["size"].where(judged) - 1, tests)
    table = table.assign(low=table["change"] - margin, high=table["change"] + margin)
    fell = table["change"] < -table["tolerance"]
    shown = holds(-table["change"], margin) | judged & (table["by_chance"] < (1 - CONFIDENCE) / 2 / tests)
    beyond_seeds = table["change"] < -table["unmeasured_noise"]
    status = np.select([fell & shown & beyond_seeds, fell & shown, fell], STATUSES[:-1], "ok")
    return table.assign(status=status)[COLUMNS]


def standing_out(paired: Paired, table: pd.DataFrame) -> tuple[str, str] | None:
    """The key of the regressed slice that accounts for most of the changes, among those that stand out.

    A slice stands out if it accounts for much, or if its typical member fell twice as far as the others'.
    """
    changes, shares = paired.changes, {}
    regressed = table[(table["measure"] == paired.measure) & (table["status"] == "regressed")]
    for row in regressed[regressed["size"] < len(changes)].itertuples():
        members = paired.slices[row.by, row.slice]
        lead = min(changes[members].mean() - changes.mean(), 0)
        share = lead**2 * row.size / (len(changes) - row.size) / (changes.var() or np.inf)
        others = max(-np.median(np.delete(changes, members)), 0)
        if share >= _CONCENTRATED or -np.median(changes[members]) > 2 * others + row.tolerance:
            shares[row.by, row.slice] = share
    return max(shares, key=shares.__getitem__, default=None)


def _summary(paired: Paired, tolerance: float | None, several: bool) -> pd.DataFrame:
    changes, rows = paired.changes, []
    ordered = np.sort(changes)
    for (by, name), members in paired.slices.items():
        own, size = changes[members], len(members)
        rows.append(
            {"measure": paired.measure, "by": by, "slice": name, "size": size}
            | {"baseline": paired.baselines[:, members].mean(), "candidate": paired.candidate[members].mean()}
            | {"change": own.mean(), "error": own.std() / np.sqrt(max(size - 1, 1))}
            | {"by_chance": _chance_of_falling_together(own, ordered) if by == "group" else 1.0}
        )
    table = pd.DataFrame(rows)
    # A slice that scores little moves by much of its own score, so it gets the first slice's unit.
    unit = np.maximum(table["baseline"], table["baseline"][0]) if paired.relative else 1
    least = (LEAST_TOLERANCE if several else TOLERANCE) if tolerance is None else tolerance
    table["tolerance"] = np.maximum(least * unit, _DEVIATIONS * _retraining_noise(paired))
    if several or paired.relative:
        return table.assign(unmeasured_noise=0)
    if not _many_are_lost(paired):
        return table.assign(unmeasured_noise=_unmeasured_noise(paired, table["size"].to_numpy()))
    table.loc[0, "tolerance"] = tolerance or 0  # the wide default stands for noise, and this is none
    return table.assign(unmeasured_noise=0)


def _many_are_lost(paired: Paired) -> bool:
    """Whether far more nodes lost most of their placement than gained that much, which no seed does."""
    changes, far = paired.changes, _LOST * paired.baselines.mean()
    return bool(np.sum(changes < -far) - 4 * np.sum(changes > far) >= max(FEWEST, _MANY * len(changes)))


def _unmeasured_noise(paired: Paired, sizes: np.ndarray) -> np.ndarray:
    """How far retraining alone might lower each slice's placement, where one baseline cannot show it.

    Two seeds of one model rise as they fall, so the rises tell how far a node moves. A community moves as
    one node does, but not by half of the placement.
    """
    rises = np.maximum(paired.changes, 0)
    by_node = np.sqrt(np.sum(rises**2) / max(np.count_nonzero(rises), 1))
    communities = np.maximum(_COMMUNITIES * sizes / len(rises), 1)
    return np.minimum(_COMMUNITY_DEVIATIONS * by_node / np.sqrt(communities), paired.baselines.mean() / 2)


def _chance_of_falling_together(own: np.ndarray, ordered: np.ndarray) -> float:
    """How likely it is that so many random members are among the furthest falls. 1 unless most are.

    Noise scatters a small group's changes so widely that their interval includes zero, though all fell.
    """
    fallen = np.count_nonzero(own < ordered[int(_FAR_FALL * len(ordered))])
    return float(bdtrc(fallen - 1, len(own), _FAR_FALL)) if 2 * fallen > len(own) else 1.0


def _retraining_noise(paired: Paired) -> np.ndarray:
    """The standard deviation, for each slice, of one more seed's mean around the baselines' mean.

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

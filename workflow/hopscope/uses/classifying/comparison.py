"""The models' splits as one table, with paired margins."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import Seeds, critical_value, holds, judged, with_seeds
from hopscope.measures.classification.labelled import Labelled, Scores, best_guess, known_count

# As if that many useless embeddings were tried. It is fixed, so that no model's result depends on the others.
_TRIES_AT_GUESSING = 50


class Entry(NamedTuple):
    """One model's scores, for each of its seeds. A baseline's need no `nodes`."""

    model: str
    seeds: Sequence[Scores]
    baseline: bool = False
    point: str = ""

    @property
    def micro(self) -> np.ndarray:
        """Micro-F1 in each split, as the mean of the seeds."""
        return np.mean([seed.splits["micro_f1"] for seed in self.seeds], axis=0)

    @property
    def spread(self) -> Seeds:
        means = pd.Series([seed.splits["micro_f1"].mean() for seed in self.seeds])
        return Seeds(means.std(), len(means))


def compare_classifiers(
    labelled: Labelled, entries: Sequence[Entry], share: float
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each model, best first, and one for each ordered pair. `majority` is among the entries."""
    nodes, labels = labelled.truth.shape
    overlap = nodes / known_count(nodes, share) - 1
    guess, error = best_guess(labelled.truth)
    beyond_luck = guess + critical_value(nodes - 1, _TRIES_AT_GUESSING) * error
    pairs = []
    for one, other in permutations(entries, 2):
        gaps = one.micro - other.micro
        sampling = _split_margin(gaps, overlap)
        if not (one.baseline or other.baseline) and len(one.seeds) == len(other.seeds) == 1:
            sampling = max(sampling, _region_margin(one.seeds[0].nodes, other.seeds[0].nodes))
        margin = with_seeds(sampling, one.spread, other.spread)
        pairs.append((one.model, other.model, gaps.mean(), margin, judged(gaps.mean(), margin)))
    differences = pd.DataFrame(pairs, columns=["model", "other", "difference", "margin", "result"])
    over_majority = differences[differences["other"] == "majority"].set_index("model")
    beats_majority = holds(over_majority["difference"], over_majority["margin"])

    rows = []
    for entry in entries:
        splits, micro = pd.concat(seed.splits for seed in entry.seeds), entry.micro.mean()
        margin = with_seeds(_split_margin(entry.micro, overlap), entry.spread)
        rows.append(
            {
                "model": entry.model,
                "point": entry.point,
                "baseline": entry.baseline,
                "share": share,
                "micro_f1": micro,
                "micro_f1_low": max(micro - margin, 0.0),
                "micro_f1_high": min(micro + margin, 1.0),
                "macro_f1": splits["macro_f1"].mean(),
                "above_chance": bool(beats_majority.get(entry.model, False) and micro > beyond_luck),
                "with_vector": np.nan if entry.baseline else entry.seeds[0].nodes["has_vector"].mean(),
                "seeds": len(entry.seeds),
                "nodes": nodes,
                "labels": labels,
            }
        )
    order = {"by": ["micro_f1", "baseline", "model"], "ascending": [False, True, True]}
    return pd.DataFrame(rows).sort_values(**order, ignore_index=True), differences


def _split_margin(values: np.ndarray, overlap: float) -> float:
    """The margin of a mean over splits, by Nadeau and Bengio's correction (2003).

    The splits share their nodes, so more of them remove only part of the variance. `overlap`, the tested
    nodes over the known ones, stands for the part that stays.
    """
    return critical_value(len(values) - 1) * values.std(ddof=1) * np.sqrt(1 / len(values) + overlap)


def _region_margin(one: pd.DataFrame, other: pd.DataFrame) -> float:
    """The margin of a difference between two embeddings, with regions as the units in place of nodes.

    Another seed moves whole regions to the right or the wrong side, which no split of the nodes shows.
    """
    gaps = one["right"] - other["right"]
    residuals = gaps - gaps.sum() * one["weight"]
    margins = []
    for regions in (one["region"], other["region"]):
        sums = residuals.groupby(regions).sum()
        if len(sums) > 1:
            margins.append(critical_value(len(sums) - 1) * sums.std() * np.sqrt(len(sums)))
    return float(np.sqrt(np.mean(np.square(margins)))) if margins else 0.0

"""The models' figures on the same splits, as one table with paired margins."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np
import pandas as pd

from hopscope.comparison.margins import Seeds, critical_value, holds, judged, with_seeds
from hopscope.core.compute import map_in_threads
from hopscope.measures.classification.figures import Figure, Measure, Scorer, figures_of, guessing
from hopscope.measures.classification.labelled import Labelled
from hopscope.measures.classification.regression import log_odds
from hopscope.measures.classification.scorers import regions_of
from hopscope.measures.classification.splits import Split, validation_splits

# As if that many useless embeddings were tried. It is fixed, so that no model's result depends on the others.
_TRIES_AT_GUESSING = 50


class Entry(NamedTuple):
    """One model's figures, by seed and split."""

    model: str
    figures: Sequence[Sequence[Mapping[str, Figure]]]
    point: str = ""
    regions: np.ndarray | None = None  # a baseline has none

    def values(self, measure: str) -> np.ndarray:
        return np.array([[split[measure].value for split in seed] for seed in self.figures])

    def errors(self, measure: str) -> np.ndarray:
        return np.mean([split[measure].errors for seed in self.figures for split in seed], axis=0)

    def spread(self, measure: str) -> Seeds:
        return Seeds(pd.Series(self.values(measure).mean(axis=1)).std(), len(self.figures))


@dataclass(frozen=True, eq=False)
class Protocol:
    """What is the same for every model."""

    labelled: Labelled
    splits: Sequence[Split]
    measure: Measure

    def baseline(self, name: str, scorer: Scorer) -> Entry:
        return Entry(name, [self._figures(scorer, self.splits)])

    def embedding(self, model: str, points: Mapping[str, Sequence[Callable[[], np.ndarray]]]) -> Entry:
        """A model, from the features of each grid point and seed.

        Each split chooses a point without the nodes that it tests. The point to use is best over all splits.
        """
        names, merits = list(points), np.zeros((len(points), len(self.splits)))
        for merit, seeds in zip(merits, points.values(), strict=True):
            for features in seeds if len(points) > 1 else ():
                merit += self._validated(partial(log_odds, features(), self.labelled.truth))
        chosen, point = merits.argmax(axis=0), names[merits.sum(axis=1).argmax()]
        figures = []
        for seed in zip(*points.values(), strict=True):
            found: dict[int, dict[str, Figure]] = {}
            for place in np.unique(chosen):
                own, scorer = (
                    np.flatnonzero(chosen == place).tolist(),
                    partial(log_odds, seed[place](), self.labelled.truth),
                )
                found |= dict(zip(own, self._figures(scorer, [self.splits[i] for i in own]), strict=True))
            figures.append([found[number] for number in range(len(self.splits))])
        return Entry(model, figures, point, regions_of(points[point][0]()))

    def differences(self, entries: Sequence[Entry]) -> pd.DataFrame:
        """A row for each ordered pair."""
        measure, pairs = self.measure, []
        errors = {entry.model: entry.errors(measure) for entry in entries}
        for one, other in permutations(entries, 2):
            gaps = one.values(measure).mean(axis=0) - other.values(measure).mean(axis=0)
            by_node = errors[one.model] - errors[other.model]
            sampling = self._margin(gaps, by_node)
            if (
                one.regions is not None
                and other.regions is not None
                and len(one.figures) == len(other.figures) == 1
            ):
                sampling = max(sampling, _region_margin(by_node, one.regions, other.regions))
            margin = with_seeds(sampling, one.spread(measure), other.spread(measure))
            pairs.append((one.model, other.model, measure, gaps.mean(), margin, judged(gaps.mean(), margin)))
        return pd.DataFrame(pairs, columns=["model", "other", "measure", "difference", "margin", "result"])

    def table(self, entries: Sequence[Entry], differences: pd.DataFrame) -> pd.DataFrame:
        """A row for each model, best first. `majority` is among the entries."""
        tested = self.labelled.truth[np.unique([split.tested for split in self.splits])]
        guess, error = guessing(tested, self.measure)
        beyond_luck = guess + critical_value(len(tested) - 1, _TRIES_AT_GUESSING) * error
        over_majority = differences[differences["other"] == "majority"].set_index("model")
        beats_majority = holds(over_majority["difference"], over_majority["margin"])
        rows = [
            {"model": entry.model, "point": entry.point, "baseline": entry.regions is None}
            | self._interval(entry, "micro_f1")
            | {"macro_f1": entry.values("macro_f1").mean()}
            | self._interval(entry, "roc_auc")
            | {"above_chance": beats_majority.get(entry.model, False), "seeds": len(entry.figures)}
            for entry in entries
        ]
        table = pd.DataFrame(rows)
        table["above_chance"] &= table[self.measure] > beyond_luck
        order = {"by": [self.measure, "baseline", "model"], "ascending": [False, True, True]}
        return table.sort_values(**order, ignore_index=True)

    def _figures(self, scorer: Scorer, splits: Sequence[Split]) -> list[dict[str, Figure]]:
        return list(
            map_in_threads(partial(figures_of, scorer, self.labelled.truth, measure=self.measure), splits)
        )

    def _validated(self, scorer: Scorer) -> list[float]:
        by_split = (self._figures(scorer, validation_splits(self.labelled, split)) for split in self.splits)
        return [sum(fold[self.measure].value for fold in folds) for folds in by_split]

    def _interval(self, entry: Entry, measure: str) -> dict[str, float]:
        value = margin = np.nan
        if measure in ("micro_f1", self.measure):
            values = entry.values(measure).mean(axis=0)
            value, sampling = values.mean(), self._margin(values, entry.errors(measure))
            margin = with_seeds(sampling, entry.spread(measure))
        low, high = np.clip([value - margin, value + margin], 0, 1)
        return {measure: value, f"{measure}_low": low, f"{measure}_high": high}

    def _margin(self, values: np.ndarray, errors: np.ndarray) -> float:
        """The margin of a mean over splits, by Nadeau and Bengio's correction (2003), or else of one split.

        The splits share their nodes, so more of them remove only part of the variance.
        """
        known, tested = map(len, self.splits[0])
        if len(values) == 1:
            return critical_value(tested - 1) * np.linalg.norm(errors)
        return (
            critical_value(len(values) - 1) * values.std(ddof=1) * np.sqrt(1 / len(values) + tested / known)
        )


def _region_margin(errors: np.ndarray, *partitions: np.ndarray) -> float:
    """The margin of a difference between two embeddings, with regions as the units in place of nodes.

    Another seed moves whole regions to the right or the wrong side, which no split of the nodes shows.
    """
    margins = [
        critical_value(len(sums) - 1) * sums.std() * np.sqrt(len(sums))
        for sums in (pd.Series(errors).groupby(regions).sum() for regions in partitions)
        if len(sums) > 1
    ]
    return float(np.sqrt(np.mean(np.square(margins)))) if margins else 0.0

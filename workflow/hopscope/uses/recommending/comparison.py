"""Which recommender finds the held-out items best, and which differences hold."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from hopscope.comparison.margins import Seeds, judged, with_seeds
from hopscope.core.compute import slices
from hopscope.measures.bootstrap import CONFIDENCE
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import averaging
from hopscope.measures.retrieval.settings import MEASURES, RANKED, RetrievalSettings
from hopscope.measures.retrieval.slices import wanted_slices
from hopscope.uses.recommending.tuning import Recommender, cross_fitted
from hopscope.uses.recommending.verdict import judge

ROW = ["model", "distance", "prior", "tuned"]  # what tells the table's rows apart
_FIRST = ["model", "distance", "prior", "k", "queries", *MEASURES, "catalogue_share"]
_RESAMPLES = 1000
_FEWEST_DIFFERING = 10  # a bootstrap of fewer queries is too sure of itself


def compare_recommenders(
    queries: Queries,
    results: Iterable[pd.DataFrame],
    settings: RetrievalSettings,
    *,
    select_by: str = "ndcg",
    seen: Collection[str] = (),
    groups: pd.Series | None = None,
) -> "Recommending":
    """Gather the results of `retrieve_baselines` and of `retrieve`, the latter labelled with `model` and
    optionally `point`, `params` and `seed`.

    `select_by` is `ndcg` or `recall`. The models in `seen` have probably seen the held-out rows: they are
    flagged, and never best. `groups` has each item's group, indexed by id.
    """
    recommenders = list(cross_fitted(queries, results, settings, select_by))
    return Recommending(queries, recommenders, settings, select_by, seen, groups)


class Recommending:
    """`table` has a row per model, distance and prior, and `differences` one per measure and pair."""

    def __init__(
        self,
        queries: Queries,
        recommenders: Sequence[Recommender],
        settings: RetrievalSettings,
        select_by: str,
        seen: Collection[str],
        groups: pd.Series | None,
    ) -> None:
        self._queries, self._recommenders, self._settings = queries, recommenders, settings
        self._groups = groups
        table = pd.DataFrame([one.label | one.by_seed.mean().to_dict() for one in recommenders])
        table = table.assign(k=settings.k, queries=len(queries.keys), seen=table["model"].isin(seen))
        table["distance"] = table["distance"].where(~table["baseline"])
        samples = {measure: self._sample(measure) for measure in MEASURES}
        for measure, sample in samples.items():
            table[f"{measure}_low"], table[f"{measure}_high"] = sample.interval()
        margins = {measure: self._margins(measure, sample) for measure, sample in samples.items()}
        self.verdict, marks = judge(table, margins[select_by], select_by, queries)
        self.table = table[[*_FIRST, *table.columns.drop(_FIRST)]].assign(**marks)
        self._select_by, self._pair_margins = select_by, margins

    @cached_property
    def differences(self) -> pd.DataFrame:
        parts = [_differences(self.table, measure, self._pair_margins[measure]) for measure in MEASURES]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def slices(self) -> pd.DataFrame:
        """Each row of the table within each slice, as if only that slice's items were wanted.

        `difference` and `margin` are in the measure of selection, against the best baseline overall.
        """
        baselines, parts = self.table.loc[self.table["baseline"], self._select_by], []
        for kind, name, entries in wanted_slices(self._queries, self._groups):
            part = self.table[ROW].assign(by=kind, slice=name, wanted=len(entries))
            for measure in RANKED:
                sample = self._sample(measure, entries)
                part["queries"], part[measure] = len(sample.values), sample.means
                part[f"{measure}_low"], part[f"{measure}_high"] = sample.interval()
                if measure == self._select_by:
                    against: dict[str, object] = {"difference": np.nan, "margin": np.nan}
                    if len(baselines):
                        against["difference"] = sample.means - sample.means[baselines.idxmax()]
                        against["margin"] = sample.margins_against(baselines.idxmax())
            parts.append(part.assign(**against))
        return pd.concat(parts, ignore_index=True)

    def _sample(self, measure: str, entries: np.ndarray | None = None) -> "_Sample":
        if measure in RANKED:
            means = averaging(self._queries, measure, self._settings.k, entries)
            asked = np.diff(means.indptr) > 0
            columns = [means @ one.gains[measure] for one in self._recommenders]
        else:
            columns = [one.matched_auc for one in self._recommenders]
            asked = ~np.isnan(columns[0])
        return _Sample(np.column_stack(columns)[asked], self._settings.seed)

    def _margins(self, measure: str, sample: "_Sample") -> np.ndarray:
        """The margin of each pair of rows."""
        seeds = [Seeds(one.by_seed[measure].std(), len(one.by_seed)) for one in self._recommenders]
        return np.array(
            [
                [
                    with_seeds(paired, own, other)
                    for paired, other in zip(sample.margins_against(row), seeds, strict=True)
                ]
                for row, own in enumerate(seeds)
            ]
        )


class _Sample:
    """A measure for each query and row of the table, and a bootstrap over queries that all rows share.

    A resample takes each query twice or not at all, which has the usual variance and costs one random bit.
    """

    def __init__(self, values: np.ndarray, seed: int) -> None:
        self.values = values
        self.means = pd.DataFrame(values, dtype=float).mean().to_numpy()
        centred = np.column_stack([values - self.means, np.ones(len(values))]).astype(np.float32)
        totals = np.zeros((_RESAMPLES, centred.shape[1]))
        random = np.random.default_rng(seed)
        for part in slices(len(values), 256):
            bits = random.integers(0, 256, (part.stop - part.start, _RESAMPLES // 8), np.uint8)
            totals += np.unpackbits(bits, axis=1).astype(np.float32).T @ centred[part]
        self._deviations = totals[:, :-1] / np.maximum(totals[:, -1:], 1)

    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        margin = _margin(self._deviations) if len(self.values) >= _FEWEST_DIFFERING else np.nan
        return np.maximum(self.means - margin, 0), np.minimum(self.means + margin, 1)

    def margins_against(self, row: int) -> np.ndarray:
        """Where few queries differ, the margin takes in the whole difference, so that nothing holds."""
        margins = _margin(self._deviations - self._deviations[:, [row]])
        differing = np.count_nonzero(self.values != self.values[:, [row]], axis=0)
        whole = 1.001 * np.abs(self.means - self.means[row])
        return np.where(differing < _FEWEST_DIFFERING, np.maximum(margins, whole), margins)


def _margin(deviations: np.ndarray) -> np.ndarray:
    return np.quantile(np.abs(deviations), CONFIDENCE, axis=0)


def _differences(table: pd.DataFrame, measure: str, margins: np.ndarray) -> pd.DataFrame:
    one, other = np.nonzero(~np.eye(len(table), dtype=bool))
    difference, margin = (
        table[measure].to_numpy()[one] - table[measure].to_numpy()[other],
        margins[one, other],
    )
    rows = [table[ROW].iloc[side].reset_index(drop=True) for side in (one, other)]
    verdict = judged(difference, margin)
    pairs = rows[0].join(rows[1].add_prefix("other_"))
    return pairs.assign(measure=measure, difference=difference, margin=margin, verdict=verdict)

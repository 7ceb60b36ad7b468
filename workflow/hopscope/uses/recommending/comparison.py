"""Which recommender finds the held-out items best, and which differences hold."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from hopscope.comparison.decision import Decision, Reason
from hopscope.comparison.margins import Seeds, judged, with_seeds
from hopscope.core.nouns import Nouns
from hopscope.measures.retrieval.chance import FEWEST_QUERIES
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.ranking import averaging
from hopscope.measures.retrieval.settings import MEASURES, RANKED, TOP_MEASURES, RetrievalSettings
from hopscope.measures.retrieval.slices import wanted_slices
from hopscope.uses.recommending.decision import Rows
from hopscope.uses.recommending.samples import Sample, resampled
from hopscope.uses.recommending.tuning import cross_fitted
from hopscope.uses.recommending.verdict import worded

ROW = ["model", "distance", "prior", "tuned", "query"]  # what tells the table's rows apart
_FIRST = ["model", "distance", "prior", "k", "queries", *RANKED, "matched_auc", "catalogue_share"]
_FIRST += ["precision", "hit_rate", "mrr", "half_life", "query", "served"]


class Comparison:
    """The results of `retrieve_baselines`, `retrieve` and `rank_lists`, compared. The latter two are labelled
    with `model` and optionally `point`, `params` and `seed`.

    `table` has a row per model, query, distance and prior. `select_by` is `ndcg` or `recall`. `leaks` is as
    in `Rows`, `random` names the models that are meant to know nothing, and `groups` is indexed by item id.
    """

    def __init__(
        self,
        queries: Queries,
        results: Iterable[pd.DataFrame],
        settings: RetrievalSettings,
        *,
        select_by: str = "ndcg",
        leaks: Mapping[str, str] | None = None,
        random: Collection[str] = (),
        groups: pd.Series | None = None,
        nouns: Nouns = Nouns(),
    ) -> None:
        recommenders, leaks = list(cross_fitted(queries, results, settings, select_by)), leaks or {}
        self._queries, self._recommenders, self._settings = queries, recommenders, settings
        self._groups, self._select_by = groups, select_by
        table = pd.DataFrame([one.label | one.by_seed.mean().to_dict() for one in recommenders])
        table = table.assign(k=settings.k, queries=len(queries.keys), seen=table["model"].isin(leaks))
        table["distance"] = table["distance"].where(~table["baseline"] & (table["query"] != "list"))
        table["query"] = table["query"].where(~table["baseline"] | (table["query"] == "last"))
        self._pair_margins = {}
        for measure, rows, sample in self._whole_samples():
            ends = pd.DataFrame(np.transpose(sample.interval()), rows).reindex(table.index)
            table[f"{measure}_low"], table[f"{measure}_high"] = ends[0], ends[1]
            self._pair_margins[measure] = self._margins(measure, rows, sample)

        margins, is_random = self._pair_margins[select_by], table["model"].isin(random)
        contest = Rows(table, margins, select_by, queries, settings.query, leaks, is_random)
        decision, judged_by = self._despite_cold_starts(contest, nouns)
        leads = table.index.map(decision.leads())
        entered = table.index.isin([one.row for one in decision.ranked if not one.caveat])
        marks = {"entered": entered, "best": leads == "best", "tied": leads == "tied"}
        self.table = table[[*_FIRST, *table.columns.drop(_FIRST)]].assign(**marks)
        self.verdict = worded(decision, judged_by.assign(**marks), select_by, nouns)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """A row for each measure and ordered pair of the table's rows."""
        parts = [_differences(self.table, measure, self._pair_margins[measure]) for measure in MEASURES]
        return pd.concat(parts, ignore_index=True)

    @cached_property
    def queries(self) -> pd.DataFrame:
        """Every query's own measures under each row of the table."""
        count, rows = len(self._queries.keys), np.arange(len(self.table))
        kinds = self.table[[*ROW, "served"]].astype(dict.fromkeys(["model", "distance", "query"], "category"))
        found = kinds.take(np.repeat(rows, count)).reset_index(drop=True)
        found.insert(
            0, "basket", pd.array(self._queries.keys, dtype="str").take(np.tile(np.arange(count), len(rows)))
        )
        values = {m: np.concatenate([one.values[m] for one in self._recommenders]) for m in MEASURES}
        return found.assign(**values)

    @cached_property
    def slices(self) -> pd.DataFrame:
        """Each row of the table within each slice, as if only that slice's items were wanted.

        `difference` and `margin` are in the measure of selection, against the best baseline overall.
        """
        baselines, parts = self.table.loc[self.table["baseline"], self._select_by], []
        common = self._offered_by_all(self.table.index[self.table["entered"]])
        for kind, name, entries in wanted_slices(self._queries, self._groups, common):
            part = self.table[ROW].assign(by=kind, slice=name, wanted=len(entries))
            for measure in RANKED:
                sample = self._sample_within(measure, entries, among=kind == "among")
                part["queries"], part[measure] = len(sample.values), sample.means
                part[f"{measure}_low"], part[f"{measure}_high"] = sample.interval()
                if measure == self._select_by:
                    against: dict[str, object] = {"difference": np.nan, "margin": np.nan}
                    if len(baselines):
                        against["difference"] = sample.means - sample.means[baselines.idxmax()]
                        against["margin"] = sample.margins_against(baselines.idxmax())
            part = part.assign(**against)
            parts.append(part[part["query"] != "list"] if kind == "among" else part)  # a list has one order
        return pd.concat(parts, ignore_index=True)

    def _despite_cold_starts(self, contest: Rows, nouns: Nouns) -> tuple[Decision, pd.DataFrame]:
        """The decision and the figures that it went by. Nothing wins only by the queries that are given
        nothing, since any model can leave those to it."""
        overall, warm = contest.decision(nouns, self._on_shared), self._queries.lengths > 0
        if overall.pick is None or warm.all() or np.count_nonzero(warm) < FEWEST_QUERIES:
            return overall, contest.table
        measure, table = self._select_by, contest.table.copy()
        sample = self._sample_within(measure, np.flatnonzero(warm[self._queries.askers]))
        table[measure], table["queries"] = sample.means, np.count_nonzero(warm)
        table[f"{measure}_low"], table[f"{measure}_high"] = sample.interval()
        table["queries_without_vector"] -= np.count_nonzero(~warm)
        margins = self._margins(measure, np.arange(len(table)), sample)
        found = replace(contest, table=table, margins=margins).decision(nouns, self._on_shared)
        if not any(one.model == overall.pick.model and one.lead == "worse" for one in found.ranked):
            return overall, contest.table
        cold = Reason("cold_starts", "voids", {"share": 1 - warm.mean(), "model": overall.pick.name})
        return replace(found, measure=f"Warm-start {found.measure}", reasons=(cold, *found.reasons)), table

    def _offered_by_all(self, rows: Iterable[int]) -> np.ndarray:
        offers = [self._recommenders[row].can_offer for row in rows]
        return np.logical_and.reduce([np.ones(len(self._queries.counts), bool), *offers])

    def _on_shared(self, one: int, other: int) -> tuple[float, float]:
        items = np.flatnonzero(self._offered_by_all([one, other]))
        sample = self._sample_within(
            self._select_by, np.flatnonzero(np.isin(self._queries.wanted.indices, items))
        )
        if len(sample.values) < FEWEST_QUERIES:
            return np.nan, np.nan
        margins = self._margins(self._select_by, np.arange(len(self._recommenders)), sample)
        return sample.means[one] - sample.means[other], margins[one, other]

    def _whole_samples(self) -> Iterator[tuple[str, np.ndarray, Sample]]:
        """Each measure with the rows that have it and their sample. Lists have no `matched_auc`."""
        *tops, aucs = (np.column_stack([one.values[m] for one in self._recommenders]) for m in MEASURES)
        for measure, sample in zip(TOP_MEASURES, resampled(tops, self._settings.seed), strict=True):
            yield measure, np.arange(len(self._recommenders)), sample
        known = ~np.isnan(aucs)
        rows = np.flatnonzero(known.any(axis=0))
        yield "matched_auc", rows, resampled([aucs[np.ix_(known.any(axis=1), rows)]], self._settings.seed)[0]

    def _sample_within(self, measure: str, entries: np.ndarray, among: bool = False) -> Sample:
        means = averaging(self._queries, measure, self._settings.k, entries)
        key = f"{measure}_among" if among else measure
        values = np.column_stack([means @ one.gains[key] for one in self._recommenders])
        return resampled([values[np.diff(means.indptr) > 0]], self._settings.seed)[0]

    def _margins(self, measure: str, rows: np.ndarray, sample: Sample) -> np.ndarray:
        """The margin of each pair of the table's rows, or NaN outside the `rows` of the sample."""
        by_seed = [self._recommenders[row].by_seed[measure] for row in rows]
        seeds = [Seeds(values.std(), len(values)) for values in by_seed]
        margins = np.full((len(self._recommenders),) * 2, np.nan)
        for place, own in enumerate(seeds):
            paired = zip(sample.margins_against(place), seeds, strict=True)
            margins[rows[place], rows] = [with_seeds(margin, own, other) for margin, other in paired]
        return margins


def _differences(table: pd.DataFrame, measure: str, margins: np.ndarray) -> pd.DataFrame:
    values, has_measure = table[measure].to_numpy(), (table["query"] != "list") | (measure != "matched_auc")
    one, other = np.nonzero(~np.eye(len(table), dtype=bool) & np.outer(has_measure, has_measure))
    difference, margin = values[one] - values[other], margins[one, other]
    rows = [table[ROW].iloc[side].reset_index(drop=True) for side in (one, other)]
    pairs = rows[0].join(rows[1].add_prefix("other_"))
    return pairs.assign(
        measure=measure, difference=difference, margin=margin, verdict=judged(difference, margin)
    )

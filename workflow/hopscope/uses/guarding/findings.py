"""A candidate embedding against its baselines: what regressed, and what is to blame."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import places_among
from hopscope.measures.retrieval.queries import Queries
from hopscope.proximity.classes import Proximities
from hopscope.uses.guarding.coverage import Coverage, coverage_of
from hopscope.uses.guarding.placing import NODE_COLUMNS, compare_placing, find_culprits, placement_of
from hopscope.uses.guarding.regressions import COLUMNS, FEWEST, STATUSES, Paired, compare_slices
from hopscope.uses.guarding.served import Models, compare_served, items_alone_fit, leaking
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.serving.aligning import Agreement, agreement_of

FIT_TOLERANCE = 0.1  # of the baselines' figure; seeds of ALS differ by up to 0.04 of it
MAX_NEW = {"baskets": 0.03, "graph": 0.1}
_FAR = 0.2  # a fall in placement that is worth a look, even in a tiny group
_MOST_COMPARED = 20_000  # items, in their coordinates
_FEWEST_NEW = 10  # so that a small catalogue is not outdated by one item


class Today(NamedTuple):
    """The data that the candidate was trained on. Items come in the order of `Models.items`, nodes first."""

    classes: Proximities
    labels: pd.DataFrame  # a row for each item
    counts: np.ndarray  # each item's baskets or edges; 0 for an item that needs no vector
    sizes: np.ndarray | None  # each basket's items, or None for a graph
    kinds: np.ndarray  # a number for each set of items that a model may cover or leave out as a whole
    items_apart: np.ndarray  # those that a sound model may fail to place
    baskets_apart: np.ndarray
    fit: Queries | None  # see `fit_queries`
    held_out: Queries | None


@dataclass(frozen=True, eq=False)
class Clues:
    """What tells why the candidate's `fit` fell."""

    items_alone: float  # see `items_alone_fit`; NaN without user vectors
    fallen: pd.DataFrame  # the items found less often, worst first: name, hits, and length against before
    length_spreads: tuple[float, float]  # of the baselines' log lengths, and of the candidate's


@dataclass(frozen=True, eq=False)
class Findings:
    """All that a check found."""

    table: pd.DataFrame  # `compare_slices`, with `overlap`, and rows for the measures `users` and `vectors`
    baselines: int
    nodes: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=NODE_COLUMNS))
    culprits: list[tuple[str, str]] = field(default_factory=list)  # see `find_culprits`
    also_fallen: list[tuple[str, str]] = field(default_factory=list)
    # Those without a vector: id, name, kind (item or basket), and whether it is `lost` or was always missing.
    lacking: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["id", "name", "kind", "lost"])
    )
    items: int = 0
    new_items: int = 0
    uncovered_items: int = 0
    new_placements: np.ndarray = field(default_factory=lambda: np.empty(0))
    max_new: float = 1
    collapsed: bool = False
    fit_excused: bool = False  # `fit` fell, but held-out NDCG is shown not to have
    clues: Clues | None = None
    agreement: Agreement | None = None  # of the coordinates with those of the nearest baseline
    saw_test: tuple[str, ...] = ()  # the models whose held-out NDCG would mean nothing

    @property
    def outdated(self) -> bool:
        return self.new_items >= _FEWEST_NEW and self.new_items > self.max_new * self.items

    @property
    def doubts(self) -> pd.DataFrame:
        """The falls that are unsure, worst first. Retraining alone moves a tiny group past a tolerance."""
        table = self.table
        telling = (table["size"] >= FEWEST) | (table["change"] < -_FAR)
        return table[(table["status"] == "unsure") & telling].sort_values("change")

    @property
    def flagged(self) -> pd.DataFrame:
        """The rows of the table that a reader should see: the falls that no culprit accounts for."""
        table = pd.concat([self.table[self.table["status"].isin(["regressed", "undecided"])], self.doubts])
        own = [
            key in (*self.culprits, *self.also_fallen)
            for key in zip(table["by"], table["slice"], strict=True)
        ]
        explained = table["by"].isin(["group", "degree"]) & ~np.array(own, bool) & bool(self.culprits)
        return table[~explained]

    @property
    def worst_first(self) -> pd.DataFrame:
        """The table, starting with the culprits and then the greatest falls."""
        table = self.table
        spared = [key not in self.culprits for key in zip(table["by"], table["slice"], strict=True)]
        order = table.assign(spared=spared, rank=table["status"].map(STATUSES.index))
        order["share"] = (table["change"] / table["baseline"].abs()).where(table["status"] != "ok", 0)
        return table.loc[order.sort_values(["spared", "rank", "share"], kind="stable").index]

    @property
    def outcome(self) -> Literal["passed", "failed", "undecided"]:
        if self.collapsed or (self.table["status"] == "regressed").any():
            return "failed"
        return "undecided" if self.outdated or (self.table["status"] == "undecided").any() else "passed"


def check_lists(lists: Paired, settings: CheckSettings) -> Findings:
    """The findings for ranked lists that come without vectors."""
    return Findings(compare_slices([lists], settings.tolerance).assign(overlap=np.nan), len(lists.baselines))


def check_candidate(today: Today, models: Models, lists: Paired | None, settings: CheckSettings) -> Findings:
    """Compare the last model with those before it. `lists` are from `compare_lists`."""
    embeddings, size = [model.items for model in models.each], len(today.classes.network.ids)
    items = coverage_of(embeddings, today.counts, today.kinds, today.items_apart, settings.distance)
    coverage, lacking = _lacking_vectors(today, models, items, settings)
    common = np.all([~np.isnan(one[:, 0]) for one in embeddings], axis=0) & ~items.lost & ~items.new
    placing = compare_placing(today.classes, common[:size], embeddings, today.labels, settings.distance)
    if placing is None and coverage["status"].iloc[-1] == "ok":
        raise InputError(
            "Too few nodes have a placement under both the baseline and the candidate to compare them. "
            "A node needs neighbours, and other nodes that are not its neighbours."
        )
    measures = [placing.paired] if placing else []
    saw_test = leaking(today.held_out, models) if today.held_out else ()
    if today.held_out and not saw_test:
        measures.append(compare_served("ndcg", today.held_out, models, items.known, settings).paired)
    measures += [lists] if lists else []
    table = compare_slices(measures, settings.tolerance) if measures else pd.DataFrame(columns=COLUMNS)
    fit, excused, clues = _compare_fit(today, models, items, table, settings)

    nodes = placing.nodes if placing else pd.DataFrame(columns=NODE_COLUMNS)
    culprits, also_fallen = find_culprits(placing, table, settings.tolerance) if placing else ([], [])
    if placing:
        table["overlap"] = pd.Series(
            [nodes["overlap"].iloc[own].mean() for own in placing.paired.slices.values()]
        )
    placed = table["measure"] == "placement"
    rows = [row for part in (table[placed], fit, table[~placed], coverage) for row in part.to_dict("records")]
    table = pd.DataFrame(rows, columns=[*COLUMNS, "overlap"])
    failed, collapsed = (table["status"] == "regressed").any(), bool(placing and placing.collapsed)
    order = np.argsort((nodes["change"] if failed else -nodes["change"].abs()).to_numpy(), kind="stable")
    new, usual_limit = items.new[:size], MAX_NEW["graph" if today.sizes is None else "baskets"]
    return Findings(
        table=table,
        baselines=len(embeddings) - 1,
        nodes=nodes.iloc[order].reset_index(drop=True),
        culprits=culprits,
        also_fallen=also_fallen,
        lacking=lacking,
        items=int(items.counted.sum()),
        new_items=int(items.new.sum()),
        uncovered_items=int(items.uncovered.sum()),
        new_placements=placement_of(
            new & (not collapsed), today.classes, embeddings[-1][:size], settings.distance
        ),
        max_new=usual_limit if settings.max_new is None else settings.max_new,
        collapsed=collapsed,
        fit_excused=excused,
        clues=clues,
        agreement=_agreement(embeddings, common) if placing else None,
        saw_test=saw_test,
    )


def _agreement(embeddings: list[np.ndarray], common: np.ndarray) -> Agreement:
    """Which baseline is in use is not known, so the nearest counts."""
    *baselines, new = (one[np.flatnonzero(common)[:_MOST_COMPARED]].astype(float) for one in embeddings)
    return max(
        (agreement_of(new, old) for old in baselines), key=lambda one: np.nan_to_num(one.as_given, nan=-1)
    )


def _lacking_vectors(
    today: Today, models: Models, items: Coverage, settings: CheckSettings
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The table's rows for users and for items, and those that lack a vector, the most frequent first."""

    def lacking(kind: str, names: pd.DataFrame, coverage: Coverage, counts: np.ndarray) -> pd.DataFrame:
        rows = np.flatnonzero(coverage.lost | coverage.missing)
        rows = rows[np.argsort(-counts[rows], kind="stable")]
        return names.iloc[rows][["id", "name"]].assign(kind=kind, lost=coverage.lost[rows])

    rows = [items.row("vectors", "all nodes", settings.max_lost)]
    found = [lacking("item", today.labels, items, today.counts)]
    towers = [model.users for model in models.each if model.users is not None]
    if towers and today.sizes is not None:
        users = coverage_of(
            towers, today.sizes, np.zeros(len(today.sizes)), today.baskets_apart, settings.distance
        )
        rows.insert(0, users.row("users", "all baskets", settings.max_lost))
        names = pd.DataFrame({"id": models.baskets, "name": None})
        found.append(lacking("basket", names, users, today.sizes))
    return pd.DataFrame(rows), pd.concat(found, ignore_index=True)


def _compare_fit(
    today: Today, models: Models, items: Coverage, others: pd.DataFrame, settings: CheckSettings
) -> tuple[pd.DataFrame, bool, Clues | None]:
    """The table's rows for `fit`, whether held-out rows excuse a fall in it, and else the clues to that fall.

    A better regularised model finds fewer of its own rows again, so the held-out rows have the last word.
    """
    if today.fit is None:
        return pd.DataFrame(), False, None
    served = compare_served("fit", today.fit, models, items.known, settings)
    table = compare_slices([served.paired], max(FIT_TOLERANCE, settings.tolerance or 0))
    if not (table["status"] == "regressed").any():
        return table, False, None
    held_out = others[others["measure"] == "ndcg"]
    if len(held_out) and ((held_out["low"] >= -held_out["tolerance"]) & (held_out["baseline"] > 0)).all():
        return table.assign(status="ok"), True, None

    compared = items.known & items.counted & ~items.lost
    with np.errstate(divide="ignore"):
        logs = pd.DataFrame(
            {n: np.log(np.linalg.norm(one.items, axis=1)) for n, one in enumerate(models.each)}
        )
    logs = logs.where(np.isfinite(logs) & compared[:, None])
    logs -= logs.median()
    before, after = logs.iloc[:, :-1].mean(axis=1), logs.iloc[:, -1]
    worst = served.fallen[served.fallen > 0]
    rows = places_among(worst.index, models.items)
    fallen = today.labels.iloc[rows][["name"]].assign(hits=worst.to_numpy(), length=np.exp(after - before))
    alone = items_alone_fit(today.fit, models, settings) if settings.query == "user" else np.nan
    return table, False, Clues(alone, fallen, (before.std(), after.std()))

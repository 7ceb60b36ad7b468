"""The steps of recommending."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from hopscope.core.ids import counted
from hopscope.core.lazy import Lazy
from hopscope.core.notes import tell
from hopscope.io.vectors.items import item_vectors
from hopscope.measures.retrieval.baselines import retrieve_baselines
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.report.sections import Section
from hopscope.uses.recommending import USE, RecommendingSettings
from hopscope.uses.recommending.comparison import compare_recommenders
from hopscope.uses.recommending.sections import sections as recommending_sections
from hopscope.uses.recommending.tuning import cross_fitted
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts


def prepare(data: Dataset, settings: RecommendingSettings) -> Parts:
    """Where each baseline ranks the held-out items."""
    if not data.queries.graph and (cold := (data.queries.lengths == 0).sum()):
        tell(
            f"{counted(cold, 'test basket has', 'test baskets have')} no rows in train, so every embedding "
            "scores 0 there. `given` (--given) says what such baskets start from."
        )
    return {"baselines": retrieve_baselines(data.queries, settings)}


def measure(data: Dataset, candidate: Candidate, settings: RecommendingSettings) -> Parts:
    """Where one embedding ranks the held-out items, under one distance and every prior."""
    ranks = retrieve(
        data.queries, *item_vectors(data.queries, candidate.items), candidate.key.distance, settings
    )

    def scores() -> pd.DataFrame:
        """The figures that can select a grid point."""
        named = [ranks.assign(model="")]
        tuned = {name: list(cross_fitted(data.queries, named, settings, name))[-1] for name in USE.selects}
        return pd.DataFrame({name: found.by_seed[name] for name, found in tuned.items()})

    return Lazy({"ranks": lambda: ranks, "scores": scores})


def compare(
    data: Dataset, prepared: Parts, measured: Mapping[Key, Parts], settings: RecommendingSettings
) -> Outcome:
    groups = data.labels.set_index("id")["group"].dropna()
    if len(groups) and not groups.index.isin(data.queries.items).any():
        tell("No group belongs to an item. Check that the ids are spelled alike.")
    ranks = [
        parts["ranks"].assign(model=key.model, point=key.point, params=key.params, seed=key.seed)
        for key, parts in measured.items()
    ]
    found = compare_recommenders(
        data.queries,
        [*ranks, prepared["baselines"]],
        settings,
        select_by=data.select_by if data.select_by in USE.selects else "ndcg",
        seen={key.model for key in measured if key.seen},
        groups=groups,
        nouns=data.nouns,
    )
    return Outcome(
        Lazy({name: partial(getattr, found, name) for name in USE.tables}), found.verdict, found.standings
    )


def sections(outcome: Outcome) -> list[Section]:
    reading = outcome.others.get("reading")
    scores = reading.tables.get("summary") if reading else None
    return recommending_sections(outcome.tables["table"], outcome.tables["slices"], scores, outcome.nouns)

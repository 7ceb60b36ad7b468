"""`hopscope.shrink`: the smallest form of an embedding that is shown to recommend as well."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.api.exporting import Export, basket_rows, chosen_keys, table_nouns_of, two_towers
from hopscope.api.notes import warning_of_notes
from hopscope.api.recommending import as_queries
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import tell
from hopscope.core.nouns import GRAPH_NOUNS, Nouns
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import validated
from hopscope.core.vectors import Vectors
from hopscope.io.catalogues import as_catalogue
from hopscope.io.graphs.objects import as_network
from hopscope.io.provenance import Provenance, provenance
from hopscope.io.store.owned import save_page
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import Query
from hopscope.measures.settings import Distance
from hopscope.uses.serving.recipes import load_faiss
from hopscope.uses.serving.settings import ShrinkSettings
from hopscope.uses.serving.shrinking import try_recipes
from hopscope.uses.serving.steps import export_vectors, serving_queries
from hopscope.uses.serving.wording import recipe_table, shrink_page, shrink_text, shrink_verdict


class Shrunk:
    """What `hopscope.shrink` returns.

    Attributes:
        table: one row per recipe, the largest first: `recipe`, `dimensions`, `bytes` for each item, `ndcg`,
            its `ratio` to the original's, a lower bound `ratio_low`, `overlap` with the original's lists,
            and `chosen`.
        recipe: the chosen one, which `export` takes.
        verdict: what to do. Its `sentence` says so in words.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(
        self,
        train: Interactions | Network,
        held_out: Queries,
        towers: tuple[Vectors, Vectors | None],
        settings: ShrinkSettings,
        nouns: Nouns,
        notes: list[str],
    ) -> None:
        self._train, self._held_out, self._towers = train, held_out, towers
        self._settings, self._nouns, self.notes = settings, nouns, notes
        exact = export_vectors(held_out, *towers, settings)
        if exact.points.strangers:
            tell(
                f"There are vectors for {exact.points.strangers:,} item(s) that only the held-out rows "
                "hold. If the model was trained on those rows, this measures how well it remembers them."
            )
        self._trial = try_recipes(exact, settings)
        self.table: pd.DataFrame = self._trial.table.copy()
        self.recipe: str = self._trial.chosen["recipe"]
        self.verdict = shrink_verdict(self._trial, settings, nouns, graph=held_out.graph)

    @cached_property
    def export(self) -> Export:
        """The export by the chosen recipe, with its faiss `index` and the training baskets' `queries`."""
        held_out = self._held_out
        stock = None if held_out.train_columns is None else held_out.catalogue
        queries = serving_queries(self._train, catalogue=stock, repeats=held_out.repeats)
        found = export_vectors(queries, *self._towers, self._settings, self.recipe)
        return Export(found, self._nouns, self.notes)

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page, which draws bytes against NDCG."""
        save_page(path, self._page(provenance([], self._settings, notes=self.notes)))

    def _page(self, made_from: Provenance) -> str:
        return shrink_page(self.verdict, self._trial, self._settings, self._nouns, made_from)

    def __repr__(self) -> str:
        return shrink_text(self.verdict, recipe_table(self._trial.table, self._settings.k, self._nouns))


def shrink(
    train: Any,
    test: Any,
    vectors: Any,
    *,
    max_loss: float = 0.02,
    distance: Distance | None = None,
    prior: float = 0,
    query: Query | None = None,
    users: Any = None,
    k: int = 20,
    given: Any = None,
    catalogue: Any = None,
    repeats: bool = False,
    graph: bool = False,
    ids: Any = None,
    user_ids: Any = None,
    where: Any = None,
    time: ColumnKey | None = None,
    bipartite: bool | None = None,
    side: str | None = None,
    seed: int = 0,
) -> Shrunk:
    """Try fewer dimensions and fewer bits, and choose the smallest form that is shown to lose little.

    It needs faiss: pip install faiss-cpu.

    Args:
        train, test: the rows that the embedding was trained on, and held-out rows, as in `evaluate`.
        vectors: the item vectors.
        max_loss: the share of the NDCG@k that may be lost.
        distance, prior, query, users, user_ids: how you serve, as in `export`.
        k, given, catalogue, repeats, graph, ids, where, time, bipartite, side, seed: as in `evaluate`.
    """
    options = chosen_keys(distance=distance, query=query, prior=prior, max_loss=max_loss, k=k, seed=seed)
    settings = validated(ShrinkSettings, options).serving(users is not None)
    load_faiss()
    with warning_of_notes() as notes:
        towers = two_towers(vectors, users, ids, user_ids, side)
        rows = (
            as_network(train, bipartite=bipartite, where=where)
            if graph
            else basket_rows(train, "`train`", time, where)
        )
        stock = None if catalogue is None else as_catalogue(catalogue)
        held_out = as_queries(
            rows,
            test,
            graph=graph,
            given=given,
            where=where,
            time=time,
            bipartite=bipartite,
            catalogue=stock,
            repeats=repeats,
        )
        return Shrunk(
            rows, held_out, towers, settings, GRAPH_NOUNS if graph else table_nouns_of(train), notes
        )

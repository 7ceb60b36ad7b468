"""`hopscope.shrink`: the smallest form of an embedding that is shown to recommend as well."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, Literal

import pandas as pd

from hopscope.api.answers import Answer
from hopscope.api.door import Door, with_options
from hopscope.api.exporting import Export, export_command, one_model, ranking_flags
from hopscope.api.held_out import held_out_queries, training_rows
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.io.provenance import Provenance
from hopscope.measures.retrieval.settings import Query
from hopscope.measures.settings import Distance
from hopscope.report.markup import Table
from hopscope.uses.serving.recipes import load_faiss
from hopscope.uses.serving.sections import ShrinkReport
from hopscope.uses.serving.settings import ShrinkSettings
from hopscope.uses.serving.shrinking import try_recipes
from hopscope.uses.serving.steps import export_vectors, require_unseen_test, serving_queries


class Shrunk(Answer):
    """What `hopscope.shrink` returns.

    Attributes:
        table: one row per recipe, the largest first: `recipe`, `dimensions`, `bytes` for each item, `ndcg`,
            its `ratio` to the original's, a lower bound `ratio_low`, `overlap` with the original's lists,
            and `chosen`.
        recipe: the chosen one, which `export` takes.
        verdict: what to do. Its `sentence` says so in words.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, report: ShrinkReport, export: Callable[[], Export], door: Door) -> None:
        super().__init__(door, report.settings)
        self._report, self._export, self.verdict = report, export, report.verdict()
        self.table: pd.DataFrame = report.trial.table.copy()
        self.recipe: str = report.trial.chosen["recipe"]

    @cached_property
    def export(self) -> Export:
        """The export by the chosen recipe, with its faiss `index` and the training baskets' `queries`."""
        return self._export()

    def _tables(self, verbose: bool) -> list[Table]:
        return [self._report.table(every=verbose)]

    def _page(self, made_from: Provenance) -> str:
        return self._report.page(self.verdict, made_from)


@with_options("shrink")
def shrink(
    train: Any,
    test: Any,
    vectors: Any,
    *,
    max_loss: float = 0.02,
    distance: Distance | None = None,
    prior: float = 0,
    half_life: float | Literal["none"] = "none",
    query: Query | None = None,
    users: Any = None,
    k: int = 20,
    given: Any = None,
    repeats: bool = False,
    graph: bool = False,
    seed: int = 0,
    **options: Any,
) -> Shrunk:
    """Try fewer dimensions and fewer bits, and choose the smallest form that is shown to lose little.

    It needs faiss: pip install faiss-cpu.

    Args:
        train, test: the rows that the embedding was trained on, and held-out rows, as in `evaluate`.
        vectors: the item vectors or a model.
        max_loss: the share of the NDCG@k that may be lost.
        distance, prior, half_life, query, users: how you serve, as in `export`.
        k, given, repeats, graph, seed: as in `evaluate`.
    """
    load_faiss()
    ranking = {"distance": distance, "prior": prior, "half_life": half_life, "query": query, "k": k}
    with Door("shrink", options, **ranking, max_loss=max_loss, seed=seed, repeats=repeats) as door:
        graph = door.is_graph(train, graph)
        rows, nouns = training_rows(door, train, graph), GRAPH_NOUNS if graph else door.nouns(train)
        items, own, settings = one_model(door, ShrinkSettings, rows, vectors, users)
        held_out = held_out_queries(door, rows, test, given, repeats=repeats)
        door.refuse_idle()
        require_unseen_test(held_out, items)
        trial = try_recipes(export_vectors(held_out, items, own, settings), settings)
    recipe = trial.chosen["recipe"]

    def export() -> Export:
        stock = None if held_out.train_columns is None else held_out.catalogue
        queries = serving_queries(rows, catalogue=stock, repeats=repeats)
        return Export(export_vectors(queries, items, own, settings, recipe), nouns, door)

    flags = [*ranking_flags(door, settings, graph), f"--recipe={recipe}"]
    command = export_command(door, train, vectors, users, flags)
    return Shrunk(ShrinkReport(trial, settings, nouns, command), export, door)

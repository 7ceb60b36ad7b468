"""Several embeddings of one graph, scored in memory: what the command line and Python share."""

from collections.abc import Mapping
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.data.funnel import Funnel
from hopscope.data.labels import tidy_labels
from hopscope.io.provenance import Provenance
from hopscope.io.vectors.matching import Matched
from hopscope.measures.details import detail_table
from hopscope.measures.score import score_vectors, without_replicates
from hopscope.measures.settings import ScoreRequest
from hopscope.proximity.classes import Proximities
from hopscope.proximity.properties import network_properties
from hopscope.uses.reading.results import RUN, Ranking, ReadingResults, assemble_results, rank_models
from hopscope.uses.reading.verdict import catalogue_words

_NO_STEPS = Funnel().table()


class Evaluation:
    """Each embedding under each distance, on the nodes that all of the embeddings have a vector for."""

    def __init__(
        self,
        classes: Proximities,
        embeddings: Mapping[str, Matched],
        request: ScoreRequest,
        *,
        dataset: str = "graph",
        labels: pd.DataFrame | None = None,
        funnel: pd.DataFrame | None = None,
    ) -> None:
        self._funnel = _NO_STEPS if funnel is None else funnel
        self._extra_vectors = max(matched.extra for matched in embeddings.values())
        self.classes, self._request, self._dataset, self._labels = classes, request, dataset, labels
        shared = np.all([~np.isnan(matched.values[:, 0]) for matched in embeddings.values()], axis=0)
        options: dict[str, Any] = {
            "among": shared,
            "cross_checks": bool(request.permutations or request.bootstrap),
        }
        self._subjects, tables = {}, []
        for name, distance in product(embeddings, request.distance):
            try:
                table, self._subjects[name, distance] = score_vectors(
                    classes, embeddings[name].values, distance, request, **options
                )
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            tables.append(table.assign(model=name, embedding=name))
        self._scores = pd.concat(tables, ignore_index=True).assign(
            dataset=dataset, params="{}", point="", seed=request.seed
        )
        self.table = without_replicates(self._scores[[*RUN, *self._scores.columns.drop(RUN)]]).assign(
            selected=True
        )

    @cached_property
    def ranking(self) -> Ranking:
        nodes, items = len(self.classes.network.ids), self._funnel["items"].astype(float).max()
        catalogue = catalogue_words(nodes, items, extra_vectors=self._extra_vectors)
        return rank_models(self._scores.assign(method="file"), catalogues={self._dataset: catalogue})

    @cached_property
    def study(self) -> ReadingResults:
        labels = tidy_labels() if self._labels is None else self._labels

        def details(run: pd.Series, name: str) -> pd.DataFrame:
            return detail_table(self._subjects[run["model"], run["distance"]], name, labels)

        networks = network_properties(self.classes, None, np.nan).assign(dataset=self._dataset)
        return assemble_results(self.ranking, networks, self._funnel.assign(dataset=self._dataset), details)

    @property
    def settings(self) -> dict[str, Any]:
        """Those in effect, defaults included."""
        classes = {"targets": len(self.classes.targets), "exclusive": self.classes.exclusive}
        return self._request.model_dump() | classes

    def report(self, made_from: Provenance) -> str:
        from hopscope.uses.page import render_report

        return render_report(self.study, made_from)


def matching_notes(embeddings: Mapping[str, Matched]) -> list[str]:
    prefix = "{}: " if len(embeddings) > 1 else ""
    return [prefix.format(name) + note for name, matched in embeddings.items() for note in matched.notes]

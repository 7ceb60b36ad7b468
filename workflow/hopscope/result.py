"""Scores of one or more embeddings of one graph."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

from hopscope.comparison.provenance import Provenance, checksums, installed_versions
from hopscope.comparison.study import Ranking, Study, assemble_study, rank_models
from hopscope.errors import InputError
from hopscope.inputs.matching import Matched
from hopscope.meaning.details import detail_table
from hopscope.network.funnel import Funnel
from hopscope.proximity.classes import Proximities
from hopscope.proximity.properties import network_properties
from hopscope.scoring.score import Scored, score_vectors
from hopscope.scoring.settings import ScoreRequest

_SHOWN = ["I", "I_low", "I_high", "I_std", "significant", "I_chance", "I_adjusted", "monotonicity"]


class Result:
    """What `hopscope.score` and `hopscope.compare` return. All but `table` is computed on first use.

    Attributes:
        table: one row per embedding, distance and order.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(
        self,
        classes: Proximities,
        scored: Mapping[tuple[str, str], Scored],
        *,
        labels: pd.DataFrame,
        notes: tuple[str, ...],
        options: dict[str, Any],
        dataset: str = "graph",
        files: tuple[str, ...] = (),
    ) -> None:
        self._classes, self._scored, self._labels = classes, scored, labels
        self._options, self._dataset, self._files = options, dataset, files
        self.notes = notes
        tables = [one.table.assign(model=model) for (model, _), one in scored.items()]
        table = pd.concat(tables, ignore_index=True)
        self.table: pd.DataFrame = table[["model", *table.columns.drop("model")]]

    @property
    def comparisons(self) -> pd.DataFrame:
        """For each order and pair of embeddings: the difference in I, and better, worse or tied."""
        return self._ranking.comparisons.drop(columns="dataset")

    @property
    def attraction(self) -> pd.DataFrame:
        """The attraction δ̇ per target, order and class."""
        return self._study.attraction.drop(columns="dataset")

    @property
    def nodes(self) -> pd.DataFrame:
        """How well each target's neighbourhoods are placed, from −1 to 1."""
        return self._study.nodes.drop(columns="dataset")

    @property
    def decoder(self) -> pd.DataFrame:
        """The probability of each relation per band of distances, with the decoder's calibration."""
        return self._study.decoders.drop(columns="dataset")

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        from hopscope.report.page import render_report
        from hopscope.storage.files import save_text

        made_from = Provenance(yaml.safe_dump(self._options), installed_versions(), checksums(self._files))
        save_text(path, render_report(self._study, made_from))

    def __repr__(self) -> str:
        return "\n".join([self._overview().to_string(float_format="{:.3f}".format), *self._remarks()])

    def _repr_html_(self) -> str:
        from html import escape

        remarks = "".join(f"<li>{escape(remark)}</li>" for remark in self._remarks())
        return self._overview().to_html(float_format="{:.3f}".format, na_rep="–") + f"<ul>{remarks}</ul>"

    def _overview(self) -> pd.DataFrame:
        varying = [name for name in ("model", "distance") if self.table[name].nunique() > 1]
        return self.table.set_index([*varying, "order"])[_SHOWN].dropna(axis="columns", how="all")

    def _remarks(self) -> list[str]:
        """Notes and warnings. One that holds for every embedding is given once."""
        holders: dict[str, list[str]] = {}
        for row in self.table.itertuples():
            for line in f"{row.reason}\n{row.warnings}".strip().splitlines():
                holders.setdefault(line, []).append(f"{row.model} ({row.distance})")
        everyone = len(self._scored)
        lines = [
            line if len(names) == everyone else f"{', '.join(names)}: {line}"
            for line, names in holders.items()
        ]
        if self._classes.sampled:
            sizes = len(self._classes.targets), len(self._classes.network.ids)
            lines.append("Scored on a sample of {:,} targets, each against all {:,} nodes.".format(*sizes))
        return [*self.notes, *lines]

    @cached_property
    def _ranking(self) -> Ranking:
        replicates = [row for one in self._scored.values() for row in one.replicates]
        run = {"dataset": self._dataset, "params": "{}", "point": "", "seed": self._options["seed"]}
        return rank_models(
            self.table.assign(**run, method="file", replicates=pd.Series(replicates, dtype=object))
        )

    @cached_property
    def _study(self) -> Study:
        def details(run: pd.Series, name: str) -> pd.DataFrame:
            return detail_table(
                self._scored[run["model"], run["distance"]], name, self._labels, self._options["seed"]
            )

        networks = network_properties(self._classes, None, np.nan).assign(dataset=self._dataset)
        return assemble_study(
            self._ranking, networks, Funnel().table().assign(dataset=self._dataset), details
        )


def score_all(
    classes: Proximities,
    embeddings: Mapping[str, Matched],
    request: ScoreRequest,
    *,
    labels: pd.DataFrame,
    dataset: str = "graph",
    files: tuple[str, ...] = (),
) -> Result:
    """Score each embedding under each distance, on the nodes that all of them have a vector for."""
    notes = [*classes.network.notes, *(note for matched in embeddings.values() for note in matched.notes)]
    shared = np.all([~np.isnan(matched.values[:, 0]) for matched in embeddings.values()], axis=0)
    scored_classes = classes if shared.all() else classes.among(shared)
    cross_checks = bool(request.permutations or request.bootstrap)
    scored = {}
    for name, matched in embeddings.items():
        vectors = matched.values if shared.all() else matched.values[shared]
        for distance in request.distance:
            try:
                scored[name, distance] = score_vectors(
                    scored_classes, vectors, distance, request, cross_checks=cross_checks
                )
            except InputError as mistake:
                raise InputError(f"{name}: {mistake}") from None
    options = request.model_dump(mode="json") | {
        "targets": len(classes.targets),
        "exclusive": classes.exclusive,
    }
    return Result(
        classes, scored, labels=labels, notes=tuple(notes), options=options, dataset=dataset, files=files
    )

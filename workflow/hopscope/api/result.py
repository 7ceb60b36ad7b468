"""What `hopscope.score` and `hopscope.compare` return."""

from html import escape
from pathlib import Path

import pandas as pd

from hopscope.api.session import Evaluation
from hopscope.io.provenance import provenance
from hopscope.io.store.files import save_text
from hopscope.uses.reading.remarks import by_dataset

_SHOWN = ["I", "I_low", "I_high", "I_std", "significant", "I_chance", "I_adjusted", "monotonicity"]
_SHOWN += ["node_share", "placement", "MAP"]


class Result:
    """Scores of one or more embeddings of one graph. All but `table` is computed on first use.

    Attributes:
        table: one row per embedding, distance and order.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(self, evaluation: Evaluation, notes: list[str]) -> None:
        self._evaluation = evaluation
        self.table: pd.DataFrame = evaluation.table.copy()
        self.notes = notes

    @property
    def verdicts(self) -> pd.DataFrame:
        """A row per use: the `model` to take (missing if none), its `distance`, `tied` and `sentence`."""
        return self._evaluation.ranking.verdicts.drop(columns="dataset")

    @property
    def comparisons(self) -> pd.DataFrame:
        """For each order and pair of embeddings: the difference in I, and better, worse or tied."""
        return self._evaluation.ranking.comparisons.drop(columns="dataset")

    @property
    def attraction(self) -> pd.DataFrame:
        """The attraction δ̇ per target, order and class."""
        return self._evaluation.study.attraction.drop(columns="dataset")

    @property
    def nodes(self) -> pd.DataFrame:
        """How well each target's neighbourhoods are placed, from −1 to 1."""
        return self._evaluation.study.nodes.drop(columns="dataset")

    @property
    def decoder(self) -> pd.DataFrame:
        """The probability of each relation per band of distances, with the decoder's calibration."""
        return self._evaluation.study.decoders.drop(columns="dataset")

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_text(path, self._evaluation.report(provenance([], self._evaluation.settings, notes=self.notes)))

    def __repr__(self) -> str:
        return "\n".join([self._overview().to_string(float_format="{:.3f}".format), *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<li>{escape(remark)}</li>" for remark in self._remarks())
        table = self._overview().to_html(float_format="{:.3f}".format, na_rep="–")
        # These two classes keep a notebook from typesetting a name like $x_1$.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}<ul>{remarks}</ul></div>'

    def _overview(self) -> pd.DataFrame:
        table = self._evaluation.table
        varying = [name for name in ("model", "distance") if table[name].nunique() > 1]
        overview = table.set_index([*varying, "order"])[_SHOWN]
        if varying:
            keys, words = ["model", "distance", "order"], {"best": "best", "tied": "tied for best"}
            leads = self._evaluation.ranking.summary.set_index(keys)["lead"].map(words).fillna("").to_dict()
            overview = overview.assign(verdict=[leads[tuple(key)] for key in table[keys].values])
        return overview.dropna(axis="columns", how="all")

    def _remarks(self) -> list[str]:
        return [*self.notes, *by_dataset(self._evaluation.table), *self.verdicts["sentence"]]

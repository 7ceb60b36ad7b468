"""What `hopscope.score` and `hopscope.compare` return."""

from collections.abc import Mapping
from functools import cached_property
from html import escape
from pathlib import Path

import pandas as pd

from hopscope.comparison.verdicts import verdict_table
from hopscope.core.notes import listening
from hopscope.io.provenance import provenance
from hopscope.io.store.owned import save_page
from hopscope.measures.score import without_replicates
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.reading import USE, ReadingSettings
from hopscope.uses.reading.merit import with_merit
from hopscope.uses.reading.remarks import by_dataset
from hopscope.uses.reading.steps import score_table
from hopscope.uses.running import Noted, compare, prepare
from hopscope.uses.values import Dataset, Key, Outcome

_SHOWN = ["I", "I_low", "I_high", "I_std", "significant", "I_chance", "I_adjusted", "monotonicity"]
_SHOWN += ["node_share", "placement", "MAP"]


class Result:
    """Scores of one or more embeddings of one graph. All but `table` is computed on first use.

    Attributes:
        table: one row per embedding, distance and order.
        notes: what was left out of the input, or changed in it.
    """

    def __init__(
        self, data: Dataset, measured: Mapping[Key, Noted], settings: ReadingSettings, notes: list[str]
    ) -> None:
        self._data, self._measured, self._reading = data, measured, settings
        classes = {"targets": len(data.classes.targets), "exclusive": data.classes.exclusive}
        self._settings = settings.model_dump() | classes
        scores = with_merit(score_table(data, {key: one.parts for key, one in measured.items()}))
        self._table = without_replicates(scores).drop(columns=["method", "details"]).assign(selected=True)
        self.table: pd.DataFrame = self._table.copy()
        self.notes = notes

    @cached_property
    def _outcome(self) -> Outcome:
        data, settings = self._data, self._reading
        with listening(lambda note: None):  # the notes were told when the embeddings were scored
            return compare(USE, data, prepare(USE, data, settings), self._measured, settings)

    @property
    def verdicts(self) -> pd.DataFrame:
        """A row per use: the `model` to take (missing if none), its `distance`, `tied` and `sentence`."""
        return verdict_table([self._outcome.verdict])

    @property
    def comparisons(self) -> pd.DataFrame:
        """Each pair of embeddings in each order, as better, worse or tied: by I, and by merit."""
        return self._outcome.tables["comparisons"].copy()

    @property
    def attraction(self) -> pd.DataFrame:
        """The attraction δ̇ per target, order and class."""
        return self._outcome.tables["attraction"].copy()

    @property
    def nodes(self) -> pd.DataFrame:
        """How well each target's neighbourhoods are placed, from −1 to 1."""
        return self._outcome.tables["nodes"].copy()

    @property
    def decoder(self) -> pd.DataFrame:
        """The probability of each relation per band of distances, with the decoder's calibration."""
        return self._outcome.tables["decoders"].copy()

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_page(path, render_outcome(self._outcome, provenance([], self._settings, notes=self.notes)))

    def __repr__(self) -> str:
        table = self._overview().to_string(float_format="{:.3f}".format)
        return "\n".join([verdict_text(self._outcome.verdict), "", table, *self._remarks()])

    def _repr_html_(self) -> str:
        remarks = "".join(f"<li>{escape(remark)}</li>" for remark in self._remarks())
        table = self._overview().to_html(float_format="{:.3f}".format, na_rep="–")
        # These two classes keep a notebook from typesetting a name like $x_1$.
        answer = f"<p>{escape(self._outcome.verdict.sentence)}</p>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{answer}{table}<ul>{remarks}</ul></div>'

    def _overview(self) -> pd.DataFrame:
        table = self._table
        varying = [name for name in ("model", "distance") if table[name].nunique() > 1]
        overview = table.set_index([*varying, "order"])[_SHOWN]
        if varying:
            keys, words = ["model", "distance", "order"], {"best": "best", "tied": "tied for best"}
            leads = self._outcome.tables["summary"].set_index(keys)["lead"].map(words).fillna("").to_dict()
            overview = overview.assign(verdict=[leads[tuple(key)] for key in table[keys].values])
        return overview.dropna(axis="columns", how="all")

    def _remarks(self) -> list[str]:
        return [*self.notes, *by_dataset(self._table, self._data.nouns.item)]

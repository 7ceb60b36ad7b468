"""`hopscope.diversity`, and the steps that it shares with the command."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hopscope.api.networks import Conditions, table_nouns
from hopscope.api.notes import warning_of_notes
from hopscope.comparison.verdicts import Verdict
from hopscope.core.errors import InputError
from hopscope.core.frames import as_pandas
from hopscope.core.ids import counted, id_array
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.nouns import Nouns
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import unknown, validated
from hopscope.core.vectors import Vectors
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.labels import tidy_labels
from hopscope.data.sessions import group_sessions
from hopscope.data.settings import SessionFilters, SessionRules
from hopscope.io.interactions import as_rows
from hopscope.io.labels import ById, as_labels
from hopscope.io.plays import with_plays
from hopscope.io.provenance import provenance
from hopscope.io.store.files import save_text
from hopscope.io.vectors.objects import as_vectors
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.report.markup import Table, as_terminal, wrapped
from hopscope.uses.diversity import USE
from hopscope.uses.diversity.sections import sections
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset, Key, Outcome

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN_KEYS = ("basket", "item", "user", "time", "duration", "plays", "context")
SESSION_KEYS = tuple(SessionRules.model_fields)


@dataclass(frozen=True, eq=False, repr=False)
class Diversity:
    """What `hopscope.diversity` returns. docs/diversity.md describes the tables' columns.

    Attributes:
        verdict: its `sentence` gives the answer, and its `model` the embedding to measure with, if any.
        conclusions: what each comparison shows, where the difference lies, and what else could explain it.
        findings: how many of the accepted embeddings show each effect.
        effects: each difference or correlation under each embedding, with its interval.
        group_effects: the same by the items' groups, with no embedding.
        levels: the mean of every group and period.
        omitted: the groups that were too small or too many to compare.
        owners: the measures, in a row per embedding and owner. `sessions` and `contexts` divide those rows.
        embeddings: what each embedding covers, and why it was rejected, if it was.
        trust: each measure's reliability, and what it follows.
        agreement: how alike two embeddings rank the owners.
        notes: what was left out of the input, or changed in it.
    """

    verdict: Verdict
    conclusions: pd.DataFrame
    findings: pd.DataFrame
    effects: pd.DataFrame
    group_effects: pd.DataFrame
    levels: pd.DataFrame
    omitted: pd.DataFrame
    owners: pd.DataFrame
    sessions: pd.DataFrame
    contexts: pd.DataFrame
    embeddings: pd.DataFrame
    trust: pd.DataFrame
    agreement: pd.DataFrame
    notes: list[str]
    _outcome: Outcome
    _settings: Mapping[str, Any]

    @property
    def measure(self) -> str | None:
        """The measure that the verdict chose."""
        return next(iter(self.trust["measure"][self.trust["chosen"]]), None)

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_text(path, render_outcome(self._outcome, provenance([], self._settings, notes=self.notes)))

    def figure(self, attribute: str | None = None) -> Figure:
        """Any findings, and then the measures' distributions. Name an `attribute` for its finding alone."""
        from hopscope.uses.diversity.figure import whole_figure

        return whole_figure(self._outcome.tables, attribute)

    def __repr__(self) -> str:
        blocks = [verdict_text(self.verdict)]
        for part in (part for section in sections(self._outcome) for part in section.parts):
            if isinstance(part, Table):
                blocks.append("\n".join([as_terminal(part), *map(wrapped, part.notes)]))
            elif isinstance(part, str):
                blocks.append(wrapped(part))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        # These two classes keep a notebook from typesetting a name like $x_1$.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'


def diversity(
    plays: pd.DataFrame | Mapping[Any, Any],
    embeddings: Mapping[str, Any],
    *,
    by: pd.DataFrame | pd.Series | None = None,
    adjust: str | Sequence[str] = (),
    groups: ById = None,
    columns: Mapping[str, ColumnKey] | None = None,
    sessions: Mapping[str, Any] | None = None,
    equal_items: int | None = None,
    seed: int = 0,
    where: Conditions = None,
    missing: Conditions = None,
) -> Diversity:
    """Measure how diverse each owner's items are, and whether the result depends on the embedding.

    Args:
        plays: a row per play, with the owner and the item first, or a dict of each owner's items.
        embeddings: the items' vectors by name, each in any form that `score` takes.
        by: the owners' attributes to compare diversity with, with the owners as the first column or the
            index. Numbers give a correlation; text, categories and two values give differences.
        adjust: what to hold equal in each comparison: columns of `by`, or "mainstream" for how popular an
            owner's items are.
        groups: each item's group, such as its genre, which the embeddings are checked against.
        columns: the names of the columns of `plays`, under the keys "item", "user", "basket", "time",
            "duration", "plays" (a count) and "context" (such as a period). The owner is the user, or else
            the basket. A time, or a basket beside a user, gives sessions.
        sessions: any of "max_pause_minutes", "min_play_seconds", "time_marks" and "duration_unit".
        equal_items: the items per owner in comparisons at equal numbers. By default, what 99% have.
        seed: seeds every sample and permutation.
        where, missing: as in `evaluate`.

    Example:
        >>> import hopscope
        >>> vectors = {"jazz": [1, 0], "blues": [1, 1], "punk": [0, 1]}
        >>> plays = {"ann": ["jazz", "blues"], "bob": ["jazz", "punk"]}
        >>> hopscope.diversity(plays, {"mine": vectors}).owners["spread"].round(2).tolist()
        [0.29, 1.0]
    """
    settings = validated(DiversitySettings, {"adjust": adjust, "equal_items": equal_items, "seed": seed})
    if not isinstance(embeddings, Mapping) or not embeddings:
        raise InputError('Give the embeddings by name, such as {"svd": first, "als": second}.')
    vectors = {
        str(name): as_vectors(own, source=f"The embedding {name!r}") for name, own in embeddings.items()
    }
    plays = as_pandas(plays)
    names = id_array(plays.columns).tolist() if isinstance(plays, pd.DataFrame) else []
    session_keys = _known("sessions", sessions, SESSION_KEYS)
    with warning_of_notes() as notes:
        places = completed_columns(_known("columns", columns, COLUMN_KEYS), names)
        rows = as_rows(plays, "`plays`", places, where=where, missing=missing)
        labels = None if groups is None else as_labels(group=groups)
        data = plays_dataset(rows, session_keys, labels, by, places, table_nouns(places, names))
        outcome = measure_owners(data, vectors, settings)
    return as_diversity(outcome, notes, settings.model_dump() | dict(session_keys) | {"columns": places})


def as_diversity(outcome: Outcome, notes: list[str], settings: Mapping[str, Any]) -> Diversity:
    return Diversity(
        **outcome.tables, verdict=outcome.verdict, notes=notes, _outcome=outcome, _settings=settings
    )


def completed_columns(columns: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """The columns with what goes without saying: a user's plays are one basket, and a count is a count."""
    places = with_plays(columns, names)
    return {"basket": places["user"]} | places if "user" in places else places


def plays_dataset(
    rows: pd.DataFrame,
    session_keys: Mapping[str, Any],
    labels: pd.DataFrame | None,
    by: object,
    columns: Mapping[str, Any],
    nouns: Nouns,
) -> Dataset:
    return Dataset(
        nouns=nouns,
        context=str(columns.get("context")),
        supplied={"by": by},
        plays=_grouped(rows, session_keys, nouns),
        labels=tidy_labels() if labels is None else labels,
    )


def measure_owners(data: Dataset, embeddings: Mapping[str, Vectors], settings: DiversitySettings) -> Outcome:
    return run(USE, data, [Candidate(Key(name), vectors) for name, vectors in embeddings.items()], settings)


def _grouped(rows: pd.DataFrame, session_keys: Mapping[str, Any], nouns: Nouns) -> Interactions:
    """The rows in baskets. Times divide an owner's plays into sessions, unless baskets already do."""
    has_sessions = "user" in rows and not ("basket" in rows and rows["basket"].equals(rows["user"]))
    if "time" in rows and not has_sessions:
        if "basket" not in rows:
            raise InputError("Sessions need one column for their owner. Name it as the `user`.")
        rows = rows.assign(user=rows["basket"]).drop(columns="basket")
        interactions = group_sessions(rows, validated(SessionFilters, dict(session_keys)), Funnel())
    elif unused := [*session_keys, *{"duration"} & set(rows)]:
        raise InputError(
            f"`{unused[0]}` is for sessions made from times. Name a `time` column, and no basket."
        )
    else:
        interactions = group_rows(rows, Funnel())
    owner = "user" if "user" in rows else "basket"
    if owner in rows and len(lost := rows[owner].cat.categories.difference(interactions.ids(owner))):
        had = counted(len(lost), f"{nouns.owner} has", f"{nouns.owner}s have")
        tell(f"{had} only blank items or skipped plays, and so no row.")
    if "context" in rows and (blank := interactions.rows["context"].isna().sum()):
        rows_have = counted(blank, "row has", "rows have")
        tell(f"{rows_have} no context, and count only in their {nouns.owner}'s total.")
    return interactions


def _known(name: str, values: Mapping[str, Any] | None, keys: Sequence[str]) -> Mapping[str, Any]:
    if values is not None and not isinstance(values, Mapping):
        raise InputError(f"`{name}` must be a dict, with keys among {', '.join(keys)}.")
    for key in (values or {}).keys() - set(keys):
        raise InputError(f"{name}: {unknown('key', key, keys)}")
    return values or {}

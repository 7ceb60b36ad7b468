"""`hopscope.diversity`, and the steps that it shares with the command."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, id_array, listed
from hopscope.core.interactions import Interactions
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import unknown, validated
from hopscope.core.vectors import Vectors
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.sessions import group_sessions
from hopscope.data.settings import SessionFilters
from hopscope.io.attributes import as_attributes
from hopscope.io.columns import bare_name, means_none
from hopscope.io.interactions import as_rows
from hopscope.io.labels import ById, as_labels
from hopscope.io.provenance import Provenance, provenance
from hopscope.io.store.files import save_text
from hopscope.io.vectors.items import match_items
from hopscope.io.vectors.objects import as_vectors
from hopscope.measures.diversity.embedding import measure_diversity
from hopscope.measures.diversity.profiles import profiles_of
from hopscope.measures.diversity.references import network_of
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.uses.diversity import sections as report
from hopscope.uses.diversity.results import DiversityResults, compare_diversity

if TYPE_CHECKING:
    from matplotlib.figure import Figure

COLUMN_KEYS = ("basket", "item", "user", "time", "duration", "plays", "context")
SESSION_KEYS = ("max_pause_minutes", "min_play_seconds", "time_marks", "duration_unit")
_COUNT_NAMES = ("plays", "playcount", "count", "weight")


@dataclass(frozen=True, eq=False, repr=False)
class Diversity(DiversityResults):
    """What `hopscope.diversity` returns.

    Attributes:
        owners: the measures, in a row per embedding and owner. `sessions` and `contexts` divide those rows.
        embeddings: what each covers, and whether it is at chance.
        trust: each measure's reliability, and what it follows.
        agreement: how alike two embeddings rank the owners.
        effects: each difference or correlation under each embedding, with its interval.
        findings: whether those hold under all embeddings.
        verdict: the `model` to use, if any, and the `sentence` that says why. `measure` is the one to use.
        notes: what was left out of the input, or changed in it.
    """

    notes: list[str]
    _settings: Mapping[str, Any]

    def save_report(self, path: str | Path) -> None:
        """Write the report, one self-contained HTML page."""
        save_text(path, report_page(self, provenance([], self._settings, notes=self.notes)))

    def figure(self) -> Figure:
        """The distributions of the measures, and the agreement between the embeddings."""
        return report.picture(self).draw()

    def __repr__(self) -> str:
        return report.as_text(self)

    def _repr_html_(self) -> str:
        # These two classes keep a notebook from typesetting a name like $x_1$.
        return f'<pre class="tex2jax_ignore mathjax_ignore">{escape(repr(self))}</pre>'


def diversity(
    plays: pd.DataFrame | Mapping[Any, Any],
    embeddings: Mapping[str, Any],
    *,
    by: pd.DataFrame | pd.Series | None = None,
    groups: ById = None,
    columns: Mapping[str, ColumnKey] | None = None,
    sessions: Mapping[str, Any] | None = None,
    equal_items: int | None = None,
    seed: int = 0,
) -> Diversity:
    """Measure how diverse each owner's items are, and whether the result depends on the embedding.

    Args:
        plays: a row per play, with the owner and the item first, or a dict of each owner's items.
        embeddings: the items' vectors by name, each in any form that `score` takes.
        by: the owners' attributes to compare diversity with, with the owners as the first column or the
            index. Numbers give a correlation; text, categories and two values give differences.
        groups: each item's group, such as its genre, which the embeddings are checked against.
        columns: the names of the columns of `plays`, under the keys "item", "user", "basket", "time",
            "duration", "plays" (a count) and "context" (such as a period). The owner is the user, or else
            the basket. A time, or a basket beside a user, gives sessions.
        sessions: any of "max_pause_minutes", "min_play_seconds", "time_marks" and "duration_unit".
        equal_items: the items per owner in comparisons at equal numbers. By default, what 99% have.
        seed: seeds every sample and permutation.

    Example:
        >>> import hopscope
        >>> vectors = {"jazz": [1, 0], "blues": [1, 1], "punk": [0, 1]}
        >>> plays = {"ann": ["jazz", "blues"], "bob": ["jazz", "punk"]}
        >>> hopscope.diversity(plays, {"mine": vectors}).owners["spread"].round(2).tolist()
        [0.29, 1.0]
    """
    settings = validated(DiversitySettings, {"equal_items": equal_items, "seed": seed})
    if not isinstance(embeddings, Mapping) or not embeddings:
        raise InputError('Give the embeddings by name, such as {"svd": first, "als": second}.')
    vectors = {
        str(name): as_vectors(own, source=f"The embedding {name!r}") for name, own in embeddings.items()
    }
    names = id_array(plays.columns).tolist() if isinstance(plays, pd.DataFrame) else []
    places, notes = completed_columns(_known("columns", columns, COLUMN_KEYS), names)
    rows = as_rows(plays, "`plays`", places)
    notes += rows.attrs.pop("notes")
    result = study_plays(
        rows,
        vectors,
        settings,
        _known("sessions", sessions, SESSION_KEYS),
        labels=None if groups is None else as_labels(group=groups),
        attributes=None if by is None else lambda owners: as_attributes(by, owners, "`by`"),
        context=str(places.get("context")),
    )
    result = replace(result, notes=[*notes, *result.notes], _settings={**result._settings, "columns": places})
    for note in result.notes:
        warnings.warn(note, stacklevel=2)
    return result


def completed_columns(columns: Mapping[str, Any], names: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
    """With what goes without saying: a user's plays are one basket, and a count is a count."""
    places, notes = {key: place for key, place in columns.items() if place is not None}, []
    if "user" in places:
        places.setdefault("basket", places["user"])
    counts = [name for name in names[2:] if bare_name(name) in _COUNT_NAMES and name not in places.values()]
    if "plays" not in places and len(counts) == 1:
        places["plays"] = counts[0]
        notes.append(
            f"The column {counts[0]!r} counts the plays. To count each row once, give `plays` as none."
        )
    elif means_none(places.get("plays")):
        del places["plays"]
    return places, notes


def study_plays(
    rows: pd.DataFrame,
    embeddings: Mapping[str, Vectors],
    settings: DiversitySettings,
    session_keys: Mapping[str, Any],
    *,
    labels: pd.DataFrame | None,
    attributes: Callable[[pd.Index], tuple[pd.DataFrame, list[str]]] | None,
    context: str,
) -> Diversity:
    """The workflow's jobs, in memory. `attributes` gives the table for the owners, once those are known."""
    interactions, notes = _grouped(rows, session_keys)
    profiles = profiles_of(interactions)
    table, on_table = attributes(profiles.owners) if attributes else (None, [])
    matched = {name: match_items(profiles.items, vectors) for name, vectors in embeddings.items()}
    for note in dict.fromkeys(note for own in matched.values() for note in own.notes):
        notes.append(f"{', '.join(name for name, own in matched.items() if note in own.notes)}: {note}")
    if labels is not None and not labels["id"][labels["group"].notna()].isin(profiles.items).any():
        notes.append(f"The labels give no item a group. Items have ids like {listed(profiles.items, 3)}.")
    measured = {
        name: measure_diversity(profiles, matched.pop(name).values, settings, by_owner=table is not None)
        for name in embeddings
    }
    network = network_of(interactions, settings.seed)
    study = compare_diversity(
        profiles, measured, settings, labels=labels, network=network, attributes=table, context=context
    )
    in_effect = settings.model_dump() | dict(session_keys)
    return Diversity(**vars(study), notes=[*notes, *on_table, *report.notes(study)], _settings=in_effect)


def report_page(result: Diversity, made_from: Provenance) -> str:
    from hopscope.report.document import render_page

    return render_page("Diversity", [result.verdict], report.sections(result), made_from)


def _grouped(rows: pd.DataFrame, session_keys: Mapping[str, Any]) -> tuple[Interactions, list[str]]:
    """Times divide an owner's plays into sessions, unless baskets already do."""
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
    owner, notes = "user" if "user" in rows else "basket", []
    if owner in rows and len(lost := rows[owner].cat.categories.difference(interactions.ids(owner))):
        had = counted(len(lost), "owner has", "owners have")
        notes.append(f"{had} only blank items or skipped plays, and so no row: {listed(lost)}.")
    if "context" in rows and (blank := interactions.rows["context"].isna().sum()):
        notes.append(f"{counted(blank, 'row has', 'rows have')} no context, and count for the owner alone.")
    return interactions, notes


def _known(name: str, values: Mapping[str, Any] | None, keys: Sequence[str]) -> Mapping[str, Any]:
    if values is not None and not isinstance(values, Mapping):
        raise InputError(f"`{name}` must be a dict, with keys among {', '.join(keys)}.")
    for key in (values or {}).keys() - set(keys):
        raise InputError(f"{name}: {unknown('key', key, keys)}")
    return values or {}

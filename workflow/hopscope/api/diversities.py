"""`hopscope.diversity`."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from hopscope.api.answers import UseAnswer
from hopscope.api.door import Door, is_path, with_options
from hopscope.api.embeddings import by_seed, item_vectors
from hopscope.core.errors import InputError
from hopscope.core.ids import counted, id_array
from hopscope.core.interactions import Interactions
from hopscope.core.notes import tell
from hopscope.core.nouns import Nouns
from hopscope.core.table_options import ColumnKey
from hopscope.core.validation import unknown
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import group_rows
from hopscope.data.sessions import group_sessions
from hopscope.data.settings import SessionFilters, SessionRules
from hopscope.io.labels import ById
from hopscope.io.plays import with_plays
from hopscope.io.sources import Files
from hopscope.measures.diversity.settings import BREADTH, DiversitySettings
from hopscope.report.markup import Table
from hopscope.uses.diversity import USE
from hopscope.uses.diversity.finding_sections import conclusions_table, effect_table
from hopscope.uses.diversity.sections import embedding_table, sections
from hopscope.uses.diversity.shown import shown_attributes
from hopscope.uses.running import run
from hopscope.uses.values import Candidate, Dataset

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_COLUMN_KEYS = ("basket", "item", "user", "time", "duration", "plays", "context")


class Diversity(UseAnswer):
    """What `hopscope.diversity` returns. docs/diversity.md describes the tables' columns.

    Attributes:
        verdict: its `sentence` gives the answer, and its `model` the embedding to measure with, if any.
        conclusions: what each comparison shows, where the difference lies, and what else could explain it.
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

    conclusions: pd.DataFrame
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

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        vars(self).update(self._outcome.tables)

    @property
    def measure(self) -> str | None:
        """The measure to use, if any embedding passed the checks."""
        return BREADTH if self.verdict.model else None

    def figure(self, attribute: str | None = None) -> "Figure":
        """Any findings, and then the measures' distributions. Name an `attribute` for its finding alone."""
        from hopscope.uses.diversity.figure import whole_figure

        return whole_figure(self._outcome.tables, attribute)

    def _tables(self, verbose: bool) -> list[Table]:
        outcome, conclusions = self._outcome, self._outcome.tables["conclusions"]
        if verbose:
            return [part for one in sections(outcome) for part in one.parts if isinstance(part, Table)]
        if conclusions.empty or self.verdict.model is None:
            return [embedding_table(outcome)]
        if len(conclusions) > 1:
            return [conclusions_table(conclusions)]
        return [effect_table(shown_attributes(outcome.tables)[0], outcome)]


@with_options("diversity")
def diversity(
    plays: Any,
    embeddings: Any,
    *,
    by: Any = None,
    adjust: str | Sequence[str] = (),
    groups: ById = None,
    columns: Mapping[str, ColumnKey] | None = None,
    sessions: Mapping[str, Any] | None = None,
    equal_items: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Diversity:
    """Measure how diverse each owner's items are, and whether the result depends on the embedding.

    Args:
        plays: a row per play, with the owner and the item first; a dict of each owner's items; or a path.
        embeddings: the items' vectors by name, each in any form that `score` takes, or their files.
        by: the owners' attributes to compare diversity with, with the owners as the first column or the
            index, or a path. Numbers give a correlation; text, categories and two values give differences.
        adjust: what to hold equal in each comparison: columns of `by`, or "mainstream" for how popular an
            owner's items are.
        groups: each item's group, such as its genre, which the embeddings are checked against.
        columns: the options that name columns, as one dict. Its key "plays" names a column of counts. The
            owner is the user, or else the basket. A time, or a basket beside a user, gives sessions.
        sessions: the options for sessions, as one dict.
        equal_items: the items per owner in comparisons at equal numbers. By default, what 99% have.
        seed: seeds every sample and permutation.

    Example:
        >>> import hopscope
        >>> vectors = {"jazz": [1, 0], "blues": [1, 1], "punk": [0, 1]}
        >>> plays = {"ann": ["jazz", "blues"], "bob": ["jazz", "punk"]}
        >>> hopscope.diversity(plays, {"mine": vectors}).owners["spread"].round(2).tolist()
        [0.29, 1.0]
    """
    options |= _known("columns", columns, _COLUMN_KEYS) | _known(
        "sessions", sessions, list(SessionRules.model_fields)
    )
    with Door("diversity", options, adjust=adjust, equal_items=equal_items, seed=seed) as door:
        settings = door.settings(DiversitySettings)
        named, keys = by_seed(embeddings, "embeddings")
        if not named:
            raise InputError("There is no embedding to measure with. Give at least one.")
        places = with_plays(door.columns(), id_array(door.column_names(plays)).tolist())
        places = {"plays": None, "basket": places.get("user")} | places  # a user's plays are one basket
        rows, nouns = door.rows(plays, "plays", **places), door.nouns(plays)
        data = Dataset(
            nouns=nouns,
            context=str(places.get("context")),
            supplied={"by": Files(door.files_of(by), door.side_layout()) if is_path(by) else by},
            plays=_grouped(door, rows, nouns),
            labels=door.labels(items=rows["item"].cat.categories, group=groups),
        )
        vectors = item_vectors(door, named)
        door.refuse_idle()
        outcome = run(USE, data, [Candidate(keys[name], own) for name, own in vectors.items()], settings)
    return Diversity(outcome, door, settings)


def _grouped(door: Door, rows: pd.DataFrame, nouns: Nouns) -> Interactions:
    """The rows in baskets. Times divide an owner's plays into sessions, unless baskets already do."""
    has_sessions = "user" in rows and not ("basket" in rows and rows["basket"].equals(rows["user"]))
    if "time" in rows and not has_sessions:
        if "basket" not in rows:
            raise InputError("Sessions need one column for their owner. Name it as the `user`.")
        rows = rows.assign(user=rows["basket"]).drop(columns="basket")
        interactions = group_sessions(rows, door.settings(SessionFilters), Funnel())
    else:
        door.refuse(
            [*SessionRules.model_fields, "duration"],
            "is for sessions made from times. Name a `time` column, and no basket",
        )
        interactions = group_rows(rows, Funnel())
    owner = "user" if "user" in rows else "basket"
    if owner in rows and len(lost := rows[owner].cat.categories.difference(interactions.ids(owner))):
        had = counted(len(lost), f"{nouns.owner} has", f"{nouns.owner}s have")
        tell(f"{had} only blank items or skipped plays, and so no row.")
    if "context" in rows and (blank := interactions.rows["context"].isna().sum()):
        rows_have = counted(blank, "row has", "rows have")
        tell(f"{rows_have} no context, and count only in their {nouns.owner}'s total.")
    return interactions


def _known(name: str, values: Mapping[str, Any] | None, keys: Sequence[str]) -> dict[str, Any]:
    if values is not None and not isinstance(values, Mapping):
        raise InputError(f"`{name}` must be a dict, with keys among {', '.join(keys)}.")
    for key in (values or {}).keys() - set(keys):
        raise InputError(f"{name}: {unknown('key', key, keys)}")
    return dict(values or {})

"""Values that stand in for a missing one: a spreadsheet's errors, the user's own words, and the year 1970."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.core.notes import tell
from hopscope.core.table_options import TableOptions
from hopscope.io.changed_ids import check_spelling

_SPREADSHEET_ERRORS = frozenset(
    "#N/A #REF! #VALUE! #NAME? #DIV/0! #NULL! #NUM! #SPILL! #CALC! #ERROR! "  # noqa: SIM905
    "#NV #BEZUG! #WERT! #N/D #N/B #¡REF! #¡VALOR! #VALEUR! #Н/Д".split()
)
# Each of these is also somebody's real id or label.
_DOUBTFUL = r"(?i)n/?a|nan|null|none|\\N|<NA>|\(null\)|unknown|unlabell?ed|\?|-|-(1|100|99+)(\.0+)?"
_FEWEST_ROWS = 10
_YEAR = 365.25 * 86400


def placeholders(missing: Collection[str] | None) -> Collection[str]:
    """The values that count as blank under the option `missing`."""
    return _SPREADSHEET_ERRORS if missing is None else {*missing, *_SPREADSHEET_ERRORS}


def refuse_doubtful(values: pd.Index, role: str, source: str) -> None:
    """Ask whether values such as NA and -1 stand for none. Call it only where `missing` is not set."""
    if len(found := values[values.str.fullmatch(_DOUBTFUL)]):
        raise InputError(
            f"{source}: {listed(found)} could be {role}, or stand for a missing one.\n"
            'List it in `missing` to leave those out. If it is real, set `missing` to "".'
        )


def placeholder_rows(columns: Collection[pd.Categorical], options: TableOptions, source: str) -> np.ndarray:
    """Which rows have a placeholder in any of the columns of ids."""
    values, dropped, found = placeholders(options.missing), np.zeros(len(next(iter(columns))), bool), set()
    for column in columns:
        ids = column.categories
        if options.missing is None and ids.str.fullmatch(_DOUBTFUL).any():
            counts = np.bincount(column.codes[column.codes >= 0])
            # A real id such as NA is seldom the commonest, and a placeholder that is rare does little harm.
            refuse_doubtful(ids[(counts == counts.max()) & (counts >= _FEWEST_ROWS)], "an id", source)
        # The last place is for a blank, whose code is -1.
        marked = np.append(ids.isin(values), "" in values and column.isna().any())
        if marked.any():
            dropped |= marked[column.codes]
            found |= set(ids[marked[:-1]]) | ({""} if marked[-1] else set())
    if dropped.size and dropped.all():
        raise InputError(
            f"{source}: every row has {listed(sorted(found))} in place of an id. Check the columns."
        )
    if found:
        tell(f"{source}: {_rows(dropped)} left out for having {listed(sorted(found))} in place of an id.")
    if not options.trust_ids:
        check_spelling([own.categories[~own.categories.isin(values)] for own in columns], source)
    return dropped


def undated_rows(seconds: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Which rows have no real time, and the notes for leaving them out.

    Programs write an unknown time as 1970 or before, or as 9999. Such a time is real only if others are near.
    """
    blank, early, late = np.isnan(seconds), seconds < _YEAR, seconds > 8000 * _YEAR
    real = seconds[~(blank | early | late)]
    false = early | late if real.size and real.min() > 20 * _YEAR else np.zeros_like(blank)
    notes = [f"{_rows(blank)} left out for having no time."] if blank.any() else []
    if false.any():
        year = np.datetime64(int(seconds[false][0]), "s").astype("datetime64[Y]")
        notes.append(f"{_rows(false)} left out for a time in {year}, the placeholder of an unknown one.")
    return blank | false, notes


def _rows(mask: np.ndarray) -> str:
    return counted(mask.sum(), "row was", "rows were")

"""Values that stand in for a missing one: a spreadsheet's errors, the user's own words, and the year 1970."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from hopscope.core.errors import InputError
from hopscope.core.ids import counted, listed
from hopscope.io.changed_ids import changed_id_notes

_SPREADSHEET_ERRORS = frozenset(
    "#N/A #REF! #VALUE! #NAME? #DIV/0! #NULL! #NUM! #SPILL! #CALC! #ERROR! "  # noqa: SIM905
    "#NV #BEZUG! #WERT! #N/D #N/B #¡REF! #¡VALOR! #VALEUR! #Н/Д".split()
)
# Each of these is also somebody's real id, so it is only pointed out.
_DOUBTFUL = ("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "\\N", "<NA>", "(null)", "?", "-")
_YEAR = 365.25 * 86400


def placeholders(missing: Collection[str] | None) -> Collection[str]:
    """The values that count as blank under the option `missing`."""
    return _SPREADSHEET_ERRORS if missing is None else {*missing, *_SPREADSHEET_ERRORS}


def placeholder_rows(
    columns: Collection[pd.Categorical], missing: Collection[str] | None
) -> tuple[np.ndarray, list[str]]:
    """Which rows have a placeholder in any of the columns of ids, and the notes for leaving them out."""

    def holding(values: Collection[str]) -> tuple[np.ndarray, list[str]]:
        rows, found = np.zeros(len(next(iter(columns))), bool), set()
        for column in columns:
            # The last place is for a blank, whose code is -1.
            marked = np.append(column.categories.isin(values), "" in values and column.isna().any())
            if marked.any():
                rows |= marked[column.codes]
                found |= set(column.categories[marked[:-1]]) | ({""} if marked[-1] else set())
        return rows, sorted(found)

    dropped, found = holding(placeholders(missing))
    if dropped.size and dropped.all():
        raise InputError(f"Every row has {listed(found)} in place of an id. Check the columns.")
    notes = [f"{_rows(dropped)} left out for having {listed(found)} in place of an id."] if found else []
    kept, found = holding(_DOUBTFUL if missing is None else ())
    if found:
        notes.append(
            f"{listed(found)} counts as an id, in {counted(kept.sum(), 'row', 'rows')}. "
            "If it stands for a missing value, list it in `missing` (--missing)."
        )
    ids = [column.categories for column in columns]
    return dropped, notes + list(
        dict.fromkeys(n for c in columns for n in changed_id_notes(c.categories, ids))
    )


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

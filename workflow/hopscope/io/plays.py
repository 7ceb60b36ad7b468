"""Finding the column that counts each row's plays."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from hopscope.core.errors import InputError
from hopscope.core.notes import tell
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import bare_name, means_none
from hopscope.io.files import existing_files
from hopscope.io.tables.readers import open_table

_COUNT_NAMES = ("plays", "playcount", "count", "weight")


def with_plays(columns: Mapping[str, Any], names: Sequence[str]) -> dict[str, Any]:
    """The columns by role, with `plays` where one of the table's `names` plainly is a count."""
    places = {key: place for key, place in columns.items() if place is not None}
    counts = [name for name in names[2:] if bare_name(name) in _COUNT_NAMES and name not in places.values()]
    if "plays" not in places and len(counts) == 1:
        places["plays"] = counts[0]
        tell(f"The column {counts[0]!r} counts the plays. To count each row once, give `plays` as none.")
    elif means_none(places.get("plays")):
        del places["plays"]
    return places


def column_names_of(paths: Sequence[str | Path], options: TableOptions) -> list[str]:
    """The header of the first file, if it has one."""
    with suppress(InputError):  # reading the rows says what is wrong, and knows the columns to expect
        return open_table(existing_files(paths)[0], options).names or []
    return []

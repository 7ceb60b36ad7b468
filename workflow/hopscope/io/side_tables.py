"""Tables that describe a dataset's ids, such as labels and attributes. They usually have a header."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from hopscope.core.errors import InputError
from hopscope.core.notes import listening, tell
from hopscope.core.table_options import TableOptions
from hopscope.io.columns import is_usual_name, kind_of_thing
from hopscope.io.tables.cells import written
from hopscope.io.tables.readers import open_table

Read = TypeVar("Read")
_FOR_EVERY_FILE = {"encoding", "decimal", "missing"}
_LAYOUT = {"format", "separator", "quoting", "sheet", "records"}


class DatasetOptions(TableOptions):
    """A dataset's options, for a table beside it that has none of its own and may be laid out otherwise."""


def read_side_table(path: Path, options: TableOptions, read: Callable[[TableOptions], Read]) -> Read:
    """What `read` gives with the header settled. A dataset's layout counts if the file's own fails."""
    if not isinstance(options, DatasetOptions):
        return read(_with_header(path, options, None))
    own = TableOptions(**options.model_dump(include=_FOR_EVERY_FILE))
    borrowed = own.model_copy(update=options.model_dump(include=_LAYOUT))
    if borrowed != own:
        with suppress(InputError):
            with listening(lambda _: None) as notes:
                found = read(_with_header(path, own, options.header))
            tell(*notes)
            return found
    return read(_with_header(path, borrowed, options.header))


def _with_header(path: Path, options: TableOptions, in_doubt: bool | None) -> TableOptions:
    """The options with `header` set: true, unless the first row is plainly data or `in_doubt` is false."""
    if options.header is not None or in_doubt:
        return options.model_copy(update={"header": options.header is not False})
    has_header = in_doubt is None
    with suppress(InputError):  # reading the table says what is wrong with it
        table = open_table(path, options)
        batch = None if table.names else next(table.batches([0]), None)
        first = written(batch.columns[0][:1])[0].as_py() if batch else ""
        has_header = not first or is_usual_name(first) or bool(kind_of_thing(first))
        if not has_header and in_doubt is None:
            tell(
                f"{path} has no header, so its columns go by their positions from 0. "
                "If its first row is a header, set `header` (--header)."
            )
    return options.model_copy(update={"header": has_header})

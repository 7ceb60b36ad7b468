"""A command's `--report`."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel

from hopscope.cli.loading import files_read, network_filters
from hopscope.io.provenance import Provenance, provenance
from hopscope.io.store.files import save_text

_NO_BEARING = ("run", "version", "format", "report", "filters_degrees", "notes")


def command_provenance(
    arguments: Namespace, inputs: Iterable[str | None], *settings: BaseModel | Mapping[str, Any]
) -> Provenance:
    """The `inputs`' files, the flags that were given, what `settings` made of the rest, and the notes."""
    flags = {
        key: value for key, value in vars(arguments).items() if value is not None and key not in _NO_BEARING
    }
    if flags.get("baskets"):
        flags |= network_filters(arguments).model_dump()
    files = files_read(arguments, *filter(None, inputs))
    return provenance(files, flags, *settings, notes=vars(arguments).get("notes", ()))


def save_report(path: str, page: str) -> None:
    save_text(path, page)
    print(f"The report is in {path}.", file=sys.stderr)

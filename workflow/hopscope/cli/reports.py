"""A command's `--report`."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from pydantic import BaseModel

from hopscope.cli.loading import files_read, network_filters
from hopscope.io.provenance import Provenance, provenance
from hopscope.io.store.owned import save_page

_NO_BEARING = ("run", "version", "format", "report", "filters_degrees", "notes", "words", "flags")


def command_provenance(
    arguments: Namespace, inputs: Iterable[str | None], *settings: BaseModel | Mapping[str, Any]
) -> Provenance:
    """A command's provenance: its words, files, flags and notes, and what `settings` made of the rest."""
    flags = {
        key: value for key, value in vars(arguments).items() if value is not None and key not in _NO_BEARING
    }
    if flags.get("baskets"):
        flags |= network_filters(arguments).model_dump()
    files = files_read(arguments, *filter(None, inputs))
    made_from = provenance(files, flags, *settings, notes=vars(arguments).get("notes", ()))
    return replace(made_from, command=shlex.join(["hopscope", *vars(arguments).get("words", ())]))


def save_report(path: str, page: str) -> None:
    save_page(path, page)
    print(f"The report is in {path}.", file=sys.stderr)

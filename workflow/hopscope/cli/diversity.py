"""What `hopscope diversity` does and prints."""

import sys
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path

import pandas as pd

from hopscope.api.diversities import COLUMN_KEYS, SESSION_KEYS, completed_columns, report_page, study_plays
from hopscope.cli.loading import (
    files_of,
    files_read,
    given,
    load_labels,
    load_rows,
    load_vectors,
    named_files,
    table_options,
    tell,
)
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.core.errors import InputError
from hopscope.core.table_options import TableOptions
from hopscope.io.attributes import read_attributes
from hopscope.io.files import existing_files
from hopscope.io.store.files import save_table, save_text
from hopscope.io.tables.readers import open_table
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.report.markup import wrapped
from hopscope.report.tables import spreadsheet_csv
from hopscope.uses.diversity.sections import as_text


def diversity(arguments: Namespace) -> None:
    settings, flags = given(DiversitySettings, arguments), vars(arguments)
    _check_outputs(arguments)
    places, notes = completed_columns({key: flags[key] for key in COLUMN_KEYS}, _column_names(arguments))
    tell(notes)
    if arguments.basket is None and "basket" in places:
        places["basket"] = [places["basket"]]
    rows = load_rows(Namespace(**flags | dict.fromkeys(COLUMN_KEYS) | places), arguments.log)
    options = TableOptions(encoding=arguments.encoding, decimal=arguments.decimal, missing=arguments.missing)
    result = study_plays(
        rows,
        load_vectors(arguments, _briefly_named(named_files(arguments.vectors))),
        settings,
        {key: flags[key] for key in SESSION_KEYS if key in flags},
        labels=load_labels(arguments),
        attributes=partial(read_attributes, files_of(arguments.by), options) if arguments.by else None,
        context=str(arguments.context),
    )
    tell(result.notes)
    if arguments.per_owner:
        _save(arguments.per_owner, result.owners)
    if arguments.figure:
        from hopscope.report.figures.files import save_figure

        save_figure(result.figure(), [arguments.figure])
    if arguments.report:
        files = files_read(arguments, arguments.log, *arguments.vectors, *filter(None, [arguments.by]))
        save_report(arguments.report, report_page(result, command_provenance(arguments, files, settings)))
    if arguments.format == "table":
        print(as_text(result))
    else:
        table = getattr(result, arguments.table or "trust")
        print_records(table.astype({"start": "str"}) if "start" in table else table, arguments.format)
        print(wrapped(result.verdict.sentence), file=sys.stderr)


def _briefly_named(files: dict[str, str]) -> dict[str, str]:
    """A run's embeddings share a file name, and are told apart by a folder or two."""
    parts = [Path(name).parts for name in files]
    shared = set.intersection(*map(set, parts))
    names = ["/".join(part for part in own if part not in shared) for own in parts]
    return (
        dict(zip(names, files.values(), strict=True))
        if all(names) and len(set(names)) == len(files)
        else files
    )


def _column_names(arguments: Namespace) -> list[str]:
    if not (arguments.lines or arguments.first_field):
        with suppress(InputError):  # reading the rows says what is wrong, and knows the columns to expect
            return (
                open_table(existing_files(files_of(arguments.log))[0], table_options(arguments)).names or []
            )
    return []


def _check_outputs(arguments: Namespace) -> None:
    check_report_path(arguments.report)
    if arguments.table and arguments.format == "table":
        raise InputError("--table goes with --format csv or --format json.")
    for flag, path, suffixes in (
        ("--per-owner", arguments.per_owner, (".csv", ".parquet")),
        ("--figure", arguments.figure, (".svg", ".pdf")),
    ):
        if path and Path(path).suffix not in suffixes:
            raise InputError(f"{flag}: {path} should end in {' or '.join(suffixes)}.")
    # `--per-owner *.csv` would otherwise overwrite an input.
    if arguments.per_owner and (file := Path(arguments.per_owner)).exists() and file.stat().st_size:
        with suppress(InputError):
            if (open_table(file, TableOptions(header=True)).names or [])[:3] == ["model", "owner", "gs"]:
                return
        raise InputError(f"--per-owner: {file} exists, and is not a table of owners. Name another file.")


def _save(path: str, owners: pd.DataFrame) -> None:
    if Path(path).suffix == ".parquet":
        save_table(path, owners)
    else:
        save_text(path, spreadsheet_csv(owners))

"""`hopscope diversity`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hopscope.api.diversities import as_diversity, completed_columns, measure_owners, plays_dataset
from hopscope.cli.flags import add_flags, given
from hopscope.cli.loading import (
    files_of,
    load_labels,
    load_nouns,
    load_rows,
    load_vectors,
    named_columns,
    named_files,
    row_options,
    side_options,
)
from hopscope.cli.options import DetailColumns, add_interaction_options, add_output, add_reading_options
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.core.errors import InputError
from hopscope.data.settings import SessionRules
from hopscope.io.plays import column_names_of
from hopscope.io.sources import Files
from hopscope.io.store.files import save_table, save_text
from hopscope.io.store.owned import owned_file, require_replaceable_file
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.report.tables import spreadsheet_csv
from hopscope.uses.diversity import USE
from hopscope.uses.page import render_outcome, verdict_text

USAGE = "PLAYS VECTORS... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="PLAYS", help="A table with a row per play: the owner, then the item.")
    parser.add_argument(
        "vectors", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files."
    )
    parser.add_argument(
        "--by", metavar="FILE", help="A table with a header: owners first, then what to compare them by."
    )
    parser.add_argument(
        "--per-owner", metavar="FILE", help="Write each owner's measures, as .csv or .parquet."
    )
    parser.add_argument(
        "--figure", metavar="FILE", help="Draw any findings and the distributions, as .svg, .pdf or .png."
    )
    add_output(parser)
    parser.add_argument(
        "--table",
        choices=list(USE.tables),
        metavar="NAME",
        help=f"What csv and json print: {', '.join(USE.tables)}. (default: trust)",
    )
    add_flags(parser.add_argument_group("the measures"), DiversitySettings)
    add_flags(parser.add_argument_group("sessions, which --time makes"), SessionRules)
    add_interaction_options(parser, *DetailColumns.model_fields)
    add_reading_options(parser, graph=False, partial=True)


def run(arguments: Namespace) -> None:
    settings, options = given(DiversitySettings, arguments), row_options(arguments)
    _check_outputs(arguments)
    places = completed_columns(named_columns(arguments), column_names_of(files_of(arguments.log), options))
    rows = load_rows(arguments, arguments.log, places)
    data = plays_dataset(
        rows,
        given(SessionRules, arguments).model_dump(exclude_unset=True),
        load_labels(arguments, items=rows["item"].cat.categories),
        Files(files_of(arguments.by), side_options(arguments)) if arguments.by else None,
        places,
        load_nouns(arguments, arguments.log),
    )
    outcome = measure_owners(
        data, load_vectors(arguments, _briefly_named(named_files(arguments.vectors))), settings
    )
    result = as_diversity(outcome, arguments.notes, settings.model_dump())
    if arguments.per_owner:
        with owned_file(arguments.per_owner) as path:
            _save(path, result.owners)
    if arguments.figure:
        from hopscope.report.figures.files import save_figure

        with owned_file(arguments.figure) as path:
            save_figure(result.figure(), [str(path)])
    if arguments.report:
        made_from = command_provenance(arguments, [arguments.log, *arguments.vectors, arguments.by], settings)
        save_report(arguments.report, render_outcome(outcome, made_from))
    if arguments.format == "table":
        print(result)
    else:
        table = getattr(result, arguments.table or "trust")
        print_records(table.astype({"start": "str"}) if "start" in table else table, arguments.format)
        print(verdict_text(result.verdict), file=sys.stderr)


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


def _check_outputs(arguments: Namespace) -> None:
    check_report_path(arguments.report)
    if arguments.table and arguments.format == "table":
        raise InputError("--table goes with --format csv or --format json.")
    for flag, path, suffixes in (
        ("--per-owner", arguments.per_owner, (".csv", ".parquet")),
        ("--figure", arguments.figure, (".svg", ".pdf", ".png")),
    ):
        if path and Path(path).suffix not in suffixes:
            raise InputError(f"{flag}: {path} should end in {', '.join(suffixes[:-1])} or {suffixes[-1]}.")
        if path:
            require_replaceable_file(path, filter(None, [arguments.log, arguments.by]))


def _save(path: Path, owners: pd.DataFrame) -> None:
    if path.suffix == ".parquet":
        save_table(path, owners)
    else:
        save_text(path, spreadsheet_csv(owners))

"""`hopscope diversity`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show
from hopscope.cli.flags import add_flags
from hopscope.core.errors import InputError
from hopscope.io.store.owned import owned_file, require_replaceable_file
from hopscope.measures.diversity.settings import DiversitySettings
from hopscope.uses.diversity import USE

USAGE = "PLAYS VECTORS... [options]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="PLAYS", help="A table with a row per play: the owner, then the item.")
    parser.add_argument(
        "embeddings", nargs="+", metavar="VECTORS", help="word2vec, CSV, parquet, npy or npz files."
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
    add_options(parser, "diversity")


def run(arguments: Namespace) -> None:
    from hopscope.io.store.files import save_table, save_text
    from hopscope.report.tables import spreadsheet_csv

    _check_outputs(arguments)
    given = keywords(arguments, "log", "per_owner", "figure", "table")
    result = hopscope.diversity(arguments.log, columns={"plays": given.pop("plays", None)}, **given)
    if arguments.per_owner:
        with owned_file(arguments.per_owner) as path:
            if path.suffix == ".parquet":
                save_table(path, result.owners)
            else:
                save_text(path, spreadsheet_csv(result.owners))
    if arguments.figure:
        from hopscope.report.figures.style import save_figure

        with owned_file(arguments.figure) as path:
            save_figure(result.figure(), [str(path)])
    table = getattr(result, arguments.table or "trust")
    show(arguments, result, table.astype({"start": "str"}) if "start" in table else table)


def _check_outputs(arguments: Namespace) -> None:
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

"""From flags to a public function's keywords, and from its result to the terminal."""

import json
import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from hopscope.api.options import OPTIONS
from hopscope.cli.flags import add_fields

OUTPUT_FLAGS = ("format", "report", "verbose")
_OF_THE_PARSER = ("run", "flags")


def add_options(parser: ArgumentParser, function: str) -> None:
    """The flags that say how the function's input is read."""
    titles = dict.fromkeys(group.title for group in OPTIONS[function])
    for title in titles:
        own = parser.add_argument_group(title)
        for group in OPTIONS[function]:
            add_fields(own, group.fields if group.title == title else {})


def add_output(parser: ArgumentParser, *formats: str, report: bool = True) -> None:
    parser.add_argument(
        "--format", choices=("table", "csv", "json", *formats), default="table", help="What to print."
    )
    parser.add_argument(
        "--verbose", action="store_true", help="Print every table, and what the answer covers."
    )
    if report:
        parser.add_argument("--report", metavar="FILE", help="Also write a self-contained HTML report.")


def keywords(arguments: Namespace, *printing: str) -> dict[str, Any]:
    """The arguments that were given, by their names. `printing` are others that shape the output."""
    skipped = (*OUTPUT_FLAGS, *_OF_THE_PARSER, *printing)
    return {key: value for key, value in vars(arguments).items() if value is not None and key not in skipped}


def show(arguments: Namespace, answer: Any, records: Any = None) -> None:
    """Print an `Answer`, or in another format its `records`, by default its `table`. Save any report."""
    as_text = arguments.format == "table"
    if isinstance(records, str):
        print(records)
    elif not as_text:
        print_records(answer.table if records is None else records, arguments.format)
    print(answer._text(verbose=arguments.verbose, tables=as_text), file=sys.stdout if as_text else sys.stderr)
    if vars(arguments).get("report"):
        answer.save_report(arguments.report)
        print(f"The report is in {arguments.report}.", file=sys.stderr)


def print_records(table: Any, form: str) -> None:
    """`form` is csv or json."""
    from hopscope.report.tables import spreadsheet_csv

    if form == "csv":
        print(spreadsheet_csv(table), end="")
    else:
        records = table.astype(object).where(table.notna(), None).to_dict("records")
        print(
            json.dumps(
                records, indent=1, ensure_ascii=False, allow_nan=False, default=lambda one: one.tolist()
            )
        )

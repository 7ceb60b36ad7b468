"""`hopscope check`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hopscope.api.checking import Check, check_vectors
from hopscope.cli.flags import add_flags, given, refuse
from hopscope.cli.loading import files_of, load_labels, load_network, load_queries, load_vectors, named_files
from hopscope.cli.options import add_graph, add_output, add_reading_options
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.core.errors import InputError
from hopscope.core.notes import listening
from hopscope.measures.guard_settings import CheckSettings
from hopscope.report.checking import MOST_CHANGED, page

USAGE = "[--baskets] GRAPH BASELINE... CANDIDATE [options]"
REGRESSED = 3


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser, degree_filter=False)
    parser.add_argument(
        "baselines", nargs="+", metavar="BASELINE", help="The vectors in use, or several seeds of them."
    )
    parser.add_argument("candidate", metavar="CANDIDATE", help="The vectors that would replace them.")
    add_output(parser, "markdown")
    group = parser.add_argument_group("the check")
    add_flags(group, CheckSettings)
    group.add_argument(
        "--test", metavar="FILE", help="Held-out edges, or with --baskets rows, to check NDCG too."
    )
    group.add_argument("--given", metavar="FILE", help="The rows that held-out baskets start from.")
    add_reading_options(parser, partial=True)


def run(arguments: Namespace) -> int:
    settings = given(CheckSettings, arguments)
    if not (arguments.test and arguments.baskets):
        refuse(arguments, ["given"], "goes with --baskets and --test")
    if not arguments.test:
        refuse(arguments, ["k"], "goes with --test")
    check_report_path(arguments.report)
    *baselines, candidate = _vector_files(arguments)
    network = load_network(arguments)
    labels = load_labels(arguments, network)
    embeddings = load_vectors(arguments, {path: path for path in baselines} | {"": candidate})
    queries = arguments.test and load_queries(
        arguments, arguments.graph, arguments.test, graph=not arguments.baskets
    )
    with listening() as notes:
        result = Check(
            check_vectors(network, list(embeddings.values()), settings, labels, queries or None),
            settings,
            notes,
        )

    if arguments.format == "csv":
        print_records(result.table, "csv")
    elif arguments.format == "json":
        print(_as_json(result))
    else:
        print(result.to_markdown() if arguments.format == "markdown" else repr(result))
    if arguments.format != "table" and not result.passed:  # standard output is probably a file
        print(result.verdict.sentence, file=sys.stderr)
    if arguments.report:
        inputs = [arguments.graph, *baselines, candidate, arguments.test, arguments.given]
        save_report(
            arguments.report,
            page(result._findings, settings, command_provenance(arguments, inputs, settings)),
        )
    return 0 if result.passed else REGRESSED


def _vector_files(arguments: Namespace) -> list[str]:
    baselines, candidates = list(named_files(arguments.baselines).values()), files_of(arguments.candidate)
    if len(candidates) > 1:
        raise InputError(f"CANDIDATE {arguments.candidate} matches {len(candidates)} files. Name one.")
    if len(baselines) > 1 and any(
        Path(path).resolve() == Path(candidates[0]).resolve() for path in baselines
    ):
        raise InputError(
            f"{candidates[0]} is among the baselines too, and would widen its own tolerance. Leave it out."
        )
    return [*baselines, *candidates]


def _as_json(result: Check) -> str:
    def records(table: pd.DataFrame) -> object:
        return json.loads(table.to_json(orient="records"))

    record = {"passed": result.passed, "verdict": result.verdict.sentence}
    record |= {key: getattr(result, key) for key in ("worst_slice", "lost", "notes")}
    record |= {"slices": records(result.table), "most_changed": records(result.nodes.head(MOST_CHANGED))}
    return json.dumps(record, indent=1, ensure_ascii=False)

"""`hopscope check`."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import pandas as pd

from hopscope.api.checking import Check
from hopscope.cli.flags import add_flags, refuse
from hopscope.cli.loading import (
    files_of,
    given_file,
    load_interactions,
    load_labels,
    load_network,
    load_nouns,
    named_files,
    network_filters,
)
from hopscope.cli.one_model import serving_settings
from hopscope.cli.options import GRAPH_KEYS, DetailColumns, add_graph, add_output, add_reading_options
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.cli.serving import add_catalogue_flag, add_user_flags, load_lists, load_queries, load_served
from hopscope.core.errors import InputError
from hopscope.core.interactions import Interactions
from hopscope.core.network import Network
from hopscope.core.notes import listening
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.table_options import TableOptions
from hopscope.data.build import network_from
from hopscope.data.funnel import Funnel
from hopscope.data.settings import NetworkFilters
from hopscope.uses.guarding.sections import MOST_CHANGED
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.guarding.steps import Entries, check_entries
from hopscope.uses.recommending import RecommendingSettings

USAGE = "[--baskets] GRAPH BASELINE... CANDIDATE [options]"
STATUSES = {"passed": 0, "failed": 3, "undecided": 4}


def add_arguments(parser: ArgumentParser) -> None:
    add_graph(parser, degree_filter=False)
    baselines = parser.add_argument(
        "baselines", nargs="+", metavar="BASELINE", help="The vectors in use, or several seeds of them."
    )
    candidate = parser.add_argument(
        "candidate", metavar="CANDIDATE", help="The vectors that would replace them."
    )
    baselines.required = candidate.required = False  # lists need none, and nargs="*" would match too early
    add_output(parser, "markdown")
    add_flags(parser.add_argument_group("the check"), CheckSettings)
    group = parser.add_argument_group("held-out rows")
    group.add_argument(
        "--test", metavar="FILE", help="Held-out edges, or with --baskets rows, to check NDCG too."
    )
    group.add_argument("--given", metavar="FILE", help="The rows that held-out baskets start from.")
    group.add_argument(
        "--lists",
        action="append",
        metavar="FILE",
        help="Ranked lists, as in `evaluate`. Give it for each baseline, and then for the candidate.",
    )
    add_flags(group, RecommendingSettings, ["repeats"])
    add_flags(group, DetailColumns, ["time"])
    add_flags(group, TableOptions, ["date_order", "time_unit"])
    add_catalogue_flag(parser)
    add_user_flags(parser)
    add_reading_options(parser, partial=True)


def run(arguments: Namespace) -> int:
    settings = serving_settings(CheckSettings, arguments)
    _refuse_idle_flags(arguments, settings)
    check_report_path(arguments.report)
    files, lists = _vector_files(arguments), [file for own in arguments.lists or () for file in _files(own)]
    arguments.users = arguments.users and [file for own in arguments.users for file in _files(own)]
    train = load_interactions(arguments, arguments.graph) if arguments.baskets else None
    network = _network(arguments, train) if files else None
    labels = load_labels(arguments, network) if network else None
    items, users = load_served(arguments, {str(number): file for number, file in enumerate(files)})
    held_out = None
    if arguments.test:
        held_out = load_queries(arguments, arguments.graph, arguments.test, graph=not arguments.baskets)
    ranked = [(file, load_lists(arguments, file)) for file in lists]
    entries = Entries(list(items.values()), list(users.values()), ranked)
    nouns = load_nouns(arguments, arguments.graph) if arguments.baskets else GRAPH_NOUNS
    with listening() as notes:
        result = Check(
            check_entries(entries, network, train, held_out, labels, settings), settings, nouns, notes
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
        inputs = [arguments.graph, *files, *(arguments.users or ()), arguments.user_ids, *lists]
        inputs += [
            arguments.test,
            arguments.test and given_file(arguments, arguments.test),
            arguments.catalogue,
        ]
        save_report(arguments.report, result._report.page(command_provenance(arguments, inputs, settings)))
    return STATUSES[result.outcome]


def _refuse_idle_flags(arguments: Namespace, settings: CheckSettings) -> None:
    if not (arguments.test and arguments.baskets):
        refuse(arguments, ["given", "repeats"], "goes with --baskets and --test")
    if not arguments.test:
        refuse(arguments, ["catalogue"], "goes with --test")
    if not (arguments.test or arguments.baskets or settings.prior or settings.distance == "dot"):
        refuse(arguments, ["k"], "goes with --test or --baskets")
    if arguments.lists and not arguments.baselines:
        keys = ["labels", "distance", "prior", "query", "max_lost", "max_new", "targets", "exclusive"]
        refuse(arguments, [*keys, *NetworkFilters.model_fields], "is for vectors, and only lists are given")


def _network(arguments: Namespace, train: Interactions | None) -> Network:
    if train is None:
        return load_network(arguments)
    refuse(arguments, GRAPH_KEYS, "is for a graph; baskets take --basket and --item")
    return network_from(train, network_filters(arguments), Funnel())


def _files(pattern: str) -> list[str]:
    return list(named_files([pattern]).values())


def _vector_files(arguments: Namespace) -> list[str]:
    if not (arguments.baselines or arguments.candidate):
        return []
    if not (arguments.baselines and arguments.candidate):
        raise InputError("Give the vectors of a BASELINE, and then those of the CANDIDATE.")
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

    record: dict[str, object] = {
        "passed": result.passed,
        "outcome": result.outcome,
        "verdict": result.verdict.sentence,
    }
    record |= {key: getattr(result, key) for key in ("worst_slice", "culprits", "lost", "missing", "notes")}
    record |= {"slices": records(result.table), "most_changed": records(result.nodes.head(MOST_CHANGED))}
    return json.dumps(record, indent=1, ensure_ascii=False)

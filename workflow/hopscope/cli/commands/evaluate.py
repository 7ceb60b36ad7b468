"""`hopscope evaluate`."""

import shlex
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.api.recommending import evaluate_embeddings, with_every_baseline
from hopscope.cli.flags import add_flags, flag, given, refuse
from hopscope.cli.loading import given_file, load_labels, load_nouns, named_files
from hopscope.cli.options import (
    GRAPH_KEYS,
    ROW_KEYS,
    TABLE_FLAGS,
    VECTOR_KEYS,
    add_interaction_options,
    add_output,
    add_reading_options,
)
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.cli.serving import add_catalogue_flag, add_user_flags, load_lists, load_queries, load_served
from hopscope.core.errors import InputError
from hopscope.core.nouns import GRAPH_NOUNS
from hopscope.core.table_options import TableOptions
from hopscope.core.validation import unknown
from hopscope.core.words import one_line
from hopscope.measures.retrieval.settings import BASELINES
from hopscope.report.markup import as_terminal, wrapped
from hopscope.uses.page import render_outcome, verdict_text
from hopscope.uses.recommending import RecommendingSettings
from hopscope.uses.recommending.sections import other_measures_table, retrieval_table, slice_tables
from hopscope.uses.recommending.steps import nouns_of
from hopscope.uses.recommending.verdict import export_flags

USAGE = "TRAIN TEST [VECTORS...] [options]"
_READING_KEYS = (
    *(TABLE_FLAGS.get(key, key) for key in TableOptions.model_fields),
    *(*ROW_KEYS, *GRAPH_KEYS, *VECTOR_KEYS, "time", "catalogue", "repeats"),
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="The rows of basket and item that were trained on.")
    parser.add_argument("test", metavar="TEST", help="The held-out rows.")
    parser.add_argument("vectors", nargs="*", metavar="VECTORS", help="Item vectors, trained on TRAIN alone.")
    parser.add_argument(
        "--lists",
        action="append",
        metavar="FILE",
        help="Ranked lists from any system: basket, item, and a `rank` or `score` column, or else the rows' "
        "order. Repeat it for several.",
    )
    parser.add_argument("--graph", dest="edges", action="store_true", help="TRAIN and TEST are graphs.")
    parser.add_argument(
        "--given",
        metavar="FILE",
        help="The rows that test baskets start from. (default: a given.csv beside test.csv, else TRAIN)",
    )
    add_catalogue_flag(parser)
    add_output(parser)
    further = parser.add_mutually_exclusive_group()
    further.add_argument(
        "--slices", action="store_true", help="Divide the results by popularity, group and length of query."
    )
    further.add_argument(
        "--queries", action="store_true", help="Print every query's own measures, in --format csv or json."
    )
    group = parser.add_argument_group("the ranking")
    add_flags(group, RecommendingSettings, without=["baselines", "user_distance", "user_factors"])
    group.add_argument(
        "--baseline",
        action="append",
        metavar="NAME[:KEY=V,V]",
        help=f"What to compare with: {', '.join(BASELINES)} or none. Repeat it for several, and write "
        "ease:penalty=1,3,10 for other values to try. (default: all that apply)",
    )
    add_user_flags(parser)
    add_interaction_options(parser, "time", "plays")
    add_reading_options(parser, partial=True)


def run(arguments: Namespace) -> None:
    baselines = arguments.baseline and dict(_baseline(text) for text in arguments.baseline if text != "none")
    settings = given(
        RecommendingSettings, arguments, baselines=baselines, user_distance=arguments.distance or "dot"
    )
    _refuse_idle_flags(arguments, settings)
    check_report_path(arguments.report)
    queries = load_queries(arguments, arguments.train, arguments.test, graph=arguments.edges)
    nouns = GRAPH_NOUNS if arguments.edges else load_nouns(arguments, arguments.train)
    files, settings = named_files(arguments.vectors), with_every_baseline(settings, queries)
    items, users = load_served(arguments, files)
    lists = {name: load_lists(arguments, file) for name, file in named_files(arguments.lists or []).items()}
    labels = load_labels(arguments, items=queries.items)
    outcome = evaluate_embeddings(queries, items, settings, labels, nouns, users, lists)
    if arguments.report:
        inputs = [arguments.train, arguments.test, given_file(arguments, arguments.test), *arguments.vectors]
        inputs += [*(path for path in arguments.users or () if path != "none"), arguments.user_ids]
        made_from = command_provenance(
            arguments, [*inputs, *(arguments.lists or ()), arguments.catalogue], settings
        )
        save_report(arguments.report, render_outcome(outcome, made_from))

    tables, nouns = outcome.tables, nouns_of(outcome)
    answer = verdict_text(outcome.verdict) + _export_command(arguments, tables["table"], files)
    if arguments.format != "table":
        name = "slices" if arguments.slices else "queries" if arguments.queries else "table"
        print_records(tables[name], arguments.format)
        print(answer, file=sys.stderr)
        return
    print(answer)
    shown = [retrieval_table(tables["table"], nouns), other_measures_table(tables["table"], nouns)]
    for table in [
        *shown,
        *(slice_tables(tables["table"], tables["slices"], nouns) if arguments.slices else []),
    ]:
        print("", as_terminal(table), *map(wrapped, table.notes), sep="\n")


def _baseline(text: str) -> tuple[str, dict[str, Any]]:
    """A baseline's name and grid, from `ease` or `ease:penalty=1,3:max_items=5000`."""
    name, *changes = text.split(":")
    if name not in BASELINES:
        raise InputError(f"--baseline: {unknown('baseline', name, [*BASELINES, 'none'])}")
    grid: dict[str, Any] = dict(BASELINES[name].grid)
    for key, _, values in (change.partition("=") for change in changes):
        grid[key] = values.split(",")
    return name, grid


def _refuse_idle_flags(arguments: Namespace, settings: RecommendingSettings) -> None:
    if arguments.queries and arguments.format == "table":
        raise InputError("--queries prints a row for every query and model. Add --format csv or json.")
    if settings.query != "last":
        refuse(arguments, ["time"], "says which item is the last, so it goes with --query last")
    if not settings.repeats:
        refuse(arguments, ["plays"], "says how often an item was repeated, so it goes with --repeats")


def _export_command(arguments: Namespace, table: pd.DataFrame, files: dict[str, str]) -> str:
    """The command that exports the pick, with the user's own files and flags, on a line of its own."""
    picks = table[table["best"]]
    if picks.empty or (flags := export_flags(pick := picks.iloc[0])) is None:
        return ""
    words = ["hopscope", "export", arguments.train, files[pick["model"]], "serve", *flags]
    keys = list(_READING_KEYS)
    if pick["query"] == "user" and arguments.users:
        words += ["--users", arguments.users[list(files).index(pick["model"])]]
        keys.append("user_ids")
    elif arguments.users and not (arguments.side or arguments.array) and Path(words[3]).suffix == ".npz":
        words += ["--side", "item"]
    for key in dict.fromkeys(keys):
        value = vars(arguments).get(key)
        for one in value if isinstance(value, list) else [] if value is None else [value]:
            words += [flag(key if one else f"no_{key}")] if isinstance(one, bool) else [f"{flag(key)}={one}"]
    words += ["--graph"] if arguments.edges else []
    return f"\n\nWith your files, that command is:\n{one_line(shlex.join(words))}"

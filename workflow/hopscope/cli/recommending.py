"""What `hopscope evaluate` does and prints."""

import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from hopscope.api.recommending import Request, as_queries, evaluate_queries, report_page
from hopscope.cli.loading import (
    files_read,
    given,
    load_graph,
    load_interactions,
    load_labels,
    load_vectors,
    named_files,
    tell,
)
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.measures.retrieval.queries import Queries
from hopscope.measures.retrieval.settings import BASELINES
from hopscope.report.markup import as_terminal, wrapped
from hopscope.uses.recommending.sections import retrieval_table, slice_tables


def evaluate(arguments: Namespace) -> None:
    if "baseline" in arguments:
        arguments.baselines = {name: BASELINES[name].grid for name in arguments.baseline if name != "none"}
    request = given(Request, arguments)
    check_report_path(arguments.report)
    queries = load_queries(arguments, arguments.train, arguments.test, graph=arguments.edges)
    embeddings, labels = load_vectors(arguments, named_files(arguments.vectors)), load_labels(arguments)
    found = evaluate_queries(queries, embeddings, request, labels, tell)
    if arguments.report:
        inputs = filter(None, [arguments.train, arguments.test, _given_file(arguments, arguments.test)])
        made_from = command_provenance(arguments, files_read(arguments, *inputs, *arguments.vectors), request)
        save_report(arguments.report, report_page(found, made_from))

    if arguments.format != "table":
        print_records(found.slices if arguments.slices else found.table, arguments.format)
        print(wrapped(found.verdict.sentence), file=sys.stderr)
        return
    tables = slice_tables(found.table, found.slices) if arguments.slices else []
    for table in [*tables, retrieval_table(found.table)]:
        print(as_terminal(table), *map(wrapped, table.notes), "", sep="\n")
    print(wrapped(found.verdict.sentence))


def load_queries(arguments: Namespace, train: str, test: str, *, graph: bool) -> Queries:
    if graph:
        parts = [replace(load_graph(arguments, pattern), notes=()) for pattern in (train, test)]
        queries, notes = as_queries(*parts, graph=True, given=vars(arguments).get("given"))
    else:
        if starts := _given_file(arguments, test):
            tell([f"Test baskets start from their rows in {starts}."])
        rows = [path and load_interactions(arguments, path) for path in (train, test, starts)]
        queries, notes = as_queries(rows[0], rows[1], given=rows[2])
    tell(notes)
    return queries


def _given_file(arguments: Namespace, test: str) -> str | None:
    beside = Path(test).parent / "given.csv"  # as `split` writes them
    return vars(arguments).get("given") or (
        str(beside) if Path(test).name == "test.csv" and beside.exists() else None
    )

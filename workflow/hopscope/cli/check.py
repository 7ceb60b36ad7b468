"""What `hopscope check` does and prints."""

import json
import sys
from argparse import Namespace
from pathlib import Path

import pandas as pd

from hopscope.api.checking import Check, check_vectors
from hopscope.cli.loading import (
    files_of,
    files_read,
    given,
    load_labels,
    load_network,
    load_vectors,
    named_files,
    tell,
)
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.recommending import load_queries
from hopscope.cli.reports import command_provenance, save_report
from hopscope.core.errors import InputError
from hopscope.data.labels import unmatched_labels
from hopscope.measures.guard_settings import CheckSettings
from hopscope.report.checking import MOST_CHANGED, page

REGRESSED = 3


def check(arguments: Namespace) -> int:
    settings = given(CheckSettings, arguments)
    if arguments.given and not (arguments.test and arguments.baskets):
        raise InputError("--given goes with --baskets and --test.")
    check_report_path(arguments.report)
    *baselines, candidate = _vector_files(arguments)
    built, labels = load_network(arguments), load_labels(arguments)
    embeddings = load_vectors(arguments, {path: path for path in baselines} | {"": candidate})
    tell([] if labels is None else unmatched_labels(built.network.ids, labels))
    queries = (
        load_queries(arguments, arguments.graph, arguments.test, graph=not arguments.baskets)
        if arguments.test
        else None
    )
    findings, notes = check_vectors(
        built.network, list(embeddings.values()), settings, labels, queries, built.catalogue
    )
    tell(notes)
    result = Check(findings, settings, notes)

    if arguments.format == "csv":
        print_records(result.table, "csv")
    elif arguments.format == "json":
        print(_as_json(result))
    else:
        print(result.to_markdown() if arguments.format == "markdown" else repr(result))
    if arguments.format != "table" and not result.passed:  # standard output is probably a file
        print(result.verdict.sentence, file=sys.stderr)
    if arguments.report:
        inputs = filter(None, (arguments.graph, *baselines, candidate, arguments.test, arguments.given))
        made_from = command_provenance(arguments, files_read(arguments, *inputs), settings)
        save_report(arguments.report, page(findings, settings, made_from))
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

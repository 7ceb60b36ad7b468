"""What `hopscope score` does and prints."""

import sys
from argparse import Namespace
from pathlib import Path

from hopscope.api.session import Evaluation
from hopscope.cli.loading import given, load
from hopscope.cli.output import check_report_path, print_records
from hopscope.cli.reports import command_provenance, save_report
from hopscope.data.labels import group_numbers
from hopscope.measures.settings import ScoreRequest
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings
from hopscope.report.verdicts import verdicts_text
from hopscope.uses.reading.remarks import by_dataset
from hopscope.uses.reading.terminal import terminal_table

_SLOW_FROM_PAIRS = 2e8


def score(arguments: Namespace) -> None:
    request, settings = given(ScoreRequest, arguments), given(ProximitySettings, arguments)
    check_report_path(arguments.report)
    loaded = load(arguments)
    nodes = len(loaded.network.ids)
    if nodes * settings.target_count(nodes) > _SLOW_FROM_PAIRS:
        print(
            f"Classifying {settings.target_count(nodes):,} targets against {nodes:,} nodes…", file=sys.stderr
        )
    groups = None if loaded.labels is None else group_numbers(loaded.network.ids, loaded.labels)
    classes = classify(loaded.network, settings, groups)
    evaluation = Evaluation(
        classes,
        loaded.embeddings,
        request,
        dataset=Path(arguments.graph).stem,
        labels=loaded.labels,
        funnel=loaded.funnel,
    )

    table = evaluation.table.assign(embedding=evaluation.table["model"].map(loaded.vector_files))
    if arguments.format == "table":
        print(terminal_table(evaluation.ranking.summary, with_remarks=False), flush=True)
    else:
        print_records(table, arguments.format)
    for line in by_dataset(table):
        print(f"warning: {line}", file=sys.stderr)
    screen = sys.stdout if arguments.format == "table" else sys.stderr
    print(verdicts_text(evaluation.ranking.verdicts), end="", file=screen, flush=True)
    if arguments.report:
        made_from = command_provenance(arguments, loaded.files, settings, evaluation.settings)
        save_report(arguments.report, evaluation.report(made_from))

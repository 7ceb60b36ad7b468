"""`hopscope score`."""

import json
import sys
from argparse import Namespace
from pathlib import Path

from hopscope.cli.loading import given, load
from hopscope.comparison.evaluation import Evaluation
from hopscope.errors import InputError
from hopscope.network.labels import group_numbers
from hopscope.proximity.classify import classify
from hopscope.proximity.settings import ProximitySettings
from hopscope.report.remarks import by_dataset
from hopscope.report.tables import spreadsheet_csv, terminal_table
from hopscope.scoring.settings import ScoreRequest
from hopscope.storage.files import save_text

_SLOW_FROM_PAIRS = 2e8


def score(arguments: Namespace) -> None:
    request, settings = given(ScoreRequest, arguments), given(ProximitySettings, arguments)
    if arguments.report and Path(arguments.report).suffix.lower() not in (".html", ".htm"):
        # Also keeps `--report *.emb` from overwriting an embedding.
        raise InputError(f"--report: {arguments.report} should end in .html.")
    loaded = load(arguments)
    nodes = len(loaded.network.ids)
    if nodes * settings.target_count(nodes) > _SLOW_FROM_PAIRS:
        print(
            f"Classifying {settings.target_count(nodes):,} targets against {nodes:,} nodes…", file=sys.stderr
        )
    groups = None if loaded.labels is None else group_numbers(loaded.network.ids, loaded.labels)
    classes = classify(loaded.network, settings, groups)
    evaluation = Evaluation(
        classes, loaded.embeddings, request, dataset=Path(arguments.graph).stem, labels=loaded.labels
    )

    table = evaluation.table.assign(embedding=evaluation.table["model"].map(loaded.vector_files))
    if arguments.format == "table":
        print(terminal_table(evaluation.ranking.summary, with_remarks=False).rstrip())
    elif arguments.format == "csv":
        print(spreadsheet_csv(table), end="")
    else:
        records = table.astype(object).where(table.notna(), None).to_dict("records")
        print(json.dumps(records, indent=1, ensure_ascii=False, allow_nan=False))
    for line in by_dataset(table):
        print(f"warning: {line}", file=sys.stderr)
    if arguments.report:
        save_text(arguments.report, evaluation.report([*loaded.graph_files, *loaded.vector_files.values()]))
        print(f"The report is in {arguments.report}.", file=sys.stderr)

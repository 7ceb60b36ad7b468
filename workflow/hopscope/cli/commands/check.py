"""`hopscope check`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

import hopscope
from hopscope.cli.calling import add_options, add_output, keywords, show
from hopscope.cli.flags import add_flags
from hopscope.uses.guarding.settings import CheckSettings
from hopscope.uses.recommending import RecommendingSettings

USAGE = "[--baskets] GRAPH BASELINE... CANDIDATE [options]"
STATUSES = {"passed": 0, "failed": 3, "undecided": 4}
_MOST_CHANGED = 10


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "graph", metavar="GRAPH", help="The graph or the baskets that CANDIDATE was trained on."
    )
    baselines = parser.add_argument(
        "baseline", nargs="+", metavar="BASELINE", help="The vectors in use, or several seeds of them."
    )
    candidate = parser.add_argument(
        "candidate", metavar="CANDIDATE", help="The vectors that would replace them."
    )
    baselines.required = candidate.required = False  # lists need none, and nargs="*" would match too early
    add_output(parser, "markdown")
    group = parser.add_argument_group("the check")
    add_flags(group, CheckSettings)
    group.add_argument(
        "--users",
        action="append",
        metavar="FILE",
        help="User vectors, for each baseline and then for the candidate. (default: saved models' own)",
    )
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
    add_options(parser, "check")


def run(arguments: Namespace) -> int:
    result = hopscope.check(**keywords(arguments))
    own = {"json": _as_json, "markdown": type(result).to_markdown}.get(arguments.format)
    show(arguments, result, own(result) if own else None)
    return STATUSES[result.outcome]


def _as_json(result: Any) -> str:
    record = {"passed": result.passed, "outcome": result.outcome, "verdict": result.verdict.sentence}
    record |= {
        key: getattr(result, key) for key in ("moved", "worst_slice", "culprits", "lost", "missing", "notes")
    }
    tables = {"slices": result.table, "most_changed": result.nodes.head(_MOST_CHANGED)}
    record |= {key: json.loads(table.to_json(orient="records")) for key, table in tables.items()}
    return json.dumps(record, indent=1, ensure_ascii=False)

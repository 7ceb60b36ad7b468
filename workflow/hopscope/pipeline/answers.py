"""The end of a run: every dataset's outcomes gathered, or after a failure those that were finished."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from hopscope.comparison.leaderboard import leaderboard
from hopscope.comparison.verdicts import Verdict
from hopscope.config.parsing import origin_of
from hopscope.io.provenance import Provenance, checksums, installed_versions
from hopscope.io.store.files import load_table, save_table, save_text
from hopscope.pipeline import records
from hopscope.pipeline.plan import Plan
from hopscope.pipeline.reuse import Reuse
from hopscope.pipeline.stages import outcome_folders
from hopscope.pipeline.summary_plan import trainings
from hopscope.pipeline.training_costs import cost_table
from hopscope.uses import registry
from hopscope.uses.page import verdicts_text
from hopscope.uses.store import gather, load_outcomes
from hopscope.uses.summary import own_datasets, run_report

_FAILED = "There is no verdict, because a job of this dataset failed. Its message is in the folder logs/."


def gather_answers(
    results: Path, folders: Mapping[str, Mapping[str, str | None]], trained: Sequence[Mapping[str, Any]]
) -> None:
    """Write the tables of all datasets, with the leaderboard and the cost of what was `trained`.

    `folders` are as `outcome_folders` gives them, with None for an outcome that was not finished.
    """
    answered: dict[str, dict[str, str | Verdict]] = {dataset: {} for dataset in folders}
    for dataset, own in folders.items():
        for name, use in registry.uses().items():
            if own.get(name):
                answered[dataset][name] = str(results / str(own[name]))
            elif name in own or (use.untested and dataset == origin_of(dataset)):
                answered[dataset][name] = Verdict(
                    name, None, None, [], _FAILED if name in own else use.untested
                )
    gather(results, answered)
    save_table(results / "cost.parquet", cost_table(results, trained))
    if len(set(map(origin_of, folders))) > 1:
        standings = own_datasets(load_table(results / "standings.parquet"))
        save_table(results / "leaderboard.parquet", leaderboard(standings))
    else:
        (results / "leaderboard.parquet").unlink(missing_ok=True)  # of a config that named more datasets


def answer_despite_failure(plan: Plan, reuse: Reuse) -> None:
    """Give the finished datasets their tables, verdicts and report, although another's job failed."""
    results = Path(plan.results)
    if "summarise" not in {job.rule.name for job in reuse.workflow.dag.jobs}:
        return

    def is_finished(folder: str) -> bool:
        step = reuse.maker(f"{plan.results}/{folder}/verdicts.parquet")
        if step is None or not all(Path(output).exists() for output in step.outputs):
            return False
        record = records.load(step.record_path)
        return "run" in record and record["key"] == step.key

    folders = {
        dataset: {use: folder if is_finished(folder) else None for use, folder in own.items()}
        for dataset, own in outcome_folders(plan).items()
    }
    whole = [dataset for dataset, own in folders.items() if all(own.values())]
    if not whole or len(whole) == len(folders):
        return
    for name in ("verdicts.parquet", "report.html"):  # so that the next run makes them again
        if step := reuse.maker(f"{plan.results}/{name}"):
            Path(step.record_path).unlink(missing_ok=True)
    gather_answers(results, folders, [one for one in trainings(plan) if one["dataset"] in whole])
    outcomes = load_outcomes(results, plan.config.nouns())
    files = [path for path in plan.input_files() if Path(path).is_file()]
    made_from = Provenance(plan.config.as_yaml(), installed_versions(), checksums(files))
    save_text(results / "report.html", run_report(results, plan.config.nouns(), made_from))
    save_text(results / "tables" / "verdicts.txt", verdicts_text(outcomes))
    print(f"\n{verdicts_text(outcomes)}", flush=True)
    print(
        f"{results / 'report.html'} and the parquet tables beside it cover {', '.join(whole)}. "
        "The figures and the other tables are made once every job has succeeded.",
        file=sys.stderr,
    )

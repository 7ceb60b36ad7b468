"""The end of a run: every dataset's outcomes gathered, or after a failure those that were finished."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from hopscope.comparison.decision import Decision
from hopscope.comparison.leaderboard import leaderboard
from hopscope.comparison.verdicts import Verdict
from hopscope.config.parsing import origin_of
from hopscope.io.provenance import Provenance, checksums, installed_versions
from hopscope.io.store import records
from hopscope.io.store.files import load_table, save_table, save_text
from hopscope.io.store.written import FOLDER, Written
from hopscope.pipeline.stages import outcome_folders
from hopscope.pipeline.summary_plan import graphs, trainings
from hopscope.pipeline.training_costs import cost_table
from hopscope.uses import registry
from hopscope.uses.page import overview_text, verdicts_text
from hopscope.uses.store import gather, load_outcomes
from hopscope.uses.summary import own_datasets, run_report

_PUBLISHING = ("datasets/*/export", "datasets/*/export_pick", "datasets/*/theorem", "splits/*.export")
_FAILED = "There is no verdict, because a job of this dataset failed. Its message is in the folder logs/."


def gather_answers(
    results: Path,
    folders: Mapping[str, Mapping[str, str | None]],
    trained: Sequence[Mapping[str, Any]],
    graphs: Collection[str],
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
                answered[dataset][name] = Verdict(name, Decision(), _FAILED if name in own else use.untested)
    gather(results, answered)
    save_table(results / "cost.parquet", cost_table(results, trained))
    if len(set(map(origin_of, folders))) > 1:
        standings = own_datasets(load_table(results / "standings.parquet"))
        save_table(results / "leaderboard.parquet", leaderboard(standings, graphs))


def answer_despite_failure(reuse: Any) -> str:
    """Give the finished datasets their tables, verdicts and report, although another's job failed."""
    plan, results = reuse.plan, Path(reuse.results)
    folders = {
        dataset: {
            use: folder if reuse.is_finished(f"{plan.results}/{folder}/verdicts.parquet") else None
            for use, folder in own.items()
        }
        for dataset, own in outcome_folders(plan).items()
    }
    whole = [dataset for dataset, own in folders.items() if all(own.values())]
    if not whole or len(whole) == len(folders):
        return ""

    def in_place_of(name: str) -> AbstractContextManager[None]:
        step = reuse.maker(f"{plan.results}/{name}")
        Path(step.record_path).unlink(missing_ok=True)  # so that the next run makes it again
        return step.written.replacing()

    with in_place_of("verdicts.parquet"):
        gather_answers(
            results, folders, [one for one in trainings(plan) if one["dataset"] in whole], graphs(plan)
        )
    files = [path for path in plan.input_files() if Path(path).is_file()]
    made_from = Provenance(plan.config.as_yaml(), installed_versions(), checksums(files))
    with in_place_of("report.html"):
        save_text(results / "report.html", run_report(results, plan.config.nouns(), made_from))
    outcomes = load_outcomes(results, plan.config.nouns())
    with in_place_of("tables/verdicts.txt"):
        save_text(results / "tables/verdicts.txt", verdicts_text(outcomes))
    return (
        f"\n{overview_text(outcomes)}\n{results / 'report.html'} and the parquet tables beside it cover "
        f"{', '.join(whole)}. The figures and the other tables are made once every job has succeeded."
    )


def remove_unwanted(results: Path, wanted: Collection[str], spared: Collection[str]) -> None:
    """Remove the exports and figures of the jobs that the config no longer asks for, by their stems."""
    for path in (path for pattern in _PUBLISHING for path in (results / FOLDER).glob(f"{pattern}.json")):
        if (
            stem := path.relative_to(results / FOLDER).as_posix().removesuffix(".json")
        ) not in wanted and records.load(path):
            Written(results, stem, spared).remove_all()

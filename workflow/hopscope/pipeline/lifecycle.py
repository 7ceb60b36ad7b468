"""The start and the end of a run, in Snakemake's main process."""

import logging
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn

from snakemake.logging import logger

from hopscope.config.parsing import Config, parse_config, refuse_misread_keys
from hopscope.core.errors import InputError
from hopscope.io.store import records
from hopscope.io.store.written import LISTING
from hopscope.pipeline.forking import fork_jobs, keep_one_timer
from hopscope.pipeline.plan import Plan
from hopscope.pipeline.reasons import MOST_LISTED


class GivenConfig:
    """The config, of which a missing file is an error only once all rules are known, and none writes it."""

    def __init__(self, workflow: Any, values: dict[str, Any]) -> None:
        self._workflow, self._values = workflow, values
        self.parsed = self._parse(lambda path: True, workflow.overwrite_configfiles or [])

    @cached_property
    def made_by_users_rules(self) -> list[str]:
        """The files that the config names, and that a rule of the user's own writes."""
        named = Plan(self.parsed).local_files()
        if not all(Path(path).is_file() for path in named):
            self._parse(self._is_made)
        return list(filter(self._is_made, named))

    def _is_made(self, path: str) -> bool:
        theirs = (rule for rule in self._workflow.rules if "briefing" not in rule.params.keys())  # noqa: SIM118
        return any(rule.is_producer(str(Path(path))) for rule in theirs)

    def _parse(self, is_expected: Any, files: Sequence[str | Path] = ()) -> Config:
        try:
            for path in files:
                refuse_misread_keys(path)
            return parse_config(self._values, is_expected)
        except InputError as error:
            exit_before_jobs(f"The config has an error, so no job was started.\n{error}")


def exit_before_jobs(message: str) -> NoReturn:
    """End the run with a message, to which Snakemake would add a traceback if it were an exception's."""
    logger.error(message)
    raise SystemExit(1) from None


def announce(reuse: Any, due: set[Any]) -> None:
    """Tell the logger plugin of the plan, and get ready for the jobs."""
    causes = {step.log: step.causes[:MOST_LISTED] for step in due}
    logger.info(
        f"Due in hopscope: {len(due)} jobs", extra={"causes": causes, "ending": partial(_ending, reuse)}
    )
    if not reuse.workflow.dryrun:
        logging.raiseExceptions = False  # or a full disk gives a traceback for each line of the log
        keep_one_timer()
        fork_jobs(len(due))


def _ending(reuse: Any, notes: Sequence[str]) -> str:
    """The verdicts and where the results are. Files that are out of date go unmentioned.

    `notes` are those that the jobs' progress did not show. A report has them too.
    """
    name = "verdicts" if reuse.workflow.output_settings.verbose else "answer"
    verdicts, report = f"{reuse.results}/tables/{name}.txt", f"{reuse.results}/report.html"
    text = f"\n{Path(verdicts).read_text(encoding='utf-8').rstrip()}\n" if reuse.is_finished(verdicts) else ""
    if not reuse.is_finished(report):
        return "\n".join([*notes, text, f"The results are in {reuse.results}/."])
    exports = [
        f"The index of {record['model']} is in {path.parent}/."
        for path in sorted(Path(reuse.results).glob("serving/*/query.json"))
        if reuse.is_finished(f"{reuse.results}/serving/{path.parent.name}/{LISTING}")
        and "model" in (record := records.load(str(path)))
    ]
    noted = f" and {len(notes)} {'note' if len(notes) == 1 else 'notes'} on the input" if notes else ""
    return "\n".join([text, *exports, f"Open {Path(report)} for the evidence{noted}."])

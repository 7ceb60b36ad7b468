"""The start and the end of a run, in Snakemake's main process."""

import atexit
import logging
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger

from hopscope.config.parsing import parse_config, refuse_misread_keys
from hopscope.core.errors import InputError
from hopscope.pipeline.account import Account
from hopscope.pipeline.plan import Plan
from hopscope.pipeline.progress import Progress

_account: Account | None = None
_progress: Progress | None = None  # set under `hopscope run` alone


def run_snakemake(words: list[str]) -> NoReturn:
    """Run Snakemake in this process, so that signals and the exit status are its own."""
    global _progress
    from snakemake.cli import main

    _progress = Progress()
    # This comes before the Snakefile, and so before `follow_run`.
    logger.addFilter(lambda record: not str(record.msg).startswith("Assuming unrestricted shared"))
    sys.exit(main(words))


def plan_or_exit(values: dict[str, Any], config_files: Sequence[str | Path]) -> Plan:
    try:
        for path in config_files:
            refuse_misread_keys(path)
        return Plan(parse_config(values))
    except InputError as error:
        exit_before_jobs(f"The config has an error, so no job was started.\n{error}")


def exit_before_jobs(message: str) -> NoReturn:
    """End the run with a message, to which Snakemake would add a traceback if it were an exception's."""
    print(message, file=sys.stderr, flush=True)
    raise SystemExit(1) from None


def keep_one_timer(scheduler: Any) -> None:
    """Snakemake starts a timer that renews itself after every job, and hundreds of those fill a core."""
    start_timer, due = scheduler._schedule_reevalutation, 0.0

    def unless_pending(delay: float) -> None:
        nonlocal due
        if (now := time.monotonic()) >= due:
            due = now + delay
            start_timer(delay)

    scheduler._schedule_reevalutation = unless_pending


def follow_run(workflow: Any, results: str) -> None:
    """Show the jobs' notes and errors. `hopscope run` adds progress, and the results of a run of no jobs."""
    global _account

    def finish_early(record: logging.LogRecord) -> bool:
        if record.msg == NOTHING_TO_BE_DONE_MSG:  # no `onsuccess` follows
            print("Everything is up to date.", file=sys.stderr, flush=True)
            print_results(workflow, results)
        return True

    _account, output = Account(workflow), workflow.output_settings
    logger.addFilter(_account)
    logging.raiseExceptions = False  # or a full disk gives a traceback for each line of the log
    atexit.register(end_run)  # for a run that ends without its hooks
    if _progress is not None:
        logger.addFilter(finish_early)
    for handler in logger.handlers:
        if handler.name == "DefaultStreamHandler" and not output.verbose:
            handler.addFilter(_account.is_news)
            if _progress is not None and not (output.debug_dag or output.printshellcmds or output.quiet):
                handler.addFilter(_progress)


def print_results(workflow: Any, results: str) -> None:
    """Print the verdicts and where the results are. Files that this run did not ask for go unmentioned."""
    end_run()
    rules = {job.rule.name for job in workflow.dag.jobs}
    verdicts, report = Path(results, "tables", "verdicts.txt"), Path(results, "report.html")
    if "tables" in rules and verdicts.exists():
        print(f"\n{verdicts.read_text(encoding='utf-8').rstrip()}")
    start = f" Start with {report}." if "html_report" in rules and report.exists() else ""
    print(f"\nThe results are in {results}/.{start}", flush=True)


def end_run() -> None:
    """Take the progress bar away, and print why jobs failed."""
    if _progress is not None:
        _progress.close()
    if _account is not None:
        _account.close()

"""The start and the end of a run, in Snakemake's main process."""

import logging
import os
import socket
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

import psutil
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger

from hopscope.config.parsing import parse_config, refuse_misread_keys
from hopscope.core.errors import InputError
from hopscope.pipeline.account import Account
from hopscope.pipeline.job import ERROR_MARK
from hopscope.pipeline.plan import Plan
from hopscope.pipeline.progress import Progress

_OWNERS = Path(".snakemake/hopscope-runs")
_LOCKS = Path(".snakemake/locks")
_account = Account()
_progress: Progress | None = None  # set under `hopscope run` alone


def run_snakemake(words: list[str]) -> NoReturn:
    """In this process, so that signals and the exit status are Snakemake's own."""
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
        print(f"The config has an error, so no job was started.\n{error}", file=sys.stderr, flush=True)
        raise SystemExit(1) from None


def release_dead_locks(results: str) -> None:
    """Snakemake's lock outlives a killed run. Lift those on these results that such a run had taken."""
    owners = list(_OWNERS.glob("*"))
    if not owners or not all(map(_is_dead, owners)):
        return
    registered = max(owner.stat().st_mtime_ns for owner in owners)
    for lock in _LOCKS.glob("*.lock"):
        if lock.stat().st_mtime_ns <= registered and f"{results}/" in lock.read_text(encoding="utf-8"):
            lock.unlink()
    for owner in owners:
        owner.unlink(missing_ok=True)


def register_run() -> None:
    _OWNERS.mkdir(parents=True, exist_ok=True)
    _own_mark().touch()


def follow_run(workflow: Any, results: str) -> None:
    """Show the jobs' notes. `hopscope run` also shows progress, and the results of a run with no jobs."""
    logger.addFilter(_account)
    if _progress is None:
        return

    def finish_early(record: logging.LogRecord) -> bool:
        if record.msg == NOTHING_TO_BE_DONE_MSG:  # no `onsuccess` follows
            print("Everything is up to date.", file=sys.stderr, flush=True)
            print_results(workflow, results)
        return True

    logger.addFilter(finish_early)
    output = workflow.output_settings
    if not (output.verbose or output.debug_dag or output.printshellcmds or output.quiet):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(_progress)


def print_results(workflow: Any, results: str) -> None:
    """Files that this run did not ask for may be out of date, so they go unmentioned."""
    _end_run()
    rules = {job.rule.name for job in workflow.dag.jobs}
    verdicts, report = Path(results, "tables", "verdicts.txt"), Path(results, "report.html")
    if "tables" in rules and verdicts.exists():
        print(f"\n{verdicts.read_text(encoding='utf-8').rstrip()}")
    start = f" Start with {report}." if "html_report" in rules and report.exists() else ""
    print(f"\nThe results are in {results}/.{start}", flush=True)


def print_errors(results: str) -> None:
    """Repeat this run's messages below Snakemake's own. On a cluster they reach the terminal no other way."""
    started = _own_mark().stat().st_mtime if _own_mark().exists() else 0
    _end_run()
    for log in sorted(Path(results, "logs").rglob("*.log")):
        if log.stat().st_mtime >= started:
            _, found, message = log.read_text(encoding="utf-8").partition(ERROR_MARK)
            if found:
                print(f"\n{found}{message.rstrip()}", file=sys.stderr, flush=True)


def _end_run() -> None:
    _own_mark().unlink(missing_ok=True)
    _account.close()
    if _progress is not None:
        _progress.close()


def _own_mark() -> Path:
    return _OWNERS / f"{os.getpid()}@{socket.gethostname()}"


def _is_dead(owner: Path) -> bool:
    pid, _, host = owner.name.partition("@")
    return host == socket.gethostname() and not psutil.pid_exists(int(pid))

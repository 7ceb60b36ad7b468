"""What Snakemake's main process tells of its jobs: their notes, and why any failed.

It reads the jobs' logs, which on a cluster is the only way for their words to reach the terminal.
"""

import logging
import re
import sys
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from hopscope.pipeline.job import (
    DISK_ERRORS,
    DISK_STATUS,
    ERROR_MARK,
    MORE_MEMORY,
    NOTE_MARK,
    OUT_OF_DISK,
    subject_of,
)

_DISK_ERROR = re.compile("|".join(rf"\[Errno {number}\]" for number in DISK_ERRORS))
_SCRIPT_FAILED = re.compile(r"Command .*\.snakemake/scripts/.* (returned non-zero|died with)", re.DOTALL)
# A job that left no message is known by what its shell or the cluster's scheduler says of its end.
_ENDINGS = {
    f"exit status {DISK_STATUS}\\b|SIGBUS|SIGXFSZ|{_DISK_ERROR.pattern}": OUT_OF_DISK,
    "SIGKILL|exit status 137|OUT_OF_MEM": f"The job was killed, probably for lack of memory. {MORE_MEMORY}",
    "TIMEOUT": "The job ran out of time. Ask for more with --set-resources.",
    "SIGTERM|exit status 143|CANCELLED": "The job was stopped from outside.",
    "SIGSEGV|SIGABRT|SIGILL": "The job crashed in compiled code.",
}
_STOPPED = "The run was stopped. What had finished is kept, so run the same command to go on."


class Account(logging.Filter):
    """A filter for Snakemake's logger. It shows each note once in a run, when its first job ends."""

    def __init__(self, workflow: Any) -> None:
        super().__init__()
        self._workflow = workflow
        self._logs: dict[int, list[str]] = {}  # of the jobs that have not ended
        self._shown: set[str] = set()
        self._last_errors: dict[int, str] = {}  # by thread, since Snakemake does not say whose error it is
        self._endings: dict[int, str] = {}
        self._stopped = self._out_of_disk = self._closed = False

    def filter(self, record: Any) -> bool:
        match getattr(record, "event", None):
            case LogEvent.JOB_INFO:
                self._logs[record.jobid] = record.log
            case LogEvent.JOB_FINISHED:
                self._show_notes(record.job_id)
            case LogEvent.JOB_ERROR:
                self._endings[record.jobid] = f"{self._last_errors.pop(record.thread, '')} {record.rule_msg}"
                self._show_notes(record.jobid)
            case LogEvent.ERROR:
                self._last_errors[record.thread] = record.msg
                # Snakemake's own writes fail too, and may end the run where no handler is left to filter.
                if _DISK_ERROR.search(record.msg):
                    self._out_of_disk = True
                    return False
            case None:
                self._stopped |= str(record.msg).startswith(("Terminating processes", "Will exit after"))
        return True

    def is_news(self, record: Any) -> bool:
        """A filter for the screen, which drops the traceback that only says that a job's script failed."""
        return getattr(record, "event", None) != LogEvent.ERROR or not _SCRIPT_FAILED.search(record.msg)

    def close(self) -> None:
        """Show the notes that --quiet held back, and each cause of failure once."""
        if self._closed:
            return
        self._closed = True
        for job in list(self._logs):
            self._show_notes(job)
        failures = self._failures()
        for message, (first, *others) in failures.items():
            more = f", and {len(others)} more" if others else ""
            logs = "".join(f"\nLog: {log}" for log in first.log)
            _say(f"{ERROR_MARK}{subject_of(first, first.rule.name)}{more}\n{message}{logs}")
        if self._out_of_disk and OUT_OF_DISK not in failures:
            _say(f"{ERROR_MARK}{OUT_OF_DISK}")
        if self._stopped:
            _say(_STOPPED)

    def _failures(self) -> dict[str, list[Any]]:
        """The jobs whose last attempt failed, by the message that explains it."""
        failed = sorted(getattr(self._workflow.scheduler, "failed", ()), key=lambda job: sorted(job.log))
        failures: dict[str, list[Any]] = {}
        for group in (list(job) if job.is_group() else [job] for job in failed):
            told = {job: _read(job.log).partition(ERROR_MARK)[2].rstrip() for job in group}
            job = max(group, key=lambda member: bool(told[member]))
            if told[job] or not self._stopped:
                failures.setdefault(told[job] or self._ending(job), []).append(job)
        return failures

    def _ending(self, job: Any) -> str:
        said = self._endings.get(job.jobid, "")
        known = (message for pattern, message in _ENDINGS.items() if re.search(pattern, said))
        return next(known, "The job failed and left no message. On a cluster, look in the scheduler's log.")

    def _show_notes(self, job: int) -> None:
        for line in _read(self._logs.pop(job, [])).splitlines():
            if (note := line.partition(NOTE_MARK)[2]) and note not in self._shown:
                self._shown.add(note)
                logger.warning(note)


def _read(logs: list[str]) -> str:
    paths = filter(Path.is_file, map(Path, logs))
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)


def _say(text: str) -> None:
    print(f"\n{text}", file=sys.stderr, flush=True)

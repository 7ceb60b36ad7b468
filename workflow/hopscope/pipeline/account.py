"""What Snakemake's main process tells of its jobs. It reads their logs, which on a cluster is the only way."""

import logging
from pathlib import Path
from typing import Any

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from hopscope.pipeline.job import NOTE_MARK


class Account(logging.Filter):
    """A filter for Snakemake's logger that shows each note once in a run, when its first job ends."""

    def __init__(self) -> None:
        super().__init__()
        self._logs: dict[int, list[str]] = {}  # of the jobs that have not ended
        self._shown: set[str] = set()

    def filter(self, record: Any) -> bool:
        match getattr(record, "event", None):
            case LogEvent.JOB_INFO:
                self._logs[record.jobid] = record.log
            case LogEvent.JOB_FINISHED:
                self._show_notes(record.job_id)
            case LogEvent.JOB_ERROR:
                self._show_notes(record.jobid)
        return True

    def close(self) -> None:
        """Show the notes that remain: under --quiet, Snakemake does not announce a job's end."""
        for job in list(self._logs):
            self._show_notes(job)

    def _show_notes(self, job: int) -> None:
        for log in filter(Path.is_file, map(Path, self._logs.pop(job, []))):
            for line in log.read_text(encoding="utf-8", errors="replace").splitlines():
                if (note := line.partition(NOTE_MARK)[2]) and note not in self._shown:
                    self._shown.add(note)
                    logger.warning(note)

"""A progress bar in place of Snakemake's account of each job, which its log keeps."""

import logging
import sys
import threading
import time
from collections import Counter
from typing import Any

from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

_BAR = "{n_fmt}/{total_fmt} jobs |{bar:20}| {elapsed}  {desc}"
# Messages that explain a wait. Snakemake gives them no event, and no higher level than its chatter.
_WORTH_SAYING = ("Terminating", "Will exit", "Trying to restart", "Creating conda environment")
# The end of the run says why each job failed, and these would only point to what is hidden.
_SAID_LATER = ("Exiting because a job", "WorkflowError:\nAt least one job", "Error in rule", "Error in group")
_SECONDS_PER_LINE = 60  # where there is no terminal to draw on


class Progress(logging.Filter):
    """A filter for the handler that writes to the screen. It hides nothing until jobs are to be run."""

    def __init__(self) -> None:
        super().__init__()
        self._hides = False
        self._running: dict[int, str] = {}
        self._bar: tqdm[Any] | None = None
        self._closed, self._last_line = threading.Event(), time.monotonic()

    def filter(self, record: Any) -> bool:
        match getattr(record, "event", None):
            case LogEvent.WORKFLOW_STARTED:
                self._hides = True
            case LogEvent.RUN_INFO if self._bar is None and hasattr(record, "stats"):
                self._open(record.stats["total"])
            case LogEvent.JOB_INFO:
                subject = (record.wildcards.get(key) for key in ("dataset", "model"))
                self._running[record.jobid] = " ".join(filter(None, [record.rule_name, *subject]))
                self._draw()
            case LogEvent.JOB_FINISHED:
                self._running.pop(record.job_id, None)
            case LogEvent.JOB_ERROR:
                if failed := self._running.pop(record.jobid, None):
                    tqdm.write(
                        f"A job failed: {failed}. Its log is {', '.join(record.log) or 'missing'}.",
                        file=sys.stderr,
                    )
            case LogEvent.PROGRESS:
                self._advance(record.done, record.total)
        message = str(record.msg)
        is_chatter = record.levelno < logging.WARNING and not message.startswith(_WORTH_SAYING)
        if self._hides and (is_chatter or message.startswith(_SAID_LATER)):
            return False
        if self._bar is not None:
            self._bar.clear()
        return True

    def close(self) -> None:
        self._closed.set()
        if self._bar is not None:
            with self._bar.get_lock():
                self._bar.close()

    def _open(self, total: int) -> None:
        self._bar = tqdm(total=total, bar_format=_BAR, leave=False, dynamic_ncols=True, disable=None)
        if not self._bar.disable:
            threading.Thread(target=self._keep_time, daemon=True).start()

    def _keep_time(self) -> None:
        while not self._closed.wait(1):
            self._draw()

    def _advance(self, done: int, total: int) -> None:
        if self._bar is None:
            return
        if not self._bar.disable:
            self._bar.n, self._bar.total = done, total
            self._draw()
            return
        is_due = time.monotonic() - self._last_line > _SECONDS_PER_LINE
        if is_due and 10 * self._bar.n // total < 10 * done // total < 10:
            self._bar.n, self._last_line = done, time.monotonic()
            print(f"{done} of {total} jobs are done.", file=sys.stderr, flush=True)

    def _draw(self) -> None:
        if self._bar is not None:
            jobs = Counter(list(self._running.values()))
            with self._bar.get_lock():
                self._bar.set_description_str(
                    ", ".join(job + (f" ×{n}" if n > 1 else "") for job, n in jobs.items())
                )

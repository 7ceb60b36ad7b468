"""Snakemake's `--logger hopscope`: progress, the jobs' notes, each cause of failure once, and the verdicts.

Snakemake imports every plugin as it starts, before a Snakefile picks its copy of hopscope. So this package
imports none, and the workflow speaks to it through extras of log records: `causes`, `ending` and `answer`.
"""

import logging
import sys
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from snakemake_interface_logger_plugins.settings import LogHandlerSettingsBase

from snakemake_logger_plugin_hopscope.account import Account
from snakemake_logger_plugin_hopscope.progress import Progress

# Lines that have no event to tell them by, and that add nothing to a brief account.
_REDUNDANT = ("Assuming unrestricted", "Exiting because a job", "WorkflowError:\nAt least one job")


@dataclass
class LogHandlerSettings(LogHandlerSettingsBase):
    brief: bool = field(default=False, metadata={"help": "Show a progress bar in place of each job."})


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        common: Any = self.common_settings
        asks_for_more = common.verbose or common.debug_dag or common.printshellcmds or common.dryrun
        self._brief = getattr(self.settings, "brief", False) and not (asks_for_more or common.quiet)
        self._progress, self._account = Progress(), Account(self._say, brief=self._brief)
        self._causes: dict[str, list[str]] = {}  # why each of hopscope's jobs is due, by its log
        self._rules: dict[str, set[str]] = defaultdict(set)  # by cause
        self._errors: dict[int, Any] = {}  # by thread, since Snakemake does not say whose error it is
        self._ending: Any = None
        self._total = 0
        self._answer, self._started, self._failed, self._jobs_left = "", False, False, None

    def handle(self, record: Any) -> bool:
        """Follow every event, also those that --quiet keeps from the screen."""
        self._failed |= record.levelno >= logging.ERROR
        if self._follow(record) and self.filter(record):
            self.emit(record)
        return True

    def emit(self, record: Any) -> None:
        on_stdout = self.common_settings.stdout and record.levelno < logging.WARNING
        self._say(self.format(record), sys.stdout if on_stdout else sys.stderr)

    def close(self) -> None:
        self._progress.close()
        while self._errors:
            self.emit(self._errors.popitem()[1])
        if self._rules:
            lines = (f"    {cause}:\n        {', '.join(sorted(own))}" for cause, own in self._rules.items())
            self._say("\n".join(["What made the jobs due:", *lines]), sys.stdout)
        if self._answer:
            self._say(self._answer, sys.stdout)
        self._account.close(unfinished=bool(self._jobs_left) and not self.common_settings.dryrun)
        if self._ending and not (self._failed or self._jobs_left or self.common_settings.dryrun):
            if self._jobs_left is None and self._brief:
                self._say("Everything is up to date.")
            self._say(self._ending(self._account.held), sys.stdout)
        self.__post_init__()  # since `logging` closes every handler again at exit
        super().close()

    def _follow(self, record: Any) -> bool:
        """Take note of a record, and say whether Snakemake's own words for it are shown."""
        verbose = self.common_settings.verbose
        match getattr(record, "event", None):
            case LogEvent.WORKFLOW_STARTED:
                self._started = True
            case LogEvent.RUN_INFO if self._jobs_left is None and hasattr(record, "stats"):
                self._jobs_left = self._total = record.stats["total"]
                if self._brief:
                    self._progress.open(record.stats["total"])
            case LogEvent.PROGRESS:
                # Its own total also counts the jobs that --until leaves out.
                total = max(self._total, record.done)
                self._jobs_left = total - record.done
                self._progress.advance(record.done, total)
            case LogEvent.JOB_INFO:
                if causes := self._causes.get("".join(record.log)):
                    record.reason = "; ".join(causes)
                for cause in causes if causes and self.common_settings.dryrun else ():
                    self._rules[cause].add(record.rule_name)
                if not self.common_settings.dryrun:
                    self._account.start(record)
                self._progress.start(record)
            case LogEvent.JOB_FINISHED:
                self._progress.end(record.job_id)
                self._account.finish(record.job_id)
            case LogEvent.JOB_ERROR if self._causes.keys() & record.log:
                error = self._errors.pop(record.thread, None)
                self._account.fail(record.jobid, f"{error and error.msg} {record.rule_msg}")
                if (job := self._progress.end(record.jobid)) and self._brief:
                    self._say(f"A job failed: {job}. Its log is {record.log[0]}.")
                return not self._brief
            case LogEvent.ERROR if self._account.is_disk_error(record.msg):
                return False
            case LogEvent.ERROR if record.thread != threading.main_thread().ident and not verbose:
                if earlier := self._errors.get(record.thread):
                    self.emit(earlier)
                self._errors[record.thread] = record  # a job's traceback only says that its script failed
                return False
            case None if hasattr(record, "causes"):
                self._causes |= record.causes
                self._ending = record.ending
                return False
            case None if hasattr(record, "answer"):
                self._answer = record.msg
                return False
        if not self._brief:
            return True
        is_chatter = self._started and record.levelno < logging.WARNING
        return not (is_chatter or record.msg.startswith(_REDUNDANT))

    def _say(self, text: str, stream: Any = None) -> None:
        self._progress.clear()
        print(text, file=stream or sys.stderr, flush=True)

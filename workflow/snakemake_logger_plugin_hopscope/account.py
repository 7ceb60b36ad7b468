"""What a run tells of its jobs: each note once, and at the end why any failed."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from snakemake_logger_plugin_hopscope import marks
from snakemake_logger_plugin_hopscope.marks import ERROR_MARK, MORE_MEMORY, NOTE_MARK, OUT_OF_DISK

_DISK_ERROR = "|".join(rf"\[Errno {number}\]" for number in marks.DISK_ERRORS)
_STOPPED = "The run was stopped. What had finished is kept, so run the same command to go on."
# A job that left no message is known by its exit status, or by the state that its scheduler gives.
_ENDINGS = {
    f"exit status {marks.DISK_STATUS}\\b|SIGBUS|SIGXFSZ|{_DISK_ERROR}": OUT_OF_DISK,
    "SIGKILL|exit status 137|OUT_OF_MEM": f"The job was killed, probably for lack of memory. {MORE_MEMORY}",
    "TIMEOUT": "The job ran out of time. Ask for more with --set-resources.",
    "SIGINT|SIGTERM|exit status 1(30|43)": _STOPPED,
    "CANCELLED": "The job was stopped from outside.",
    "SIGSEGV|SIGABRT|SIGILL": "The job crashed in compiled code.",
}
_SILENT = "The job failed and left no message. On a cluster, look in the scheduler's log."


class Account:
    def __init__(self, say: Callable[[str], None], *, brief: bool) -> None:
        self._say, self._brief = say, brief
        self.held: list[str] = []  # the notes that a brief account leaves to the end of the run
        self._jobs: dict[int, Any] = {}  # the record of its start, for each job that has not succeeded
        self._endings: dict[int, str] = {}  # for each job whose last attempt failed
        self._shown: set[str] = set()
        self._out_of_disk = False

    def start(self, job: Any) -> None:
        self._jobs[job.jobid] = job
        self._endings.pop(job.jobid, None)

    def finish(self, number: int) -> None:
        if job := self._jobs.pop(number, None):
            self._show_notes(job, self.held.append if self._brief else self._say)

    def fail(self, number: int, said: str) -> None:
        self._show_notes(self._jobs[number], self._say)
        self._endings.setdefault(number, said)  # some Snakemakes repeat each error at the end, with no cause

    def is_disk_error(self, message: str) -> bool:
        """Snakemake's own writes fail too."""
        self._out_of_disk |= (found := bool(re.search(_DISK_ERROR, message)))
        return found

    def close(self, *, unfinished: bool) -> None:
        failures: dict[str, list[Any]] = {OUT_OF_DISK: []} if self._out_of_disk else {}
        for job in sorted((self._jobs[number] for number in self._endings), key=lambda job: job.log):
            known = (
                text for pattern, text in _ENDINGS.items() if re.search(pattern, self._endings[job.jobid])
            )
            told = _read(job.log).partition(ERROR_MARK)[2].rstrip()
            failures.setdefault(told or next(known, _SILENT), []).append(job)
        if len(failures) > 1:  # a group's other jobs fail with it
            failures.pop(_SILENT, None)
        is_stopped = bool(failures.pop(_STOPPED, None)) or (unfinished and not failures)
        for note in self.held if failures else ():  # one may be the cause
            self._say(note)
        for message, jobs in failures.items():
            self._say(f"\n{ERROR_MARK}{_about(jobs, message) if jobs else message}")
        if is_stopped:
            self._say(f"\n{_STOPPED}")

    def _show_notes(self, job: Any, show: Callable[[str], None]) -> None:
        for line in _read(job.log).splitlines():
            if (note := line.partition(NOTE_MARK)[2]) and note not in self._shown:
                self._shown.add(note)
                show(note)


def _about(jobs: list[Any], message: str) -> str:
    first, more = jobs[0], f", and {len(jobs) - 1} more" if len(jobs) > 1 else ""
    subject = " ".join([first.rule_name, *(f"{key}={value}" for key, value in first.wildcards.items())])
    return f"{subject}{more}\n{message}\nLog: {first.log[0]}"


def _read(logs: list[str]) -> str:
    paths = filter(Path.is_file, map(Path, logs))
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in paths)

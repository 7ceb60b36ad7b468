"""Running a rule's script: its log, its threads, its record, and its errors."""

import glob
import json
import logging
import os
import resource
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from snakemake.iocontainers import InputFiles

from hopscope.core import progress
from hopscope.core.errors import InputError
from hopscope.core.garbage import collect_rarely
from hopscope.core.notes import listening
from hopscope.core.secrets import without_secrets
from hopscope.io.store import records
from hopscope.io.store.written import Written, fingerprint
from snakemake_logger_plugin_hopscope import marks

logger = logging.getLogger("hopscope")


class Job(Protocol):
    """The parts of Snakemake's script object that the scripts use."""

    input: Any
    output: Any
    params: Any
    wildcards: Any
    log: Any
    threads: int
    rule: str


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def run_job(main: Callable[[Job], None], script_globals: dict[str, Any]) -> None:
    """Run a script's `main`. Progress, notes and errors go to the log, and warnings to the terminal too."""
    collect_rarely()
    progress.SHOWN = False
    job: Job = script_globals["snakemake"]
    os.environ["NUMBA_NUM_THREADS"] = str(job.threads)  # Snakemake sets only OMP_NUM_THREADS and its kin
    prefix = f"{dataset}: " if (dataset := job.wildcards.get("dataset")) else ""

    def log_note(note: str) -> None:
        logger.info("%s%s%s", marks.NOTE_MARK, prefix, " ".join(note.splitlines()))

    briefing = json.loads(job.params.briefing)
    written = Written(briefing["results"], briefing["stem"], briefing["spared"])
    job.input = InputFiles(fromdict=briefing["inputs"])  # what Snakemake was told also steers its plan
    try:
        written.forget(job.log)
        _start_log(job)
        with _recorded(job, briefing), written.replacing(), listening(log_note):
            main(job)
        logger.info("Finished, with a peak memory of %d MB", _usage()["peak_megabytes"])
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if not isinstance(error, InputError):
            logger.info("The job failed", exc_info=True)
        logger.info("%s%s", marks.ERROR_MARK, message := _explained(error))
        sys.exit(marks.DISK_STATUS if message == marks.OUT_OF_DISK else 1)
    finally:
        logging.shutdown()
        with suppress(OSError):
            written.note({job.log[0]: fingerprint(job.log[0])})


def _start_log(job: Job) -> None:
    logging.raiseExceptions = False  # or a full disk gives a traceback for each line
    to_file = logging.FileHandler(Path(job.log[0]), mode="w", encoding="utf-8")
    to_file.setFormatter(_Discreet("%(asctime)s %(message)s"))
    to_terminal = logging.StreamHandler()
    if sys.stderr.isatty():  # a progress bar may be on the line
        to_terminal.setFormatter(logging.Formatter("\r\x1b[K%(message)s"))
    to_terminal.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[to_file, to_terminal], format="%(message)s", force=True)
    logger.setLevel(logging.INFO)
    logger.info("Started %s", " ".join([job.rule, *map("=".join, job.wildcards.items())]))


@contextmanager
def _recorded(job: Job, briefing: dict[str, Any]) -> Iterator[None]:
    """Claim the job's record, and complete it if the block succeeds. Only a complete one has a `run`."""
    path, attempt = f"{briefing['results']}/records/{briefing['stem']}.json", uuid.uuid4().hex
    claim = briefing["planned"] | {"claim": attempt}
    records.save(path, claim)
    threading.Thread(target=_exit_when_superseded, args=(path, attempt), daemon=True).start()
    for output in map(Path, job.output):
        for abandoned in output.parent.glob(f".{glob.escape(output.stem)}.*.partial{output.suffix}"):
            abandoned.unlink(missing_ok=True)
    yield
    after = [records.load(source).get("run") for source in briefing["after"]]
    records.save(path, claim | {"run": attempt, "after": after} | _usage())


def _exit_when_superseded(record_path: str, attempt: str) -> None:
    """A job outlives a Snakemake that was killed, and must not write over what the next run makes."""
    while True:
        time.sleep(0.5)
        with suppress(OSError):  # a shared file system may be slow to show a replaced file
            if records.load(record_path).get("claim", attempt) != attempt:
                os._exit(1)


def _usage() -> dict[str, float]:
    used = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    unit = 1 if sys.platform == "darwin" else 1024
    return {
        "cpu_seconds": sum(part.ru_utime + part.ru_stime for part in used),
        "peak_megabytes": max(part.ru_maxrss for part in used) * unit / 1e6,
    }


def _explained(error: Exception) -> str:
    """An error in a user's words. One from a user's own function arrives as the cause of an InputError."""
    for raised in (error, error.__cause__):
        if isinstance(raised, OSError) and raised.errno in marks.DISK_ERRORS:
            return marks.OUT_OF_DISK
        from_torch = isinstance(raised, RuntimeError) and "tried to allocate" in str(raised).lower()
        if isinstance(raised, MemoryError) or from_torch:
            return f"The job ran out of memory. {marks.MORE_MEMORY}"
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename or 'A file'} could not be read or written: {error.strerror}."
    return f"The job met an unexpected {error!r}. Its log has the details."

"""Running a rule's script: its log, its threads, and its errors."""

import json
import logging
import os
import resource
import sys
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Protocol

from hopscope.core.errors import InputError
from hopscope.core.garbage import collect_rarely
from hopscope.core.notes import listening, tell
from hopscope.pipeline import records

ERROR_MARK = "hopscope stopped: "
NOTE_MARK = "hopscope notes: "


class Job(Protocol):
    """The parts of Snakemake's script object that the scripts use."""

    input: Any
    output: Any
    params: Any
    wildcards: Any
    log: Any
    threads: int
    rule: str


def job_notes(job: Job, notes: Iterable[str]) -> None:
    tell(*notes)


def run_job(main: Callable[[Job], None], script_globals: dict[str, Any]) -> None:
    """Progress goes to the log. Warnings and a user's errors go to the terminal too."""
    collect_rarely()
    job: Job = script_globals["snakemake"]
    os.environ["NUMBA_NUM_THREADS"] = str(job.threads)  # Snakemake sets only OMP_NUM_THREADS and its kin
    subject = " ".join([job.rule, *(f"{key}={value}" for key, value in job.wildcards.items())])
    to_file = logging.FileHandler(Path(job.log[0]), mode="w", encoding="utf-8")
    to_file.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    to_terminal = logging.StreamHandler()
    if sys.stderr.isatty():  # a progress bar may be on the line
        to_terminal.setFormatter(logging.Formatter("\r\x1b[K%(message)s"))
    to_terminal.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[to_file, to_terminal], format="%(message)s", force=True)
    logger = logging.getLogger("hopscope")
    logger.setLevel(logging.INFO)
    logger.info("Started %s", subject)
    prefix = f"{dataset}: " if (dataset := job.wildcards.get("dataset")) else ""
    record = json.loads(job.params.record)
    Path(record["path"]).unlink(missing_ok=True)
    try:
        with listening(lambda note: logger.info("%s%s%s", NOTE_MARK, prefix, " ".join(note.splitlines()))):
            main(job)
    except InputError as error:
        logger.error("%s%s\n%s", ERROR_MARK, subject, error)
        sys.exit(1)
    except Exception:
        logger.exception("%s failed", subject)
        sys.exit(1)
    records.save(
        record["path"],
        {"key": record["key"], "run": uuid.uuid4().hex, "after": records.run_ids(record["after"])},
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    logger.info("Finished, with a peak memory of %d MB", peak / 1e6)

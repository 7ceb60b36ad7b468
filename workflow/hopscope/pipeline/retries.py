"""Making a retry on one machine reserve the memory that it asks for."""

from contextlib import suppress
from typing import Any


def reserve_anew_on_retry() -> None:
    """Schedule a retry by its own resources. Where Snakemake lacks these names, it is left as it is."""
    with suppress(ImportError, AttributeError):
        from snakemake.jobs import Job

        attempt: Any = Job.attempt

        def start_attempt(job: Any, number: int) -> None:
            attempt.fset(job, number)
            job._scheduler_resources = None  # it would keep those of the first attempt

        Job.attempt = attempt.setter(start_attempt)

"""Making a retry on one machine reserve the memory that it asks for."""

from typing import Any


def reserve_anew_on_retry() -> None:
    """Schedule a retry by its own resources. Snakemake 9.27 would use those of the first attempt."""
    from snakemake.jobs import Job

    attempt: Any = Job.attempt

    def start_attempt(job: Any, number: int) -> None:
        attempt.fset(job, number)
        job._scheduler_resources = None

    Job.attempt = attempt.setter(start_attempt)

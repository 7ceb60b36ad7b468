"""Gather every dataset's outcomes into the tables of the results folder."""

from pathlib import Path

from hopscope.pipeline.answers import gather_answers
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    gather_answers(Path(job.output.verdicts).parent, job.params.outcomes, job.params.trainings)


if __name__ == "__main__":
    run_job(main, globals())

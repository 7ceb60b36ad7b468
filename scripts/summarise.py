"""Gather every dataset's outcomes into the tables of the results folder."""

import json
from pathlib import Path

from hopscope.pipeline.answers import gather_answers, remove_unwanted
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    gather_answers(
        Path(job.output.verdicts).parent, job.params.outcomes, job.params.trainings, job.params.graphs
    )
    remove_unwanted(
        Path(job.output.verdicts).parent, job.params.published, json.loads(job.params.briefing)["spared"]
    )


if __name__ == "__main__":
    run_job(main, globals())

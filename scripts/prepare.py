"""Make what a use needs of one dataset and of no candidate, such as its baselines."""

from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import opened, save_noted
from hopscope.uses.running import prepare


def main(job: Job) -> None:
    save_noted(job.output, prepare(*opened(job)))


if __name__ == "__main__":
    run_job(main, globals())

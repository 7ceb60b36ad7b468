"""Read the items' names and groups. A dataset without labels gets an empty table."""

from hopscope.config.datasets import Labels
from hopscope.io.store.files import files_in, save_table
from hopscope.pipeline.inputs import read_labels
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    source = job.params.labels and Labels(**job.params.labels)
    save_table(job.output.labels, read_labels(files_in(job.input.files), source))


if __name__ == "__main__":
    run_job(main, globals())

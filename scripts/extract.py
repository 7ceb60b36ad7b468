"""Take a dataset's `member` out of its archive."""

from pathlib import Path

from hopscope.pipeline.fetching import extract
from hopscope.pipeline.job import Job, run_job
from hopscope.storage.files import whole_folder


def main(job: Job) -> None:
    with whole_folder(job.output.folder) as folder:
        extract(Path(job.input.archive), job.params.member, folder)


if __name__ == "__main__":
    run_job(main, globals())

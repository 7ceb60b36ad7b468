"""Take a dataset's `member` out of its archive."""

from pathlib import Path

from hopscope.io.store.files import save_listing
from hopscope.io.store.owned import owned_folder
from hopscope.pipeline.fetching import extract
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    with owned_folder(Path(job.output.listing).parent, "members") as folder:
        extract(Path(job.input.archive), job.params.member, folder)
    save_listing(job.output.listing, "members")


if __name__ == "__main__":
    run_job(main, globals())

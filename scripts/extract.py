"""Take a dataset's `member` out of its archive."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hopscope.pipeline.fetching import extract
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    folder = Path(job.output.folder)
    with TemporaryDirectory(dir=folder.parent, prefix=".partial") as partial:
        extract(Path(job.input.archive), job.params.member, Path(partial, "members"))
        Path(partial, "members").rename(folder)


if __name__ == "__main__":
    run_job(main, globals())

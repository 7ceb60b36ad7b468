"""Read a dataset's rows again with their count of plays, if they have one that the config does not name."""

from hopscope.config.datasets import KINDS
from hopscope.io.store.files import files_in, load_table, save_arrays
from hopscope.io.store.interactions import save_interactions
from hopscope.pipeline.inputs import read_counted_plays
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    dataset = KINDS[job.params.dataset["kind"]](**job.params.dataset)
    labels = load_table(job.input.labels[0]) if job.input.labels else None
    if plays := read_counted_plays(files_in(job.input.files), dataset, labels):
        save_interactions(job.output.plays, plays)
    else:
        save_arrays(job.output.plays)


if __name__ == "__main__":
    run_job(main, globals())

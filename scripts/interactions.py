"""Read a dataset's rows, and group them into baskets."""

from hopscope.config.datasets import KINDS
from hopscope.core.notes import tell
from hopscope.data.funnel import Funnel
from hopscope.io.store.files import files_in, load_table, save_table
from hopscope.io.store.interactions import save_interactions
from hopscope.pipeline.inputs import read_interactions
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    dataset, funnel = KINDS[job.params.dataset["kind"]](**job.params.dataset), Funnel()
    labels = load_table(job.input.labels[0]) if job.input.labels else None
    interactions = read_interactions(files_in(job.input.files), dataset, labels, funnel)
    tell(*interactions.notes)
    save_interactions(job.output.interactions, interactions)
    save_table(job.output.funnel, funnel.table())


if __name__ == "__main__":
    run_job(main, globals())

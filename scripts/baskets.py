"""Read a dataset's rows, group them into baskets and filter those."""

import json

from hopscope.config.datasets import KINDS
from hopscope.network.funnel import Funnel
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.reading import read_baskets
from hopscope.storage.files import files_in, load_table, save_record, save_table
from hopscope.storage.networks import save_matrix


def main(job: Job) -> None:
    keys = json.loads(job.params.dataset)
    named = load_table(job.input.labels[0]).dropna(subset="name")["id"] if job.input.labels else None
    funnel = Funnel()
    baskets = read_baskets(files_in(job.input.files), KINDS[keys["kind"]](**keys), named, funnel)
    sizes = baskets.distinct_items.astype(float)
    save_matrix(job.output.baskets, baskets.contents, baskets.items, weights=baskets.weights)
    save_table(job.output.funnel, funnel.table())
    save_record(job.output.record, {"pair_occurrences": int(sizes @ (sizes - 1) / 2)})


if __name__ == "__main__":
    run_job(main, globals())

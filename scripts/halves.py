"""Deal a dataset's users or baskets into two halves, and measure its replicability."""

from dataclasses import asdict
from typing import Any

from hopscope.config.datasets import KINDS
from hopscope.data.build import replicability
from hopscope.data.halves import halves
from hopscope.io.store.files import save_record
from hopscope.io.store.interactions import load_interactions, save_interactions
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    filters: Any = KINDS[job.params.dataset["kind"]](**job.params.dataset)
    rows = load_interactions(job.input.interactions[0])
    found = replicability(rows, filters)
    # The jobs of the halves are planned already. Where a half has no network, they get the whole, unscored.
    first, second = halves(rows) if found.has_halves else (rows, rows)
    save_interactions(job.output.half, first)
    save_interactions(job.output.fresh, second)
    save_record(job.output.record, {"replicability": asdict(found)})


if __name__ == "__main__":
    run_job(main, globals())

"""Write a split as CSV: the training rows that passed the filters, and each query's given and wanted rows."""

from pathlib import Path
from typing import Any

import pandas as pd

from hopscope.config.datasets import KINDS
from hopscope.core.notes import listening
from hopscope.data.edge_splits import EdgeSplit
from hopscope.data.holdout import Holdout
from hopscope.data.splits import Split
from hopscope.io.store.files import files_in, save_listing
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.io.store.owned import owned_folder
from hopscope.pipeline.holdouts import listed_edges, listed_rows
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    dataset: Any = KINDS[job.params.dataset["kind"]](**job.params.dataset)
    origin = files_in(job.input.files), files_in(job.input.test), dataset, Holdout(**job.params.holdout)
    train, *others = job.input.queries
    with listening(lambda note: None):  # the notes on these files were told when they were first read
        if job.input.rows:
            rows, given, wanted = map(load_interactions, [*job.input.rows, *others])
            kept = rows.subset(pd.Index(rows.codes("basket")).isin(load_baskets(train).numbers))
            tables = listed_rows(*origin, Split(kept, given, wanted))
        else:
            tables = listed_edges(*origin, EdgeSplit(load_network(train), load_network(others[0])))
    with owned_folder(Path(job.output.listing).parent, "split") as folder:
        for name, table in tables.items():
            table.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")
    save_listing(job.output.listing, "split")


if __name__ == "__main__":
    run_job(main, globals())

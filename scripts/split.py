"""Split a dataset into its training part and its held-out part."""

from dataclasses import replace
from typing import Any

import numpy as np

from hopscope.config.datasets import KINDS
from hopscope.core.notes import tell
from hopscope.data.funnel import Funnel
from hopscope.data.grouping import recorded
from hopscope.data.holdout import Holdout
from hopscope.io.store.files import files_in, load_table, save_arrays, save_table
from hopscope.io.store.interactions import load_interactions, save_interactions
from hopscope.io.store.networks import save_network
from hopscope.io.store.splits import record_split
from hopscope.io.store.text_files import edge_table
from hopscope.pipeline.holdouts import held_out_edges, held_out_rows
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    dataset: Any = KINDS[job.params.dataset["kind"]](**job.params.dataset)
    holdout, test = Holdout(**job.params.holdout), files_in(job.input.test)
    if job.input.files:
        edges, funnel = held_out_edges(files_in(job.input.files), test, dataset, holdout), Funnel()
        tell(*edges.notes)
        save_network(job.output.train, edges.train)
        save_network(job.output.wanted, edges.wanted, notes=np.array(edges.notes, str))
        save_arrays(job.output.given)  # a node is given its neighbours
        pairs = edge_table(edges.train)[["source", "target"]]
    else:
        data, funnel = (
            load_interactions(job.input.interactions[0]),
            Funnel(load_table(job.input.interactions[1])),
        )
        rows = held_out_rows(
            data, test, dataset, holdout, load_table(job.input.labels[0]) if job.input.labels else None
        )
        tell(*rows.notes)
        recorded(rows.train, funnel, "the training part", "Lower the holdout's `share`.")
        save_interactions(job.output.train, rows.train)
        save_interactions(job.output.given, rows.given)
        save_interactions(job.output.wanted, replace(rows.wanted, notes=rows.notes))
        pairs = rows.train.rows[["basket", "item"]]
    record_split(job.output.train, pairs, is_users_own=bool(test))
    save_table(job.output.funnel, funnel.table())


if __name__ == "__main__":
    run_job(main, globals())

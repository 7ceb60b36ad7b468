"""Build the network S, from baskets or from a file of edges."""

from dataclasses import replace
from typing import Any

import numpy as np

from hopscope.config.datasets import KINDS
from hopscope.core.ids import are_among, places_among
from hopscope.core.notes import listening, tell
from hopscope.data.build import filter_degrees, pairs_from_baskets, pairs_from_graph
from hopscope.data.funnel import Funnel
from hopscope.io.graphs.edges import with_direction
from hopscope.io.store.files import files_in, load_record, load_table, save_record, save_table
from hopscope.io.store.networks import load_baskets, load_network, save_matrix, save_network
from hopscope.pipeline.inputs import read_edges
from hopscope.pipeline.job import Job, run_job


def main(job: Job) -> None:
    dataset: Any = KINDS[job.params.dataset["kind"]](**job.params.dataset)
    if not job.input.baskets:
        funnel = Funnel()
        graph = (
            load_network(job.input.edges[0])
            if job.input.edges
            else with_direction(
                read_edges(files_in(job.input.files), dataset), dataset.directed, predicting=False
            )
        )
        tell(*graph.notes)
        pairs, item_rows, notes = pairs_from_graph(graph, funnel), None, graph.notes
    else:
        funnel = Funnel(load_table(job.input.baskets[1]))
        with listening() as on_pairs:
            pairs = pairs_from_baskets(load_baskets(job.input.baskets[0]), dataset.min_count, funnel)
        item_rows = np.load(job.input.baskets[0])["item_rows"]
        notes = (*load_record(job.input.baskets[2])["notes"], *on_pairs)
    save_matrix(job.output.pairs, pairs.weights, pairs.ids)
    listed_edges = pairs.weights.nnz
    network, gamma = filter_degrees(pairs, dataset, funnel)
    if not job.input.baskets and graph.arcs is not None:
        kept = places_among(network.ids, graph.ids)
        network = replace(network, arcs=graph.arcs[kept][:, kept].sorted_indices())
    save_network(job.output.network, network)
    save_table(job.output.funnel, funnel.table())
    edges, inside = network.adjacency.nnz // 2, are_among(pairs.ids, network.ids)
    row_share = edges / listed_edges if item_rows is None else item_rows[inside].sum() / item_rows.sum()
    catalogue = {"catalogue_items": len(pairs.ids), "row_share": float(row_share), "notes": "\n".join(notes)}
    save_record(
        job.output.record, {"nodes": len(network.ids), "edges": edges, "gamma": gamma, "catalogue": catalogue}
    )


if __name__ == "__main__":
    run_job(main, globals())

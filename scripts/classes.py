"""Classify the pairs of a network in S, P and H, and measure its properties."""

from hopscope.core.notes import tell
from hopscope.data.labels import group_numbers, unmatched_labels
from hopscope.data.modularity import edge_modularity
from hopscope.io.store.classes import save_classes
from hopscope.io.store.files import load_record, load_table, save_table
from hopscope.io.store.networks import load_matrix, load_network
from hopscope.pipeline.job import Job, run_job
from hopscope.proximity.passes import pair_classes
from hopscope.proximity.properties import network_properties
from hopscope.proximity.settings import ProximitySettings


def main(job: Job) -> None:
    network, labels = load_network(job.input.network), load_table(job.input.labels)
    tell(*unmatched_labels(network.ids, labels))
    unfiltered_modularity = float("nan")
    if labels["group"].notna().any():
        pairs, ids, _ = load_matrix(job.input.pairs)
        unfiltered_modularity = edge_modularity(pairs, group_numbers(ids, labels))
        del pairs
    settings = ProximitySettings(**job.params.settings)
    classes = pair_classes(network, settings, group_numbers(network.ids, labels))
    save_classes(job.output.classes, classes)
    record = load_record(job.input.record)
    save_table(
        job.output.properties,
        network_properties(classes, record["gamma"], unfiltered_modularity).assign(**record["catalogue"]),
    )


if __name__ == "__main__":
    run_job(main, globals())

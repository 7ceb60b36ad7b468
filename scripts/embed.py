"""Train one model at one grid point with one seed."""

from dataclasses import replace
from typing import Any

import numpy as np

from hopscope.config.datasets import Features, Labels
from hopscope.config.parsing import TRAINED_HALF, TRAINING_PART, WITH_ARCS, origin_of
from hopscope.data.baskets import arc_baskets
from hopscope.data.labels import training_labels
from hopscope.io.store.classes import load_classes
from hopscope.io.store.embeddings import save_embedding
from hopscope.io.store.files import files_in, load_table
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.io.texts import label_texts, read_texts
from hopscope.models import registry
from hopscope.models.base import Embedding, Training
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import load_items
from hopscope.pipeline.training import read_features, read_model_files, train, train_on_half


def main(job: Job) -> None:
    method, values = job.params.model["method"], job.params.model["params"]
    if "threads" in values:
        values["threads"] = job.threads  # Snakemake may grant fewer than the config asks for
    params = registry.load(method).Params(**values).for_seed(int(job.wildcards.seed))
    dataset = job.wildcards.dataset
    training, users = _training(job, params), None
    if "vectors" in params.needs:
        vectors, users = read_model_files(params, origin_of(dataset), job.input.files)
        training = replace(training, vectors=vectors)
    derived = dataset != origin_of(dataset)  # its nodes are not the user's choice
    if dataset.endswith(TRAINED_HALF):
        embedding = train_on_half(method, params, training)
    elif dataset.endswith(WITH_ARCS) and training.network.arcs is None:
        embedding = Embedding(np.full((len(training.network.ids), 1), np.nan))  # the undirected one is served
    else:
        embedding = train(method, params, training, allow_missing=derived)
    save_embedding(
        job.output.embedding, training.network.ids, replace(embedding, users=users or embedding.users)
    )


def _training(job: Job, params: Any) -> Training:
    """What the model declares that it needs."""
    files, about, given = job.input, job.params.model, dict[str, Any]()
    network = load_network(files.network)
    if files.walks:
        given["walks"] = np.load(files.walks[0], mmap_mode="r")
    if files.classes:
        given["classes"] = load_classes(files.classes[0], network)
    if files.baskets:
        given["baskets"] = load_baskets(files.baskets[0])
    elif "baskets" in params.needs and network.arcs is not None:
        given["baskets"] = arc_baskets(network)
    if files.rows:
        given["keys"] = load_interactions(files.rows[0]).ids("basket")[given["baskets"].numbers]
    if files.features:
        given["features"] = read_features(files_in(files.features), Features(**about["features"]), network)
    if "labels" in params.needs:
        given["labels"] = training_labels(load_table(files.labels[0]))
    if files.texts:
        source = Labels(**about["labels"])
        item = source.columns.item if source.columns else 0
        given["texts"] = read_texts(files_in(files.texts), source, item, params.columns)
    elif "texts" in params.needs:
        given["texts"] = label_texts(load_table(files.labels[0]))
    given["parts"] = {
        name: load_items(path, method, files.baskets)
        for name, method, path in zip(params.parts(), about.get("parts", ()), files.parts, strict=True)
    }
    # A distance is symmetric, so only link prediction and its export have a use for arcs.
    directed = job.wildcards.dataset.endswith((TRAINING_PART, WITH_ARCS))
    return Training(network if directed else replace(network, arcs=None), int(job.wildcards.seed), **given)


if __name__ == "__main__":
    run_job(main, globals())

"""Train one model at one grid point with one seed."""

from dataclasses import replace

import numpy as np

from hopscope.config.parsing import origin_of
from hopscope.io.store.classes import load_classes
from hopscope.io.store.embeddings import save_embedding
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.models import registry
from hopscope.models.base import Training
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.training import read_model_files, train


def main(job: Job) -> None:
    method, values = job.params.model["method"], job.params.model["params"]
    if "threads" in values:
        values["threads"] = job.threads  # Snakemake may grant fewer than the config asks for
    params, network = registry.load(method).Params(**values), load_network(job.input.network)
    vectors, users = None, None
    if "vectors" in params.needs:
        vectors, users = read_model_files(params, origin_of(job.wildcards.dataset), job.input.files)
    training = Training(
        network,
        int(job.wildcards.seed),
        walks=np.load(job.input.walks[0], mmap_mode="r") if job.input.walks else None,
        baskets=load_baskets(job.input.baskets[0]) if job.input.baskets else None,
        classes=load_classes(job.input.classes[0], network) if job.input.classes else None,
        vectors=vectors,
    )
    derived = job.wildcards.dataset != origin_of(job.wildcards.dataset)  # its nodes are not the user's choice
    embedding = train(method, params, training, allow_missing=derived)
    save_embedding(job.output.embedding, network.ids, replace(embedding, users=users))


if __name__ == "__main__":
    run_job(main, globals())

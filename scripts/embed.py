"""Train one model at one grid point with one seed."""

import json

import numpy as np

from hopscope.models import registry
from hopscope.models.base import Training
from hopscope.pipeline.job import Job, run_job
from hopscope.storage.embeddings import save_embedding
from hopscope.storage.networks import load_network


def main(job: Job) -> None:
    model, values = registry.load(job.params.method), json.loads(job.params.params)
    if "threads" in values:
        values["threads"] = job.threads  # Snakemake may grant fewer than the config asks for
    network = load_network(job.input.network)
    walks = np.load(job.input.walks[0], mmap_mode="r") if job.input.walks else None
    training = Training(network, int(job.wildcards.seed), walks, job.wildcards.dataset)
    embedding = model.embed(training, model.Params(**values))
    save_embedding(job.output.embedding, network.ids, embedding.vectors, embedding.losses)


if __name__ == "__main__":
    run_job(main, globals())

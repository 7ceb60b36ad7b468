"""Measure one candidate for one use."""

from dataclasses import replace

from hopscope.io.store.embeddings import load_all_vectors, load_user_vectors
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import opened, save_noted
from hopscope.uses.registry import selecting_use
from hopscope.uses.running import measure
from hopscope.uses.values import Candidate, Key


def main(job: Job) -> None:
    (use, data, settings), names = opened(job), job.wildcards
    key = Key(names.model, names.get("distance"), seed=int(names.seed), **job.params.candidate)
    items = load_all_vectors(job.input.embedding)
    if use is not selecting_use():  # a file's stored notes are on how it fits the network
        items = replace(items, notes=())
    save_noted(
        job.output,
        measure(use, data, Candidate(key, items, load_user_vectors(job.input.embedding)), settings),
    )


if __name__ == "__main__":
    run_job(main, globals())

"""Measure one candidate for one use."""

from pathlib import Path

from hopscope.io.store.embeddings import load_all_vectors, load_user_vectors
from hopscope.io.store.splits import predates_split
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import load_items, load_shared, opened, save_noted
from hopscope.uses.registry import selecting_use
from hopscope.uses.running import measure
from hopscope.uses.values import Candidate, Key


def main(job: Job) -> None:
    (use, data, settings), names = opened(job), job.wildcards
    key = Key(names.model, names.get("distance"), seed=int(names.seed), **job.params.candidate)
    if use.held_out and job.input.train_path:
        key = key._replace(seen=predates_split(job.input.train_path, Path(job.input.queries[-1]).parent))
    if use is selecting_use():
        items = load_shared(job.input.embedding, job.input.partial)
    else:
        items = load_items(job.input.embedding, key.method, job.input.trained_on)
    half = load_all_vectors(job.input.half[0]) if job.input.get("half") else None
    candidate = Candidate(key, items, load_user_vectors(job.input.embedding), half)
    save_noted(job.output, measure(use, data, candidate, settings))


if __name__ == "__main__":
    run_job(main, globals())

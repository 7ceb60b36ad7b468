"""Rank the catalogue for every query by one embedding."""

import pandas as pd

from hopscope.io.store.embeddings import load_all_vectors
from hopscope.io.store.files import save_table
from hopscope.io.store.splits import load_queries
from hopscope.io.vectors.items import item_vectors
from hopscope.measures.retrieval.embeddings import retrieve
from hopscope.measures.retrieval.settings import RANKED, RetrievalSettings
from hopscope.pipeline.job import Job, run_job
from hopscope.uses.recommending.tuning import cross_fitted


def main(job: Job) -> None:
    queries, settings = load_queries(job.input.queries), RetrievalSettings(**job.params.settings)
    ids, values, _ = item_vectors(queries, load_all_vectors(job.input.embedding))
    ranks = retrieve(queries, ids, values, job.wildcards.distance, settings)
    save_table(job.output.ranks, ranks)
    tuned = {
        name: list(cross_fitted(queries, [ranks.assign(model="")], settings, name))[-1] for name in RANKED
    }
    save_table(job.output.scores, pd.DataFrame({name: found.by_seed[name] for name, found in tuned.items()}))


if __name__ == "__main__":
    run_job(main, globals())

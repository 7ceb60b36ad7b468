"""Export the recommending verdict's pick, as trained on all rows, for an inner-product index."""

from pathlib import Path

import pandas as pd

from hopscope.config.parsing import WITH_ARCS
from hopscope.core.vectors import Vectors
from hopscope.io.catalogues import read_catalogue
from hopscope.io.sources import Source
from hopscope.io.store.embeddings import load_user_vectors
from hopscope.io.store.files import files_in, load_table, save_listing, save_text
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.io.store.owned import owned_folder
from hopscope.io.vectors.items import item_vectors
from hopscope.measures.retrieval.queries import Queries, basket_queries
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import load_items
from hopscope.uses.recommending.candidates import solved_users
from hopscope.uses.recommending.decision import row_to_export
from hopscope.uses.serving.folder import save_export
from hopscope.uses.serving.settings import ServingSettings
from hopscope.uses.serving.steps import export_vectors, serving_queries
from hopscope.uses.values import Key


def main(job: Job) -> None:
    _export(job, Path(job.output.listing).parent)
    save_listing(job.output.listing, "export")


def _export(job: Job, folder: Path) -> None:
    if (pick := row_to_export(load_table(job.input.table))) is None:
        _export_nothing(folder, "no embedding was shown to be of use.")
        return
    keys = (Key(**own) for own in job.params.candidates)
    key = next(key for key in keys if (key.model, key.point) == (pick["model"], pick["point"]))
    queries, results, users = _queries(job), folder.parents[1], None
    directed = key.embedding.replace(f"/{job.wildcards.dataset}/", f"/{job.wildcards.dataset}{WITH_ARCS}/", 1)
    if queries.directed and results / directed in map(Path, job.input.with_arcs):
        key = key._replace(embedding=directed)
    path = results / key.embedding
    items = load_items(path, key.method, job.input.rows[:-1])
    if pick["query"] == "user" and not queries.two_sided:
        if (solved := solved_users(queries, key, *item_vectors(queries, items))) is not None:
            users = Vectors(solved, queries.keys, "The user vectors")
        elif (users := load_user_vectors(path)) is None:
            reason = f"the user vectors of {key.model} are those of the training part alone"
            _export_nothing(folder, f"{reason}. Give those of all rows to `hopscope export --users`.")
            return
    half_life = "none" if pd.isna(pick["half_life"]) else pick["half_life"]
    settings = ServingSettings(distance=pick["distance"], prior=pick["prior"], half_life=half_life)
    found = export_vectors(queries, items, users, settings.model_copy(update={"query": pick["query"]}))
    save_export(folder, found, model=key.model, embedding=key.embedding)


def _export_nothing(folder: Path, reason: str) -> None:
    with owned_folder(folder, "export") as new:
        save_text(new / "README.txt", f"Nothing was exported, since {reason}\n")


def _queries(job: Job) -> Queries:
    """A query for every basket or node of the dataset. Counts are taken after its filters, as in the test."""
    files, rows = files_in(job.input.catalogue), job.input.rows
    catalogue = read_catalogue(files, Source(**job.params.catalogue), None) if files else None
    if len(rows) == 1:
        return serving_queries(load_network(rows[0]), catalogue=catalogue)
    given = load_interactions(rows[1])
    return basket_queries(
        load_baskets(rows[0]), given, given, repeats=job.params.repeats, catalogue=catalogue
    )


if __name__ == "__main__":
    run_job(main, globals())

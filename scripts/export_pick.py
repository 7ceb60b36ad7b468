"""Export the recommending verdict's pick, as trained on all rows, for an inner-product index."""

from pathlib import Path

from hopscope.core.vectors import Vectors
from hopscope.io.catalogues import read_catalogue
from hopscope.io.sources import Source
from hopscope.io.store.files import files_in, load_table, save_listing, save_text
from hopscope.io.store.interactions import load_interactions
from hopscope.io.store.networks import load_baskets, load_network
from hopscope.io.store.owned import owned_folder
from hopscope.io.vectors.items import item_vectors
from hopscope.measures.retrieval.queries import Queries, basket_queries
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import load_items
from hopscope.uses.recommending.candidates import solved_users
from hopscope.uses.serving.settings import ServingSettings
from hopscope.uses.serving.steps import export_vectors, save_export, serving_queries
from hopscope.uses.values import Key


def main(job: Job) -> None:
    _export(job, Path(job.output.listing).parent)
    save_listing(job.output.listing, "export")


def _export(job: Job, folder: Path) -> None:
    table = load_table(job.input.table)
    picks = table[table["best"] & ~table["baseline"] & (table["query"] != "list")]
    if picks.empty:
        _export_nothing(folder, "the verdict picks no embedding.")
        return
    pick, keys = picks.iloc[0], (Key(**own) for own in job.params.candidates)
    key = next(key for key in keys if (key.model, key.point) == (pick["model"], pick["point"]))
    queries, users = _queries(job), None
    items = load_items(folder.parents[1] / key.embedding, key.method, job.input.rows[:-1])
    query = pick["query"] if pick["query"] in ("last", "user") and not queries.two_sided else "mean"
    if query == "user":
        if (solved := solved_users(queries, key, *item_vectors(queries, items))) is None:
            reason = f"the user vectors of {key.model} are those of the training part alone"
            advice = "Give those of all rows to `hopscope export --users`."
            _export_nothing(folder, f"{reason}. {advice}")
            return
        users = Vectors(solved, queries.keys, "The user vectors")
    settings = ServingSettings(distance=pick["distance"], prior=pick["prior"], query=query)
    save_export(
        folder, export_vectors(queries, items, users, settings), model=key.model, embedding=key.embedding
    )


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

"""Write a dataset's network as an edge list, and each model's selected vectors as word2vec text."""

from pathlib import Path

from hopscope.io.store.files import load_table, save_listing
from hopscope.io.store.networks import load_network
from hopscope.io.store.owned import owned_folder
from hopscope.io.store.text_files import write_edge_list, write_word2vec
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stored import load_items


def main(job: Job) -> None:
    network, scores = load_network(job.input.network), load_table(job.input.scores)
    selected = scores[scores["selected"] & (scores["dataset"] == job.wildcards.dataset)]
    first_seeds = selected.sort_values("seed").drop_duplicates(["model", "distance"])
    with owned_folder(Path(job.output.listing).parent, "vectors") as folder:
        write_edge_list(folder / "network.csv", network)
        for run in first_seeds.itertuples():
            vectors = load_items(Path(job.input.scores).parent / run.embedding, run.method, job.input.baskets)
            write_word2vec(folder / f"{run.model}.{run.distance}.emb", vectors)
    save_listing(job.output.listing, "vectors")


if __name__ == "__main__":
    run_job(main, globals())

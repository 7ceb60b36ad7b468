"""Draw each dataset's attraction figures and its grid, and the figures of the summary."""

from pathlib import Path

from hopscope.io.store.files import load_table, save_listing
from hopscope.io.store.owned import owned_folder
from hopscope.pipeline.job import Job, run_job
from hopscope.report.figures.style import save_figure
from hopscope.report.tables import searched
from hopscope.uses.reading.attraction_figure import attraction_figure
from hopscope.uses.reading.grid_figure import grid_figure
from hopscope.uses.summary import load_summary


def main(job: Job) -> None:
    attraction, summary = load_table(job.input.attraction), load_table(job.input.summary)
    points = searched(load_table(job.input.grid))
    for wanted in job.params.figures:
        if wanted["kind"] == "grid":
            figure = grid_figure(points[points["dataset"] == wanted["dataset"]])
        else:
            figure = attraction_figure(
                *(
                    table[(table["dataset"] == wanted["dataset"]) & (table["distance"] == wanted["distance"])]
                    for table in (attraction, summary)
                )
            )
        save_figure(
            figure,
            [path for path in job.output.figures if path.rpartition(".")[0].endswith(f"/{wanted['stem']}")],
        )
    with owned_folder(Path(job.output.listing).parent, "figures") as folder:
        for picture in load_summary(Path(job.input.summary).parent).pictures():
            save_figure(picture.draw(), [f"{folder / picture.name}.{form}" for form in ("svg", "pdf", "png")])
    save_listing(job.output.listing, "figures")


if __name__ == "__main__":
    run_job(main, globals())

"""Test on real walks and real training that DeepWalk factorises a matrix."""

from hopscope.io.store.files import save_table
from hopscope.io.store.networks import load_network
from hopscope.models.theorem import agreement, convergence
from hopscope.pipeline.job import Job, run_job
from hopscope.report.figures.style import save_figure
from hopscope.report.figures.theorem import theorem_figure


def main(job: Job) -> None:
    network, settings = (
        load_network(job.input.network),
        {"window": job.params.window, "seed": job.params.seed},
    )
    walked, trained = convergence(network, **settings), agreement(network, **settings)
    save_table(job.output.convergence, walked)
    save_table(job.output.agreement, trained)
    save_figure(theorem_figure(walked, trained, job.wildcards.dataset), job.output.figures)


if __name__ == "__main__":
    run_job(main, globals())

"""Write the HTML report."""

from pathlib import Path

from hopscope.core.nouns import Nouns
from hopscope.io.provenance import Provenance, checksums, installed_versions
from hopscope.io.store.files import save_text
from hopscope.pipeline.job import Job, run_job
from hopscope.uses.summary import run_report


def main(job: Job) -> None:
    made_from = Provenance(job.params.config, installed_versions(), checksums(job.input.sources))
    nouns = {dataset: Nouns(*words) for dataset, words in job.params.nouns.items()}
    save_text(job.output.page, run_report(Path(job.input.verdicts).parent, nouns, made_from))


if __name__ == "__main__":
    run_job(main, globals())

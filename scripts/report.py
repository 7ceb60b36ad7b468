"""Write the HTML report."""

from pathlib import Path

from hopscope.io.provenance import Provenance, checksums, installed_versions
from hopscope.io.store.files import save_text
from hopscope.pipeline.job import Job, run_job
from hopscope.uses.page import render_report
from hopscope.uses.reading.store import load_study


def main(job: Job) -> None:
    made_from = Provenance(job.params.config, installed_versions(), checksums(job.input.sources))
    results, uses = Path(job.input.scores).parent, {}
    study = load_study(results)
    if any(job.params.uses.values()):
        from hopscope.pipeline.uses import use_sections

        uses = use_sections(results, study.summary, study.verdicts, job.params.uses)
    save_text(job.output.page, render_report(study, made_from, uses))


if __name__ == "__main__":
    run_job(main, globals())

"""Compare one dataset's candidates for one use, and give the verdict."""

from dataclasses import replace
from pathlib import Path

from hopscope.io.store.files import load_table
from hopscope.pipeline.job import Job, run_job
from hopscope.pipeline.stages import grid_file
from hopscope.pipeline.stored import input_notes, load_noted, opened, selected
from hopscope.uses.running import Noted, compare
from hopscope.uses.store import save_outcome
from hopscope.uses.values import Key


def main(job: Job) -> None:
    (use, data, settings), results = opened(job), Path(job.output.verdicts).parents[3]
    borrowed = {Key(**run["key"]): [results / path for path in run["borrowed"]] for run in job.params.runs}
    keys = list(borrowed)
    if not use.gets_every_point(data.select_by):
        keys = selected(keys, load_table(grid_file(str(results), data.name)))
    measured = {key: load_noted(results / key.details, use.measuring.parts, borrowed[key]) for key in keys}
    prepared = (
        load_noted(Path(job.input.earlier[0]).parent, use.preparing.parts) if use.preparing else Noted({}, [])
    )
    outcome = compare(use, data, prepared, measured, settings)
    save_outcome(job.output, replace(outcome, notes=(*input_notes(*job.input.noted), *outcome.notes)))


if __name__ == "__main__":
    run_job(main, globals())

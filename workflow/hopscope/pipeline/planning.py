"""Making Snakemake plan by the records. This rests on its internals, so every plan is checked."""

from typing import Any

from snakemake.jobs import Reason
from snakemake.logging import logger
from snakemake.settings.types import RerunTrigger

from hopscope.core.errors import InputError
from hopscope.pipeline.lifecycle import exit_before_jobs
from hopscope.pipeline.reuse import Reuse, Step

_MOST_LISTED = 3
_BY_RECORDS = "hopscope reruns a job when its settings or the content of its files change"


class _Recorded(Reason):
    """A job's reason to run, as its record gives it. What Snakemake notes on it has no effect."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self._step = step

    def __bool__(self) -> bool:
        return not (self._step.current or self.finished)

    def __str__(self) -> str:
        return _listed(self._step.causes, "; ")

    def get_names(self) -> list[str]:
        return self._step.causes[:_MOST_LISTED]


def plan_by_records(workflow: Any, reuse: Reuse) -> None:
    """Put the records in the place of Snakemake's own test. Rules that a user added keep that test."""
    build = workflow._build_dag

    def build_by_records() -> None:
        runs_jobs = workflow.executor_plugin is not None  # unlike --dag or --report
        try:
            _settle_flags(workflow, reuse)
            _plan(workflow, reuse, build)
            if runs_jobs:
                _refuse_altered_files(reuse)
                _check_plan(workflow.dag, reuse)
        except InputError as error:
            exit_before_jobs(f"No job was started. {error}")

    if workflow.is_main_process:
        workflow._build_dag = build_by_records


def _plan(workflow: Any, reuse: Reuse, build: Any) -> None:
    dag, known = workflow.dag, workflow.dag._reason

    def reason(job: Any) -> Reason:
        if job not in known and reuse.governs(job.rule.name):
            known[job] = _Recorded(_step_of(job, reuse))
        return known[job]

    dag.reason = reason
    reuse.forced_files.update(dag.forcefiles)  # before Snakemake adds those that it takes for incomplete
    build()
    while not reuse.hidden_files <= dag.targetfiles:
        dag.targetfiles |= reuse.hidden_files
        workflow.async_run(dag.init())
    for job in dag.jobs:
        if reuse.governs(job.rule.name):
            reason(job).clear()  # or a dry run would report on Snakemake's own records


def _settle_flags(workflow: Any, reuse: Reuse) -> None:
    """Refuse the flags that would be without effect."""
    if workflow.touch:
        raise InputError(f"--touch cannot mark a result as up to date: {_BY_RECORDS}, whatever their times.")
    has_own_rules = any(rule.output and not reuse.governs(rule.name) for rule in workflow.rules)
    given = {
        "--cache": workflow.workflow_settings.cache is not None,
        "--consider-ancient": bool(workflow.workflow_settings.consider_ancient),
        "--rerun-triggers": set(workflow.dag_settings.rerun_triggers) != set(RerunTrigger.all()),
    }
    for flag in (flag for flag, is_given in given.items() if is_given):
        if not has_own_rules:
            raise InputError(f"Remove {flag}, which would have no effect: {_BY_RECORDS}.")
        logger.warning(f"{flag} applies to your own rules alone: {_BY_RECORDS}.")
    if not has_own_rules:  # this spares Snakemake comparisons whose outcome is not used
        workflow.dag_settings.rerun_triggers = {RerunTrigger.MTIME}


def _refuse_altered_files(reuse: Reuse) -> None:
    if altered := reuse.altered_files():
        raise InputError(
            f"Something changed {_listed(altered, ', ')} after hopscope stored it, so the results no longer "
            "match the files. Delete such a file to have it computed again. To score vectors of your own, "
            "move them out of the results and name them in a model with `method: file`."
        )


def _check_plan(dag: Any, reuse: Reuse) -> None:
    """Refuse a plan that would leave a stale result: one without a due job, or with a key fixed too early."""
    for job in dag.jobs:
        if not reuse.governs(job.rule.name):
            continue
        if not (dag.needrun(job) or _step_of(job, reuse).current):
            raise InputError(
                f"Snakemake did not plan a job of `{job.rule.name}` that is due, so results would be stale. "
                "Install the version of Snakemake that hopscope requires."
            )
        for source, files in dag.dependencies[job].items():
            if dag.needrun(source) and not reuse.governs(source.rule.name):
                raise InputError(
                    f"Your rule `{source.rule.name}` is about to write {min(files)}, whose content decides "
                    "what hopscope reruns. Run once with that file as the target, and then again as now."
                )


def _step_of(job: Any, reuse: Reuse) -> Step:
    return reuse.step(job.rule.name, dict(job.wildcards_dict))


def _listed(texts: list[str], separator: str) -> str:
    others = len(texts) - _MOST_LISTED
    return separator.join(texts[:_MOST_LISTED]) + (f"{separator}and {others} more" if others > 0 else "")

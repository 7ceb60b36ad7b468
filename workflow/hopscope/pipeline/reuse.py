"""Making Snakemake run the jobs that are due and no others, by the inputs that each job lists.

A due job lists a marker that is dated in the future, so it runs whatever the clocks say. A current job lists
its inputs as `ancient`, or none while other jobs run, so that no change before it can reach it.
"""

import hashlib
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from snakemake.io import IOFile, ancient, local
from snakemake.logging import logger

from hopscope.core.errors import InputError
from hopscope.io.sources import short_hash
from hopscope.io.store import records
from hopscope.io.store.migration import EarlierResults
from hopscope.io.store.written import FOLDER, holds_something, refusal
from hopscope.pipeline import lifecycle
from hopscope.pipeline.plan import Plan
from hopscope.pipeline.reasons import listed
from hopscope.pipeline.rules import LINKS, Rule, undated_link
from hopscope.pipeline.steps import Step

_FUTURE = 4_102_444_800  # the year 2100
_FIRST: dict[tuple[int, str], "Reuse"] = {}


class Reuse:
    """`folder` holds the Snakefile. `await_file` returns once a user's rule has written that file."""

    def __init__(
        self, workflow: Any, plan: Plan, folder: Path, given: Any, await_file: Callable[[str], Any]
    ) -> None:
        self.workflow, self.plan, self.results = workflow, plan, plan.results
        self.folder, self.given, self._await_file = folder, given, await_file
        self._checksums_path = f"{self.results}/{FOLDER}/inputs.json"
        self._checksums = records.load(self._checksums_path).get("files", {})
        self._rules: dict[str, Rule] = {}
        self._targets: list[str] = []
        self._steps: dict[tuple[Any, ...], Step] = {}
        self._makers: dict[str, Step | None] = {}
        self._due: set[Step] = set()
        self._begun: list[frozenset[str]] = []

    def shared(self) -> "Reuse":
        """The first of its results folder, since each `use rule` reads a module's Snakefile again."""
        return _FIRST.setdefault((id(self.workflow), self.results), self)

    def rule(self, name: str, stem: str) -> Rule:
        return self._rules.setdefault(name, Rule(self, name, stem))

    def everything(self, *targets: Iterable[str]) -> Callable[[Any], list[str]]:
        """The input of `rule all`. It adds what should be made again, though no due job reads it."""
        self._targets = [str(path) for paths in targets for path in paths]

        def inputs(wildcards: Any) -> list[str]:
            self._begin(frozenset(self.given.made_by_users_rules))
            hidden = (source for step in self.steps if step.current for source in step.sources)
            missing = (step.outputs[0] for step in hidden if step in self._due)
            return local([*self._targets, *dict.fromkeys(missing)])

        return inputs

    def listed_inputs(self, rule: Rule, wildcards: dict[str, str]) -> dict[str, Any]:
        step = self.planned_step(rule, wildcards)
        if not self.workflow.is_main_process:  # a cluster's job is always due
            return {name: local(list(filter(_is_past, paths))) for name, paths in step.paths.items()}
        if not step.current:
            if self._executes and step not in self._due:  # a target that the config does not ask for
                self._prepare([], {step})
            inputs = {name: list(filter(self._is_listed, paths)) for name, paths in step.paths.items()}
            return {name: local(paths) for name, paths in (inputs | {"due": self._marker}).items()}
        others_run = self._executes and (self._due or self.given.made_by_users_rules)
        paths = [] if others_run else [path for own in step.paths.values() for path in own]
        paths = [path for path in paths if (maker := self.maker(path)) is None or maker.current]
        paths = [*(path for path in paths if Path(path).exists()), self._marker]
        if self._executes:
            self._clear_metadata(step, paths)
        return {"unchanged": ancient(local(paths))}

    def planned_step(self, rule: Rule, wildcards: dict[str, str]) -> Step:
        step = self.step(rule, wildcards)
        if self.workflow.is_main_process:
            self._begin(step.awaited)
        return step

    def step(self, rule: Rule, wildcards: dict[str, str]) -> Step:
        return self._steps.setdefault((rule, *sorted(wildcards.items())), Step(self, rule, wildcards))

    def maker(self, path: str) -> Step | None:
        if path not in self._makers:
            matches = ((rule, rule.wildcards_of(path)) for rule in self._rules.values())
            steps = (self.step(rule, wildcards) for rule, wildcards in matches if wildcards is not None)
            self._makers[path] = next(steps, None)
        return self._makers[path]

    def is_finished(self, path: str) -> bool:
        """Whether the file is there now, as the config asks for it."""
        step = self.maker(path)
        return bool(step and Path(path).exists() and step.is_finished(records.load(step.record_path)))

    def is_forced(self, outputs: list[str]) -> bool:
        """Rules are known by what they write, since a workflow that imports them may rename them."""
        rules, files = self._forced
        return (
            self.workflow.dag_settings.forceall
            or not files.isdisjoint(outputs)
            or any(rule.is_producer(outputs[0]) for rule in rules)
        )

    def checksum(self, path: str) -> str:
        """The SHA-256 of a user's file, which is read again only if its size, times or inode have changed."""
        status = Path(path).stat()
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        if self._checksums.get(path, [None])[0] != state:
            with Path(path).open("rb") as file:
                self._checksums[path] = [state, hashlib.file_digest(file, "sha256").hexdigest()]
        return self._checksums[path][1]

    @cached_property
    def steps(self) -> list[Step]:
        """Every job that the config asks for, each after those that it reads from."""
        found: dict[Step, None] = {}

        def visit(step: Step | None) -> None:
            if step and step not in found:
                for source in step.sources:
                    visit(source)
                found[step] = None

        for path in self._targets:
            visit(self.maker(path))
        return list(found)

    @cached_property
    def spared(self) -> set[str]:
        """The files under the results that the config reads, and that no job is waited for to write."""
        paths = (os.path.realpath(path) for path in self.plan.local_files() if self.maker(path) is None)
        return {path for path in paths if Path(path).is_relative_to(os.path.realpath(self.results))}

    @cached_property
    def earlier(self) -> EarlierResults:
        return EarlierResults(self.plan.config, partial(_network_of, self.plan))

    @property
    def _executes(self) -> bool:
        """Whether jobs are run or, in a dry run, listed. They are not under --dag or --report."""
        return self.workflow.executor_plugin is not None

    @cached_property
    def _forced(self) -> tuple[list[Any], set[str]]:
        settings = self.workflow.dag_settings
        names = {*map(str, settings.forcerun), *map(str, settings.targets if settings.forcetargets else ())}
        files = {name if os.path.isabs(name) else os.path.relpath(name) for name in names}  # noqa: PTH117
        return [rule for rule in self.workflow.rules if rule.name in names], files

    @cached_property
    def _marker(self) -> str:
        """A link to a folder, so that Snakemake takes no checksum of it and suspects no skewed clock.

        Its name changes with the jobs' software, which `_clear_metadata` then notices.
        """
        methods = sorted(map(str, self.workflow.deployment_settings.deployment_method))
        software = [methods, (self.folder / "envs/hopscope.yaml").read_bytes()]
        (LINKS / "future").mkdir(parents=True, exist_ok=True)
        os.utime(LINKS / "future", (_FUTURE, _FUTURE))
        return str(
            undated_link(LINKS / (f"due-{short_hash(str(software))}" if methods else "due"), Path("future"))
        )

    def _begin(self, awaited: frozenset[str]) -> None:
        """Plan the jobs that need no files of the user's rules but these. A dry run changes nothing."""
        if any(awaited <= files for files in self._begun):
            return
        for path in sorted(awaited):
            self._await_file(path)
        unplanned = (step for step in self.steps if not any(step.awaited <= files for files in self._begun))
        steps = [step for step in unplanned if step.awaited <= awaited]
        self._begun.append(awaited)
        if self._executes:
            if self.earlier.is_pending and len(self._begun) == 1:
                try:
                    logger.warning(self.earlier.keep(only_say=self.workflow.dryrun))
                except InputError as error:
                    lifecycle.exit_before_jobs(f"No job was started. {error}")
            self._prepare(steps, _due_among(steps) - self._due)

    def _prepare(self, steps: list[Step], due: set[Step]) -> None:
        writes = not self.workflow.dryrun
        if (writes or not self.earlier.is_pending) and (loss := self._loss(steps, due)):
            lifecycle.exit_before_jobs(f"No job was started. {loss}")
        self._due |= due
        if writes:
            for step in steps:
                # Its key is fixed here, so that no job on a cluster reads the input again for a checksum.
                if step.key and step.current and (step.adopted or step.touched):
                    step.take_as_current()
            records.save(self._checksums_path, {"files": self._checksums})
        lifecycle.announce(self, due)

    def _loss(self, steps: list[Step], due: set[Step]) -> str:
        """Why the jobs must not run, if they would cost the user a file or read one that was altered."""
        read = {path for step in self.steps for paths in step.paths.values() for path in paths}
        kept = (step for step in steps if step.varies or step not in due)
        altered = [path for step in kept for path in step.outputs if path in read and step.is_altered(path)]
        if altered:
            return (
                f"Something changed {listed(sorted(altered), ', ')} after hopscope stored it, so the results "
                "no longer match the files. Delete such a file to have it computed again. To score vectors "
                "of your own, move them out of the results and name them in a model with `method: file`."
            )
        writing = [*due, *(step for step in steps if step.current and step.adopted)]
        foreign = sorted(path for step in writing for path in step.foreign_files())
        if holds_something(self._checksums_path) and not records.load(self._checksums_path):
            foreign.append(self._checksums_path)
        return refusal(foreign) if foreign else ""

    def _is_listed(self, path: str) -> bool:
        """Whether Snakemake is told of a due job's input, which the job itself knows from its briefing.

        One that is dated in the future would fail the job. An adopted one is not yet there in a dry run.
        """
        if (maker := self.maker(path)) and not maker.current:
            return True
        return Path(path).exists() and _is_past(path)

    def _clear_metadata(self, step: Step, paths: list[str]) -> None:
        """As --cleanup-metadata does, or Snakemake would redo a current job because it lists other inputs.

        This only saves time, so it gives way to a Snakemake that lacks these names.
        """
        with suppress(AttributeError):
            outputs = [IOFile(path, next(iter(self.workflow.rules))) for path in step.outputs]
            if self.workflow.persistence.input(outputs[0]) != sorted(paths):
                for output in outputs:
                    self.workflow.persistence.cleanup_metadata(output)


def _is_past(path: str) -> bool:
    return not Path(path).exists() or Path(path).stat().st_mtime <= time.time()


def _due_among(steps: list[Step]) -> set[Step]:
    """A disposable file is made again only for a job that needs it."""
    due: set[Step] = set()
    for step in reversed(steps):
        if not step.current and (step in due or not step.is_disposable):
            due |= {step, *(source for source in step.sources if not source.current)}
    return due


def _network_of(plan: Plan, dataset: str) -> Any:
    from hopscope.pipeline.inputs import network_of  # it loads pandas, which planning does without

    return network_of(plan, dataset)

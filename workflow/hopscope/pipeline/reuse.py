"""Which stored results are reused. This replaces Snakemake's own test, which goes by times and .snakemake.

A job's key is a hash of its parameters, which include a revision, of the users' files that it reads, and
of the keys of the jobs before it. Its result is current if its record has that key. A current job is
hidden from all changes before it, and any other job is due. `planning` makes Snakemake go by that.
"""

import hashlib
import os
import re
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import ancient, apply_wildcards
from snakemake.iocontainers import Wildcards

from hopscope.pipeline import reasons, records
from hopscope.pipeline.plan import canonical

# Training may come out otherwise each time, so what follows from it is redone whenever it is.
_VARYING = ("embed",)
# Their large files may be deleted to free the disk, and come back only when a job needs them.
_DISPOSABLE = ("download", "extract", "walks")


class Reuse:
    def __init__(self, workflow: Any, results: str, adopts: Callable[["Step"], bool]) -> None:
        """`adopts` says whether a result without a record is current."""
        self.workflow, self.results, self.adopts = workflow, results, adopts
        self.checksum = records.Checksums(f"{results}/records/checksums.json")
        self.declared: dict[tuple[str, str], dict[str, Any]] = {}
        self.forced_files: set[str] = set()
        self.hidden_files: set[str] = set()  # that should be made again, though no due job reads them
        self._steps: dict[tuple[Any, ...], Step] = {}
        self._makers: dict[str, Step | None] = {}

    def inputs(self, rule: str, **inputs: Any) -> Callable[[Any], dict[str, Any]]:
        """The function for a rule's `input`. Each input is a pattern, paths, or a function of wildcards."""
        self.declared[rule, "inputs"] = inputs
        return lambda wildcards: self.step(rule, dict(wildcards.items())).listed_inputs()

    def params(self, rule: str, **params: Any) -> dict[str, Any]:
        """The entries of a rule's `params`. Each is a value or a function of the wildcards."""
        self.declared[rule, "params"] = params
        return params | {"record": lambda wildcards: self.step(rule, dict(wildcards.items())).to_record()}

    def governs(self, rule: str) -> bool:
        """Whether records decide when the rule runs. They don't for `all`, or for a user's own rule."""
        return (rule, "inputs") in self.declared

    def step(self, rule: str, wildcards: dict[str, str]) -> "Step":
        name = (rule, *sorted(wildcards.items()))
        return self._steps.setdefault(name, Step(self, rule, wildcards))

    def maker(self, path: str) -> "Step | None":
        if path not in self._makers:
            matches = ((rule, pattern.match(path)) for rule, pattern in self._patterns)
            self._makers[path] = next(
                (self.step(rule, found.groupdict()) for rule, found in matches if found), None
            )
        return self._makers[path]

    def altered_files(self) -> list[str]:
        """The embeddings, and the stored files that jobs read, which are not what their job wrote."""
        trained = {path: step for step in self._steps.values() if step.varies for path in step.outputs}
        return sorted(path for path, step in (self._makers | trained).items() if step and step.altered(path))

    def save(self) -> None:
        """Keep what planning found out, and complete the records of earlier releases. No dry run does."""
        # Every key is fixed now, so that no job on a cluster reads the input again for its checksum.
        for step, planned in [(step, step.planned) for step in list(self._steps.values())]:
            if vars(step).get("current") and "made" not in step.record:
                record = step.record or {"run": uuid.uuid4().hex, "after": []}
                made = records.fingerprints(step.outputs, step.record_path)
                records.save(step.record_path, record | planned | {"made": made})
        self.checksum.save()

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[str]]]:
        rules = (rule for rule in self.workflow.rules if self.governs(rule.name))
        return [(rule.name, output.regex()) for rule in rules for output in rule.output]


@dataclass(frozen=True, eq=False)
class Step:
    """One job of a rule that records govern."""

    reuse: Reuse
    rule: str
    wildcards: dict[str, str]

    @property
    def varies(self) -> bool:
        return self.rule in _VARYING

    @cached_property
    def inputs(self) -> dict[str, str | list[str]]:
        return {name: self._filled(value) for name, value in self._declared("inputs").items()}

    @cached_property
    def outputs(self) -> list[str]:
        return [self._filled(output) for output in self.reuse.workflow.get_rule(self.rule).output]

    @cached_property
    def record_path(self) -> str:
        (log,) = self.reuse.workflow.get_rule(self.rule).log
        stem = self._filled(log).removeprefix(f"{self.reuse.results}/logs/").removesuffix(".log")
        return f"{self.reuse.results}/records/{stem}.json"

    @cached_property
    def record(self) -> dict[str, Any]:
        """The job's record as planning found it."""
        return records.load(self.record_path)

    @cached_property
    def key(self) -> str:
        inputs = {
            name: [self._identity(path, len(paths) > 1) for path in paths]
            for name, paths in self._paths.items()
            if paths
        }
        key = _hash([self.wildcards, self._params, inputs])
        # Folders once were no part of a key. A result from that time keeps its key until one is renamed.
        if not self._folders or (self.record.get("key") == key and not self._has_renamed_folders()):
            return key
        return _hash([key, list(self._folders.values())])

    @cached_property
    def current(self) -> bool:
        if self.requested or not all(Path(output).exists() for output in self.outputs):
            return False
        if not self.record:
            return self.reuse.adopts(self)
        return (
            "run" in self.record
            and self.record["key"] == self.key
            and self.record["after"] == records.run_ids(self._followed_records)
            and all(step.current for step in self._varying_sources)
        )

    @cached_property
    def requested(self) -> bool:
        """Whether --forcerun or its kin asks for this job, or for one before it."""
        return (
            any(rule.name == self.rule for rule in self.reuse.workflow.dag.forcerules)
            or not self.reuse.forced_files.isdisjoint(self.outputs)
            or any(step.requested for step in self._sources)
        )

    @cached_property
    def causes(self) -> list[str]:
        """Why the job is due: the changes that it began with, here or in the jobs before."""
        if self.requested:
            return ["it was forced on the command line"]
        if "run" not in self.record:
            return ["a job did not finish" if self.record else "a result has not been computed yet"]
        rekeyed = self.record["key"] != self.key
        sources = self._sources if rekeyed else self._varying_sources
        causes = [cause for step in sources if not step.current for cause in step.causes]
        if rekeyed and "settings" in self.record:
            owner = self.wildcards.get("model") or self.wildcards.get("dataset", "")
            causes[:0] = [
                *reasons.changed_files(self.record["files"], self.planned["files"]),
                *reasons.changed_settings(
                    self.record["settings"], self.planned["settings"], owner, vaguely=not causes
                ),
            ]
        elif rekeyed and not causes:
            causes = ["a setting, a file or the release of hopscope changed"]
        missing = [f"{path} is missing" for path in self.outputs if not Path(path).exists()]
        return list(dict.fromkeys(causes or missing or ["a result that it reads was computed again"]))

    @cached_property
    def planned(self) -> dict[str, Any]:
        """The part of the job's record that is known before it runs."""
        files = {
            path: _hash([self._identity(path, len(paths) > 1), self._folders.get(path)])[:16]
            for paths in self._paths.values()
            for path in paths
            if self.reuse.maker(path) is None
        }
        settings, folders = reasons.spelled_settings(self._params), list(self._folders.values())
        return {"key": self.key, "settings": settings, "files": files, "folders": folders}

    def altered(self, output: str) -> bool:
        """Whether a file lies at `output` that is not the one this job wrote."""
        made = self.record.get("made", {}).get(records.seen_from(self.record_path, output))
        return made is not None and Path(output).is_file() and records.fingerprint(output) != made

    def listed_inputs(self) -> dict[str, Any]:
        """The inputs that Snakemake is told of. No change before a current job may reach it."""
        if not self.reuse.workflow.is_main_process or not self.current:  # a cluster's job is always due
            return self.inputs
        listed: dict[str, Any] = {name: [] for name in self._paths}
        for name, paths in self._paths.items():
            for path in paths:
                if (maker := self.reuse.maker(path)) is None or maker.current:
                    listed[name].append(ancient(path))
                elif maker.rule not in _DISPOSABLE:
                    self.reuse.hidden_files.add(path)
        return listed

    def to_record(self) -> str:
        return canonical({"path": self.record_path, "planned": self.planned, "after": self._followed_records})

    def _identity(self, path: str, one_of_several: bool) -> object:
        # A file may be moved or renamed, but its suffix says how it is read, and a name can be a basket.
        if maker := self.reuse.maker(path):
            return maker.key
        return [Path(path).name if one_of_several else Path(path).suffixes[-2:], self.reuse.checksum(path)]

    @cached_property
    def _folders(self) -> dict[str, list[str]]:
        """For each of the user's files, the folders whose names are read as data."""
        found: dict[str, list[str]] = {}
        for paths in self._paths.values():
            found |= _folders_that_count([path for path in paths if self.reuse.maker(path) is None])
        return found

    def _has_renamed_folders(self) -> bool:
        if "folders" in self.record:
            return self.record["folders"] != list(self._folders.values())
        vanished = self.reuse.checksum.vanished()
        return not all(
            any(set(names) <= set(Path(old).parts) for old in vanished.get(self.reuse.checksum(path), [path]))
            for path, names in self._folders.items()
        )

    @cached_property
    def _params(self) -> dict[str, Any]:
        return {name: value for name, value in self._declared("params").items() if value is not None}

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        return {name: [paths] if isinstance(paths, str) else paths for name, paths in self.inputs.items()}

    @cached_property
    def _sources(self) -> list["Step"]:
        makers = (self.reuse.maker(path) for paths in self._paths.values() for path in paths)
        return list(dict.fromkeys(filter(None, makers)))

    @cached_property
    def _varying_sources(self) -> list["Step"]:
        return [step for step in self._sources if step.varies or step._varying_sources]

    @property
    def _followed_records(self) -> list[str]:
        return [step.record_path for step in self._varying_sources]

    def _declared(self, part: str) -> dict[str, Any]:
        wildcards, declared = Wildcards(fromdict=self.wildcards), self.reuse.declared[self.rule, part]
        return {name: value(wildcards) if callable(value) else value for name, value in declared.items()}

    def _filled(self, paths: Any) -> Any:
        return (
            str(apply_wildcards(paths, self.wildcards))
            if isinstance(paths, str)
            else list(map(self._filled, paths))
        )


def _folders_that_count(paths: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A folder such as `period=late` gives a column, and files of one name go by their folders."""
    parents = [Path(path).parent.parts for path in paths]
    names_repeat = len({Path(path).name for path in paths}) < len(paths)
    shared = len(os.path.commonprefix(parents))  # noqa: RUF071 (these are tuples of names)
    for path, folders in zip(paths, parents, strict=True):
        names = [
            name for depth, name in enumerate(folders) if "=" in name or (names_repeat and depth >= shared)
        ]
        if names:
            yield path, names


def _hash(values: object) -> str:
    return hashlib.sha256(canonical(values).encode()).hexdigest()

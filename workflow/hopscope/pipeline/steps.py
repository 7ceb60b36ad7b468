"""One job's key, and whether its stored result is current.

A key is a hash of the job's parameters, which include a revision, of the users' files that it reads, and of
the keys of the jobs before it. A result is current if its record has that key, and any other job is due.
"""

import hashlib
import os
import re
import uuid
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import apply_wildcards
from snakemake.iocontainers import Wildcards

from hopscope.io.store import records
from hopscope.io.store.migration import Adopted
from hopscope.io.store.old_folders import link
from hopscope.io.store.written import Written, fingerprint, holds_something
from hopscope.pipeline import reasons
from hopscope.pipeline.plan import canonical

# Training may come out otherwise each time, so what follows from it is redone whenever it is.
_VARYING = ("embed",)
# Their large files may be deleted to free the disk, and come back only when a job needs them.
_DISPOSABLE = ("download", "extract", "walks")
_LOG, _BENCHMARK = rb"(?s)[\d-]{10} [\d:,]+ Started .*", rb"s\th:m:s\t.*\n.*\n"


@dataclass(frozen=True, eq=False)
class Step:
    """One job of a `Rule`, in a run that `Reuse` plans."""

    reuse: Any
    rule: Any
    wildcards: dict[str, str]

    @property
    def varies(self) -> bool:
        return self.rule.name in _VARYING

    @property
    def is_disposable(self) -> bool:
        return self.rule.name in _DISPOSABLE

    @cached_property
    def inputs(self) -> dict[str, Any]:
        return {name: self._filled(value) for name, value in self._evaluated(self.rule.given_inputs).items()}

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        return {name: [paths] if isinstance(paths, str) else paths for name, paths in self.inputs.items()}

    @cached_property
    def outputs(self) -> list[str]:
        return self._filled(self.rule.patterns)

    @cached_property
    def params(self) -> dict[str, Any]:
        return self.given_params()

    def given_params(self) -> dict[str, Any]:
        return self._evaluated(self.rule.given_params)

    @cached_property
    def stem(self) -> str:
        return self._filled(self.rule.stem)

    @property
    def log(self) -> str:
        return f"{self.reuse.results}/logs/{self.stem}.log"

    @property
    def record_path(self) -> str:
        return f"{self.reuse.results}/records/{self.stem}.json"

    @cached_property
    def record(self) -> dict[str, Any]:
        """The job's record as planning found it."""
        return records.load(self.record_path)

    @cached_property
    def written(self) -> Written:
        return Written(self.reuse.results, self.stem, self.reuse.spared)

    @cached_property
    def sources(self) -> list["Step"]:
        makers = (self.reuse.maker(path) for paths in self.paths.values() for path in paths)
        return list(dict.fromkeys(filter(None, makers)))

    @cached_property
    def varying_sources(self) -> list["Step"]:
        return [step for step in self.sources if step.varies or step.varying_sources]

    @cached_property
    def awaited(self) -> frozenset[str]:
        """The files of the user's own rules that it follows from. It has no key until they are written."""
        read = frozenset(path for paths in self.paths.values() for path in paths)
        made = read.intersection(self.reuse.given.made_by_users_rules)
        return made.union(*(step.awaited for step in self.sources))

    @cached_property
    def key(self) -> str:
        return self.in_folders(self.hashed(self.wildcards, self.params, lambda step: step.key))

    def hashed(self, wildcards: dict[str, str], params: dict[str, Any], key_of: Callable[[Any], str]) -> str:
        def identity(path: str, one_of_several: bool) -> object:
            maker = self.reuse.maker(path)
            return key_of(maker) if maker else self._identity(path, one_of_several)

        inputs = {
            name: [identity(path, len(paths) > 1) for path in paths]
            for name, paths in self.paths.items()
            if paths
        }
        return _hash([wildcards, {name: one for name, one in params.items() if one is not None}, inputs])

    def in_folders(self, key: str) -> str:
        return _hash([key, list(self.folders.values())]) if self.folders else key

    def named_anew(self) -> dict[str, str]:
        return self.reuse.plan.named_anew(self.wildcards)

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """For each of the user's files, the folders whose names are read as data."""
        found: dict[str, list[str]] = {}
        for paths in self.paths.values():
            found |= _folders_that_count([path for path in paths if self.reuse.maker(path) is None])
        return found

    @cached_property
    def current(self) -> bool:
        if self.requested:
            return False
        if self.adopted or self.touched:
            return True
        return (
            not self._missing
            and self.is_finished(self.record)
            and self.record["after"] == self._run_ids()
            and all(step.current and not step.adopted for step in self.varying_sources)
        )

    def is_finished(self, record: dict[str, Any]) -> bool:
        return "run" in record and record["key"] == self.key

    @cached_property
    def requested(self) -> bool:
        """Whether --forcerun or its kin asks for this job, or for one before it."""
        return self.reuse.is_forced(self.outputs) or any(step.requested for step in self.sources)

    @cached_property
    def adopted(self) -> Adopted | None:
        """The same job's result from an earlier release, unless this one has run it."""
        return None if self.record.get("key") == self.key else self.reuse.earlier.adopt(self)

    @property
    def touched(self) -> bool:
        return self.reuse.workflow.touch and "run" in self.record and not self._missing

    @cached_property
    def causes(self) -> list[str]:
        """Why the job is due: the changes that it began with, here or in the jobs before."""
        if self.requested:
            return ["it was forced on the command line"]
        if "run" not in self.record:
            return ["a job did not finish" if self.record else "a result has not been computed yet"]
        rekeyed = self.record["key"] != self.key
        sources = self.sources if rekeyed else self.varying_sources
        causes = [cause for step in sources if not step.current for cause in step.causes]
        if rekeyed:
            owner = self.wildcards.get("model") or self.wildcards.get("dataset", "")
            causes[:0] = [
                *reasons.changed_files(self.record["files"], self.planned["files"]),
                *reasons.changed_settings(
                    self.record["settings"], self.planned["settings"], owner, vaguely=not causes
                ),
            ]
        missing = [f"{path} is missing" for path in self._missing]
        return list(dict.fromkeys(causes or missing or ["a result that it reads was computed again"]))

    @cached_property
    def planned(self) -> dict[str, Any]:
        """The part of the job's record that is known before it runs."""
        files = {
            path: _hash([self._identity(path, len(paths) > 1), self.folders.get(path)])[:16]
            for paths in self.paths.values()
            for path in paths
            if self.reuse.maker(path) is None
        }
        return {"key": self.key, "settings": reasons.spelled_settings(self.params), "files": files}

    def briefing(self) -> str:
        """What the job needs to keep its record."""
        about = {"results": self.reuse.results, "stem": self.stem, "spared": sorted(self.reuse.spared)}
        after = [step.record_path for step in self.varying_sources]
        return canonical(about | {"planned": self.planned, "after": after, "inputs": self.inputs})

    def is_altered(self, output: str) -> bool:
        """Whether a file lies at `output` that is not the one this job wrote."""
        known = output in self.written and Path(output).is_file()
        return known and not self.written.is_unchanged(output, whole=False)

    def foreign_files(self) -> Iterator[str]:
        """What running the job would cost the user."""
        for path in dict.fromkeys([*self.outputs, *self.written.files()]):
            if not (self.written.may_replace(path) or self._is_torn(path)):
                yield path
        for path in (self.record_path, str(self.written.path)):
            if holds_something(path) and not records.load(path):
                yield path
        benchmark = f"{self.reuse.results}/benchmarks/{self.stem}.tsv"
        for path, layout in ((self.log, _LOG), (benchmark, _BENCHMARK)):
            if path in self.written or not Path(path).is_file():
                is_own = self.written.may_replace(path)
            else:
                is_own = bool(re.fullmatch(layout + b"|", Path(path).read_bytes()))
            if not is_own:
                yield path

    def take_as_current(self) -> None:
        """Give a result that was adopted or touched the record of a job that has run."""
        record = self.record
        if self.adopted:
            record = self.adopted.usage | {"run": uuid.uuid4().hex}
            for source, path in zip(self.adopted.files, map(Path, self.outputs), strict=True):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.unlink(missing_ok=True)
                self.written.note({str(path): fingerprint(source)})
                link(source, path)
        records.save(self.record_path, record | self.planned | {"after": self._run_ids()})

    @cached_property
    def _missing(self) -> list[str]:
        return [
            path for path in dict.fromkeys([*self.outputs, *self.written.files()]) if not Path(path).exists()
        ]

    def _is_torn(self, path: str) -> bool:
        """Whether it is the start of an npz file, as a loss of power may leave of a job."""
        if "claim" not in self.record or "run" in self.record or not path.endswith(".npz"):
            return False
        with Path(path).open("rb") as file:
            return file.read(2) == b"PK" and not zipfile.is_zipfile(file)

    def _run_ids(self) -> list[str | None]:
        return [records.load(step.record_path).get("run") for step in self.varying_sources]

    def _identity(self, path: str, one_of_several: bool) -> object:
        # A file may be moved or renamed, but its suffix says how it is read, and a name can be a basket.
        return [Path(path).name if one_of_several else Path(path).suffixes[-2:], self.reuse.checksum(path)]

    def _evaluated(self, given: dict[str, Any]) -> dict[str, Any]:
        wildcards = Wildcards(fromdict=self.wildcards)
        return {name: value(wildcards) if callable(value) else value for name, value in given.items()}

    def _filled(self, paths: Any) -> Any:
        if isinstance(paths, str):
            return str(apply_wildcards(paths, self.wildcards))
        return list(map(self._filled, paths))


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

"""A rule's directives, as both Snakemake and the planning read them."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from snakemake.io import local

from hopscope.io.sources import short_hash
from hopscope.pipeline.plan import WILDCARDS

LINKS = Path(".snakemake/hopscope")


@dataclass(eq=False)
class Rule:
    """`stem` names a job's log, benchmark and record. `name` stays the same under `use rule * as ...`.

    Paths are `local`, because they already hold a module's `prefix`, and the users' files must not get it.
    """

    reuse: Any
    name: str
    stem: str
    patterns: list[str] = field(default_factory=list)
    given_inputs: dict[str, Any] = field(default_factory=dict)
    given_params: dict[str, Any] = field(default_factory=dict)

    def inputs(self, **inputs: Any) -> Any:
        """Each input is a pattern, paths, or a function of the wildcards."""
        self.given_inputs = inputs
        return lambda wildcards: self.reuse.listed_inputs(self, dict(wildcards.items()))

    def outputs(self, **outputs: Any) -> dict[str, Any]:
        listed = ([paths] if isinstance(paths, str) else paths for paths in outputs.values())
        self.patterns = [str(path) for paths in listed for path in paths]
        return {name: local(paths) for name, paths in outputs.items()}

    def params(self, **params: Any) -> dict[str, Any]:
        """Each is a value or a function of the wildcards, and all are part of a job's key.

        Snakemake neither stores nor compares what a function of `input` gives.
        """
        self.given_params = params

        def step(wildcards: Any) -> Any:
            return self.reuse.planned_step(self, dict(wildcards.items()))

        def getter(name: str) -> Any:
            return lambda wildcards, input: step(wildcards).params[name]

        briefing = {"briefing": lambda wildcards, input: step(wildcards).briefing()}
        return {name: getter(name) for name in params} | briefing

    @property
    def log(self) -> str:
        return local(f"{self.reuse.results}/logs/{self.stem}.log")

    @property
    def benchmark(self) -> str:
        return local(f"{self.reuse.results}/benchmarks/{self.stem}.tsv")

    def wildcards_of(self, path: str) -> dict[str, str] | None:
        """Those of the job that writes `path`, if there is one."""
        matches = (expression.fullmatch(path) for expression in self._expressions)
        return next((found.groupdict() for found in matches if found), None)

    @cached_property
    def _expressions(self) -> list[re.Pattern[str]]:
        def group(found: re.Match[str]) -> str:
            return f"(?P<{found[1]}>{WILDCARDS[found[1]]})"

        return [re.compile(re.sub(r"\\{(\w+)\\}", group, re.escape(path))) for path in self.patterns]


def linked_scripts(folder: Path) -> Path:
    """A folder of links to the scripts, or Snakemake would rerun their jobs once an install touches them."""
    links = LINKS.absolute() / short_hash(str(folder))
    for script in folder.glob("*.py"):
        undated_link(links / script.name, script)
    return links


def undated_link(link: Path, target: Path) -> Path:
    """A symbolic link that is itself older than any result."""
    link.parent.mkdir(parents=True, exist_ok=True)
    if link.exists() and not link.is_symlink():  # as a copy of the working folder may leave it
        link.rmdir() if link.is_dir() else link.unlink()
    with suppress(FileExistsError):
        link.symlink_to(target)
    os.utime(link, (0, 0), follow_symlinks=False)
    return link

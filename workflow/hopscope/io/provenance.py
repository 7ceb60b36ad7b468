"""What a set of results was made from."""

import hashlib
import os
import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from hopscope.core.secrets import without_secrets

_PACKAGES = (
    *("hopscope", "numpy", "scipy", "pandas", "numba", "scikit-learn"),
    *("gensim", "pecanpy", "torch", "snakemake"),
)


@dataclass(frozen=True)
class Provenance:
    config: str  # YAML
    versions: dict[str, str]
    checksums: dict[str, str]  # SHA-256 by input file
    notes: Sequence[str] = ()  # what was left out of the input, or changed in it
    command: str = field(default_factory=lambda: without_secrets(os.environ.get("HOPSCOPE_COMMAND", "")))
    date: str = field(default_factory=lambda: f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC")


def provenance(
    files: Iterable[str | Path], *settings: Mapping[str, Any] | BaseModel, notes: Sequence[str] = ()
) -> Provenance:
    """The provenance of the files read and the settings in effect. A later setting replaces an earlier."""
    values: dict[str, Any] = {}
    for part in settings:
        values |= to_jsonable_python(part, fallback=repr)
    config = yaml.safe_dump(without_secrets(values), allow_unicode=True, sort_keys=False)
    return Provenance(config, installed_versions(), checksums(files), tuple(notes))


def installed_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for package in _PACKAGES:
        try:
            versions[package] = version(package)
        except PackageNotFoundError:  # a job's conda environment runs hopscope from its source
            versions[package] = "from source"
    return versions


def checksums(paths: Iterable[str | Path]) -> dict[str, str]:
    found = {}
    for path in paths:
        with Path(path).open("rb") as file:
            # A file that comes with a library goes by its package, since reports are passed on.
            found[str(path).rpartition("site-packages/")[2]] = hashlib.file_digest(file, "sha256").hexdigest()
    return found

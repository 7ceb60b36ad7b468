"""Hashes of the code and the files behind a rule. As its parameters, they rerun it when those change."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[2]
_GLIMPSE_BYTES = 2**16
_IMPORT = re.compile(
    r"^\s*(?:from (hopscope[\w.]*) import (\([^)]*\)|.*)|import (hopscope[\w.]*))", re.MULTILINE
)


@cache
def fingerprint(script: Path, *modules: str) -> str:
    """Hash `script`, the named `modules`, all that they import from hopscope, and their templates."""
    pending, files = [script, *filter(None, map(_module_file, modules))], set()
    while pending:
        file = pending.pop()
        if file not in files:
            files.add(file)
            pending += _dependencies(file)
    return hashlib.sha256("".join(sorted(map(_digest, files))).encode()).hexdigest()[:16]


def glimpse(paths: Iterable[str]) -> str:
    """Hash each file's size and both ends. Snakemake overlooks an input that is swapped for an older file."""
    digest = hashlib.sha256()
    for path in map(Path, paths):
        with path.open("rb") as file:
            size = path.stat().st_size
            digest.update(b"%d %b" % (size, file.read(_GLIMPSE_BYTES)))
            file.seek(max(0, size - _GLIMPSE_BYTES))
            digest.update(file.read())
    return digest.hexdigest()[:16]


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()


@cache
def _dependencies(file: Path) -> list[Path]:
    if file.suffix != ".py":
        return []
    source, names = file.read_text(encoding="utf-8"), []
    for package, imported, module in _IMPORT.findall(source):
        names += [package or module, *(f"{package}.{name}" for name in re.findall(r"\w+", imported))]
    templates = (file.parent / "templates").rglob("*.*") if "jinja2" in source else ()
    return [*filter(None, map(_module_file, names)), *templates]


def _module_file(name: str) -> Path | None:
    file = _ROOT.joinpath(*name.split(".")).with_suffix(".py")
    return file if file.is_file() else None

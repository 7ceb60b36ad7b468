"""Which files of a results folder hopscope wrote, and whether they are still as written. It loads no numpy.

Each job keeps the fingerprints of its files in `fingerprints/`, since users may delete its record.
"""

import hashlib
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from hopscope.core.errors import InputError
from hopscope.io.store import records

FOLDER = "fingerprints"
LISTING = ".files.hopscope"  # what a job wrote into a folder
INHERITED = "inherited"  # the files that no job of this folder has written yet, but that any may replace
_TAIL_BYTES = 2**16
_writers: list["Written"] = []


def fingerprint(path: str | Path, *, whole: bool = True) -> str:
    """A file's size and a hash of its end, then one of it all. An npz ends with its arrays' checksums."""
    with Path(path).open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _TAIL_BYTES))
        found = f"{size}:{hashlib.sha256(file.read()).hexdigest()[:16]}"
        if not whole or size <= _TAIL_BYTES or Path(path).suffix == ".npz":
            return found
        file.seek(0)
        return f"{found}:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"


def holds_something(path: str | Path) -> bool:
    """An empty file, as `mktemp` or a loss of power leaves one, has nothing to lose."""
    path = Path(path)
    return path.is_symlink() or (path.exists() and not (path.is_file() and path.stat().st_size == 0))


class Written:
    """The files of the job `stem`. The config reads those that are `spared`, which it never replaces."""

    def __init__(self, results: str | Path, stem: str, spared: Collection[str] = ()) -> None:
        self.results, self.path = Path(results), Path(results, FOLDER, f"{stem}.json")
        self._spared = spared
        self._placed: set[str] = set()

    @cached_property
    def _prints(self) -> dict[str, str]:
        return records.load(self.path).get("files", {})

    def __contains__(self, path: str | Path) -> bool:
        return self._name(path) in self._prints

    def files(self) -> list[str]:
        return [str(self.results / name) for name in self._prints if not name.startswith("logs/")]

    def is_unchanged(self, path: str | Path, *, whole: bool = True) -> bool:
        if not (path in self and Path(path).is_file()):
            return False
        known = self._prints[self._name(path)]
        found = fingerprint(path, whole=whole and known.count(":") > 1)
        return found == known or known.startswith(f"{found}:")

    def may_replace(self, path: str | Path) -> bool:
        if not holds_something(path):
            return True
        is_own = self.is_unchanged(path) or Written(self.results, INHERITED).is_unchanged(path)
        return is_own and os.path.realpath(path) not in self._spared

    def note(self, prints: dict[str, str]) -> None:
        """Take files for this job's own, by their paths and fingerprints."""
        named = {self._name(path): value for path, value in prints.items()}
        self._placed |= named.keys()
        self._prints.update(named)
        self._save()

    def forget(self, paths: Iterable[str], *, remove: bool = False) -> None:
        for path in paths:
            if remove and self.is_unchanged(path) and self.may_replace(path):
                Path(path).unlink()
            self._prints.pop(self._name(path), None)
        self._save()

    def remove_all(self) -> None:
        folders = {Path(path).parent for path in self.files()}
        self.forget(self.files(), remove=True)
        for folder in folders:
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()

    @contextmanager
    def replacing(self) -> Iterator[None]:
        """Note each file that the block places. If it succeeds, remove the earlier ones that it did not."""
        _writers.append(self)
        try:
            yield
        finally:
            _writers.remove(self)
        placed = (name for name in self._placed if (self.results / name).exists())
        self.forget(set(self.files()) - {str(self.results / name) for name in placed}, remove=True)

    def _name(self, path: str | Path) -> str:
        return os.path.relpath(path, self.results)

    def _save(self) -> None:
        records.save(self.path, {"files": self._prints})


def place(partial: Path, path: Path) -> None:
    """Move a finished file to its path. A job notes it first, so that a kill leaves no unknown file."""
    for written in _writers:
        if not written.may_replace(path):
            raise InputError(refusal([str(path)]))
        written.note({str(path): fingerprint(partial)})
    partial.replace(path)


def note_placed(paths: Iterable[Path]) -> None:
    """Note files that a job put in their place by other means."""
    for written in _writers:
        written.note({str(path): fingerprint(path) for path in paths})


def gathered_tables(results: Path) -> dict[str, Path]:
    """The tables of all datasets, by their stem, without any that a user keeps among them."""
    paths = list(map(Path, Written(results, "summarise").files())) or results.glob("*.parquet")
    return {path.stem: path for path in paths if path.exists()}


def refusal(paths: list[str]) -> str:
    return (
        "The run would replace what hopscope did not write, what was changed since, or what the config "
        "reads. Move these files, or set `results` to another folder:\n" + "\n".join(paths)
    )

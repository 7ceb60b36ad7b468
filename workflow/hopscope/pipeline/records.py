"""What each job's result was made from, kept in the results folder so that it survives a copy or a move."""

import hashlib
import json
import os
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

_TAIL_BYTES = 2**16


def load(path: str | Path) -> dict[str, Any]:
    """The record at `path`, which is empty where there is none."""
    try:
        return json.loads(Path(path).read_bytes())
    except (FileNotFoundError, json.JSONDecodeError):  # a machine that lost power may leave half a record
        return {}


def save(path: str | Path, record: dict[str, Any]) -> None:
    """Write a record whole or not at all."""
    partial = Path(path).with_name(f".{uuid.uuid4().hex}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        partial.write_text(json.dumps(record), encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def run_ids(paths: list[str]) -> list[str | None]:
    return [load(path).get("run") for path in paths]


def fingerprints(outputs: Iterable[str], record_path: str) -> dict[str, str]:
    """What tells each stored file from any other, by the file's path as seen from its record."""
    return {seen_from(record_path, path): fingerprint(path) for path in outputs if Path(path).is_file()}


def seen_from(record_path: str, path: str) -> str:
    return os.path.relpath(path, Path(record_path).parent)


def fingerprint(path: str) -> str:
    """A file's size and a hash of its end, where an npz keeps the checksums of all its arrays."""
    with Path(path).open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _TAIL_BYTES))
        return f"{size}:{hashlib.sha256(file.read()).hexdigest()[:16]}"


class Checksums:
    """The SHA-256 of users' files. A file is read again only when its size, times or inode have changed."""

    def __init__(self, store: str) -> None:
        self._store, self._known = store, load(store)

    def __call__(self, path: str) -> str:
        status = Path(path).stat()
        state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
        if self._known.get(path, [None])[0] != state:
            with Path(path).open("rb") as file:
                self._known[path] = [state, hashlib.file_digest(file, "sha256").hexdigest()]
        return self._known[path][1]

    def vanished(self) -> dict[str, list[str]]:
        """The paths that earlier runs read and that are gone, by the checksum that each had."""
        paths: dict[str, list[str]] = {}
        for path, (_, checksum) in self._known.items():
            if not Path(path).exists():
                paths.setdefault(checksum, []).append(path)
        return paths

    def save(self) -> None:
        save(self._store, self._known)

"""Versioned npz and parquet files that appear whole or not at all."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from hopscope.io.store.owned import owned_files, record_path
from hopscope.io.store.version import FORMAT_VERSION, check_version
from hopscope.io.store.written import LISTING, note_placed, place


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and move it to `path` once the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield partial
        place(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def save_listing(path: str | Path, kind: str) -> None:
    """List the files of `kind` in a folder. A rule's output is that list, as Snakemake empties a folder."""
    folder = Path(path).parent
    names = sorted(owned_files(folder, kind))
    note_placed([record_path(folder, kind), *(folder / name for name in names)])
    save_record(path, {"files": names})


def files_in(paths: Iterable[str]) -> list[Path]:
    """Members of an archive arrive as their list."""
    return [
        path.with_name(name)
        for path in map(Path, paths)
        for name in (load_record(path)["files"] if path.name == LISTING else [path.name])
    ]


def save_arrays(path: str | Path, **arrays: Any) -> None:
    with whole_file(path) as partial, partial.open("wb") as file:
        np.savez(file, allow_pickle=False, format_version=FORMAT_VERSION, **arrays)


def load_arrays(path: str | Path) -> dict[str, np.ndarray]:
    with np.load(path, allow_pickle=False) as stored:
        check_version(int(stored["format_version"]), path)
        return {name: stored[name] for name in stored.files if name != "format_version"}


def save_table(path: str | Path, table: pd.DataFrame) -> None:
    table = table.copy(deep=False)
    table.attrs = {"format_version": FORMAT_VERSION}
    with whole_file(path) as partial:
        table.to_parquet(partial, index=False)


def load_table(path: str | Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    check_version(table.attrs.pop("format_version", FORMAT_VERSION), path)
    return table


def save_record(path: str | Path, record: dict[str, Any]) -> None:
    save_text(path, json.dumps({"format_version": FORMAT_VERSION, **record}, indent=1, ensure_ascii=False))


def load_record(path: str | Path) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(Path(path).read_text(encoding="utf-8"))
    check_version(record.pop("format_version"), path)
    return record


def save_text(path: str | Path, text: str) -> None:
    with whole_file(path) as partial:
        partial.write_text(text, encoding="utf-8")

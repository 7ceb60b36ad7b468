"""Versioned npz and parquet files that appear whole or not at all."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from hopscope.io.store.version import FORMAT_VERSION, check_version


@contextmanager
def whole_file(path: str | Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, and move it to `path` once the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.stem}.{os.getpid()}.partial{path.suffix}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: str | Path) -> Iterator[Path]:
    """Yield an empty temporary folder, and move it to `path` once the block succeeds."""
    with TemporaryDirectory(dir=Path(path).parent, prefix=".partial") as parent:
        partial = Path(parent, "folder")
        partial.mkdir()
        yield partial
        partial.rename(path)


def files_in(paths: Iterable[str]) -> list[Path]:
    """Members of an archive arrive as their folder, in which Snakemake keeps a hidden file of its own."""
    listings = (sorted(path.glob("[!.]*")) if path.is_dir() else [path] for path in map(Path, paths))
    return [file for listing in listings for file in listing]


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

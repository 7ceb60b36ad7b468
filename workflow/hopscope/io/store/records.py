"""The small JSON files in which a results folder describes itself. It loads no numpy."""

import json
import uuid
from pathlib import Path
from typing import Any

from hopscope.io.store.version import FORMAT_VERSION


def read_json(path: str | Path) -> dict[str, Any]:
    try:
        found = json.loads(Path(path).read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}


def load(path: str | Path) -> dict[str, Any]:
    """The record at `path`, which is empty where there is none."""
    found = read_json(path)
    return found if "format_version" in found else {}


def save(path: str | Path, record: dict[str, Any]) -> None:
    """Write a record whole or not at all."""
    partial = Path(path).with_name(f".{uuid.uuid4().hex}.partial")
    partial.parent.mkdir(parents=True, exist_ok=True)
    try:
        partial.write_text(json.dumps({"format_version": FORMAT_VERSION} | record), encoding="utf-8")
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)

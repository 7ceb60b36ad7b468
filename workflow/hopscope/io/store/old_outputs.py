"""Exports and pages of release 0.3, which kept no checksums."""

import json
from pathlib import Path

_RECORD_KEYS = {"format_version", "query", "distance", "prior", "dimensions", "recipe", "steps"}
_TABLES = ("items.parquet", "queries.parquet", "unoffered.parquet", "top.parquet")
_COPYING = 2  # seconds by which a copy of the folder may have reordered its files


def old_export_files(folder: Path) -> list[Path]:
    """That release wrote query.json last, so a file that is newer is the user's."""
    path = folder / "query.json"
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return []
    if not (isinstance(record, dict) and record.keys() >= _RECORD_KEYS and record["format_version"] == 3):
        return []
    files = [folder / name for name in (path.name, *_TABLES, *(["index.faiss"] if record["recipe"] else []))]
    latest = path.stat().st_mtime + _COPYING
    return [file for file in files if file.is_file() and file.stat().st_mtime <= latest]


def is_old_page(content: bytes) -> bool:
    return b'<p class="kicker">hopscope report</p>' in content and content.endswith(b"</html>\n")

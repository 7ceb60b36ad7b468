"""The files that a path, a folder or a glob stands for. The config is checked with it, so it stays light."""

import glob
import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote

# Spark's markers and checksums, hidden files, Excel's locks, and what comes with a download.
_NO_DATA = re.compile(
    r"(?i)\.|~\$|_(success|started_|committed_|temporary$|(common_)?metadata$|spark_metadata$|_macosx$)"
    r"|(readme|licen[sc]e)(\.(md|txt|rst|html))?$|(thumbs\.db|desktop\.ini)$"
)


def matching_files(path: str) -> list[str]:
    """The file at `path`, the files of that folder, or else the files that match it as a glob, sorted."""
    expanded = Path(path).expanduser() if path.startswith("~/") else Path(path)
    if expanded.is_file():
        return [str(expanded)]
    if expanded.is_dir():
        return files_in_folder(expanded)
    found = glob.glob(str(expanded), recursive=True)  # noqa: PTH207 (Path.glob refuses absolute patterns)
    return sorted(name for name in found if Path(name).is_file())


def files_in_folder(folder: Path) -> list[str]:
    """The files of data at any depth, sorted. Spark leaves empty parts."""
    return sorted(
        str(path)
        for path in folder.rglob("*")
        if not any(map(_NO_DATA.match, path.relative_to(folder).parts))
        and path.is_file()
        and path.stat().st_size
    )


def short_names(files: Sequence[str | Path]) -> list[str]:
    """Each file's stem, or as much of its path as tells it from the others."""
    paths = [Path(file) for file in files]
    for names in ([path.stem for path in paths], [path.name for path in paths]):
        if len(set(names)) == len(files):
            return names
    return list(map(str, files))


def files_name(files: Sequence[str | Path]) -> str:
    """What messages call the files of one table."""
    return str(files[0]) + (f" and {len(files) - 1:,} more" if len(files) > 1 else "")


def partition_values(path: Path) -> dict[str, str]:
    """The columns that Spark and Arrow keep in the names of a file's folders, such as `user=17`."""
    pairs = (unquote(folder).split("=", 1) for folder in path.parent.parts if "=" in folder)
    return {name: value.replace("__HIVE_DEFAULT_PARTITION__", "") for name, value in pairs}


def is_header_file(path: str | Path) -> bool:
    return re.fullmatch(r"(.*[_.-])?header\.(csv|tsv|txt)", Path(path).name.lower()) is not None


def is_one_table(path: str | Path) -> bool:
    """Whether the path is a folder of parts, as Spark, Dask, Arrow and Neo4j write them."""
    files = files_in_folder(Path(path)) if Path(path).is_dir() else [str(path)]
    are_parts = all(Path(file).name.startswith("part") for file in files) or any(map(is_header_file, files))
    return Path(path).is_dir() and are_parts

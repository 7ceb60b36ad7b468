"""What a results folder of format 1 to 3 holds, and which of its files are hopscope's."""

import os
import re
import shutil
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from hopscope.io.store import records
from hopscope.io.store.owned import adopt_files, record_path
from hopscope.io.store.written import INHERITED, Written, fingerprint

_WORKING = (
    "datasets|embeddings|walks|splits|downloads|extracted|outcomes|scores|retrieval|diversity|classifying"
)
_FOLDERS = f"{_WORKING}|records|logs|benchmarks|tables|figures|summary_figures|exports|split_exports|serving"
_GATHERED = (
    "verdicts|standings|notes|scores|networks|summary|comparisons|grid|funnel|attraction|nodes|nearest"
    "|node_summary|decoders|cost|leaderboard|classification(_differences)?"
    "|retrieval(_(differences|queries|setup|slices))?|diversity(_(agreement|conclusions|contexts|effects"
    "|embeddings|findings|group_effects|levels|omitted|sessions|trust))?"
)
_TABLES = "table[12]|grid|funnel|verdicts|cost|leaderboard|reading|recommending|diversity|classifying"
# Each name that those releases gave a result, with the job that now answers for it. In a folder that users
# write to as well, it also has the kind that `owned_folder` knows it by.
_NAMES = (
    (rf"({_GATHERED})\.parquet", "summarise", None),
    (r"report\.html", "report", None),
    (rf"tables/({_TABLES})\.(csv|md|tex|txt)", "tables", None),
    (r"figures/([^/]+)/theorem\.(svg|pdf|png)", r"datasets/\1/theorem", None),
    (r"figures/[^/]+/(attraction(_[a-z]+)?|grid)\.(svg|pdf|png)", "figures", None),
    (r"summary_figures/(cost|ranks-[a-z]+)\.(svg|pdf|png)", "figures", "figures"),
    (r"exports/([^/]+)/(network\.csv|.+\.(cosine|dot|euclidean)\.emb)", r"datasets/\1/export", "vectors"),
    (
        r"serving/([^/]+)/((items|queries|unoffered)\.parquet|query\.json|README\.txt)",
        r"datasets/\1/export_pick",
        "export",
    ),
    (r"split_exports/([^/]+)/(train|given|test)\.csv", r"splits/\1.export", "split"),
    (r"extracted/(\w{10})/\d{5}-.*", r"extracted/\1", "members"),
    (rf"({_WORKING})/.*\.(npz|parquet|json)|walks/.*\.npy|downloads/\w{{10}}/.*", INHERITED, None),
)


def format_of(path: Path) -> int | None:
    """The version that an npz file carries."""
    import numpy as np

    try:
        with np.load(path) as stored:
            return int(stored["format_version"])
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        return None


def is_old(results: Path) -> bool:
    return any(format_of(path) in (1, 2, 3) for path in results.glob("datasets/*/*.npz"))


def link_all(results: Path, copy: Path) -> None:
    for path in [
        *(results / name for name in (*_FOLDERS.split("|"), "report.html")),
        *results.glob("*.parquet"),
    ]:
        if path.is_dir():
            # Snakemake writes a benchmark in place, which would change a link too.
            copy_file = shutil.copy2 if path.name == "benchmarks" else link
            shutil.copytree(path, copy / path.name, symlinks=True, copy_function=copy_file)
        elif path.exists():
            link(path, copy / path.name)


def link(source: str | Path, target: str | Path) -> None:
    """Give a file a second name, which takes no space, or else copy it."""
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def is_as_made(folder: Path, stem: str, file: Path) -> bool:
    """Whether a file is what its record says. Records of format 2 do not say."""
    record = folder / "records" / f"{stem}.json"
    made = records.read_json(record).get("made", {}).get(os.path.relpath(file, record.parent))
    return made in (None, fingerprint(file, whole=False))


def hand_over(results: Path, aside: Path) -> None:
    """Note hopscope's own files as written, and remove the old records, which remain `aside`."""
    made: dict[str, str] = {}
    for path in aside.glob("records/**/*.json"):
        record = records.read_json(path)
        made |= {os.path.normpath(path.parent / name): one for name, one in record.get("made", {}).items()}
        if "key" in record or path.relative_to(aside / "records").name in ("checksums.json", "format1.json"):
            (results / path.relative_to(aside)).unlink(missing_ok=True)
    for (stem, kind), files in _own_files(aside, made).items():
        paths = [results / file.relative_to(aside) for file in files]
        prints = {
            str(path): fingerprint(file, whole=stem != INHERITED)
            for path, file in zip(paths, files, strict=True)
        }
        if kind:
            (paths[0].parent / ".snakemake_timestamp").unlink(missing_ok=True)
            adopt_files(paths[0].parent, kind, [path.name for path in paths])
            listing = record_path(paths[0].parent, kind)
            prints[str(listing)] = fingerprint(listing)
        Written(results, stem).note(prints)


def _own_files(folder: Path, made: dict[str, str]) -> dict[tuple[str, str | None], list[Path]]:
    """By job and kind. A file counts by its fingerprint where its job kept any, and else by its name."""
    found = defaultdict(list)
    for file, stem, kind in _named_files(folder):
        if os.path.normpath(file) in made:
            is_own = made[os.path.normpath(file)] == fingerprint(file, whole=False)
        elif kind:
            is_own = (file.parent / ".snakemake_timestamp").exists()
        elif (
            file.suffix in (".npz", ".parquet", ".json") and "downloads" not in file.relative_to(folder).parts
        ):
            is_own = _is_stamped(file)
        else:
            record = records.read_json(folder / "records" / f"{stem}.json")
            is_own = stem == INHERITED or ("made" not in record and _is_stamped(folder / "scores.parquet"))
        if is_own:
            found[stem, kind].append(file)
    return found


def _named_files(folder: Path) -> Iterator[tuple[Path, str, str | None]]:
    for file in filter(Path.is_file, folder.rglob("*")):
        for pattern, stem, kind in _NAMES:
            if match := re.fullmatch(pattern, file.relative_to(folder).as_posix()):
                yield file, match.expand(stem), kind
                break


def _is_stamped(file: Path) -> bool:
    if file.suffix != ".parquet":
        return bool(format_of(file) if file.suffix == ".npz" else records.load(file))
    import pyarrow.parquet as pq

    try:
        return "format_version" in str(pq.read_schema(file).metadata)
    except (OSError, ValueError):
        return False

"""What each job asks a cluster for: an estimate from its input's size, doubled on every retry."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from hopscope.io.store import records
from hopscope.io.store.written import LISTING
from hopscope.models.base import Cost

_START = Cost(megabytes=500, seconds=120)  # Python, the libraries, and compiling kernels the first time
_COMPRESSED = {".gz", ".bz2", ".xz", ".zst", ".zip", ".parquet", ".xlsx", ".mat"}
_PARALLEL_FROM_NODES = 10_000
_MOST_THREADS = 8


class Size(NamedTuple):
    nodes: int
    edges: int


def megabytes(cost: Cost, attempt: int) -> int:
    return math.ceil(_START.megabytes + cost.megabytes) * 2 ** (attempt - 1)


def minutes(cost: Cost, attempt: int) -> int:
    return math.ceil((_START.seconds + cost.seconds) / 60) * 2 ** (attempt - 1)


def network_size(record_path: str) -> Size:
    """As an earlier job noted it. Snakemake asks again once that job has run."""
    record = records.load(record_path)
    return Size(record.get("nodes", 1), record.get("edges", 1))


def input_megabytes(paths: Iterable[str]) -> float:
    """Roughly, after decompression."""
    files = [
        file
        for path in map(Path, paths)
        for file in (path.parent.glob("*") if path.name == LISTING else [path])
    ]
    return sum(f.stat().st_size * (6 if f.suffix in _COMPRESSED else 1) for f in files if f.is_file()) / 1e6


def threads_for(size: Size) -> int:
    return 1 if size.nodes < _PARALLEL_FROM_NODES else _MOST_THREADS


def loading(paths: Iterable[str]) -> Cost:
    size = input_megabytes(paths)
    # Past the first gigabytes, files are long for their text, which is not kept.
    return Cost(megabytes=200 + 8 * min(size, 1000) + size, seconds=size)


def counting(pair_occurrences: int) -> Cost:
    """Small data repeats few of its pairs, and large data most."""
    stored = min(pair_occurrences, 8e7 + 0.05 * pair_occurrences)
    return Cost(megabytes=200 + 4e-5 * stored, seconds=1e-7 * pair_occurrences)


def pair_classes(size: Size, targets: int) -> Cost:
    working = 1.3e-3 * size.nodes * threads_for(size)
    return Cost(
        megabytes=200 + 1.05e-6 * targets * size.nodes + working + 1.5e-4 * size.edges,
        seconds=60 + targets * (1e-7 * size.nodes + 1e-8 * size.edges),
    )


def summarising(targets_times_candidates: int) -> Cost:
    return Cost(megabytes=300 + 5e-3 * targets_times_candidates, seconds=60 + 1e-4 * targets_times_candidates)


def exporting(size: Size, models: int) -> Cost:
    return Cost(
        megabytes=200 + 2e-3 * size.nodes + 2e-4 * size.edges,
        seconds=1e-5 * size.edges + 3e-4 * size.nodes * models,
    )

"""What training each model took, from what its jobs noted of themselves."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from hopscope.io.store import records


class Used(NamedTuple):
    """What one job took."""

    cpu_seconds: float
    peak_megabytes: float
    estimated: bool


def cost_table(results: Path, trainings: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    """A row for each dataset and model. Each training has its `dataset`, `model`, `seed` and `jobs`.

    `jobs` are the stems of its embedding and its walks. A model pays in full for walks that it shares with
    another model, and once for those that its own grid points share.
    """
    rows = []
    jobs = pd.DataFrame(trainings, columns=["dataset", "model", "seed", "jobs"])
    for (dataset, model), own in jobs.groupby(["dataset", "model"], sort=False):
        used = [_used(results, stem) for stem in own["jobs"].explode().unique()]
        if None not in used:
            seconds, megabytes, estimated = zip(*filter(None, used), strict=True)
            rows.append(
                (dataset, model, sum(seconds) / own["seed"].nunique(), max(megabytes), any(estimated))
            )
    return pd.DataFrame(rows, columns=["dataset", "model", *Used._fields])


def _used(results: Path, stem: str) -> Used | None:
    record = records.load(results / "records" / f"{stem}.json")
    if "cpu_seconds" not in record:
        return None
    return Used(record["cpu_seconds"], record["peak_megabytes"], record.get("estimated", False))

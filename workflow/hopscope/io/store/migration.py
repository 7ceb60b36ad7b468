"""Taking over a results folder of format 1 to 3. Unless there is one, it loads no numpy.

The folder is first linked aside, whole. Its training is then adopted from there by each job that would
have had the same key under the old defaults, now or in any later run. The rest is computed again.
"""

import csv
import hashlib
import os
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from hopscope.core.errors import InputError
from hopscope.core.settings import other_defaults
from hopscope.io.store import old_folders, records
from hopscope.io.store.old_defaults import defaults_by_type, missing_lines
from hopscope.io.store.written import FOLDER
from hopscope.models import registry
from hopscope.models.base import Training

ASIDE, LINES = "before-0.4", "old_defaults.yaml"
_ADOPTED = ("download", "labels", "interactions", "split", "baskets", "network", "walks", "embed")
_MEGABYTES_PER_MEBIBYTE = 1.048576


class Adopted(NamedTuple):
    files: list[Path]  # one for each output
    usage: dict[str, Any]


class EarlierResults:
    """`network_of` builds a dataset's network, and gives None if it cannot."""

    def __init__(self, config: Any, network_of: Callable[[str], Any]) -> None:
        self._config, self._network_of = config, cache(network_of)
        self._results = Path(config.options.results)
        self.is_pending = not records.load(self._results / FOLDER / "inputs.json") and old_folders.is_old(
            self._results
        )
        self._keys: dict[Any, str] = {}

    def keep(self, *, only_say: bool) -> str:
        """Link the folder aside, hand its files to the jobs, and say so. After a kill it can start again."""
        aside, lines = self._results / ASIDE, self._lines()
        if aside.exists() and not (aside / LINES).exists():
            raise InputError(f"The earlier results are to be kept in {aside}, which exists. Move it.")
        if not (only_say or aside.exists()):
            with TemporaryDirectory(dir=self._results, prefix=".partial") as scratch:
                (copy := Path(scratch, ASIDE)).mkdir()
                old_folders.link_all(self._results, copy)
                (copy / LINES).write_text(lines, encoding="utf-8")
                copy.rename(aside)
        if not only_say:
            old_folders.hand_over(self._results, aside)
        back = f" Defaults have changed, and these config lines bring them back without training:\n{lines}"
        return f"The results of the earlier release are kept whole in {aside}/.{back if lines else ''}"

    def adopt(self, step: Any) -> Adopted | None:
        """The earlier result of a job, if it was made from the same settings and files."""
        if step.rule.name not in _ADOPTED or step.varying_sources or not self._folder:
            return None
        files, stem = self._places(step)
        record = self._record(stem)
        if not all(file.is_file() for file in files):
            return None
        if "key" in record:
            is_same = "run" in record and record["key"] == self._key(step)
            is_same = is_same and all(old_folders.is_as_made(self._folder, stem, file) for file in files)
        else:  # a download is named by its address and checksum
            is_same = step.rule.name == "download" or self._is_from_format_1(step, files[0])
        return Adopted(files, self._usage(stem)) if is_same else None

    @cached_property
    def _folder(self) -> Any:
        """Where the earlier files lie, if there are any. A dry run finds them in their first place."""
        if (self._results / ASIDE / LINES).exists():
            return self._results / ASIDE
        return self._results if self.is_pending else None

    @cached_property
    def _defaults(self) -> dict[type, dict[str, Any]]:
        return defaults_by_type(self._config)

    def _lines(self) -> str:
        lines = missing_lines(self._config)
        return yaml.safe_dump(lines, default_flow_style=None, allow_unicode=True, width=100) if lines else ""

    def _places(self, step: Any) -> tuple[list[Path], str]:
        with other_defaults(self._defaults):
            names = step.named_anew()
        outputs = (os.path.relpath(path.format(**names), self._results) for path in step.rule.patterns)
        return [self._folder / path for path in outputs], step.rule.stem.format(**names)

    def _record(self, stem: str) -> dict[str, Any]:
        return records.read_json(self._folder / "records" / f"{stem}.json")

    def _key(self, step: Any) -> str:
        """The key that the earlier release gave to a job with these settings and files."""
        if step not in self._keys:
            sources = {source: self._key(source) for source in step.sources}
            with other_defaults(self._defaults):
                plain = step.hashed(step.named_anew(), step.given_params(), sources.__getitem__)
            record = self._record(self._places(step)[1])
            # In format 2, the folders that are read as data were no part of a key.
            read = records.read_json(self._folder / "records" / "checksums.json")
            same_folders = record.get("folders") == list(step.folders.values()) or (
                "folders" not in record and step.folders.keys() <= read.keys()
            )
            self._keys[step] = (
                plain if record.get("key") == plain and same_folders else step.in_folders(plain)
            )
        return self._keys[step]

    def _usage(self, stem: str) -> dict[str, Any]:
        """What the job took. Before format 3, only Snakemake's benchmark sampled that."""
        if "cpu_seconds" in (record := self._record(stem)):
            return {name: record[name] for name in ("cpu_seconds", "peak_megabytes")}
        try:
            lines = (self._folder / "benchmarks" / f"{stem}.tsv").read_text(encoding="utf-8").splitlines()
            row = next(csv.DictReader(lines, delimiter="\t"))
            megabytes = float(row["max_rss"]) * _MEGABYTES_PER_MEBIBYTE
            return {"cpu_seconds": float(row["s"]), "peak_megabytes": megabytes, "estimated": True}
        except (OSError, ValueError, KeyError, StopIteration):
            return {}

    def _is_from_format_1(self, step: Any, file: Path) -> bool:
        """Without records, an embedding must be known to come from the same method and network."""
        if step.rule.name != "embed" or old_folders.format_of(file) != 1:
            return False
        import numpy as np

        from hopscope.io.store.files import load_table
        from hopscope.io.store.networks import load_network

        dataset, model = step.wildcards["dataset"], self._config.models[step.wildcards["model"]]
        params = model.points[step.wildcards["point"]].params
        names = (f"datasets/{dataset}/network.npz", "networks.parquet", "scores.parquet")
        stored, listed, scores = (self._folder / name for name in names)
        # A file of vectors is only read, not trained.
        if (
            params.revision != 1
            or "vectors" in params.needs
            or not all(map(Path.exists, (stored, listed, scores)))
        ):
            return False
        before, network, report = (
            load_network(stored),
            self._network_of(dataset),
            self._folder / "report.html",
        )
        sizes = load_table(listed).query("order == 'S'")[["dataset", "nodes", "edges"]].to_numpy().tolist()
        methods = dict(load_table(scores)[["embedding", "method"]].to_numpy())
        page = report.read_text(encoding="utf-8") if report.exists() else ""
        return (
            methods.get(file.relative_to(self._folder).as_posix()) == model.method
            and [dataset, len(before.ids), before.adjacency.nnz // 2] in sizes
            and network is not None
            and _digest(before) == _digest(network)
            and all(step.reuse.checksum(path) in page for path in step.inputs["files"])
            and not lacks_a_factor(model.method, params, network, np.load(file)["vectors"])
        )


def lacks_a_factor(method: str, params: Any, network: Any, stored: Any) -> bool:
    """Format 1's factorisations could miss copies of a repeated value, and keep lesser ones instead."""
    if method not in ("svd", "spectral", "deepwalk_mf"):
        return False
    right = registry.embed(method, Training(network, 0), params).vectors
    found, expected = (
        (vectors * (network.adjacency @ vectors if method == "spectral" else vectors)).sum(
            axis=0, dtype=float
        )
        for vectors in (stored, right)
    )
    return bool((found < expected - 0.01 * abs(expected) - 1e-5 * abs(expected).max()).any())


def _digest(network: Any) -> str:
    """A hash of a network. Weights are rounded, since another machine's logarithm may differ by a bit."""
    from hopscope.core.ids import without_float_spelling  # format 1 kept the 7.0 that is now read as 7

    ids = "\n".join(map(without_float_spelling, network.ids))
    matrix, digest = network.adjacency, hashlib.sha256(ids.encode())
    for part in (matrix.indptr.astype("i8"), matrix.indices.astype("i4"), matrix.data.astype("f4")):
        digest.update(part)
    return digest.hexdigest()

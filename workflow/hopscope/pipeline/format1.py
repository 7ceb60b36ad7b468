"""Results folders of format 1, which have no records. Their training is kept, and the rest is redone.

An embedding is adopted if it is known to come from the model's method, and from the very network that the
dataset gives now. Its parameters and seed are in its path.
"""

import hashlib
import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from snakemake.io import IOFile

from hopscope.config.datasets import EdgesDataset
from hopscope.core.errors import InputError
from hopscope.models.registry import MODULES
from hopscope.pipeline import records
from hopscope.pipeline.plan import Plan
from hopscope.pipeline.reuse import Step


class FormatOne:
    def __init__(self, plan: Plan, workflow: Any) -> None:
        self._plan, self._workflow, self._results = plan, workflow, Path(plan.results)
        self._store = self._results / "records" / "format1.json"
        self._network = cache(self._build_network)

    def adopts(self, step: Step) -> bool:
        known = self._evidence.get(step.outputs[0].removeprefix(f"{self._plan.results}/"))
        if step.rule != "embed" or known is None:
            return known is not None  # what was fetched is named by its address and checksum
        dataset, model, point = (step.wildcards[name] for name in ("dataset", "model", "point"))
        params = self._plan.point(model, point).params
        same_model = known["method"] == self._plan.config.models[model].method and params.revision == 1
        # A file of vectors is only read, not trained.
        if not same_model or "vectors" in params.needs or (network := self._network(dataset)) is None:
            return False
        import numpy as np

        stored = dict(np.load(step.outputs[0]))
        return (
            stored["format_version"] == 1
            and known["network"] == _digest(network)
            and all(step.reuse.checksum(path) in known["checksums"] for path in step.inputs["files"])
            and not params.made_wrongly(network, stored["vectors"])
        )

    def save(self) -> None:
        """Keep the evidence: the first run overwrites its sources, and models may be put back later."""
        records.save(self._store, self._evidence)

    @cached_property
    def _evidence(self) -> dict[str, Any]:
        if self._store.exists():
            return records.load(self._store)
        fetched = [*self._results.glob("downloads/*/[!.]*"), *self._results.glob("extracted/[!.]*")]
        found: dict[str, Any] = {path.relative_to(self._results).as_posix(): {} for path in fetched}
        for stored in self._results.glob("datasets/*/network.npz"):
            found |= self._embeddings_of(stored)
        return found

    def _embeddings_of(self, stored: Path) -> dict[str, Any]:
        from hopscope.io.store.files import load_table
        from hopscope.io.store.networks import load_network

        network, methods, report = load_network(stored), {}, self._results / "report.html"
        if (self._results / "networks.parquet").exists():
            listed = load_table(self._results / "networks.parquet").query("order == 'S'")
            size = [stored.parent.name, len(network.ids), network.adjacency.nnz // 2]
            if size in listed[["dataset", "nodes", "edges"]].to_numpy().tolist():
                methods = dict(
                    load_table(self._results / "scores.parquet")[["embedding", "method"]].to_numpy()
                )
        checksums = (
            re.findall(r"<code>(\w{64})<", report.read_text(encoding="utf-8")) if report.exists() else []
        )
        shared, found = {"network": _digest(network), "checksums": checksums}, {}
        built = self._snakemakes_record(stored)
        for path in self._results.glob(f"embeddings/{stored.parent.name}/*/*/seed=*.npz"):
            name = path.relative_to(self._results).as_posix()
            method = methods.get(name)
            # Where Snakemake's own records remain, they also know of unfinished runs and of removed models.
            if built and (trained := self._snakemakes_record(path)):
                named = [known for known in MODULES if repr(known) in (trained.params or ())]
                method = named[0] if named and (trained.endtime or 0) >= (built.endtime or 0) else None
            found[name] = shared | {"method": method}
        return found

    def _snakemakes_record(self, path: Path) -> Any:
        return self._workflow.persistence.metadata(IOFile(str(path), self._workflow.get_rule("embed")))

    def _build_network(self, name: str) -> Any:
        from hopscope.data.build import network_from
        from hopscope.data.funnel import Funnel
        from hopscope.io.store.files import files_in
        from hopscope.pipeline.inputs import read_edges, read_interactions, read_labels

        dataset: Any = self._plan.config.dataset(name)
        files, labels, funnel = files_in(self._plan.files(dataset)), None, Funnel()
        try:
            if isinstance(dataset, EdgesDataset):
                return network_from(read_edges(files, dataset), dataset, funnel)
            if self._plan.filters_by_name(name):
                labels = read_labels(files_in(self._plan.files(dataset.labels)), dataset.labels)
            return network_from(read_interactions(files, dataset, labels, funnel), dataset, funnel)
        except InputError:  # the job that reads it will say why
            return None


def _digest(network: Any) -> str:
    """A hash of a network. Weights are rounded, since another machine's logarithm may differ by a bit."""
    from hopscope.core.ids import without_float_spelling  # format 1 kept the 7.0 that is now read as 7

    ids = "\n".join(map(without_float_spelling, network.ids))
    matrix, digest = network.adjacency, hashlib.sha256(ids.encode())
    for part in (matrix.indptr.astype("i8"), matrix.indices.astype("i4"), matrix.data.astype("f4")):
        digest.update(part)
    return digest.hexdigest()

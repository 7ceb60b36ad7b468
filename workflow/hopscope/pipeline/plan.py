"""The jobs that a config asks for, and the files that they exchange."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, product
from pathlib import Path
from typing import Any

from hopscope.config.datasets import EdgesDataset, SessionsDataset
from hopscope.config.grids import Point, folder_name
from hopscope.config.parsing import (
    HALVES,
    NAME_PATTERN,
    TRAINED_HALF,
    TRAINING_PART,
    WITH_ARCS,
    Config,
    origin_of,
    whole_of,
)
from hopscope.core.settings import Settings
from hopscope.data.settings import DegreeFilter, PlaylistFilters
from hopscope.io.sources import Source
from hopscope.io.store.written import LISTING
from hopscope.models.base import ModelParams, WalkSettings

# Paths under the results folder. The braces are the rules' wildcards.
DATASET = "datasets/{dataset}"
WALKS = "walks/{dataset}/{walks}/seed={seed}"
CANDIDATE = "{dataset}/{model}/{point}/seed={seed}"
EMBEDDING = f"embeddings/{CANDIDATE}"
SPLIT = "splits/{dataset}"
HALVED = "halves/{dataset}"
WILDCARDS = {"dataset": rf"{NAME_PATTERN}(?:\+[a-z]+)*", "model": NAME_PATTERN, "seed": r"\d+"}
WILDCARDS |= {"point": "[^/]+", "walks": "[^/]+", "distance": "[a-z]+"}
WILDCARDS |= {"download": r"\w{10}/[^/]+", "members": r"\w{10}"}
_BASKET_KEYS = {"min_sessions", *PlaylistFilters.model_fields}


def chosen(settings: Settings | None, keys: Collection[str] | None = None) -> dict[str, Any] | None:
    """What differs from the defaults, so that a key which a later release adds reruns nothing."""
    if settings is None:
        return None
    values = {key: value for key, value in settings.changed().items() if keys is None or key in keys}
    if isinstance(settings, Source):  # its files count by their content, wherever they lie
        return {key: values[key] for key in values.keys() - {"url", "checksum", "member"}} | {"path": "-"}
    return values


def canonical(values: object) -> str:
    """JSON that is the same for equal values."""
    return json.dumps(values, sort_keys=True)


def _walks_folder(settings: WalkSettings) -> str:
    always = settings.model_dump(include={"walks_per_node", "walk_length", "p", "q"})
    return folder_name(always | settings.changed())


@dataclass(frozen=True)
class Plan:
    config: Config

    @property
    def results(self) -> str:
        return self.config.options.results

    def point(self, model: str, point: str) -> Point:
        return self.config.models[model].points[point]

    def named_anew(self, wildcards: dict[str, str]) -> dict[str, str]:
        """A job's wildcards, with the names that its settings give under the defaults in force."""
        names = dict(wildcards)
        if "point" in names:
            names["point"] = folder_name(self.point(names["model"], names["point"]).params.changed())
        if "walks" in names:
            names["walks"] = _walks_folder(self.walks[names["walks"]])
        return names

    def candidates(self, dataset: str) -> list[dict[str, Any]]:
        """The wildcards of each embedding of a dataset."""
        return [
            {"dataset": dataset, "model": name, "point": folder, "seed": seed}
            for name, model in self.config.models_of(dataset).items()
            for folder in model.points
            for seed in self.config.seeds_of(name)
        ]

    def embeddings(self, dataset: str) -> list[str]:
        return [f"{self.results}/{EMBEDDING.format(**names)}.npz" for names in self.candidates(dataset)]

    @cached_property
    def walks(self) -> dict[str, WalkSettings]:
        wanted = (self.point(model, folder).params.walk_settings() for _, model, folder in self._points())
        return {_walks_folder(settings): settings for settings in set(wanted) if settings}

    def walks_file(self, dataset: str, model: str, point: str, seed: str) -> list[str]:
        settings = self.point(model, point).params.walk_settings()
        if settings is None:
            return []
        stem = WALKS.format(dataset=dataset, walks=_walks_folder(settings), seed=seed)
        return [f"{self.results}/{stem}.npy"]

    @cached_property
    def downloads(self) -> dict[str, Source]:
        return {source.download_name(): source for source in self._sources() if source.url}

    @cached_property
    def extractions(self) -> dict[str, Source]:
        return {source.extraction_name(): source for source in self._sources() if source.member}

    def files(self, source: Source | None) -> list[str]:
        """A source's files or, for members of an archive, their list."""
        if source is None:
            return []
        if source.path is not None:  # a rule of the user's may be about to write it
            return source.local_files() or [str(Path(source.path))]
        if source.member:
            return [f"{self.results}/extracted/{source.extraction_name()}/{LISTING}"]
        return [f"{self.results}/downloads/{source.download_name()}"]

    def params(self, dataset: str, model: str, point: str) -> ModelParams:
        params, holdout = self.point(model, point).params, self.config.dataset(origin_of(dataset)).holdout
        if holdout and holdout.by == "random" and not holdout.path:
            params = params.for_random_split()
        return (dataset.endswith(TRAINING_PART) and params.for_training_part()) or params

    def model_files(self, dataset: str, model: str, point: str, seed: int) -> list[str]:
        return list(
            self.params(dataset, model, point).for_seed(seed).input_files(origin_of(dataset)).values()
        )

    def trained_without_holdout(self, dataset: str, model: str, point: str) -> str:
        """The dataset whose embedding is tested. Beside a user's own test rows, that is the whole."""
        params, entry = self.point(model, point).params, self.config.datasets[dataset]
        apart = params.for_training_part()
        if apart is None or not params.learns_from_rows:
            return dataset
        differs = (
            apart is not params
            or self.may_keep_direction(dataset, model, point)
            or any(self.trained_without_holdout(dataset, *part) != dataset for part in self._parts(params))
        )
        return dataset if entry.holdout and entry.holdout.path and not differs else dataset + TRAINING_PART

    def may_keep_direction(self, dataset: str, model: str, point: str) -> bool:
        """Whether arcs would change its vectors. Only the data may show that the graph has none."""
        params = self.point(model, point).params
        return getattr(self.config.dataset(dataset), "directed", False) is not False and (
            params.keeps_direction
            or any(self.may_keep_direction(dataset, *part) for part in self._parts(params))
        )

    def trained_without_fresh(self, dataset: str, model: str, point: str) -> str | None:
        """The dataset whose embedding is scored on the fresh half. Vectors from a file have seen it."""
        params = self.point(model, point).params
        if "vectors" in params.needs or not self.config.tests_fresh(dataset):
            return None
        if not all(self.trained_without_fresh(dataset, *part) for part in self._parts(params)):
            return None
        return dataset + TRAINED_HALF if params.learns_from_rows else dataset

    def partial_embeddings(self, dataset: str) -> list[str]:
        """The users' vectors that may lack nodes. Where they compete, all are read on the nodes of these."""
        runs = [(one["model"], one["point"]) for one in self.candidates(dataset)]
        if dataset != origin_of(dataset) or any(self.trained_without_fresh(dataset, *run) for run in runs):
            return []
        partial = (getattr(self.point(*run).params, "allow_missing", False) for run in runs)
        return list(compress(self.embeddings(dataset), partial))

    def rows_files(self, dataset: str) -> list[str]:
        """A dataset's rows, and the steps that led to them."""
        whole = whole_of(dataset)
        stem = f"{self.results}/{DATASET}/interactions".format(dataset=whole)
        if dataset.endswith(TRAINING_PART):
            split = f"{self.results}/{SPLIT}".format(dataset=whole)
            return [f"{split}/train.npz", f"{split}/funnel.parquet"]
        half = f"{self.results}/{HALVED}/{dataset.rpartition('+')[2]}".format(dataset=whole)
        return [f"{half if dataset.endswith(HALVES) else stem}.npz", f"{stem}.parquet"]

    def model_inputs(self, dataset: str, model: str, point: str, seed: str) -> dict[str, list[str]]:
        """The files of what a model needs beyond the network, its walks and the user's own files."""
        params, entry = self.point(model, point).params, self.config.dataset(dataset)
        own, whole = (
            f"{self.results}/{DATASET}".format(dataset=one) for one in (dataset, origin_of(dataset))
        )
        needs, has_rows = set(params.needs), not isinstance(entry, EdgesDataset)
        columns = "texts" in needs and dict(params)["columns"]
        return {
            "baskets": [f"{own}/baskets.npz"] if needs & {"baskets", "parts"} and has_rows else [],
            "classes": [f"{own}/classes.npz"] if "classes" in needs else [],
            "rows": self.rows_files(dataset)[:1] if "keys" in needs and has_rows else [],
            "features": self.files(entry.features) if "features" in needs else [],
            "labels": [f"{whole}/labels.parquet"] if needs & {"labels", "texts"} and not columns else [],
            "texts": self.files(entry.labels) if columns else [],
            "parts": [self._part_file(dataset, *part, int(seed)) for part in self._parts(params)],
        }

    def model_settings(self, dataset: str, model: str, point: str) -> dict[str, Any]:
        """The model's method and parameters, and how the files of `model_inputs` are read."""
        params, entry, models = (
            self.params(dataset, model, point),
            self.config.dataset(dataset),
            self.config.models,
        )
        reading = {
            "features": "features" in params.needs and chosen(entry.features),
            "labels": "texts" in params.needs and chosen(entry.labels),
            "parts": [models[name].method for name in params.parts()],
        }
        own = {"method": models[model].method, "revision": params.revision, "params": chosen(params)}
        return own | {key: value for key, value in reading.items() if value}

    def _parts(self, params: ModelParams) -> list[tuple[str, str]]:
        return [(name, next(iter(self.config.models[name].points))) for name in params.parts()]

    def _part_file(self, dataset: str, model: str, point: str, seed: int) -> str:
        if dataset.endswith(TRAINING_PART):
            dataset = self.trained_without_holdout(origin_of(dataset), model, point)
        elif dataset.endswith(TRAINED_HALF):
            dataset = self.trained_without_fresh(whole_of(dataset), model, point) or dataset
        elif not self.may_keep_direction(dataset, model, point):
            dataset = dataset.removesuffix(WITH_ARCS)
        seed = seed if seed in self.config.seeds_of(model) else self.config.options.first_seed
        return f"{self.results}/{EMBEDDING.format(dataset=dataset, model=model, point=point, seed=seed)}.npz"

    def input_files(self) -> list[str]:
        """Everything that the results were read from, with an archive standing for its members."""
        return sorted([*(f"{self.results}/downloads/{name}" for name in self.downloads), *self.local_files()])

    def local_files(self) -> list[str]:
        """The user's files that the config names."""
        files = [file for source in self._sources() if source.path for file in self.files(source)]
        for dataset in self.config.datasets:
            for use in self.config.uses_of(dataset):
                files += use.code_files(self.config.settings_of(use, dataset), origin_of(dataset))
        for dataset, model, folder in self._points():
            parts = ["", TRAINING_PART] if self.config.datasets[dataset].holdout else [""]
            for part, seed in product(parts, self.config.seeds_of(model)):
                files += self.model_files(dataset + part, model, folder, seed)
        return sorted(set(files))

    def datasets_with(self, key: str) -> list[str]:
        return [name for name, entry in self.config.datasets.items() if getattr(entry, key, None)]

    def settings_of(self, dataset: str, step: str) -> dict[str, Any] | None:
        """A dataset's keys that decide one step: `input`, `baskets` or `network`."""
        entry = self.config.dataset(dataset)
        keys = {"baskets": _BASKET_KEYS, "network": {"min_count", *DegreeFilter.model_fields}}
        keys["input"] = entry.input_keys().keys() - _BASKET_KEYS
        return chosen(entry, {"kind", *keys[step]})

    def filters_by_name(self, dataset: str) -> bool:
        entry = self.config.dataset(dataset)
        columns = entry.labels.columns if entry.labels else None
        has_names = columns is not None and columns.name is not None
        return has_names and isinstance(entry, SessionsDataset) and entry.named_items_only

    def datasets_with_method(self, method: str) -> list[str]:
        models = self.config.models
        return sorted(
            {dataset for dataset, model, _ in self._points() if models[model].method == method}
            & set(map(origin_of, self.config.datasets))
        )

    def _points(self) -> Iterator[tuple[str, str, str]]:
        for dataset in self.config.datasets:
            for name, model in self.config.models_of(dataset).items():
                yield from ((dataset, name, folder) for folder in model.points)

    def _sources(self) -> list[Source]:
        return [source for entry in self.config.datasets.values() for source in entry.sources().values()]

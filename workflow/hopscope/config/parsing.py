"""The whole config, checked before any job starts."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import Field, ValidationInfo, field_validator

from hopscope.config.datasets import KINDS, DatasetEntry, EdgesDataset
from hopscope.config.grids import Model, expand_model
from hopscope.core.errors import InputError
from hopscope.core.nouns import Nouns
from hopscope.core.secrets import without_secrets
from hopscope.core.settings import Settings
from hopscope.core.validation import unknown, validated
from hopscope.io.store.version import FORMAT_VERSION
from hopscope.measures import registry
from hopscope.measures.own import OwnMeasure
from hopscope.measures.settings import Distance, ScoreOptions
from hopscope.models.base import ModelParams
from hopscope.proximity.settings import ProximitySettings, Targets
from hopscope.uses.base import Use
from hopscope.uses.registry import uses

NAME_PATTERN = r"\w[\w.-]{0,63}"
# A dataset that is derived from another has that one's name, with one of these after it.
TRAINING_PART, WHOLE_CATALOGUE, WITH_ARCS = "+train", "+catalogue", "+arcs"
HALVES = TRAINED_HALF, FRESH_HALF = "+half", "+fresh"
Seed = Annotated[int, Field(ge=0, lt=2**31)]
Expected = Callable[[str], bool]
Entry = TypeVar("Entry")


class TopLevel(ScoreOptions):
    format_version: int = FORMAT_VERSION
    results: str = Field(default="results", min_length=1)
    seeds: tuple[Seed, ...] | None = Field(default=None, min_length=1)
    distances: tuple[Distance, ...] = Field(default=("cosine",), min_length=1)
    measures: dict[str, OwnMeasure] = Field(default_factory=dict)
    select_by: str | None = None
    fresh: bool = True
    targets: Targets = "auto"
    exclusive: bool = False
    scoring_seed: Seed = 0
    export: bool = False
    datasets: dict[Any, Any] = Field(min_length=1)
    models: dict[Any, Any] = Field(min_length=1)

    @field_validator("format_version")
    @classmethod
    def _readable(cls, version: int) -> int:
        if version > FORMAT_VERSION:
            raise ValueError(f"this hopscope reads up to version {FORMAT_VERSION}; upgrade it")
        return version

    @field_validator("measures")
    @classmethod
    def _named_apart(cls, measures: dict[str, OwnMeasure]) -> dict[str, OwnMeasure]:
        for name in measures:
            if name in registry.columns() or not re.fullmatch(r"\w{1,64}", name):
                raise ValueError(
                    f"{name!r} cannot name a measure. Use up to 64 letters, digits and `_`, and not the name "
                    "of one of hopscope's own measures"
                )
        return dict(sorted(measures.items()))

    @field_validator("select_by")
    @classmethod
    def _selects(cls, name: str | None, earlier: ValidationInfo) -> str | None:
        if name is None or "measures" not in earlier.data:  # they have an error of their own
            return name
        choices = [key for key, column in registry.columns().items() if column.higher_is_better is not None]
        choices += earlier.data["measures"]
        if name not in choices:
            raise ValueError(unknown("measure", name, choices))
        return name

    @field_validator("seeds", "distances")
    @classmethod
    def _in_order(cls, values: tuple[Any, ...] | None) -> tuple[Any, ...] | None:
        return values and tuple(sorted(set(values)))

    @property
    def first_seed(self) -> int:
        return self.seeds[0] if self.seeds else 0

    @field_validator("results")
    @classmethod
    def _plain_folder(cls, folder: str) -> str:
        if re.search("[{}]", folder):
            raise ValueError("Snakemake reads braces in a path as wildcards; choose a folder without them")
        if Path(folder).is_file():
            raise ValueError(f"{folder} is a file; name a folder")
        return str(Path(folder).expanduser() if folder.startswith("~/") else Path(folder))


@dataclass(frozen=True)
class Config:
    """Datasets and models are sorted by name, so that the order of keys changes nothing."""

    options: TopLevel
    datasets: dict[str, DatasetEntry]
    models: dict[str, Model]

    def proximity_settings(self, dataset: str) -> ProximitySettings:
        targets = self.dataset(dataset).targets or self.options.targets
        return ProximitySettings(
            targets=targets, exclusive=self.options.exclusive, seed=self.options.scoring_seed
        )

    def uses_of(self, dataset: str) -> list[Use]:
        return [use for use in uses().values() if not use.key or self.datasets[dataset].block_of(use)]

    def settings_of(self, use: Use, dataset: str) -> Settings:
        entry, options = self.dataset(dataset), self.options
        shared = options.model_dump(include=set(ScoreOptions.model_fields))
        shared |= {"distance": options.distances, "seed": options.scoring_seed, "measures": options.measures}
        shared["min_neighbours"] = entry.min_neighbours or options.min_neighbours
        return use.settings_of(entry.block_of(use), shared)

    def nouns(self) -> dict[str, Nouns]:
        return {name: entry.nouns() for name, entry in self.datasets.items()}

    def models_of(self, dataset: str) -> dict[str, Model]:
        return {
            name: model
            for name, model in self.models.items()
            if (model.datasets is None or origin_of(dataset) in model.datasets)
            and (model.whole_catalogue or not dataset.endswith(WHOLE_CATALOGUE))
        }

    def seeds_of(self, model: str) -> tuple[int, ...]:
        """By default three, for a model whose seeds differ noticeably, and else one."""
        points = self.models[model].points.values()
        varies = any(
            point.params.varies or any(len(self.seeds_of(part)) > 1 for part in point.params.parts())
            for point in points
        )
        return self.options.seeds or ((0, 1, 2) if varies else (0,))

    def dataset(self, name: str) -> DatasetEntry:
        """A training part and a half have the keys of their whole."""
        return self.datasets[whole_of(name)]

    def tests_fresh(self, dataset: str) -> bool:
        own = getattr(self.dataset(dataset), "fresh", False)
        return self.options.fresh if own is None else own

    def as_yaml(self) -> str:
        """The config with its defaults, in one canonical form, less the keys that are left to the data."""
        values = self.options.model_dump(mode="json", exclude={"datasets", "models"})
        values["datasets"] = {name: one.model_dump(mode="json") for name, one in self.datasets.items()}
        models = {name: _settled(_shared_params(model)) | model.entry for name, model in self.models.items()}
        shown = without_secrets(_settled(values) | {"models": models})
        return yaml.safe_dump(shown, allow_unicode=True, default_flow_style=None)


def origin_of(dataset: str) -> str:
    return dataset.partition("+")[0]


def whole_of(dataset: str) -> str:
    for part in (TRAINING_PART, WITH_ARCS, *HALVES):
        dataset = dataset.removesuffix(part)
    return dataset


def _settled(values: dict[str, Any]) -> dict[str, Any]:
    kept = ((key, one) for key, one in values.items() if one not in (None, "auto"))
    return {key: _settled(one) if isinstance(one, dict) else one for key, one in kept}


def _shared_params(model: Model) -> dict[str, Any]:
    """Those outside its grid."""
    first, *others = (json.loads(point.json) for point in model.points.values())
    fixed = (key for key in first if key not in model.entry.get("grid", {}))
    return {key: first[key] for key in fixed if all(other.get(key) == first[key] for other in others)}


def parse_config(values: dict[str, Any], is_expected: Expected = lambda path: False) -> Config:
    """`is_expected` says of a missing file whether it will be there before it is read."""
    options = validated(TopLevel, values)
    problems: list[str] = []
    datasets = _entries("datasets", options.datasets, partial(_dataset, is_expected), problems)
    config = Config(options, datasets, _entries("models", options.models, expand_model, problems))
    problems = problems or list(_mismatches(config, is_expected))
    if problems:
        raise InputError("\n".join(dict.fromkeys(problems)))
    for name, dataset in list(datasets.items()):
        if config.models_of(name + WHOLE_CATALOGUE):
            datasets[name + WHOLE_CATALOGUE] = dataset.whole_catalogue()
    return config


def refuse_misread_keys(path: str | Path) -> None:
    """YAML lets the last of two equal keys win, and reads the name 007 as 7, both without a word."""
    pending = [yaml.compose(Path(path).read_bytes(), Loader=yaml.SafeLoader)]
    while pending:
        node, seen = pending.pop(), set()
        for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
            if key.value in seen:
                raise InputError(
                    f"{path}, line {key.start_mark.line + 1}: `{key.value}` is given twice. Keep one."
                )
            if (
                key.tag.rpartition(":")[2] not in ("str", "merge")
                and str(yaml.safe_load(key.value)) != key.value
            ):
                raise InputError(
                    f"{path}, line {key.start_mark.line + 1}: YAML would change the name {key.value}. "
                    "Put it in quotes."
                )
            seen.add(key.value)
            pending.append(value)


def _entries(
    section: str, entries: dict[Any, Any], parse: Callable[[object, str], Entry], problems: list[str]
) -> dict[str, Entry]:
    parsed: dict[str, Entry] = {}
    for name in sorted(entries, key=str):
        try:
            if not re.fullmatch(NAME_PATTERN, str(name)):
                raise InputError(
                    f"{section}: {name!r} cannot name a folder. "
                    "Use up to 64 letters, digits, `_`, `-` and `.`."
                )
            parsed[str(name)] = parse(entries[name], f"{section}.{name}")
        except InputError as error:
            problems.append(str(error))
    return parsed


def _dataset(is_expected: Expected, values: object, where: str) -> DatasetEntry:
    if not isinstance(values, dict) or "kind" not in values:
        raise InputError(f"{where}.kind: this key is missing. Add one of: {', '.join(KINDS)}.")
    if str(values["kind"]) not in KINDS:
        raise InputError(f"{where}.kind: {unknown('kind', values['kind'], KINDS)}")
    dataset = validated(KINDS[values["kind"]], values, where)
    for key, source in dataset.sources().items():
        if source.path is not None:
            place = ".".join(filter(None, (where, key, "path")))
            for problem in _file_problems(place, source.path, is_expected, source.local_files()):
                raise InputError(problem)
    return dataset


def _mismatches(config: Config, is_expected: Expected) -> Iterable[str]:
    select_by = config.options.select_by
    setting = registry.columns()[select_by].requires if select_by in registry.columns() else ""
    if setting and not getattr(config.options, setting, True):
        yield f"select_by: {select_by} needs `{setting}` of 1 or more."
    for name, entry in config.datasets.items():
        if setting and not getattr(entry, setting, True):
            yield f"datasets.{name}.{setting}: `select_by: {select_by}` needs it. Add `{setting}: true`."
        for use in config.uses_of(name):
            yield from (
                f"datasets.{name}.{use.key}.{text}" for text in use.problems(entry, config.models_of(name))
            )
    for (name, measure), dataset in product(config.options.measures.items(), config.datasets):
        for key, path in measure.input_files(dataset).items():
            yield from _file_problems(f"measures.{name}.{key}", path, is_expected)
    for name, model in config.models.items():
        for dataset in set(model.datasets or ()) - set(config.datasets):
            yield f"models.{name}.datasets: {unknown('dataset', dataset, config.datasets)}"
    for dataset in config.datasets:
        if not config.models_of(dataset):
            yield f"datasets.{dataset}: no model runs on it. Add it to a model's `datasets`, or remove it."
        for name, model in config.models_of(dataset).items():
            for point in model.points.values():
                yield from (f"models.{name}: {text}" for text in _unmet(config, dataset, model, point.params))
                # A blend has no files, and its parts are not yet known to exist.
                runs = map(point.params.for_seed, () if point.params.parts() else config.seeds_of(name))
                files = (one for run in runs for one in _files_of(config, dataset, run))
                for key, path in dict.fromkeys(files):
                    yield from _file_problems(f"models.{name}.{key}", path, is_expected)


def _files_of(config: Config, dataset: str, params: ModelParams) -> Iterable[tuple[str, str]]:
    """A model's files, each after the key that names it."""
    files = params.input_files(dataset)
    yield from files.items()
    if config.datasets[dataset].holdout and (apart := params.for_training_part()):
        own = apart.input_files(dataset).items()
        yield from ((f"train_{key}", path) for key, path in own if path not in files.values())


def _unmet(config: Config, dataset: str, model: Model, params: ModelParams) -> Iterable[str]:
    """What a model needs and the dataset or the config lacks."""
    entry, elsewhere = config.datasets[dataset], "name the other datasets in the model's `datasets`."
    yield from params.problems()
    if "baskets" in params.needs and isinstance(entry, EdgesDataset) and not entry.directed:
        yield (
            f"`{model.method}` trains on baskets, and {dataset} is a ready graph. "
            + f"Give it `directed: true`, or {elsewhere}"
        )
    for need, key in {"features": "features", "labels": "labels", "texts": "labels"}.items():
        if need in params.needs and getattr(entry, key) is None:
            yield f"it needs `{key}`. Give them to {dataset}, or {elsewhere}"
    for name in params.parts():
        if name not in config.models:
            yield f"`of`: {unknown('model', name, config.models)}"
            continue
        part = config.models[name]
        first, *others = (point.params for point in part.points.values())
        if others or first.parts():
            yield f"its part {name} must be one model, with no `grid` and no parts of its own."
        elif name not in config.models_of(dataset) or model.whole_catalogue > part.whole_catalogue:
            yield f"its part {name} must run wherever it does. Check its `datasets` and `whole_catalogue`."
        elif entry.holdout and first.for_training_part() is None:
            yield f"its part {name} may have seen the held-out rows. Give that a `train_path`."


def _file_problems(
    key: str, path: str, is_expected: Expected, found: list[str] | None = None
) -> Iterable[str]:
    if found is None:
        found = [path] if Path(path).is_file() else []
    if not (found or is_expected(path)):
        yield f"{key}: no file matches {path!r}. Correct the path; a relative one starts from {Path.cwd()}."
    for file in filter(re.compile("[{}]").search, found):
        yield f"{key}: Snakemake reads the braces in {file!r} as wildcards. Rename the file, or link to it."

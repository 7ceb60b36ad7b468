"""A model's entry in the config, and the grid points that it stands for."""

import json
import math
import re
from dataclasses import dataclass
from itertools import product
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from hopscope.core.errors import InputError
from hopscope.core.secrets import without_secrets
from hopscope.core.settings import Settings
from hopscope.core.validation import unknown, validated
from hopscope.io.sources import short_hash
from hopscope.models import registry
from hopscope.models.base import ModelParams

MAX_GRID_POINTS = 10_000
_LONGEST_FOLDER = 120


class ModelEntry(Settings):
    """All other keys are the method's parameters."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    method: str
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    search: Literal["one-at-a-time", "full"] = "one-at-a-time"
    datasets: tuple[str, ...] | None = Field(default=None, min_length=1)
    whole_catalogue: bool = False


@dataclass(frozen=True)
class Point:
    params: ModelParams
    json: str  # every parameter
    label: str  # the parameters that the grid varies


@dataclass(frozen=True)
class Model:
    method: str
    datasets: tuple[str, ...] | None
    whole_catalogue: bool
    points: dict[str, Point]  # by folder name
    entry: dict[str, Any]  # as it could be written in a config, in one canonical form


def expand_model(values: object, where: str) -> Model:
    entry = validated(ModelEntry, values, where)
    if entry.method not in registry.MODULES:
        raise InputError(f"{where}.method: {unknown('method', entry.method, registry.MODULES)}")
    params_class = registry.load(entry.method).Params
    fixed = entry.model_extra or {}
    found: list[ModelParams] = []
    for changes in _grid_changes(entry, where):
        try:
            found.append(validated(params_class, fixed | changes, where))
        except InputError as error:
            in_grid = "|".join(map(re.escape, changes)) or "$^"
            raise InputError(
                re.sub(rf"^{re.escape(where)}\.({in_grid}):", rf"{where}.grid.\1:", str(error))
            ) from None

    points = {}
    for params in found:
        every = without_secrets(params.model_dump(mode="json"))
        label = ", ".join(f"{key}={_spelled(every.get(key, 'default'))}" for key in sorted(entry.grid))
        # Only what differs from the defaults names a point, so that no other edit moves its folder.
        points[folder_name(params.changed())] = Point(params, json.dumps(every, sort_keys=True), label)
    ordered = dict(sorted(points.items(), key=lambda item: _natural_order(item[1].label)))
    return Model(entry.method, entry.datasets, entry.whole_catalogue, ordered, _canonical_entry(entry, found))


def folder_name(values: dict[str, Any]) -> str:
    """`key=value__key=value`. Text that is unsafe in a path is replaced, and a hash keeps names apart."""
    # Not a comma: Snakemake splits a cluster job's wildcards at commas.
    name = "__".join(f"{key}={_spelled(value)}" for key, value in sorted(without_secrets(values).items()))
    safe = re.sub(r"[^a-zA-Z0-9_=.+-]+", "_", name)[:_LONGEST_FOLDER]
    plain = without_secrets(values) == values and all(_reads_back(value) for value in values.values())
    return (
        (name or "defaults")
        if safe == name and plain
        else f"{safe}-{short_hash(json.dumps(values, sort_keys=True))}"
    )


def _grid_changes(entry: ModelEntry, where: str) -> list[dict[str, Any]]:
    sizes = [len(values) for values in entry.grid.values()]
    count = math.prod(sizes) if entry.search == "full" else sum(sizes)
    if count > MAX_GRID_POINTS:
        raise InputError(f"{where}.grid: it has {count:,} points, and the limit is {MAX_GRID_POINTS:,}.")
    if entry.search == "full" or not entry.grid:
        return [dict(zip(entry.grid, values, strict=True)) for values in product(*entry.grid.values())]
    return [{key: value} for key, values in entry.grid.items() for value in values]


def _canonical_entry(entry: ModelEntry, found: list[ModelParams]) -> dict[str, Any]:
    written = entry.model_dump(
        mode="json", include={"method", "search", "datasets", "whole_catalogue"}, exclude_defaults=True
    )
    changed = [params.changed() for params in found]
    for key in set(entry.model_extra or {}):
        # The last point that leaves a key alone has its fixed value, as the method's own type.
        keeping = [c for c, made in zip(changed, _grid_changes(entry, ""), strict=True) if key not in made]
        if keeping and key in keeping[-1]:
            written[key] = keeping[-1][key]
    if entry.grid:
        written["grid"] = {key: sorted(values, key=_natural_order) for key, values in entry.grid.items()}
    return written


def _spelled(value: object) -> str:
    if isinstance(value, list):
        return "+".join(map(_spelled, value)) or "none"
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


def _reads_back(value: object) -> bool:
    """Whether no other value of another type, or in another letter case, is spelled the same."""
    if isinstance(value, list):
        return all(isinstance(part, int) for part in value)
    return not isinstance(value, str) or (
        bool(re.fullmatch(r"[a-z][a-z_.-]*", value)) and value not in ("true", "false", "null")
    )


def _natural_order(value: object) -> list[float | str]:
    parts = re.split(r"(\d+(?:\.\d+)?)", _spelled(value))
    return [float(part) if index % 2 else part for index, part in enumerate(parts)]

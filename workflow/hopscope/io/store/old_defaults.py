"""The defaults that have changed, with the value that each had up to format 3. Only the migration reads this.

A row's name is the key's place in a config:

- `KEY` at the top level;
- `datasets.KIND.KEY` or `datasets.KIND.BLOCK.KEY`, where `*` stands for every kind;
- `models.METHOD.KEY`.

A new key gets a row too, if its default gives other results than format 3 did. The value is spelled as in
YAML, and must give the old result.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

OLD_DEFAULTS: dict[str, Any] = {
    "datasets.*.holdout.user_factors": False,
    "select_by": "I",
    "fresh": False,
    "seeds": [0],
    "models.deepwalk.epochs": 100,
    "models.deepwalk.trainer": "gensim",
    "models.node2vec.epochs": 100,
    "models.node2vec.trainer": "gensim",
    "datasets.*.holdout.by": "random",
    "datasets.*.holdout.half_life": "none",
    "datasets.baskets.columns.time": "none",
    "datasets.playlists.columns.time": "none",
    "datasets.edges.directed": False,
    "datasets.playlists.max_length_sigmas": 2,
    "datasets.playlists.min_items": 10,
    "datasets.playlists.sample": 5000,
    "datasets.sessions.named_items_only": True,
    "datasets.sessions.min_items": 2,
    "datasets.sessions.min_sessions": 51,
}


def defaults_by_type(config: Any) -> dict[type, dict[str, Any]]:
    """The old defaults of each type of settings in a config, and of those derived from them."""
    found: dict[type, dict[str, Any]] = defaultdict(dict)
    for place, settings, key, old in _rows(config):
        derived = settings.walk_settings() if place[:1] == ["models"] else None
        derived = derived if place else config.proximity_settings(next(iter(config.datasets)))
        for kind in (type(settings), type(derived)):
            if key in getattr(kind, "model_fields", ()):
                found[kind][key] = old
    return found


def missing_lines(config: Any) -> dict[str, Any]:
    """What a config must add to mean what it meant."""
    lines: dict[str, Any] = {}
    for place, settings, key, old in _rows(config):
        if key not in settings.model_fields_set and settings.model_dump(mode="json").get(key) != old:
            block = lines
            for name in place:
                block = block.setdefault(name, {})
            block[key] = old
    return lines


def _rows(config: Any) -> Iterator[tuple[list[str], Any, str, Any]]:
    """Each place in the config that a row applies to, with its settings and the row's key and value."""
    for row, old in OLD_DEFAULTS.items():
        *names, key = row.split(".")
        for place, settings in _places(config, *names):
            if key in getattr(type(settings), "model_fields", ()):
                yield place, settings, key, old


def _places(config: Any, section: str = "", kind: str = "", *blocks: str) -> Iterator[tuple[list[str], Any]]:
    if not section:
        yield [], config.options
    for name, model in config.models.items() if section == "models" else ():
        if model.method == kind:
            yield from (([section, name], point.params) for point in model.points.values())
    for name, settings in config.datasets.items() if section == "datasets" else ():
        if kind in ("*", settings.kind) and "+" not in name:
            for block in blocks:
                settings = getattr(settings, block, None)
            yield [section, name, *blocks], settings

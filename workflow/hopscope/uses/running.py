"""The one way through a use. The workflow's jobs call the three steps here, and `run` calls them in a row."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from hopscope.core.errors import InputError
from hopscope.core.notes import listening, tell
from hopscope.core.words import with_and
from hopscope.uses.base import Use
from hopscope.uses.values import Candidate, Dataset, Key, Outcome, Parts


class Noted(NamedTuple):
    """A step's tables, and what it said of the input."""

    parts: Parts
    notes: list[str]


def run(use: Use, data: Dataset, candidates: Iterable[Candidate], settings: Any) -> Outcome:
    measured = measure_all(use, data, candidates, settings)
    return compare(use, data, prepare(use, data, settings), measured, settings)


def prepare(use: Use, data: Dataset, settings: Any) -> Noted:
    return _noted(partial(use.steps.prepare, data, settings)) if use.preparing else Noted({}, [])


def measure(use: Use, data: Dataset, candidate: Candidate, settings: Any) -> Noted:
    try:
        return _noted(partial(use.steps.measure, data, candidate, settings))
    except InputError as error:
        source = candidate.items.source
        raise InputError(error if source in str(error) else f"{source}: {error}") from None


def measure_all(use: Use, data: Dataset, candidates: Iterable[Candidate], settings: Any) -> dict[Key, Noted]:
    measured = {}
    for candidate in candidates:
        for distance in dict.fromkeys(settings.distance) if use.per_distance else [None]:
            key = candidate.key._replace(distance=distance)
            measured[key] = measure(use, data, replace(candidate, key=key), settings)
    return measured


def compare(
    use: Use, data: Dataset, prepared: Noted, measured: Mapping[Key, Noted], settings: Any
) -> Outcome:
    with listening() as notes:
        tell(*prepared.notes, *candidates_notes(measured))
        parts = {key: one.parts for key, one in measured.items()}
        outcome = use.steps.compare(data, prepared.parts, parts, settings)
    return replace(outcome, notes=tuple(notes), dataset=data.name, nouns=data.nouns)


def candidates_notes(measured: Mapping[Key, Noted]) -> list[str]:
    """Each note once, after the names of the models that it is about, unless it is about all."""
    models: dict[str, dict[str, None]] = defaultdict(dict)
    for key, one in measured.items():
        for note in one.notes:
            models[note][key.model] = None
    everyone = len({key.model for key in measured})
    return [
        note if len(names) == everyone else f"{with_and(names)}: {note}" for note, names in models.items()
    ]


def _noted(step: partial[Parts]) -> Noted:
    """The step's notes are held back, since `compare` tells those of all steps together."""
    with listening(lambda note: None) as notes:
        return Noted(step(), notes)

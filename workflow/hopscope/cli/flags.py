"""Flags made from settings. A flag that was not given is None."""

from argparse import Action, ArgumentParser, BooleanOptionalAction, _ArgumentGroup
from collections.abc import Collection, Iterable, Mapping
from types import NoneType
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from hopscope.api.options import flag
from hopscope.core.settings import Settings


def add_flags(
    group: ArgumentParser | _ArgumentGroup,
    settings: type[Settings],
    keys: Iterable[str] | None = None,
    *,
    without: Collection[str] = (),
) -> None:
    """A flag for each of the settings' `keys`, by default all. One that the command has already is shared."""
    chosen = [key for key in (settings.model_fields if keys is None else keys) if key not in without]
    add_fields(group, {key: settings.model_fields[key] for key in chosen})


def add_fields(group: ArgumentParser | _ArgumentGroup, fields: Mapping[str, FieldInfo]) -> None:
    for key, field in fields.items():
        if flag(key) not in group._option_string_actions:
            group.add_argument(flag(key), default=None, **_declaration(field))


def _declaration(field: FieldInfo) -> dict[str, Any]:
    kinds, choices, repeats = _alternatives(field.annotation)
    default, text = field.get_default(call_default_factory=True), field.description or ""
    if kinds == {bool}:
        action: str | type[Action] = "store_true" if default is False else BooleanOptionalAction
        return {"action": action, "help": _help(text, "on" if default else None)}
    if repeats:
        text, default = f"{text} Repeat it for several.", " ".join(map(str, default or ())) or None
    found: dict[str, Any] = {"action": "append" if repeats else "store", "help": _help(text, default)}
    if not kinds:
        return found | {"choices": choices, "metavar": "|".join(choices)}
    if kinds == {int, str}:
        return found | {"type": _column, "metavar": "COLUMN"}
    number = next((kind for kind in (float, int) if kind in kinds), None)
    metavar = "|".join([*choices, "N" if number else "TEXT"])
    own = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    return found | {"type": number if number and not choices else str, "metavar": own.get("metavar", metavar)}


def _alternatives(annotation: Any) -> tuple[set[type], list[str], bool]:
    """The plain types and the words that an annotation allows, and whether it takes several of them."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Literal:
        return set(), list(arguments), False
    if origin is None:
        return (
            {annotation} if isinstance(annotation, type) and annotation is not NoneType else set(),
            [],
            False,
        )
    kinds, choices, repeats = zip(*map(_alternatives, arguments), strict=True)
    return set().union(*kinds), [word for own in choices for word in own], origin is tuple or any(repeats)


def _help(text: str, default: object) -> str:
    return (text if default is None else f"{text} (default: {default})").replace("%", "%%")


def _column(text: str) -> int | str:
    return int(text) if text.isdecimal() else text

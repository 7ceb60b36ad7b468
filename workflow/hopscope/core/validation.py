"""Validation errors as one line each, naming the key and the fix."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from hopscope.core.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def validated(model: type[Model], values: object, where: str = "") -> Model:
    """`values` as a `model`, or an InputError. `where` is the dotted key that holds them."""
    try:
        return model.model_validate(values)
    except ValidationError as invalid:
        problems: dict[str, list[str]] = {}
        for error in invalid.errors():
            if error["type"] == "too_short" and error["input"]:
                continue  # its entries were refused, each with an error of its own
            owner, keys = _locate(model, error["loc"])
            key = ".".join(filter(None, [where, *keys]))
            problems.setdefault(key, []).append(_describe(error, owner))
        lines = [(f"{key}: " if key else "") + _joined(texts) for key, texts in problems.items()]
        raise InputError("\n".join(lines)) from None


def unknown(kind: str, value: object, choices: Iterable[str]) -> str:
    choices = sorted(choices)
    near = get_close_matches(str(value).lower(), choices, n=1)
    return f"unknown {kind} {value!r}. " + (
        f"Did you mean `{near[0]}`?" if near else f"Use one of: {', '.join(choices)}."
    )


def _locate(model: type[BaseModel], location: tuple[int | str, ...]) -> tuple[type[BaseModel], list[str]]:
    """The innermost model and the keys that lead into it, without pydantic's names for union members."""
    keys = []
    for step, key in enumerate(location):
        keys.append(str(key))
        annotation = model.model_fields[key].annotation if key in model.model_fields else None
        nested = [
            t for t in (annotation, *get_args(annotation)) if isinstance(t, type) and issubclass(t, BaseModel)
        ]
        if not nested or step == len(location) - 1:
            break
        model = nested[0]
    return model, keys


def _describe(error: Mapping[str, Any], owner: type[BaseModel]) -> str:
    match error["type"]:
        case "extra_forbidden":
            return unknown("key", error["loc"][-1], owner.model_fields)
        case "missing":
            return "this key is missing. Add it."
        case "value_error":
            return str(error["ctx"]["error"]).rstrip(".") + "."
        case "model_type" | "dict_type":
            return f"got {error['input']!r}, but it should be a block of `key: value` lines."
        case "tuple_type" | "list_type":
            return f"got {error['input']!r}, but it should be a list in square brackets."
        case "too_short":
            return "it is empty. Give at least one entry."
    return f"got {error['input']!r}, but it {error['msg'].split(' ', 1)[1]}."


def _joined(texts: list[str]) -> str:
    """One message for a key that takes several types, and so fails once for each."""
    first, *others = {text.partition(", but ")[2] or text: text for text in texts}.items()
    return " Or ".join([first[1], *(demand for demand, _ in others)])

"""The base of every typed group of config keys."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

# For a key that holds a tuple, and takes one text or none too.
ONE_OR_SEVERAL = BeforeValidator(lambda v: (v,) if isinstance(v, str) else () if v is None else v)

_other_defaults: dict[type, dict[str, Any]] = {}


@contextmanager
def other_defaults(by_type: dict[type, dict[str, Any]]) -> Iterator[None]:
    """Within the block, `Settings.changed` compares with these in the place of today's."""
    _other_defaults.update(by_type)
    try:
        yield
    finally:
        _other_defaults.clear()


class Settings(BaseModel):
    """Immutable settings that refuse unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    def changed(self) -> dict[str, Any]:
        """The values that differ from the defaults, as JSON holds them."""
        others = _other_defaults.get(type(self), {})
        values = self.model_dump(mode="json", exclude_defaults=True, exclude=set(others))
        compared = self.model_dump(mode="json", include=set(others)) if others else {}
        values |= {key: value for key, value in compared.items() if value != others[key]}
        for key, block in self:
            if type(block) in _other_defaults:
                values[key] = block.changed()
                if not values[key] and type(self).model_fields[key].default is not None:
                    del values[key]
        return values

    @model_validator(mode="before")
    @classmethod
    def _read_yaml_words(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        values = dict(values)
        for key in values.keys() & cls.model_fields.keys():
            annotation = cls.model_fields[key].annotation
            types = (annotation, *get_args(annotation))
            if isinstance(values[key], bool) and bool not in types:
                raise ValueError(
                    f"`{key}` cannot be {str(values[key]).lower()}; give it a value or leave it out"
                )
            if isinstance(values[key], str) and values[key] == "null" and str not in types:
                values[key] = None  # Snakemake's --config passes it as text
        return values

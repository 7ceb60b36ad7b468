"""The base of every typed group of config keys."""

from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, model_validator


class Settings(BaseModel):
    """Immutable settings that refuse unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _true_is_no_number(cls, values: Any) -> Any:
        for key, value in values.items() if isinstance(values, dict) else ():
            field = cls.model_fields.get(key)
            if (
                field
                and isinstance(value, bool)
                and bool not in (field.annotation, *get_args(field.annotation))
            ):
                raise ValueError(f"`{key}` cannot be {str(value).lower()}; give it a value or leave it out")
        return values
